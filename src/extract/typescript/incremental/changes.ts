import { existsSync } from 'node:fs';
import path from 'node:path';
import { remembered } from '../../../core/collections.ts';
import { hashOf } from '../../../workspace/files/changes.ts';
import type { Layout } from '../layout.ts';
import { isAsset } from '../syntax.ts';
import { type Dependencies, destination, type Import, rerouted } from './dependencies.ts';
import type { ScriptState } from './state.ts';

/** How a tree differs from the one that was last extracted. Files are paths from the root. */
export interface Changes {
  /** Each with its earlier text, or null if it is not known which text the other files were extracted against. */
  edited: ReadonlyMap<string, string | null>;
  added: string[];
  removed: string[];
  /** The files with an import that leads elsewhere now, with their imports as they are. */
  rerouted: ReadonlyMap<string, Import[]>;
}

export function changesOf(
  layout: Layout,
  dependencies: ReadonlyMap<string, Dependencies>,
  edited: Changes['edited'],
): Changes {
  const { sources } = layout;
  const added = sources.scripts.map((name) => sources.relative(name)).filter((file) => !dependencies.has(file));
  const removed = [...dependencies.keys()].filter((file) => !sources.has(sources.absolute(file)));
  // Any import can be led astray by a file that comes or goes. One that failed may also find a file that git ignores.
  const isFound = new Map<string, boolean>();
  const mayDiffer = (name: string, [specifier, mode, to]: Import): boolean => {
    if (added.length + removed.length > 0) return true;
    if (to !== '') return false;
    if (specifier.startsWith('.')) return !isAsset(specifier) || mayHaveTypes(layout, name, specifier);
    // Hundreds of files may import one library that is not installed, so one is tried for all of its package.
    const key = JSON.stringify([layout.placeOf(name), specifier, mode]);
    return remembered(isFound, key, () => destination(layout, name, specifier, mode ?? undefined) !== '');
  };
  const moved = new Map<string, Import[]>();
  for (const [file, { imports }] of dependencies) {
    const name = sources.absolute(file);
    const now = sources.has(name) ? rerouted(layout, name, imports, (each) => mayDiffer(name, each)) : imports;
    if (now.some(([, , to], at) => to !== imports[at]?.[2])) moved.set(file, now);
  }
  const stillListed = [...edited].filter(([file]) => dependencies.has(file) && sources.has(sources.absolute(file)));
  return { edited: new Map(stillListed), added, removed, rerouted: moved };
}

/** Whether a generator may have written a script or declaration file for an imported style sheet or image. */
function mayHaveTypes({ groups }: Layout, script: string, specifier: string): boolean {
  const asset = path.posix.join(script, '..', specifier);
  const candidates = [`${asset}.d.ts`, `${asset}.ts`, `${asset}.js`, asset.replace(/\.\w+$/, '.d$&.ts')];
  return groups.some(({ options }) => options.rootDirs) || candidates.some((file) => existsSync(file));
}

/** Whether the files that are read but not indexed are as they were. */
export function areUnlistedInputsUnchanged(state: ScriptState, root: string): boolean {
  return state.strays.every(([file, hash]) => hashOf(path.join(root, file)) === hash);
}
