import { lstatSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { git, gitOrRefuse } from '../git/git.ts';
import { gitFolderOf } from '../git/worktree.ts';

/** What git knows of a file. A `sparse` one is tracked and may be missing, and a `submodule` is not checked out. */
export type Standing = 'tracked' | 'untracked' | 'sparse' | 'submodule';

const LIST = ['ls-files', '-z', '-t', '--others', '--exclude-standard'];
/** A tag, then for what is tracked its mode, id and stage. */
const ENTRY = /^(?:\? |(.) (\d+) \w+ \d\t)(.*)$/s;
const SUBMODULE = '160000';

/** The files that git would list in a folder, with those of its submodules. */
export async function listFiles(root: string): Promise<Map<string, Standing>> {
  const isInRepository =
    exists(path.join(root, '.git')) ||
    (gitFolderOf(root) !== undefined && (await git(root, 'check-ignore', '-q', '.')) === undefined);
  const listing = isInRepository ? await gitOrRefuse(root, ...LIST, '--cached', '--stage') : await listPlain(root);
  const files = new Map<string, Standing>();
  for (const entry of listing.split('\0')) {
    const [, tag, mode, written = ''] = ENTRY.exec(entry) ?? [];
    const file = written.replace(/\/$/, '');
    if (file === '' || file === '.') continue;
    // A plain folder of several checkouts is indexed whole.
    const isInner = mode === SUBMODULE ? exists(path.join(root, file, '.git')) : !isInRepository && file !== written;
    if (isInner)
      for (const [inner, standing] of await listFiles(path.join(root, file))) files.set(`${file}/${inner}`, standing);
    else files.set(file, mode === SUBMODULE ? 'submodule' : tag === 'S' ? 'sparse' : tag ? 'tracked' : 'untracked');
  }
  return files;
}

/** An empty repository lends git's own reading of `.gitignore` to a folder that has none. */
async function listPlain(root: string): Promise<string> {
  const scratch = await mkdtemp(path.join(tmpdir(), 'lode-'));
  try {
    await gitOrRefuse(scratch, 'init', '-q', '--template=');
    const repository = [`--git-dir=${path.join(scratch, '.git')}`, '--work-tree=.'];
    return await gitOrRefuse(root, ...repository, ...LIST, '--exclude=node_modules');
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export function exists(file: string): boolean {
  return attempt(() => lstatSync(file)) !== undefined;
}
