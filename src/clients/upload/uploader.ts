import path from 'node:path';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { errorCode, LodeError } from '../../core/errors.ts';
import { allowBuild } from '../../extract/indexers/permission.ts';
import { CompilerPool } from '../../ingest/compiler-pool.ts';
import { historyCommits, pastSources, planHistory } from '../../ingest/past-commits.ts';
import { notStarted, type Progress } from '../../ingest/progress.ts';
import type { ReadRequest } from '../../ingest/source-reader.ts';
import type { RemoteState } from '../../ingest/upload/remote-state.ts';
import { policyText } from '../../knowledge/sessions/policies.ts';
import { changedFiles, SourceMonitor, stampsOf } from '../../workspace/files/changes.ts';
import { commitOf } from '../../workspace/git/git.ts';
import { type Claim, sourceKey, uploadedKey } from '../../workspace/scope/scope.ts';
import type { Api, RequestScope } from '../shared/api.ts';
import type { IndexRequest, IndexResult } from '../shared/indexing.ts';
import { describe } from '../shared/work.ts';
import { HeldCommitsDocument, UploadedSnapshotDocument } from './generated/operations.ts';
import { Sender, type Sent } from './sender.ts';

/* Indexing for a service that cannot read this machine's folders. In an MCP server, the compiler stays warm. */

const PROGRESS_MS = 250;
const NO_HISTORY = { commits: 0, uploaded: 0 };

const compilers = new CompilerPool();
const monitors = new LRUCache<string, SourceMonitor>({ max: 32, memoMethod: (root) => new SourceMonitor(root) });
const turns = new PQueue({ concurrency: 1 });

/** Extracts a source here, and uploads what differs from the dataset. */
export function upload(api: Api, claim: Claim, request: IndexRequest): Promise<IndexResult> {
  return turns.add(async () => {
    const { project, dataset, root } = claim;
    const { file, calls, history, expect } = request;
    refuseFlags(request);
    let sender = await Sender.open(api, claim);
    const { held } = sender.datasetState;
    const isOurs = held?.sourceKey === uploadedKey(claim.sourceKey);
    if (held && !isOurs && !claim.takeOver)
      throw new LodeError(
        'DATASET_TAKEN',
        `The dataset ${dataset} of ${project} belongs to another folder or machine.`,
      );
    if (held?.address && request.keepSource)
      throw new LodeError('REFUSED', `${dataset} is a copy of ${held.address}. Name that address to fetch it again.`);
    const head = held?.snapshot ?? 0;
    if (expect !== undefined && expect !== head)
      throw new LodeError(
        'CONFLICT',
        `The newest snapshot of ${dataset} is ${head}, and not ${expect}, so nothing was changed.`,
        { expected: expect, head },
      );
    const isFromFile = request.keepSource && isOurs && held.file !== null;
    const index = file === undefined ? (isFromFile ? sender.lastIndex : undefined) : { file, calls };
    if (isFromFile && !index)
      throw new LodeError('BAD_INPUT', `${dataset} was read from ${held.file}. Name that file, or the folder.`);
    if (request.allowBuild !== undefined) allowBuild(root, request.allowBuild);

    const progress = notStarted(project, dataset);
    const { commits, uploaded } = history === undefined ? NO_HISTORY : await sendHistory(api, claim, history, progress);
    if (commits > 0) sender = await Sender.open(api, claim);
    const source = index ? { index } : { monitor: monitors.memo(root) };
    await source.monitor?.read({ relist: true });
    const sent = await send(api, sender, claim, { root, source, origin: 'index' }, progress, request);
    const at = String(sent.snapshot);
    const { snapshot } = await api.ask(UploadedSnapshotDocument, {}, { project, dataset, at });
    return {
      ...sent,
      snapshot,
      changed: sent.snapshot !== head || commits > 0,
      extracted: progress.extracted,
      commits,
      watching: false,
      file: index?.file ?? null,
      uploaded: uploaded + sent.size,
    };
  });
}

/** Brings a dataset up to its folder, if that is on this machine. Someone else's is left alone. */
export function catchUp(api: Api, { project, dataset, session }: RequestScope): Promise<void> {
  async function once(): Promise<void> {
    const sender = await Sender.open(api, { project, dataset });
    const { held } = sender.datasetState;
    // A service cannot make up the key of another folder, so it cannot have one uploaded.
    if (!held || held.address || held.sourceKey !== uploadedKey(sourceKey(held.root))) return;
    const { root } = held;
    const index = held.file === null ? undefined : sender.lastIndex;
    if (held.file !== null && !index) return;
    const claim = { project, dataset, root, sourceKey: sourceKey(root), pathHash: null, takeOver: false };
    const source = index ? { index } : { monitor: monitors.memo(root) };
    if (await isCurrent(held, new Map(sender.datasetState.inputs), source.monitor)) await sender.confirm(claim);
    else await send(api, sender, claim, { root, source, origin: 'index' }, notStarted(project, dataset), { session });
  }
  // Another process may have noticed the same edit.
  return turns.add(() => once().catch((error) => (error.code === 'CONFLICT' ? once() : Promise.reject(error))));
}

async function sendHistory(api: Api, own: Claim, count: number, progress: Progress): Promise<typeof NO_HISTORY> {
  const { project, root } = own;
  const { dataset, commits } = await planHistory(own.dataset, await historyCommits(root, count), (dataset) =>
    api.ask(HeldCommitsDocument, {}, { project, dataset }).then(
      ({ snapshots }) => snapshots.items,
      (error) => (errorCode(error) === 'NOT_INDEXED' ? [] : Promise.reject(error)),
    ),
  );
  if (commits.length === 0) return NO_HISTORY;
  progress.commits = commits.length;
  const claim = dataset === own.dataset ? own : { ...own, dataset, takeOver: true };
  let [sender, uploaded] = [await Sender.open(api, claim), 0];
  for await (const source of pastSources(root, sender.dataset, commits, (folder) => compilers.drop(folder))) {
    progress.commit++;
    uploaded += (await send(api, sender, claim, { root, source, origin: 'history' }, progress, {})).size;
    sender = await Sender.open(api, claim);
  }
  return { commits: commits.length, uploaded };
}

async function isCurrent(
  { root, tips, invalidated, policies }: NonNullable<RemoteState['held']>,
  indexed: Map<string, string>,
  monitor: SourceMonitor | undefined,
): Promise<boolean> {
  const stamps = stampsOf([...indexed.keys()].filter((file) => path.isAbsolute(file)));
  const [reading, tip] = await Promise.all([monitor?.read(), commitOf(root, 'HEAD')]);
  const before = monitor ? indexed : new Map([...indexed].filter(([file]) => stamps.has(file)));
  return (
    invalidated === null &&
    changedFiles(before, new Map([...(reading?.inputs ?? []), ...stamps])).length === 0 &&
    (tip === undefined || tips.includes(tip)) &&
    (policyText(root) || null) === policies
  );
}

async function send(
  api: Api,
  sender: Sender,
  claim: Claim,
  order: ReadRequest,
  progress: Progress,
  sending: Pick<IndexRequest, 'session' | 'wait'>,
): Promise<Sent> {
  Object.assign(progress, { phase: 'reading', files: 0, extracted: 0 });
  const tell = (): void => {
    if (progress.phase !== 'publishing') api.onStep(progress.step ?? describe(progress), progress.step === null);
  };
  const timer = setInterval(tell, PROGRESS_MS);
  try {
    return await sender.send(claim, order, compilers, progress, sending);
  } finally {
    clearInterval(timer);
  }
}

function refuseFlags({ file, watch, history, allowBuild }: IndexRequest): void {
  if (watch)
    throw new LodeError(
      'BAD_INPUT',
      'A remote service cannot watch a folder. Add --fresh to a query, or use `lode mcp`: both upload what has changed.',
    );
  if (file !== undefined && (history !== undefined || allowBuild !== undefined))
    throw new LodeError('BAD_INPUT', '--history and --allow-build go with a folder, and not with an index file.');
}
