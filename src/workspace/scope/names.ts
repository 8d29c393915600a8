import { LodeError } from '../../core/errors.ts';

const MAX_NAME_LENGTH = 200;

/** The dataset of a folder on this machine. */
export function localDataset(): string {
  return 'local';
}

/** The dataset of a linked git worktree. */
export function worktreeDataset(name: string): string {
  return `worktree-${slug(name, MAX_NAME_LENGTH - 'worktree-'.length) || 'unnamed'}`;
}

export function isWorktreeDataset(name: string): boolean {
  return name.startsWith('worktree-');
}

/** `nodejs/node` gives `github-nodejs-node`. */
export function githubDataset(repository: string): string {
  if (!/^[\w.-]+\/[\w.-]+$/.test(repository)) {
    throw new LodeError('BAD_INPUT', `${JSON.stringify(repository)} is not a GitHub repository. Write owner/name.`);
  }
  return prefixed('github', repository);
}

/** `https://docs.nodejs.org/api` gives `crawl-docs-nodejs-org`. */
export function crawlDataset(url: string): string {
  const host = URL.canParse(url) ? new URL(url).host : '';
  if (!host) throw new LodeError('BAD_INPUT', `${JSON.stringify(url)} is not a URL with a host.`);
  return prefixed('crawl', host);
}

/** `Design Notes` gives `manual-design-notes`. */
export function manualDataset(name: string): string {
  return prefixed('manual', name);
}

/** Where the commits go that are older than a dataset. A second range that starts earlier gets another. */
export function historyDataset(dataset: string, range: number): string {
  return `${dataset}@history${range === 1 ? '' : `-${range}`}`;
}

export function isHistoryOf(name: string, dataset?: string): boolean {
  const owner = /^(.*)@history(?:-\d+)?$/.exec(name)?.[1];
  return owner !== undefined && owner === (dataset ?? owner);
}

export function isFetchedDataset(name: string): boolean {
  return /^(github|crawl)-/.test(name);
}

export function isManualDataset(name: string): boolean {
  return name.startsWith('manual-');
}

/** The name that a source gets when `wanted` is another's. Later attempts show more of its key. */
export function ownDataset(wanted: string, sourceKey: string, attempt: number): string {
  const suffix = `-${sourceKey.slice(0, 8 * attempt)}`;
  return [...wanted].slice(0, MAX_NAME_LENGTH - suffix.length).join('') + suffix;
}

/** Anything printable will do, as a name that needs escaping reaches Neo4j only as a parameter. `what` starts the error's sentence. */
export function checkName(name: unknown, what: string): asserts name is string {
  let problem: string | undefined;
  if (typeof name !== 'string') problem = 'must be a string';
  else if (name.trim() === '') problem = 'must not be empty';
  else if ([...name].length > MAX_NAME_LENGTH) problem = `must have at most ${MAX_NAME_LENGTH} characters`;
  else if (/[\p{Cc}\p{Cs}]/u.test(name)) problem = 'must not contain control characters';
  if (problem) throw new LodeError('BAD_INPUT', `${what} ${problem}.`);
}

/** Lower-case words of any script, joined by dashes, in at most `limit` code points. May be empty. */
export function slug(text: string, limit: number): string {
  // A combining mark stays with its letter (Hindi and Thai vowels are marks), and goes with anything else.
  const dashed = text
    .toLowerCase()
    .normalize('NFC')
    .replace(/(?:^\p{M}|[^\p{L}\p{N}\p{M}])[^\p{L}\p{N}]*/gu, '-');
  const points = [...dashed];
  let end = limit;
  while (end > 0 && /\p{M}/u.test(points[end] ?? '')) end--;
  return points.slice(0, end).join('').replace(/^-|-$/g, '');
}

function prefixed(kind: string, source: string): string {
  const words = slug(source, MAX_NAME_LENGTH - kind.length - 1);
  if (!words)
    throw new LodeError('BAD_INPUT', `${JSON.stringify(source)} has no letter or digit to name a dataset by.`);
  return `${kind}-${words}`;
}
