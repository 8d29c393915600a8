import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { type FileSystemCallbacks, serverFS } from 'typescript/fs';
import { type ComponentKind, componentKindOf } from '../../../workspace/files/kinds.ts';
import { textAt } from '../../texts/spellings.ts';
import { READ_ONLY } from '../decoding.ts';
import type { Request, Resolvers } from '../modules.ts';
import { type Sources, stemOf, withSlashes } from '../sources.ts';
import { CONVERTERS, scriptFor } from './convert.ts';
import { type Converter, load } from './draft.ts';

const HAS_ENDING = /\.\w+$/;
/**
 * An empty module, for the import of a component that is not found. With none, `declare module '*.vue'` would answer
 * for it, and its uses would be lost without a trace.
 */
export const MISSING = '/lib.missing.d.ts';

/** Shows the compiler a script for each component of the latest `sources`. */
export function componentFileSystem(sources: () => Sources, inner?: FileSystemCallbacks): FileSystemCallbacks {
  const { fileExists, readFile } = inner ?? {};
  return {
    ...READ_ONLY,
    ...inner,
    fileExists: (name) =>
      sources().components.has(name) || (typeof fileExists === 'function' ? fileExists(name) : serverFS.useOS),
    readFile: (name) =>
      (name === MISSING ? 'export const __esModule: true;' : generatedText(sources(), name)) ??
      (typeof readFile === 'function' ? readFile(name) : serverFS.useOS),
  };
}

/** The script of a component, as it is on the disk or with another `text`. Undefined for any other file, or an unreadable one. */
export function generatedText(sources: Sources, name: string, text?: string): string | undefined {
  const file = sources.components.get(name);
  const original = file && (text ?? textAt(sources.onDisk(name)));
  return file === undefined || original === undefined ? undefined : scriptFor(file, name, original);
}

/** The declaration files that a tree's scaffolding needs. Every program gets them, as any may import a component. */
export function helpersFor(sources: Sources): string[] {
  return convertersOf(sources).flatMap(({ helpers = [] }) => helpers.map((each) => withSlashes(load.resolve(each))));
}

/** Resolves imports of components as bundlers do, and leads scaffolding to the framework that `files` use. */
export function withComponents(inner: Resolvers, sources: Sources, files: readonly string[]): Resolvers {
  if (sources.components.size === 0) return inner;
  const frameworks = new Map(convertersOf(sources).flatMap(({ framework }) => (framework ? [framework] : [])));
  const helperFolders = new Set(helpersFor(sources).map((helper) => path.posix.dirname(helper)));
  const ownFolder = withSlashes(path.dirname(fileURLToPath(import.meta.url)));
  const userOf = (framework: string): string =>
    files.find((name) => componentKindOf(sources.relative(name)) === framework) ?? (files[0] as string);
  const asked = ([specifier, folder, mode]: Request): Request => [
    specifier,
    helperFolders.has(folder) && frameworks.has(specifier) ? path.posix.dirname(userOf(specifier)) : folder,
    mode,
  ];
  const fallbacks = ([specifier, folder, mode]: Request): Request[] => {
    const standIn = frameworks.get(specifier);
    if (standIn) return [[standIn, ownFolder, mode]];
    const mayOmitEnding = frameworks.has('vue') && sources.isInside(folder) && !HAS_ENDING.test(specifier);
    return mayOmitEnding ? ['.vue', '/index.vue'].map((ending) => [specifier + ending, folder, mode]) : [];
  };
  const resolveAll: Resolvers['resolveAll'] = (requests) =>
    inner.resolveAll(requests.map(asked)).map((found, at) => {
      const request = requests[at] as Request;
      const [specifier, folder] = request;
      const kind = componentKindOf(specifier);
      if (!kind) return found ?? inner.resolveAll(fallbacks(request)).find((each) => each !== undefined);
      // `./menu.svelte` is the component, even where the compiler finds `menu.svelte.ts` beside it.
      const file = found
        ? stemOf(found.resolvedFileName)
        : specifier.startsWith('.') && path.posix.join(folder, specifier);
      const script = file && kind !== 'angular' && sources.scriptOf(file);
      return script
        ? { resolvedFileName: script }
        : (found ?? (frameworks.has(kind) ? { resolvedFileName: MISSING } : undefined));
    });
  return { ...inner, resolveAll, resolve: (...request) => resolveAll([request])[0] };
}

function convertersOf({ components }: Sources): Converter[] {
  const kinds = new Set([...components.values()].map((file) => componentKindOf(file) as ComponentKind));
  return [...kinds].sort().map((kind) => CONVERTERS[kind]);
}
