import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { LodeError } from '../base/errors.ts';

const run = promisify(execFile);

// A repository's own settings can name programs, and opening it must run none of them.
const SAFE_SETTINGS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '--no-optional-locks'];

const EMPTY_VARIABLE = 'LODE_EMPTY';

/** What git prints, or undefined when it answers with a failure. */
export async function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  // The service may have been started from a git hook, whose variables point at one repository.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name)),
  );
  try {
    return (
      await run('git', [...SAFE_SETTINGS, '-C', cwd, ...args], {
        env: { ...env, [EMPTY_VARIABLE]: '' },
        maxBuffer: 2 ** 29,
      })
    ).stdout;
  } catch (error) {
    const { code } = error as { code?: string | number };
    if (code === 'ENOENT')
      throw new LodeError('UNAVAILABLE', 'git is not on the PATH. Install it, then run `lode stop` and try again.');
    if (typeof code === 'number') return undefined;
    throw error;
  }
}

export interface GitState {
  commit: string | null;
  branch: string | null;
}

export async function gitState(root: string): Promise<GitState> {
  const [commit, branch] = await Promise.all([
    commitOf(root, 'HEAD'),
    git(root, 'symbolic-ref', '--short', '-q', 'HEAD'),
  ]);
  return { commit: commit ?? null, branch: branch?.trim() ?? null };
}

/** Whether any file that `matters` differs from the commit's. */
export async function isDirty(root: string, matters: (file: string) => boolean): Promise<boolean> {
  const status = await git(
    root,
    ...(await withoutFilters(root)),
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=all',
    '.',
  );
  return status === undefined || status.split('\0').some((entry) => matters(entry.slice(3)));
}

export async function commitOf(root: string, ref: string): Promise<string | undefined> {
  return (await git(root, 'rev-parse', '--verify', '-q', '--end-of-options', `${ref}^{commit}`))?.trim();
}

/** The settings that switch each content filter off by name, as `git status` and a checkout would run them. */
export async function withoutFilters(root: string): Promise<string[]> {
  const filters = await git(
    root,
    'config',
    '--name-only',
    '--get-regexp',
    '^filter\\..*\\.(clean|smudge|process|required)$',
  );
  // `-c` would split a name that holds `=`. `--config-env` takes it whole.
  return (filters ?? '').split('\n').flatMap((key) => (key === '' ? [] : [`--config-env=${key}=${EMPTY_VARIABLE}`]));
}
