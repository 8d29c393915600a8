import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/graph/ids.ts';
import { lodeHome } from '../../core/host/home.ts';
import { inMainCheckout, worktreeOf, worktreesOf } from '../../workspace/git/worktree.ts';

/** Whether the user lets indexers run the build of the project in this folder. Nothing in a repository can say so. */
export function isBuildAllowed(root: string): boolean {
  return existsSync(fileOf(root));
}

export function allowBuild(root: string, isAllowed: boolean): void {
  const file = fileOf(root);
  if (isAllowed) {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, `${projectFolder(root)}\n`);
  } else rmSync(file, { force: true });
}

/** What a permission is given to: a folder of a main checkout, and with it the same folder of each worktree. */
export function projectFolder(root: string): string {
  const worktree = worktreeOf(root);
  // Any folder can claim in its `.git` to be a worktree of another. The repository has to say so too.
  const isGenuine = worktree && worktreesOf(worktree.main).some((each) => each.root === worktree.root);
  return isGenuine ? inMainCheckout(worktree, root) : root;
}

function fileOf(root: string): string {
  return path.join(lodeHome(), 'allowed-builds', digest(projectFolder(root)));
}
