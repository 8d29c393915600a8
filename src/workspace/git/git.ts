import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { LRUCache } from 'lru-cache';
import { attempt, LodeError } from '../../core/errors.ts';
import { findOnPath } from '../../core/host/programs.ts';
import { gitFolderOf } from './worktree.ts';

const run = promisify(execFile);

// A repository's own settings can name programs, and opening it must run none of them.
const SAFE_SETTINGS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '--no-optional-locks'];
// A clone or a scratch checkout lies deep, and Git for Windows stops at 260 characters unless told.
if (process.platform === 'win32') SAFE_SETTINGS.push('-c', 'core.longpaths=true');

const EMPTY_VARIABLE = 'LODE_EMPTY';

const knownFilters = new LRUCache<string, string[]>({ max: 32, ttl: 60_000 });
let gitOnPath: string | undefined;

/** What git prints, or undefined when it answers with a failure. */
export function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  return runGit(cwd, args, () => undefined);
}

/** For a command that must succeed. Its failure is told in git's own words, which often name the fix. */
export function gitOrRefuse(cwd: string, ...args: string[]): Promise<string> {
  return runGit(cwd, args, (complaint) => {
    throw new LodeError('BAD_INPUT', `git cannot read ${cwd}:\n${complaint.trim()}`);
  });
}

async function runGit<Failed>(
  cwd: string,
  args: string[],
  onFailure: (stderr: string) => Failed,
): Promise<string | Failed> {
  try {
    const { argv, env } = gitCommand(cwd, args);
    return (await run(gitProgram(), argv, { env, maxBuffer: 2 ** 29, windowsHide: true })).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: string | number; stderr: string };
    if (code === 'ENOENT')
      throw new LodeError('UNAVAILABLE', 'git is not on the PATH. Install it, then run `lode stop` and try again.');
    if (typeof code === 'number') return onFailure(stderr);
    throw error;
  }
}

/** Windows would look for a bare name in the working directory first, where a repository could have put its own. */
export function gitProgram(): string {
  if (process.platform !== 'win32') return 'git';
  gitOnPath ??= findOnPath('git', process.env).find((program) => program.endsWith('.exe'));
  return gitOnPath ?? path.join(process.env.ProgramFiles ?? 'C:\\Program Files', 'Git', 'cmd', 'git.exe');
}

/** The process may have been started from a git hook, whose variables point at one repository. */
function gitEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name)),
  );
}

/** Makes a folder of ours an empty repository, so that it takes no commits from one around it and no ignore rules from the user. */
export async function standAlone(folder: string): Promise<void> {
  await git(folder, 'init', '-q', '--template=');
  await git(folder, 'config', 'core.excludesFile', '');
}

/** The arguments and the environment to start git with. */
export function gitCommand(cwd: string, args: readonly string[]): { argv: string[]; env: NodeJS.ProcessEnv } {
  return { argv: [...SAFE_SETTINGS, '-C', cwd, ...args], env: { ...gitEnvironment(), [EMPTY_VARIABLE]: '' } };
}

/** The path from the top of a checkout to a folder in it, which ends in `/` unless it is empty. */
export function prefixOf(folder: string): string {
  const relative = path.relative(gitFolderOf(folder)?.root ?? folder, folder);
  return relative === '' ? '' : `${relative.replaceAll(path.sep, '/')}/`;
}

/** Turns paths from the top of a checkout into paths from the folder that they lie in. */
export function fromFolder(folder: string, files: readonly string[]): string[] {
  const { length } = prefixOf(folder);
  return files.map((file) => file.slice(length));
}

/** The id that git gives these bytes, in a repository that has ids `like` this one. */
export function blobId(bytes: Buffer, like: string): string {
  return createHash(like.length > 40 ? 'sha256' : 'sha1')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}

export interface GitState {
  commit: string | null;
  branch: string | null;
  /** The files in the folder that differ from the commit's, as paths from the top of the checkout. */
  changed: string[];
}

/** What stands before the path in an entry of `git status --porcelain=v2`. */
const STATUS_FIELDS = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) /;

export async function gitState(root: string, untracked: 'all' | 'no' = 'all'): Promise<GitState> {
  const format = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
  const files = [`--untracked-files=${untracked}`, '--ignore-submodules=all', '.'];
  const entries = (await git(root, ...(await withoutFilters(root)), 'status', ...format, ...files))?.split('\0') ?? [];
  const header = (name: string, none: string): string | null => {
    const value = entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(' ')[2];
    return value === undefined || value === none ? null : value;
  };
  const changed = entries.filter((entry) => STATUS_FIELDS.test(entry)).map((entry) => entry.replace(STATUS_FIELDS, ''));
  const commit = header('oid', '(initial)');
  // git's own look into a submodule would run that one's filters.
  for (const [folder, recorded] of commit ? await submodulesAt(root, commit) : []) {
    const inner = await gitState(path.join(root, folder), untracked);
    const moved = inner.commit === recorded ? [] : ['.gitmodules'];
    const prefix = `${prefixOf(root)}${folder}/`;
    for (const file of [...moved, ...inner.changed]) changed.push(prefix + file);
  }
  return { commit, branch: header('head', '(detached)'), changed };
}

/** The submodules of a commit that are checked out in a folder, each by its path from there, with the commit that is recorded for it. */
export async function submodulesAt(root: string, commit: string): Promise<Map<string, string>> {
  if (!existsSync(path.join(gitFolderOf(root)?.root ?? root, '.gitmodules'))) return new Map();
  const entries = (await git(root, 'ls-tree', '-r', '-d', '-z', '--end-of-options', commit)) ?? '';
  const found = [...entries.matchAll(/(?:^|\0)160000 commit (\w+)\t([^\0]+)/g)];
  return new Map(
    found.flatMap(([, id = '', folder = '']) => (existsSync(path.join(root, folder, '.git')) ? [[folder, id]] : [])),
  );
}

export async function commitOf(root: string, ref: string): Promise<string | undefined> {
  return (await git(root, 'rev-parse', '--verify', '-q', '--end-of-options', `${ref}^{commit}`))?.trim();
}

/** The settings that switch each content filter off by name, as `git status` and a checkout would run them. */
export async function withoutFilters(root: string): Promise<string[]> {
  // Starting git is most of what a small edit or a session's move costs. The user's own settings may lag by a minute,
  // but not the repository's, so one whose settings lie in several files is asked every time.
  const folder = gitFolderOf(root)?.path;
  const own = folder && attempt(() => readFileSync(path.join(folder, 'config'), 'utf8'));
  if (!own || /include|worktreeConfig/i.test(own) || existsSync(path.join(folder, 'commondir')))
    return listFilters(root);
  const key = `${folder}\0${own}`;
  const known = knownFilters.get(key) ?? (await listFilters(root));
  knownFilters.set(key, known, { noUpdateTTL: true });
  return known;
}

async function listFilters(root: string): Promise<string[]> {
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
