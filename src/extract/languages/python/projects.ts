import { groupBy } from '../../../core/collections.ts';
import { folderOf, foldersWith, joined, liesIn, nearest } from '../../../core/paths.ts';
import { MANIFEST } from '../../../workspace/files/python-environments.ts';
import type { Files, Module } from '../indexer.ts';

const NAME = /^\[(?:project|tool\.poetry|metadata)\]\s*$(?:\n(?!\[).*\r?)*?\n\s*name\s*=\s*["']?([\w.-]+)/m;
const IMPORT = /(?:^|[:;])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([^#;\n]+))/gm;

/** Each project, and the root for the files that are in none. One needs another if it imports a name that the other has at its top. */
export function projectsOf(files: Files): Module[] {
  // A package may have a module called `setup`.
  const isPackage = (folder: string): boolean => files.sources.includes(joined(folder, '__init__.py'));
  const manifests = files.settings.filter((file) => !file.endsWith('.py') || !isPackage(joined(file, '..')));
  const projects = [...new Set(['', ...foldersWith(manifests, MANIFEST)])].map((folder): Module => {
    const [name = ''] = ['pyproject.toml', 'setup.cfg'].flatMap(
      (file) => NAME.exec(files.text(joined(folder, file)))?.[1] ?? [],
    );
    return { folder, name, needs: [] };
  });
  const sources = groupBy(files.sources, nearest(projects));
  const tops = new Map(projects.map((project) => [project, topsOf(project, sources.get(project) ?? [], files)]));
  return projects.map((project) => {
    const imported = projects.length > 1 ? importsOf(sources.get(project) ?? [], files) : [];
    const wanted = imported.filter((name) => tops.get(project)?.get(name) !== 'whole');
    const needed = projects.filter((other) => other !== project && wanted.some((name) => tops.get(other)?.has(name)));
    return { ...project, needs: needed.map(({ folder }) => folder) };
  });
}

/** The folders that a project's absolute imports start from. */
export function importRoots({ folder }: Module, { sources }: Files): string[] {
  const holdsPackages = (root: string): boolean =>
    sources.some((file) => liesIn(file, root)) && !sources.includes(joined(root, '__init__.py'));
  return [...[joined(folder, 'src')].filter(holdsPackages), folder];
}

/**
 * More such folders, which the code takes to be on its path: that of scripts or tests that import each other, or a `lib`
 * with packages. A folder counts if it alone has a name that is imported, and hides none that is `taken`.
 */
export function impliedRoots(project: Module, sources: readonly string[], files: Files, taken: Set<string>): string[] {
  const all = new Set(sources);
  const importers = groupBy(
    sources.flatMap((file) => importsOf([file], files).map((name) => ({ name, file }))),
    ({ name }) => name,
  );
  const roots = importRoots(project, files);
  const tops = topsOf(project, sources, files);
  const isPackage = (folder: string): boolean =>
    all.has(joined(folder, '__init__.py')) || (!roots.includes(folder) && isPackage(folderOf(folder)));
  const offers = sources.flatMap((file) => {
    const module = file.replace(/(\/__init__)?\.pyi?$/, '');
    const folder = folderOf(module);
    if (!liesIn(folder, project.folder) || roots.includes(folder) || isPackage(folder)) return [];
    return { file, folder, name: module.slice(folder.length + 1), isPackage: module === folderOf(file) };
  });
  const byName = groupBy(offers, ({ name }) => name);
  const isKnown = (name: string): boolean => taken.has(name) || tops.has(name);
  return [...groupBy(offers, ({ folder }) => folder)]
    .filter(([folder, offered]) => {
      const isWanted = offered.some(
        ({ file, name, isPackage }) =>
          !isKnown(name) &&
          byName.get(name)?.every((other) => other.folder === folder) &&
          importers.get(name)?.some((each) => each.file !== file && (isPackage || liesIn(each.file, folder))),
      );
      const hides = offered.some(({ name }) => isKnown(name) && importers.has(name));
      // Its modules would then have two names, of which an index defines one.
      return isWanted && !hides && !importers.has(topOf(insideRoot(roots, folder)));
    })
    .map(([folder]) => folder);
}

/** The folders with a dot in their name, such as `.github`. No module's name leads through one, so its files would have none. */
export function unnamedRoots({ folder }: Module, sources: readonly string[], taken: Set<string>): string[] {
  const byRoot = groupBy(sources, (file) => /^(.*\.[^/]*)\//.exec(file)?.[1] ?? '');
  return [...byRoot]
    .filter(([root]) => root.length > folder.length)
    .filter(([root, inside]) => !inside.some((file) => taken.has(topOf(insideRoot([root], file)))))
    .map(([root]) => root);
}

/** The names that can be imported from a project. Other projects may add to a folder without `__init__.py`. */
function topsOf(project: Module, sources: readonly string[], files: Files): Map<string, 'whole' | 'shared'> {
  const tops = new Map<string, 'whole' | 'shared'>();
  const roots = importRoots(project, files);
  for (const file of sources) {
    const inside = insideRoot(roots, file);
    const name = topOf(inside);
    if (/^[^/]*(\/__init__\.pyi?)?$/.test(inside)) tops.set(name, 'whole');
    else if (!tops.has(name)) tops.set(name, 'shared');
  }
  return tops;
}

function insideRoot(roots: string[], file: string): string {
  const root = roots.find((each) => liesIn(file, each));
  return root ? file.slice(root.length + 1) : file;
}

export function topOf(file: string): string {
  return file.split(/[/.]/, 1)[0] as string;
}

export function importsOf(sources: readonly string[], files: Files): string[] {
  const names = sources.flatMap((file) =>
    [...files.text(file).matchAll(IMPORT)].flatMap(([, from, list]) => from ?? list?.match(/(?<![\w.])\w+/g) ?? []),
  );
  return [...new Set(names)];
}
