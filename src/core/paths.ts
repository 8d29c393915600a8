import path from 'node:path';

/** Whether a path from the root is a folder, or lies in it. The root itself is ''. */
export function liesIn(file: string, folder: string): boolean {
  return folder === '' || file === folder || file.startsWith(`${folder}/`);
}

/** The same for paths on this machine's disk. */
export function isInside(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep, 1)[0] !== '..' && !path.isAbsolute(relative);
}

/* Paths from a root, whose own is empty. */

export function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/')));
}

export function joined(...parts: string[]): string {
  return path.posix.join(...parts).replace(/^\.\/?$|\/$/, '');
}

/** The deepest folder that holds all of some files. */
export function sharedFolder(files: readonly string[]): string {
  let folder = folderOf(files[0] ?? '');
  for (const file of files) while (!liesIn(file, folder)) folder = folderOf(folder);
  return folder;
}

/** The folders that hold a file with one of these names. */
export function foldersWith(files: readonly string[], name: RegExp): string[] {
  return [...new Set(files.filter((file) => name.test(file)).map(folderOf))].sort();
}

/** Finds the innermost of the items whose folder is or holds a path. */
export function nearest<T extends { folder: string }>(items: readonly T[]): (file: string) => T | undefined {
  const byFolder = new Map(items.map((item) => [item.folder, item]));
  return (file) => {
    if (liesIn(file, '..')) return undefined;
    let folder = file;
    while (folder !== '' && !byFolder.has(folder)) folder = folderOf(folder);
    return byFolder.get(folder);
  };
}

/** Tells whether a path lies in one of these folders, in a time that does not grow with their number. */
export function liesInAny(folders: readonly string[]): (file: string) => boolean {
  const holderOf = nearest(folders.map((folder) => ({ folder })));
  return (file) => holderOf(file) !== undefined;
}
