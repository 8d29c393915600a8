import { compareText, groupBy } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { liesIn } from '../core/paths.ts';
import { listed } from '../core/wording.ts';

const MAX_NEAR = 5;

/** Tests whether a file is the one, or lies in the folder or package, that `path` names. */
export function pathFilter(
  path: string | undefined,
  packages: Record<string, string>,
): (file: string | null) => boolean {
  if (path === undefined) return () => true;
  const folder = folderOf(path, packages);
  return (file) => file !== null && (liesIn(file, folder) || liesIn(file, path));
}

/** The file or folder that a path or a package's name stands for. The root is empty. */
export function folderOf(path: string, packages: Record<string, string>): string {
  return (Object.hasOwn(packages, path) ? (packages[path] as string) : path).replace(/^\.(\/|$)|\/+$/g, '');
}

/** As `folderOf`, but it must exist, and a real path goes before a package of that name. An answer's paths then lead where they say. */
export function placeAmong(files: readonly string[], path: string, packages: Record<string, string>): string {
  const place = [folderOf(path, {}), folderOf(path, packages)].find(
    (each) => each === '' || files.some((file) => liesIn(file, each)),
  );
  if (place === undefined) throw noSuchPath(path, foldersNamed(files, path));
  return place;
}

/** The folders whose path ends with a name, such as `tags` for `src/modules/tags`. Those with the most files come first. */
export function foldersNamed(files: readonly string[], name: string): string[] {
  const part = `/${folderOf(name, {})}/`;
  const folders = files.flatMap((file) => {
    const at = `/${file}`.indexOf(part);
    return at < 0 ? [] : file.slice(0, at + part.length - 2);
  });
  return [...groupBy(folders, String)]
    .sort(([a, x], [b, y]) => y.length - x.length || compareText(a, b))
    .map(([folder]) => folder);
}

/** A mistyped path would filter every entry out, and look like an answer of "none". */
export async function checkPath(
  path: string | undefined,
  ...views: { reader: GraphReader; packages: Record<string, string> }[]
): Promise<void> {
  if (path === undefined) return;
  const files = await Promise.all(views.map(({ reader }) => reader.files()));
  if (!views.some(({ packages }, at) => files[at]?.some(pathFilter(path, packages))))
    throw noSuchPath(path, foldersNamed(files.flat(), path));
}

/** The same for a query that reads templates and settings too. */
export async function checkTextPath(
  path: string | undefined,
  view: { reader: GraphReader; packages: Record<string, string> },
): Promise<void> {
  await checkPath(path, view).catch(async (error) => {
    if (!(await view.reader.filesContaining('')).some(pathFilter(path, view.packages))) throw error;
  });
}

export function noSuchPath(path: string, near: readonly string[] = []): LodeError {
  const example = near.length > 0 ? ` Try ${listed(near, MAX_NEAR)}.` : '';
  return new LodeError(
    'NOT_FOUND',
    `No indexed package, folder or file is called "${path}". Paths start at the project's root.${example}`,
  );
}
