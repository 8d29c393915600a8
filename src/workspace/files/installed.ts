import { readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { isInside } from '../../core/paths.ts';
import { gitFolderOf, worktreeOf } from '../git/worktree.ts';

/** A checkout without installed packages, which uses those of another checkout of its repository. */
export interface BorrowedPackages {
  lender: string;
  borrower: string;
}

/** Where packages may be installed for a folder: beside each of its settings and above it, as paths from it. */
export function packageFolders(root: string, settings: readonly string[]): string[] {
  const folders = ['.', ...settings.map((file) => path.posix.dirname(file))];
  const top = gitFolderOf(root)?.root;
  for (let above = root, up = '..'; above !== top && above !== path.dirname(above); up += '/..') {
    above = path.dirname(above);
    folders.push(up);
  }
  return [...new Set(folders)].map((folder) => path.posix.join(folder, 'node_modules'));
}

/** What a folder borrows, if it has no packages of its own. A worktree's lender is its main checkout. */
export function borrowedPackagesOf(
  root: string,
  settings: readonly string[],
  lender = worktreeOf(root)?.main,
): BorrowedPackages | undefined {
  const borrower = gitFolderOf(root)?.root;
  if (lender === undefined || borrower === undefined) return undefined;
  const borrowed = { lender, borrower };
  const folders = packageFolders(root, settings).map((folder) => path.join(root, folder));
  // A link to the lender's is borrowed too, since the links to workspace packages in it lead to the lender's sources.
  const isOwn = (folder: string): boolean =>
    hasPackages(folder) &&
    !(hasPackages(inLender(borrowed, folder)) && real(folder) === real(inLender(borrowed, folder)));
  return !folders.some(isOwn) && folders.some((folder) => hasPackages(inLender(borrowed, folder)))
    ? borrowed
    : undefined;
}

/** Where a path really is: the lender's, if it lies in the borrower's `node_modules`. */
export function inLender(borrowed: BorrowedPackages | undefined, file: string): string {
  const inside = borrowed && within(borrowed.borrower, file);
  return borrowed && inside && isInstalled(inside) ? path.join(borrowed.lender, inside) : file;
}

/** The borrower's own copy of one of the lender's sources, to which a workspace's link has led. */
export function inBorrower({ lender, borrower }: BorrowedPackages, file: string): string {
  const inside = within(borrower, file) === undefined ? within(lender, file) : undefined;
  return inside !== undefined && !isInstalled(inside) ? path.join(borrower, inside) : file;
}

export function isInstalled(file: string): boolean {
  return /(^|[\\/])node_modules([\\/]|$)/.test(file);
}

/** Tools keep caches in `node_modules` too, under names that start with a dot. */
export function packagesIn(folder: string): string[] {
  return (attempt(() => readdirSync(folder)) ?? []).filter((name) => !name.startsWith('.'));
}

function hasPackages(folder: string): boolean {
  return packagesIn(folder).length > 0;
}

function within(folder: string, file: string): string | undefined {
  return isInside(file, folder) ? path.relative(folder, file) : undefined;
}

function real(folder: string): string {
  return realpathSync.native(folder);
}
