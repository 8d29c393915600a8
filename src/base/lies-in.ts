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
