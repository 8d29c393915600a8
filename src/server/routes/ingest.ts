import type { IncomingMessage, ServerResponse } from 'node:http';
import { checkProject, checkWriter } from '../../core/caller.ts';
import { attempt, LodeError } from '../../core/errors.ts';
import { header, nextLine, wantedTexts } from '../../ingest/upload/parts.ts';
import { Receiver } from '../../ingest/upload/receiver.ts';
import { basisOf, type Received, type RemoteState } from '../../ingest/upload/remote-state.ts';
import { tipsOf } from '../../knowledge/memory/memory.ts';
import { type Dataset, listDatasets, readHashes } from '../../store/catalog.ts';
import { clockOf, StoreReader } from '../../store/reader.ts';
import { checkName } from '../../workspace/scope/names.ts';
import { uploadedKey } from '../../workspace/scope/scope.ts';
import { choiceOfRequest } from '../scope/dataset.ts';
import type { Services } from '../services.ts';
import { MAX_REMOTE_LINE, withLines } from './body-lines.ts';

export const INGEST_ROUTE = /^\/projects\/([^/]+)\/ingest\/([^/]+)(\/texts)?$/;

/** `/projects/{project}/ingest/{dataset}`: GET tells what the dataset holds, and POST takes what differs from that. */
export async function serveIngest(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
  [, ...segments]: string[],
): Promise<void> {
  const { caller, store, limits } = services;
  const [project, name, texts] = segments.map((each) => each && attempt(() => decodeURIComponent(each)));
  checkName(project, 'The project');
  checkName(name, 'The dataset');
  checkProject(caller, project);
  checkWriter(caller);
  const { session } = choiceOfRequest(request, caller);
  if (request.method !== 'POST' && (texts || request.method !== 'GET'))
    throw new LodeError('BAD_INPUT', `This route does not take ${request.method}.`);
  await store.prepare();
  const [held] = await listDatasets(store, project, name);
  const data =
    request.method === 'GET'
      ? await remoteStateOf(services, held)
      : await withLines<object>(request, texts ? limits.bodyBytes : limits.uploadBytes, (lines) =>
          texts ? textsOf(services, held, lines) : receive(services, { project, name, session, held }, lines),
        );
  response
    .writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
    .end(JSON.stringify({ data }));
}

async function remoteStateOf({ store, memory, limits }: Services, dataset: Dataset | undefined): Promise<RemoteState> {
  const most = { maxBytes: limits.uploadBytes, maxLine: MAX_REMOTE_LINE };
  if (!dataset?.head) return { basis: basisOf(0, [], []), ...most, held: null, digests: [], inputs: [], commits: [] };
  const { root, sourceKey, file, address, policies, head } = dataset;
  const [{ digests, inputs }, commits] = await Promise.all([readHashes(store, dataset), memory.linkedCommits(dataset)]);
  const gaps = head.gaps.filter(({ code }) => code === 'unread_document');
  const snapshot = { snapshot: head.number, invalidated: head.invalidated, tips: tipsOf(head), gaps };
  const held = { root, sourceKey, file, address, policies, ...snapshot };
  return { basis: basisOf(head.number, digests, inputs), ...most, held, digests, inputs, commits };
}

/** The stored text of files, with which a client works out what an edit can affect. */
async function textsOf(
  { store, limits }: Services,
  dataset: Dataset | undefined,
  lines: AsyncIterator<string>,
): Promise<[string, string][]> {
  const { files } = (await nextLine(lines, wantedTexts)).value;
  if (!dataset?.head) return [];
  const reader = new StoreReader(store, dataset, dataset.head.number, clockOf(limits.timeMs));
  // Asked together, they share their reads.
  const texts = await Promise.all([...new Set(files)].map(async (file) => [file, await reader.text(file)]));
  return texts.filter((pair): pair is [string, string] => pair[1] !== undefined);
}

async function receive(
  { ingester, memory, backlog }: Services,
  { project, name, session, held }: { project: string; name: string; session?: string; held?: Dataset },
  lines: AsyncIterator<string>,
): Promise<Received> {
  const { root, pathHash, takeOver, basis, wait, ...given } = (await nextLine(lines, header)).value;
  const sourceKey = uploadedKey(given.sourceKey);
  const receiver = new Receiver(lines);
  const outcome = await ingester.receive({ project, dataset: name, root, sourceKey, pathHash, takeOver }, (...run) =>
    receiver.publish({ root, sourceKey, watchedBy: null, session }, basis, ...run),
  );
  const { dataset } = outcome;
  await memory.receive(dataset, receiver);
  const vectors = memory.addVectors(dataset);
  return {
    snapshot: outcome.snapshot.number,
    changed: outcome.changed,
    basis: outcome.basis,
    example: outcome.example,
    takenFrom: held?.head && held.sourceKey !== sourceKey ? (held.address ?? held.root) : null,
    unfinished: (wait && ((await backlog.finish(dataset)) ?? (await vectors))) || null,
  };
}
