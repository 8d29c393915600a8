import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { LodeError } from '../../core/errors.ts';
import { isAboutGraph } from '../../core/graph/gaps.ts';
import { writeSot } from '../../extract/kloc/own/write.ts';
import { readMarks } from '../../store/catalog.ts';
import { readGraph } from '../../store/export.ts';
import { choiceOfRequest } from '../scope/dataset.ts';
import { refresh } from '../scope/refresh.ts';
import { selectSnapshot } from '../scope/snapshot.ts';
import type { Services } from '../services.ts';

/** `GET /export`: the snapshot in the headers' scope as sot.json, with its sources if `?sources` is given. It is too big for a GraphQL answer. */
export async function serveExport(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const choice = choiceOfRequest(request, services.caller);
  const { store, scopeCache } = services;
  const answering = await (choice.fresh ? refresh(services, choice) : scopeCache.read(choice));
  const { dataset, snapshot, gaps } = await selectSnapshot(store, answering, choice.at);
  // A prune can also make the read fail, and is then the cause to name.
  const graph = await readGraph(store, dataset, snapshot).finally(async () => {
    if (!(await readMarks(store, dataset, snapshot)))
      throw new LodeError('NOT_FOUND', `Snapshot ${snapshot.number} was pruned while it was being read.`);
  });
  const sources = new URL(request.url ?? '', 'http://service').searchParams.has('sources');
  const { number, files, nodes, edges } = snapshot;
  response.writeHead(200, {
    'content-type': 'application/json',
    'lode-snapshot': asciiJson({
      dataset: dataset.name,
      snapshot: number,
      files,
      nodes,
      edges,
      gaps: gaps.filter(isAboutGraph),
    }),
  });
  await pipeline(writeSot(graph, { sources }), response);
}

/** A header holds only ASCII, and a few kilobytes of it. */
function asciiJson(value: object): string {
  const json = JSON.stringify(value, (key, part) => (key === 'message' ? part.slice(0, 500) : part));
  return json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
