import { gitOrRefuse, prefixOf } from './git.ts';
import { failWithFetch, lacksObjects } from './partial.ts';

/** How far back the commits of a checkout are read. Those that come later are all kept. */
export const MAX_COMMITS = 1000;
const MAX_MESSAGE = 20_000;
/** A repository's settings can name programs to compare or verify with. */
const LOG = [
  ...['-c', 'core.bigFileThreshold=2m', 'log', '--no-walk=unsorted', '--root'],
  ...['--relative', '--no-show-signature', '--no-ext-diff', '--no-textconv', '--no-color', '--encoding=UTF-8'],
];
const CHANGES = { A: 'added', C: 'added', D: 'removed', R: 'moved' } as const;

export interface LoggedCommit {
  id: string;
  parents: string[];
  author: string;
  email: string;
  time: number;
  message: string;
  /** Those in the folder. A merge has none. */
  files: LoggedFile[];
  isElsewhere: boolean;
  /** Whether a shallow clone ends with it, so that its files are not known. */
  isBoundary: boolean;
}

export interface LoggedFile {
  path: string;
  /** Its path before the commit. */
  from: string;
  change: 'added' | 'changed' | 'removed' | 'moved';
  /** The ids of its blobs. */
  before: string;
  after: string;
}

/** Lines that a change replaced. Where a side has none, its start is that of the line that follows. */
export interface Hunk {
  before: { start: number; lines: string[] };
  after: { start: number; lines: string[] };
}

/** What linking reads of a repository. */
export interface Log {
  commits(ids: readonly string[]): Promise<LoggedCommit[]>;
  hunks(ids: readonly string[]): Promise<ReadonlyMap<string, Hunk[]>>;
  blob(id: string): Promise<string | undefined>;
}

export function logOf(root: string): Log {
  return {
    commits: (ids) => readCommits(root, ids),
    hunks: (ids) => readHunks(root, ids),
    blob: (id) => readPast(root, 'cat-file', 'blob', id),
  };
}

/** The newest commits that lead to any of `tips`, each before its parents. */
export async function listCommits(root: string, tips: readonly string[], limit: number): Promise<string[]> {
  const listed = await gitOrRefuse(
    root,
    'rev-list',
    '--ignore-missing',
    '--date-order',
    `--max-count=${limit}`,
    ...tips,
    '--',
  );
  return listed.split('\n').filter(Boolean);
}

/** Every commit that a branch, tag, other ref or checkout leads to. Reflogs and sessions' checkpoints do not count. */
export async function listReachable(root: string): Promise<string[]> {
  return (await gitOrRefuse(root, 'rev-list', '--exclude=refs/lodegraph/*', '--all', '--')).split('\n');
}

async function readCommits(root: string, ids: readonly string[]): Promise<LoggedCommit[]> {
  const format = ['-z', '--raw', '--no-abbrev', '--format=%H%x00%P%x00%aN%x00%aE%x00%ct%x00%B'];
  const log = (renames: string): Promise<string> => readPast(root, ...LOG, ...format, renames, ...ids, '--');
  // Finding renames reads the blobs, which a partial clone may not have.
  const output = await log('-M').catch((error) => (lacksObjects(error) ? log('--no-renames') : Promise.reject(error)));
  const fields = output.split('\0').reverse();
  const next = (): string => fields.pop() as string;
  const isInner = prefixOf(root) !== '';
  const commits: LoggedCommit[] = [];
  while (fields.length > 6) {
    const [id, parents, author, email, seconds, text] = [next().trim(), next(), next(), next(), next(), next()];
    const files: LoggedFile[] = [];
    while (/^\n?:/.test(fields.at(-1) ?? '')) {
      const [, , before = '', after = '', status = ''] = next().trim().split(' ');
      const from = next();
      const change = CHANGES[status[0] as keyof typeof CHANGES] ?? 'changed';
      files.push({ from, path: /^[RC]/.test(status) ? next() : from, change, before, after });
    }
    // A shallow clone shows its oldest commits as adding every file. What they really did is not known.
    const hidden = parents === '' ? await recordedParents(root, id) : [];
    commits.push({
      id,
      parents: parents === '' ? hidden : parents.split(' '),
      author,
      email,
      time: 1000 * Number(seconds),
      message: text.replaceAll('\r\n', '\n').trim().slice(0, MAX_MESSAGE).toWellFormed(),
      files: hidden.length > 0 ? [] : files,
      isBoundary: hidden.length > 0,
      isElsewhere: isInner && files.length === 0,
    });
  }
  return commits;
}

/** The hunks of the files that these commits edited, by `<blob before>..<blob after>`. */
async function readHunks(root: string, ids: readonly string[]): Promise<Map<string, Hunk[]>> {
  const format = ['--format=', '--unified=0', '--inter-hunk-context=0', '--full-index', '--histogram'];
  const patch = await readPast(root, ...LOG, ...format, '-M', '--diff-filter=MR', ...ids, '--');
  const byBlobs = new Map<string, Hunk[]>();
  let hunks: Hunk[] = [];
  for (const line of patch.split(/\r?\n/)) {
    if (line[0] === '-' || line[0] === '+')
      hunks.at(-1)?.[line[0] === '-' ? 'before' : 'after'].lines.push(line.slice(1));
    else if (line.startsWith('diff ')) hunks = [];
    else if (line.startsWith('index ')) byBlobs.set(line.split(' ')[1] as string, hunks);
    else if (line.startsWith('@@ ')) {
      const [before, after] = line.split(' ', 3).slice(1).map(sideOf) as [Hunk['before'], Hunk['after']];
      hunks.push({ before, after });
    }
  }
  return byBlobs;
}

function readPast(root: string, ...args: string[]): Promise<string> {
  return gitOrRefuse(root, ...args).catch((error) => failWithFetch(root, error));
}

/** Of `-3,2` or `+7`. git gives an empty side the line before it. */
function sideOf(range: string): Hunk['before'] {
  const [start, count] = range.slice(1).split(',');
  return { start: Number(start) + Number(count === '0'), lines: [] };
}

async function recordedParents(root: string, id: string): Promise<string[]> {
  const [header = ''] = (await gitOrRefuse(root, 'cat-file', 'commit', id)).split('\n\n', 1);
  return [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent]) => parent as string);
}
