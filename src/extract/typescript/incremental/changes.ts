import path from 'node:path';
import { hashOf } from '../../../workspace/files/changes.ts';
import type { Layout } from '../layout.ts';
import type { Request } from '../modules.ts';
import { type Dependencies, type Import, rerouted } from './dependencies.ts';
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
  // A library is found only once it is installed, and then everything is read again.
  const mayDiffer = ([specifier, , to]: Import): boolean =>
    added.length + removed.length > 0 || (to === '' && layout.workspace.libraryOf(specifier) === undefined);
  // One trip for each program, after which the layout knows the answers.
  for (const { files, resolveAll } of layout.groups)
    resolveAll(
      files.flatMap((name) =>
        (dependencies.get(sources.relative(name))?.imports ?? [])
          .filter(mayDiffer)
          .map(([specifier, mode]): Request => [specifier, path.posix.dirname(name), mode ?? undefined]),
      ),
    );
  const moved = new Map<string, Import[]>();
  for (const [file, { imports }] of dependencies) {
    const name = sources.absolute(file);
    const now = sources.has(name) ? rerouted(layout, name, imports, mayDiffer) : imports;
    if (now.some(([, , to], at) => to !== imports[at]?.[2])) moved.set(file, now);
  }
  const stillListed = [...edited].filter(([file]) => dependencies.has(file) && sources.has(sources.absolute(file)));
  return { edited: new Map(stillListed), added, removed, rerouted: moved };
}

/** Whether the files that are read but not indexed are as they were. */
export function areUnlistedInputsUnchanged(state: ScriptState, root: string): boolean {
  return state.strays.every(([file, hash]) => hashOf(path.join(root, file)) === hash);
}
