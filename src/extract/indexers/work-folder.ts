import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import { lodeHome } from '../../core/host/home.ts';

const UNUSED_MS = 30 * 24 * 3_600_000;
/** Holds the path of the root that a work folder is for. It is written at each use, so its time tells the last. */
const ROOT_FILE = 'root';

/** The folder that holds the mirrors and indexes of a root. Losing it only costs time. */
export function workFolderOf(root: string): string {
  return path.join(workFolders(), digest(root));
}

/** Makes a root's work folder, and clears away those of roots that are gone or have not been indexed for a month. */
export async function openWorkFolder(root: string): Promise<string> {
  const own = workFolderOf(root);
  mkdirSync(own, { recursive: true, mode: 0o700 });
  writeFileSync(path.join(own, ROOT_FILE), root);
  for (const folder of readdirSync(workFolders()).map((name) => path.join(workFolders(), name))) {
    const rootFile = path.join(folder, ROOT_FILE);
    const other = attempt(() => readFileSync(rootFile, 'utf8'));
    const usedAt = attempt(() => statSync(other ? rootFile : folder).mtimeMs) ?? Date.now();
    if ((other && !existsSync(other)) || Date.now() - usedAt > UNUSED_MS) await remove(folder);
  }
  return own;
}

export function removeWorkFolder(root: string): Promise<void> {
  return remove(workFolderOf(root));
}

/** A build may leave what cannot be deleted, which is no reason to fail. */
function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => {});
}

function workFolders(): string {
  return path.join(lodeHome(), 'indexes');
}
