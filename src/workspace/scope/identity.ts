import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { gitFolderOf } from '../git/worktree.ts';
import { sha256 } from './ids.ts';

/** What tells a folder from its copies under any name. It is only read, as nothing may be written into a repository. */
export interface FolderIdentity {
  device: string;
  inode: string;
  /** Inodes are used again, but not at the same moment. It is 0 where the file system does not say. */
  born: string;
  /** A digest of how its git checkout began, and of its place in that. A copy has the same, and another clone does not. */
  clone?: string;
}

export function identityOf(folder: string): FolderIdentity | undefined {
  const found = placeOf(folder);
  return found && { ...found, clone: cloneOf(folder) };
}

/** Whether this is the very folder, as after a rename. */
export function isSameFolder(known: FolderIdentity, folder: string, found = placeOf(folder)): boolean {
  if (found?.inode !== known.inode || found.born !== known.born) return false;
  return (
    known.born !== '0' ||
    (found.device === known.device && known.clone !== undefined && known.clone === cloneOf(folder))
  );
}

/** A move to another disk is a copy. On the same disk a move would have kept the folder, so a copy there is only a copy. */
export function isCopyOnOtherDisk(known: FolderIdentity, folder: string, found = placeOf(folder)): boolean {
  return (
    found !== undefined && found.device !== known.device && known.clone !== undefined && known.clone === cloneOf(folder)
  );
}

/** Nothing if no folder is there, or only a link that was left where one had been. */
export function placeOf(folder: string): FolderIdentity | undefined {
  const stats = attempt(() =>
    realpathSync.native(folder) === folder ? statSync(folder, { bigint: true }) : undefined,
  );
  return stats?.isDirectory()
    ? { device: `${stats.dev}`, inode: `${stats.ino}`, born: `${stats.birthtimeNs}` }
    : undefined;
}

function cloneOf(folder: string): string | undefined {
  const checkout = gitFolderOf(folder);
  const log = checkout && attempt(() => openSync(path.join(checkout.path, 'logs', 'HEAD'), 'r'));
  if (!checkout || log === undefined) return undefined;
  const start = Buffer.alloc(1024);
  const [first] = start.toString('latin1', 0, readSync(log, start)).split('\n');
  closeSync(log);
  return first ? sha256(`${first}\0${path.relative(checkout.root, folder)}`) : undefined;
}
