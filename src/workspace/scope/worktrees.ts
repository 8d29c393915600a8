import { existsSync } from 'node:fs';
import path from 'node:path';
import { lodeHome } from '../../core/host/home.ts';
import { isInside } from '../../core/paths.ts';
import { gitFolderOf, inMainCheckout, type Worktree, worktreeOf } from '../git/worktree.ts';
import { isHere } from './ids.ts';
import { isWorktreeDataset, worktreeDataset } from './names.ts';
import { type Entry, readRegistry } from './registry.ts';
import { readSettings, type Settings } from './settings.ts';

/** The linked worktree that holds a folder, even if a submodule or another repository lies between the two. */
export function worktreeAround(folder: string): Worktree | undefined {
  const root = gitFolderOf(folder)?.root;
  if (root === undefined) return undefined;
  return worktreeOf(root) ?? (root === path.dirname(root) ? undefined : worktreeAround(path.dirname(root)));
}

/** The main checkout's counterpart of a root, if that is in a linked worktree. */
export function mainRootOf(root: string): string | undefined {
  const worktree = worktreeOf(root);
  return worktree && inMainCheckout(worktree, root);
}

/**
 * A folder's settings. A worktree has to arrive at its main checkout's project, though that checkout's settings file may
 * be uncommitted or newer than the branch. So it takes the hash length from there, and the override unless it has its own.
 */
export function settingsOf(folder: string, worktree: Worktree | undefined, env?: NodeJS.ProcessEnv): Settings {
  const own = readSettings(folder, env);
  if (!worktree) return own;
  const { hashLength, override } = readSettings(inMainCheckout(worktree, folder), env);
  if (!override || (own.override && isInside(own.override.folder, worktree.root))) return { ...own, hashLength };
  const below = isInside(override.folder, worktree.main) ? path.relative(worktree.main, override.folder) : '';
  return { ...own, hashLength, override: { ...override, folder: path.join(worktree.root, below) } };
}

/** Whether a worktree's dataset was made on this machine, from a folder that the worktree has since left. */
export function hasWorktreeLeft(dataset: { project: string; name: string; root: string; sourceKey: string }): boolean {
  const { project, name, root } = dataset;
  if (!isWorktreeDataset(name) || !isHere(dataset) || isWorktreeOf(name, root)) return false;
  // `--dataset` can give the name to any folder, which then keeps it.
  return !readRegistry(lodeHome()).some(
    (entry) => entry.project === project && entry.dataset === name && entry.root === root && isStillThere(entry),
  );
}

/** Whether a root lies in the worktree that a dataset is named after. */
export function isWorktreeOf(dataset: string, root: string): boolean {
  const worktree = existsSync(root) ? worktreeAround(root) : undefined;
  return worktree !== undefined && worktreeDataset(worktree.name) === dataset;
}

/** Whether an indexed root is still there, and in the worktree that it was in, if any. */
export function isStillThere({ root, mainRoot, worktree }: Entry): boolean {
  if (!existsSync(root)) return false;
  if (mainRoot === undefined) return true;
  return mainRoot === mainRootOf(root) && worktree === worktreeAround(root)?.name;
}
