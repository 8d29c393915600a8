import { existsSync } from 'node:fs';
import { lodeHome } from '../../core/host/home.ts';
import { mainRootOf, worktreeAround } from './checkout.ts';
import { isHere } from './ids.ts';
import { isWorktreeDataset, worktreeDataset } from './names.ts';
import { type Entry, readRegistry } from './registry.ts';

/** Whether a worktree's dataset was made on this machine, from a folder that the worktree has since left. */
export function isVacated(dataset: { project: string; name: string; root: string; sourceKey: string }): boolean {
  const { project, name, root } = dataset;
  if (!isWorktreeDataset(name) || !isHere(dataset) || isWorktreeOf(name, root)) return false;
  // `--dataset` can give the name to any folder, which then keeps it.
  return !readRegistry(lodeHome()).some(
    (entry) => entry.project === project && entry.dataset === name && entry.root === root && isInPlace(entry),
  );
}

/** Whether a root lies in the worktree that a dataset is named after. */
export function isWorktreeOf(dataset: string, root: string): boolean {
  const worktree = existsSync(root) ? worktreeAround(root) : undefined;
  return worktree !== undefined && worktreeDataset(worktree.name) === dataset;
}

/** Whether an indexed root is still there, and in the worktree that it was in, if any. */
export function isInPlace({ root, mainRoot, worktree }: Entry): boolean {
  if (!existsSync(root)) return false;
  if (mainRoot === undefined) return true;
  return mainRoot === mainRootOf(root) && (worktree === undefined || worktree === worktreeAround(root)?.name);
}
