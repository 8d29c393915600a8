import fs from 'node:fs';
import { LodeError } from '../errors.ts';

export const MB = 2 ** 20;

/** What an ordinary user can still write to a folder's file system. Infinity where that is not known. */
export function freeBytes(folder: string): number {
  try {
    const { blocks, bavail, bsize } = fs.statfsSync(folder);
    // Some network and FUSE file systems report no size at all.
    return blocks > 0 ? bavail * bsize : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

export function diskFull(folder: string): LodeError {
  return new LodeError('UNAVAILABLE', `The disk that holds ${folder} is full. Free some space there, and try again.`);
}
