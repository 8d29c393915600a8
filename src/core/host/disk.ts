import fs from 'node:fs';
import path from 'node:path';
import { errorCode, LodeError } from '../errors.ts';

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

/** Writes a file that is about to be moved into place. On a full disk it says so, and leaves no part behind. */
export function writeDraft(draft: string, text: string, mode?: number): void {
  try {
    fs.writeFileSync(draft, text, { mode });
  } catch (error) {
    if (!['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '')) throw error;
    fs.rmSync(draft, { force: true });
    throw diskFull(path.dirname(draft));
  }
}
