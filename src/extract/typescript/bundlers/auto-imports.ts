import path from 'node:path';
import { Minimatch } from 'minimatch';
import { stemOf } from '../sources.ts';
import { exportsOf, starsOf } from './declarations.ts';
import type { ConfigFiles } from './files.ts';
import type { AutoImports } from './tool.ts';

const { posix } = path;
const NAME = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
const NOT_SCANNED = /\.(test|spec|stories|vue|svelte|astro|mdx)\.\w+$/;

/** The name of the declaration file that is made for each set of auto-imports. It is never written. */
export const AUTO_IMPORTS_FILE = '.lode-auto-imports.d.ts';

/** A script's export that others use without importing it. */
export interface AutoImport {
  file: string;
  name: string;
}

/** By the names that they are used under. `locate` finds the script that a specifier names. */
export function autoImportsOf(
  { scanned, listed }: AutoImports,
  files: ConfigFiles,
  locate: (specifier: string) => string | undefined,
): Map<string, AutoImport> {
  const found = new Map<string, AutoImport>();
  const { sources } = files;
  // The root's own name may hold what a glob takes for a pattern.
  const matching = (glob: string): string[] => {
    const pattern = sources.relative(glob);
    const fixed = sources.absolute(pattern.replace(/[^/]*([*?[{(].*|\.\w+)$/, '')).replace(/\/$/, '');
    const scripts = files.scriptsIn(fixed);
    const patterns =
      scripts.length > 0 ? [pattern, `${pattern.replace(/\/\*$/, '')}/*`].map((each) => new Minimatch(each)) : [];
    return scripts.filter((file) => patterns.some((each) => each.match(sources.relative(file))));
  };
  const excluded = new Set(scanned.flatMap((glob) => (glob.startsWith('!') ? matching(glob.slice(1)) : [])));
  for (const file of scanned.flatMap((glob) => (sources.isInside(glob) ? matching(glob) : []))) {
    if (excluded.has(file) || NOT_SCANNED.test(file)) continue;
    for (const name of namesExportedBy(file, files))
      found.set(name === 'default' ? defaultNameOf(file) : name, { file, name });
  }
  for (const { name, as, from } of listed) {
    const file = locate(from);
    if (file) found.set(as, { file, name });
  }
  return new Map([...found].filter(([name]) => NAME.test(name)));
}

/** A declaration file in `folder` that makes them globals and the components Vue's, and exports both, as `#imports` and `#components` do. */
export function declarationsOf(
  imports: ReadonlyMap<string, AutoImport>,
  components: ReadonlyMap<string, string>,
  folder: string,
): string {
  const specifierOf = (file: string): string => JSON.stringify(`./${posix.relative(folder, file)}`);
  const exportOf = (as: string, { file, name }: AutoImport): string =>
    `export { ${NAME.test(name) ? name : JSON.stringify(name)} as ${as} } from ${specifierOf(file)};`;
  const globals = [...imports].map(([as, each]) => exportOf(as, each));
  const tags = [...components].filter(([tag]) => NAME.test(tag));
  const members = tags.map(([tag, file]) => `${tag}: typeof import(${specifierOf(file)})['default'];`);
  return [
    ...globals,
    ...tags.flatMap(([tag, file]) => (imports.has(tag) ? [] : exportOf(tag, { file, name: 'default' }))),
    'declare global {',
    ...globals,
    '}',
    ...(tags.length > 0
      ? ["import 'vue';", "declare module 'vue' { export interface GlobalComponents {", ...members, '} }']
      : []),
  ].join('\n');
}

function namesExportedBy(first: string, files: ConfigFiles): string[] {
  const modules = new Set([first]);
  const names: string[] = [];
  for (const file of modules) {
    const source = files.syntax(file);
    if (!source) continue;
    for (const name of exportsOf(source).keys()) if (name !== 'default' || file === first) names.push(name);
    for (const specifier of starsOf(source).filter((each) => each.startsWith('.')))
      modules.add(files.find(posix.join(file, '..', specifier)) ?? first);
  }
  return names;
}

/** `use-cart.ts` and `use-cart/index.ts` give `useCart`. */
function defaultNameOf(file: string): string {
  const name = posix.basename(stemOf(file).replace(/\/index$/, ''));
  if (!/[-_.]/.test(name)) return name;
  return name.replace(/[-_.]+(.?)/g, (_, first) => first.toUpperCase()).replace(/^./, (first) => first.toLowerCase());
}
