import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import { lodeHome } from '../../core/host/home.ts';

const UNUSED_MS = 30 * 24 * 3_600_000;
/** Names the root that a folder is kept for, and was written when that was last used. */
const NOTE = 'root';

/** Where the mirrors and indexes of a root are kept. Losing them only costs time. */
export function keptFolder(root: string): string {
  return path.join(allKept(), digest(root));
}

/** Makes a root's folder, and clears away those of roots that are gone or have not been indexed for a month. */
export async function openKept(root: string): Promise<string> {
  const own = keptFolder(root);
  mkdirSync(own, { recursive: true, mode: 0o700 });
  writeFileSync(path.join(own, NOTE), root);
  for (const folder of readdirSync(allKept()).map((name) => path.join(allKept(), name))) {
    const note = path.join(folder, NOTE);
    const other = attempt(() => readFileSync(note, 'utf8'));
    const usedAt = attempt(() => statSync(other ? note : folder).mtimeMs) ?? Date.now();
    if ((other && !existsSync(other)) || Date.now() - usedAt > UNUSED_MS) await remove(folder);
  }
  return own;
}

export function forgetKept(root: string): Promise<void> {
  return remove(keptFolder(root));
}

/** A build may leave what cannot be deleted, which is no reason to fail. */
function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => {});
}

function allKept(): string {
  return path.join(lodeHome(), 'indexes');
}
