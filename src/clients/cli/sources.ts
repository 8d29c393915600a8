import { existsSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { type TaskControl, withLock } from '../../core/host/lock.ts';
import { isIndexFile, isText } from '../../workspace/files/kinds.ts';
import { isAddress, parseRepository, parseSite } from '../../workspace/remote/address.ts';
import { copyRoot, type Fetched, lastFetch, recordFetch } from '../../workspace/remote/copy.ts';
import { DEFAULT_CRAWL_LIMITS } from '../../workspace/remote/crawl/limits.ts';
import { Secrets } from '../../workspace/remote/crawl/secrets.ts';
import {
  type Attached,
  type Attachment,
  attachedEntry,
  type Claim,
  claimAttachment,
  claimScope,
  crawlDataset,
  findScope,
  githubDataset,
  isManualDataset,
  placeAttachment,
  type Scope,
} from '../../workspace/scope/scope.ts';
import type { GlobalOptions } from './client.ts';
import { counted, progress, warn } from './output.ts';

export interface SourceOptions extends GlobalOptions {
  calls?: string;
  history?: number;
  watch?: boolean;
  allowBuild?: boolean;
  crawl?: string;
  maxPages?: number;
  rate?: number;
}

/** What `lode index` was asked to read. */
export interface Source {
  /** An index file or a single file, in place of the claim's folder. */
  file?: string;
  /** Where a clone or a crawl comes from. */
  address?: string;
  /** False when the working directory chose it. */
  isNamed: boolean;
  /** Fetches it if need be, and finds it a dataset through `attempt`. `start` starts the service. */
  claim<T>(attempt: (claim: Claim) => Promise<T>, start: () => Promise<unknown>): Promise<{ scope: Scope; result: T }>;
}

/** Checks the arguments, and fetches nothing yet. A dataset that is named without a source is read from its last one. */
export function chooseSource(given: string | undefined, options: SourceOptions): Source {
  if (given !== undefined && options.crawl !== undefined)
    throw new LodeError('BAD_INPUT', 'Give either a source or --crawl, and not both.');
  const names = { project: options.project, dataset: options.dataset };
  const isAgain = (given ?? options.crawl) === undefined && names.dataset !== undefined;
  const last = isAgain ? attachedEntry(findScope(names))?.attached : undefined;
  const site = options.crawl ?? (last?.kind === 'crawl' ? last.location : undefined);
  if (site !== undefined) return siteSource(site, options);
  refuse(options, ['maxPages', 'rate'], 'goes with --crawl');
  const source = given ?? last?.location;
  if (source !== undefined && !existsSync(source) && isAddress(source)) return repositorySource(source, options);

  const file = isIndexFile(source, options.calls) ? path.resolve(source) : undefined;
  const isManual = isManualDataset(names.dataset ?? '');
  if (file && isText(file) && !isManual)
    throw new LodeError(
      'BAD_INPUT',
      `${source} is not an index file. To index it by itself, add --dataset manual-<name>.`,
    );
  if (source === undefined || !isManual)
    return { file, isNamed: source !== undefined, claim: (attempt) => claimScope({ path: source, ...names }, attempt) };
  const location = realpathSync.native(source);
  const attachment = placeAttachment(names, { kind: 'path', location, identity: location }, names.dataset as string);
  // The paths in an index file are those of the project around it.
  const root = !file ? location : isText(file) ? path.dirname(location) : findScope({ path: file }).root;
  return { file, isNamed: true, claim: (attempt) => claimAttachment(attachment, root, attempt) };
}

function repositorySource(text: string, options: SourceOptions): Source {
  refuse(options, ['calls', 'watch'], 'does not go with a repository that is cloned');
  const repository = parseRepository(text);
  const { name, address } = repository;
  const source: Attached = { kind: 'clone', location: address, identity: `github.com/${name.toLowerCase()}` };
  return fetchedSource(place(options, source, githubDataset(name)), 'clone', async (root, control) => {
    const { clone } = await import('../../workspace/remote/clone.ts');
    const { folder } = await clone(repository, root, { ...control, history: options.history });
    if (folder) warn(`The whole repository is indexed. To ask about that folder, add --path ${folder} to a query.`);
    return [];
  });
}

function siteSource(text: string, options: SourceOptions): Source {
  refuse(options, ['calls', 'watch', 'history', 'allowBuild'], 'does not go with --crawl');
  if (options.maxPages === 0) throw new LodeError('BAD_INPUT', '--max-pages must be 1 or more.');
  const start = parseSite(text);
  const { address, identity } = new Secrets(start);
  const attachment = place(options, { kind: 'crawl', location: address, identity }, crawlDataset(start.href));
  const { source } = attachment;
  source.pages = options.maxPages ?? source.pages;
  source.rate = options.rate ?? source.rate;
  return fetchedSource(attachment, 'crawl', async (root, control) => {
    const { crawl } = await import('../../workspace/remote/crawl/crawl.ts');
    const { pages = DEFAULT_CRAWL_LIMITS.pages, rate = DEFAULT_CRAWL_LIMITS.rate } = source;
    const { gaps, forbidden } = await crawl(start, root, { ...DEFAULT_CRAWL_LIMITS, pages, rate }, control);
    if (forbidden > 0) warn(`${counted(forbidden, 'page')} left out, as robots.txt asks.`);
    return gaps;
  });
}

function place({ project, dataset }: GlobalOptions, source: Attached, usual: string): Attachment {
  return placeAttachment({ project, dataset }, source, usual);
}

function fetchedSource(
  attachment: Attachment,
  by: Fetched['by'],
  fetchInto: (root: string, control: TaskControl) => Promise<Fetched['gaps']>,
): Source {
  const { project, wanted, source } = attachment;
  const address = source.location;
  return {
    address,
    isNamed: true,
    claim(attempt, start) {
      const root = copyRoot(project, wanted, source.identity);
      const folder = path.dirname(root);
      const control = { signal: new AbortController().signal, onStep: progress.step };
      // The lock is held until the service has read the copy.
      return withLock(`${folder}.lock`, `Waiting for another fetch of ${address}`, control, async () => {
        // A service that cannot start would waste the fetch, and a slow start would age it.
        await start();
        const isNew = !lastFetch(root);
        const discard = (error: unknown): never => {
          if (isNew) rmSync(folder, { recursive: true, force: true });
          throw error;
        };
        const gaps = await interruptible((signal) => fetchInto(root, { ...control, signal })).catch(discard);
        recordFetch(root, { by, address, time: Date.now(), gaps });
        return claimAttachment(attachment, root, attempt).catch(discard);
      });
    },
  };
}

/** git runs apart from the terminal, so Ctrl-C reaches it only through here. */
async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (): void => controller.abort(new LodeError('REFUSED', 'Interrupted, so nothing was indexed.'));
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  for (const name of signals) process.once(name, stop);
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.reason ?? error;
  } finally {
    for (const name of signals) process.off(name, stop);
    progress.clear();
  }
}

function refuse(options: SourceOptions, flags: (keyof SourceOptions)[], reason: string): void {
  const given = flags.find((flag) => options[flag] !== undefined && options[flag] !== false);
  if (given) throw new LodeError('BAD_INPUT', `--${given.replace(/[A-Z]/, (c) => `-${c.toLowerCase()}`)} ${reason}.`);
}
