import path from 'node:path';
import { compareText } from '../../core/collections.ts';
import type { Cycle, NewDependency } from '../../core/generated/answers.ts';
import { cycles } from '../cycles.ts';
import type { Comparison } from '../diff.ts';
import { importersOfLibraries } from '../libraries/libraries.ts';
import type { ListQuery } from '../list-filter.ts';
import { isOfTests, isTestPath } from '../test-files.ts';
import type { Sides } from './side.ts';

const { dirname } = path.posix;

/** The libraries, and then the folders, that a folder's code uses for the first time. What tests use does not count. */
export async function newDependenciesOf(sides: Sides, comparison: Comparison): Promise<NewDependency[]> {
  const sorted = (all: NewDependency[]): NewDependency[] =>
    all.sort((a, b) => compareText(a.to, b.to) || compareText(a.from, b.from));
  return (await Promise.all([onLibraries(sides, comparison), onFolders(sides, comparison)])).flatMap(sorted);
}

/** The cycles of files that are new, or have more members than before. */
export async function newCyclesOf(
  { from, to }: Sides,
  { isRewired, movedFiles }: Comparison,
  { path, excludeTests = false }: ListQuery,
): Promise<Cycle[]> {
  if (!isRewired) return [];
  const all = { level: 'FILE', runtime: false, kind: undefined, limit: Infinity, offset: 0 } as const;
  const accepted = (
    await cycles(from.view, { ...all, accepted: undefined, path: undefined, excludeTests: false })
  ).items.map(({ members, typeOnly }) => ({
    members: members.map((file) => movedFiles.get(file) ?? file),
    typeOnly,
  }));
  const { items } = await cycles(to.view, { ...all, accepted, path, excludeTests });
  return items.sort((a, b) => Number(a.typeOnly) - Number(b.typeOnly));
}

async function onFolders({ from }: Sides, { dependencies, movedFiles }: Comparison): Promise<NewDependency[]> {
  const added = dependencies.flatMap(({ change, from: user, to: { file }, sites }): NewDependency[] =>
    change === 'added' &&
    file !== null &&
    user.file !== null &&
    !isOfTests(user) &&
    dirname(file) !== dirname(user.file)
      ? [{ from: dirname(user.file), to: dirname(file), library: false, file: user.file, line: sites[0]?.line }]
      : [],
  );
  if (added.length === 0) return [];
  // A file that has moved takes its dependencies along.
  const foldersOf = (file: string): string[] => [file, movedFiles.get(file) ?? file].map((each) => dirname(each));
  const known = new Set(
    (await from.view.reader.fileLinks())
      .filter((link) => !isTestPath(link.from))
      .flatMap((link) => foldersOf(link.from).flatMap((user) => foldersOf(link.to).map((used) => `${user}\0${used}`))),
  );
  return added.filter(({ from, to }) => !known.has(`${from}\0${to}`) && known.add(`${from}\0${to}`));
}

async function onLibraries({ from, to }: Sides, { files, movedFiles }: Comparison): Promise<NewDependency[]> {
  const isOwn = (file: string): boolean => !isTestPath(file);
  const changed = files
    .flatMap(({ after }) => after?.file ?? [])
    .filter(isOwn)
    .sort(compareText);
  const importers = await importersOfLibraries(to.view, changed);
  if (importers.size === 0) return [];
  const old = (await from.view.reader.files()).filter(isOwn);
  const folderOf = (file: string): string => dirname(movedFiles.get(file) ?? file);
  const [touched, existing] = [new Set(changed.map((file) => dirname(file))), new Set(old.map(folderOf))];
  // A new folder is held against the whole project, or it would list all that it imports.
  const hasNewFolder = [...touched].some((folder) => !existing.has(folder));
  const before = await importersOfLibraries(
    from.view,
    hasNewFolder ? old : old.filter((file) => touched.has(folderOf(file))),
  );
  const found = [...importers].flatMap(([name, own]) => {
    const known = new Set(before.get(name)?.map(folderOf));
    const isFirst = (folder: string): boolean =>
      (existing.has(folder) || !before.has(name)) && !known.has(folder) && !!known.add(folder);
    return own
      .filter((file) => isFirst(dirname(file)))
      .map(async (file) => {
        const lines = await to.loaders.lines(file);
        const at = lines?.text.indexOf(name.replace(/:.*/, '')) ?? -1;
        return { from: dirname(file), to: name, library: true, file, line: at < 0 ? undefined : lines?.at(at)[0] };
      });
  });
  return Promise.all(found);
}
