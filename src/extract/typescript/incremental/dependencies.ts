import path from 'node:path';
import * as ts from 'typescript/ast';
import { PATTERN_IMPORT } from '../bundlers/patterns.ts';
import type { Layout } from '../layout.ts';
import type { Mode } from '../modules.ts';
import type { Programs } from '../programs.ts';
import { isAsset, nameText } from '../syntax.ts';
import { hasGlobals } from './statements.ts';

/** How many failed imports are watched for a target. Each costs every query a look at the disk. */
const MAX_AWAITED = 25;
const ENDINGS = ['.ts', '.tsx', '.d.ts', '.js', '/index.ts', '/index.d.ts', '/index.js'];

/** `to` is the portable name of the file that it leads to, or empty. */
export type Import = [specifier: string, mode: Mode | null, to: string];

/** What a script imports, and what it shows to others without being imported. */
export interface Dependencies {
  /** The place of its program in the plan. */
  group: number;
  imports: Import[];
  /** The packages among them that have no types here. */
  untyped: string[];
  hasGlobals: boolean;
  /** It says `export as namespace`, which makes all of its exports global. */
  exportsGlobally?: true;
  /** It may import by a glob or a computed specifier, and so rest on scripts that it does not name. */
  hasPatterns?: true;
}

/** `more` are the specifiers that the compiler does not follow, such as a `require` in TypeScript. */
export function dependenciesOf(
  programs: Programs,
  source: ts.SourceFile,
  more: Iterable<string>,
  untyped: Iterable<string>,
): Dependencies {
  const { layout } = programs;
  const specifiers = new Set([
    ...source.imports.map(nameText),
    ...source.moduleAugmentations.filter((name) => nameText(name) !== 'global').map(nameText),
    ...more,
  ]);
  const imports = [...specifiers].flatMap((specifier) =>
    programs
      .modesOf(specifier, source.fileName)
      .map((mode): Import => [specifier, mode ?? null, destination(layout, source.fileName, specifier, mode)]),
  );
  return {
    group: layout.groupOf(source.fileName).index,
    imports,
    untyped: [...untyped],
    hasGlobals: hasGlobals(source),
    exportsGlobally: source.statements.some(ts.isNamespaceExportDeclaration) || undefined,
    hasPatterns: PATTERN_IMPORT.test(source.text) || undefined,
  };
}

/** The same imports, as another layout resolves them. */
export function rerouted(
  layout: Layout,
  script: string,
  imports: readonly Import[],
  which: (each: Import) => boolean,
): Import[] {
  return imports.map(([specifier, mode, to]) => [
    specifier,
    mode,
    which([specifier, mode, to]) ? destination(layout, script, specifier, mode ?? undefined) : to,
  ]);
}

/** The files that would give a failed relative import a target. A generator may write one where git does not list it. */
export function awaitedBy(dependencies: ReadonlyMap<string, Dependencies>): string[] {
  const stems = [...dependencies].flatMap(([file, { imports }]) =>
    imports
      .filter(([specifier, , to]) => to === '' && specifier.startsWith('.') && !isAsset(specifier))
      .map(([specifier]) => path.posix.join(file, '..', specifier).replace(/\.[cm]?jsx?$/, '')),
  );
  return [...new Set(stems)].slice(0, MAX_AWAITED).flatMap((stem) => ENDINGS.map((ending) => stem + ending));
}

export function destination(layout: Layout, script: string, specifier: string, mode: Mode): string {
  const found = layout.groupOf(script).resolve(specifier, path.posix.dirname(script), mode);
  return found ? layout.sources.portable(found.resolvedFileName) : '';
}
