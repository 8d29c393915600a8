import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { LRUCache } from 'lru-cache';
import { attempt, LodeError } from '../../core/errors.ts';
import { findOnPath } from '../../core/host/programs.ts';
import { inTime } from './time-limit.ts';
import { commonFolderOf, gitFolderOf } from './worktree.ts';

const run = promisify(execFile);

// A repository's own settings can name programs, and opening it must run none of them.
const SAFE_SETTINGS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '--no-optional-locks'];
// A clone or a scratch checkout lies deep, and Git for Windows stops at 260 characters unless told.
if (process.platform === 'win32') SAFE_SETTINGS.push('-c', 'core.longpaths=true');

/**
 * A partial clone would fetch what it lacks, through the programs that its settings name. Older gits know only the
 * second variable, a list of protocols that beats those settings, and is empty here.
 */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: ':' };
/** The process may have been started from a git hook, whose variables point at one repository. */
const INHERITED = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|CONFIG)$/;
/** These reach no filter and no hook, so git need not be asked for their names first. */
const PLAIN_COMMAND = /^(cat-file|check-ignore|config|ls-files|ls-tree|merge-base|rev-list|rev-parse)$/;
const PROGRAM_SETTING = /^(filter\..*\.(clean|smudge|process|required)|hook\..*\.event)$/s;
const EMPTY_VARIABLE = 'LODE_EMPTY';

const knownSwitches = new LRUCache<string, string[]>({ max: 32, ttl: 60_000 });
let gitOnPath: string | undefined;

/** For a question: what git prints, or undefined for its "no", which is status 1. Any other failure is thrown. */
export function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  return runGit(cwd, args).catch((error) => (error.details?.gitStatus === 1 ? undefined : Promise.reject(error)));
}

/** For a command that must succeed. */
export function gitOrRefuse(cwd: string, ...args: string[]): Promise<string> {
  return runGit(cwd, args);
}

/** A failure is told in git's own words, which often name the fix. */
export async function runGit(cwd: string, args: string[], variables: NodeJS.ProcessEnv = {}): Promise<string> {
  const { argv, env } = await gitCommand(cwd, args);
  try {
    const options = { env: { ...env, ...variables }, maxBuffer: 2 ** 29, windowsHide: true };
    const running = run(gitProgram(), argv, options);
    return (await inTime(running.child, cwd, running)).stdout;
  } catch (error) {
    const { code, signal, stderr } = error as { code?: string | number; signal?: string; stderr: string };
    if (code === 'ENOENT')
      throw new LodeError('UNAVAILABLE', 'git is not on the PATH. Install it, then run `lode stop` and try again.');
    if (typeof code !== 'number' && !signal) throw error;
    // A complaint about each file would fill the screen.
    const words = stderr.trim().split('\n').slice(0, 10).join('\n') || `It ended with ${signal ?? `status ${code}`}.`;
    throw new LodeError('BAD_INPUT', `git failed in ${cwd}:\n${words}`, { gitStatus: code });
  }
}

export function isGitFailure(error: unknown): error is LodeError {
  return error instanceof LodeError && 'gitStatus' in error.details;
}

/** Windows would look for a bare name in the working directory first, where a repository could have put its own. */
export function gitProgram(): string {
  if (process.platform !== 'win32') return 'git';
  gitOnPath ??= findOnPath('git', process.env).find((program) => program.endsWith('.exe'));
  return gitOnPath ?? path.join(process.env.ProgramFiles ?? 'C:\\Program Files', 'Git', 'cmd', 'git.exe');
}

/** Makes a folder of ours an empty repository, so that it takes no commits from one around it and no ignore rules from the user. */
export async function standAlone(folder: string): Promise<void> {
  await gitOrRefuse(folder, 'init', '-q', '--template=');
  await gitOrRefuse(folder, 'config', 'core.excludesFile', '');
}

/** The arguments and the environment with which git runs no configured program. Only a transfer `isOnline`. */
export async function gitCommand(
  cwd: string,
  args: readonly string[],
  { isOnline = false } = {},
): Promise<{ argv: string[]; env: NodeJS.ProcessEnv }> {
  const switches = PLAIN_COMMAND.test(args[0] ?? '') ? [] : await switchesOf(cwd);
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
  return {
    argv: [...SAFE_SETTINGS, ...switches, '-C', cwd, ...args],
    env: { ...inherited, ...(isOnline ? {} : OFFLINE), [EMPTY_VARIABLE]: '' },
  };
}

/** Outside a repository git fails as it does for a broken one, so it is not asked there. */
export function isInRepository(folder: string): boolean {
  return existsSync(folder) && gitFolderOf(folder) !== undefined;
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
  if (!isInRepository(root)) return { commit: null, branch: null, changed: [] };
  const format = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
  const files = [`--untracked-files=${untracked}`, '--ignore-submodules=all', '.'];
  const entries = (await gitOrRefuse(root, 'status', ...format, ...files)).split('\0');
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
  const entries = await gitOrRefuse(root, 'ls-tree', '-r', '-d', '-z', '--end-of-options', commit);
  const found = [...entries.matchAll(/(?:^|\0)160000 commit (\w+)\t([^\0]+)/g)];
  return new Map(
    found.flatMap(([, id = '', folder = '']) => (existsSync(path.join(root, folder, '.git')) ? [[folder, id]] : [])),
  );
}

export async function commitOf(root: string, ref: string): Promise<string | undefined> {
  if (!isInRepository(root)) return undefined;
  return (await git(root, 'rev-parse', '--verify', '-q', '--end-of-options', `${ref}^{commit}`))?.trim();
}

/** The settings that switch off each content filter and each configured hook. git has no switch for them all. */
async function switchesOf(cwd: string): Promise<string[]> {
  // Starting git is most of what a small edit or a session's move costs. The user's own settings may lag by a minute,
  // but not the repository's, so one whose settings lie in several files is asked every time.
  const folder = commonFolderOf(cwd);
  const own = folder && attempt(() => readFileSync(path.join(folder, 'config'), 'latin1'));
  if (!own || /include|worktreeConfig/i.test(own)) return listSwitches(cwd);
  const key = `${cwd}\0${own}`;
  const known = knownSwitches.get(key) ?? (await listSwitches(cwd));
  knownSwitches.set(key, known, { noUpdateTTL: true });
  return known;
}

async function listSwitches(cwd: string): Promise<string[]> {
  const listed = await gitOrRefuse(cwd, 'config', '-z', '--name-only', '--list');
  const keys = listed.split('\0').filter((key) => PROGRAM_SETTING.test(key));
  const unnamable = keys.find((key) => key.includes('\uFFFD'));
  if (unnamable)
    throw new LodeError(
      'BAD_INPUT',
      `The git setting ${unnamable} in ${cwd} cannot be switched off, as its name is not UTF-8. Rename it.`,
    );
  // `-c` would split a name that holds `=`. `--config-env` takes it whole.
  return keys.map((key) => `--config-env=${key.replace(/\.event$/, '.enabled')}=${EMPTY_VARIABLE}`);
}
