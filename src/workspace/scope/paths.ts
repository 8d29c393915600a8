import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { attempt, errorCode, LodeError, messageOf } from '../../core/errors.ts';
import { isInside } from '../../core/paths.ts';

/** The real path of a folder, of a file's folder, or of the working directory. */
export function realFolder(named?: string): string {
  if (named === '') throw new LodeError('BAD_INPUT', 'The path must not be empty.');
  try {
    // The native call also gives the disk's own spelling where names ignore case or Unicode form.
    const real = realpathSync.native(named ?? '.');
    return statSync(real).isDirectory() ? real : path.dirname(real);
  } catch (error) {
    const problem = isMissing(error) ? 'does not exist.' : `cannot be opened: ${messageOf(error)}`;
    throw new LodeError('BAD_INPUT', `${named ?? 'The working directory'} ${problem}`);
  }
}

/** The folder and all those above it, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** Editors start servers in the home folder or in `/`, and indexing all that is never what was meant. */
export function isTooWide(folder: string): boolean {
  return path.dirname(folder) === folder || isInside(realOf(homedir()), folder);
}

export function realOf(file: string): string {
  return attempt(() => realpathSync.native(file)) ?? file;
}
