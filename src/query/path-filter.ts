import { LodeError } from '../core/errors.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { liesIn } from '../core/paths.ts';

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
  if (place === undefined) throw noSuchPath(path);
  return place;
}

/** A mistyped path would filter every entry out, and look like an answer of "none". */
export async function checkPath(
  path: string | undefined,
  ...views: { reader: GraphReader; packages: Record<string, string> }[]
): Promise<void> {
  if (path === undefined) return;
  const holding = views.map(async ({ reader, packages }) => (await reader.files()).some(pathFilter(path, packages)));
  if (!(await Promise.all(holding)).includes(true)) throw noSuchPath(path);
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

export function noSuchPath(path: string): LodeError {
  return new LodeError(
    'NOT_FOUND',
    `No indexed package, folder or file is called "${path}". Paths start at the project's root.`,
  );
}
