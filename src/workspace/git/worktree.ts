import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';

/** A checkout made by `git worktree add`. Paths are real. */
export interface Worktree {
  /** git's own name for it, which outlasts a move. */
  name: string;
  root: string;
  /** The main checkout, or the repository itself if it is bare. */
  main: string;
}

/** The linked worktree that holds a folder. It reads git's files, since every command asks and starting git is slow. */
export function worktreeOf(folder: string): Worktree | undefined {
  const gitFolder = gitFolderOf(folder);
  const common = gitFolder && follow(path.join(gitFolder.path, 'commondir'));
  if (!gitFolder || !common) return undefined;
  return { name: path.basename(gitFolder.path), root: gitFolder.root, main: mainCheckoutOf(common) };
}

/** The linked worktrees of the repository that holds a folder. */
export function worktreesOf(folder: string): Worktree[] {
  const list = path.join(gitFolderOf(folder)?.path ?? folder, 'worktrees');
  return (attempt(() => readdirSync(list)) ?? []).flatMap((name) => {
    const link = follow(path.join(list, name, 'gitdir'));
    return (link && worktreeOf(path.dirname(link))) || [];
  });
}

/** The main checkout's counterpart of a folder in a worktree. */
export function inMainCheckout({ root, main }: Worktree, folder: string): string {
  return path.join(main, path.relative(root, folder));
}

/** Where git keeps the state of the checkout that holds a folder, and that checkout's root. */
export function gitFolderOf(folder: string): { path: string; root: string } | undefined {
  for (let root = folder; ; root = path.dirname(root)) {
    const entry = attempt(() => realpathSync.native(path.join(root, '.git')));
    if (entry) return { path: follow(entry) ?? entry, root };
    if (root === path.dirname(root)) return undefined;
  }
}

/** Where git keeps what all checkouts of a folder's repository share. */
export function commonFolderOf(folder: string): string | undefined {
  const own = gitFolderOf(folder)?.path;
  return own && (follow(path.join(own, 'commondir')) ?? own);
}

/** A folder's own file of a name, or the nearest above it in the same checkout. It need not exist. */
export function nearestInCheckout(start: string, file: string): string {
  const top = gitFolderOf(start)?.root ?? start;
  let folder = start;
  while (folder !== top && !existsSync(path.join(folder, file))) folder = path.dirname(folder);
  return path.join(folder, file);
}

/** A submodule's repository lies inside its parent's, and names its checkout in `core.worktree`. */
function mainCheckoutOf(repository: string): string {
  if (path.basename(repository) === '.git') return path.dirname(repository);
  const config = attempt(() => readFileSync(path.join(repository, 'config'), 'utf8'));
  const named = /^\s*worktree = "?(.+?)"?\s*$/m.exec(config ?? '')?.[1];
  return (named && attempt(() => realpathSync.native(path.resolve(repository, named)))) || repository;
}

/** The path that one of git's link files holds. */
function follow(file: string): string | undefined {
  return attempt(() => {
    const target = readFileSync(file, 'utf8').replace(/^gitdir: |[\r\n]+$/g, '');
    return realpathSync.native(path.resolve(path.dirname(file), target));
  });
}
