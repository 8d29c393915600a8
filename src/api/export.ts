import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { writeSot } from '../sot/write.ts';
import { readGraph } from '../store/export.ts';
import type { Store } from '../store/store.ts';
import { choiceOfHeaders, selectDataset, selectSnapshot } from './select.ts';

/** `GET /export`: the snapshot in the headers' scope as sot.json, with its sources if `?sources` is given. It is too big for a GraphQL answer. */
export async function serveExport(store: Store, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const choice = choiceOfHeaders((name) => request.headers[name] as string | undefined);
  const dataset = await selectDataset(store, choice);
  const snapshot = await selectSnapshot(store, dataset, choice.at);
  const graph = await readGraph(store, dataset, snapshot);
  const sources = new URL(request.url ?? '', 'http://service').searchParams.has('sources');
  const { number, files, nodes, edges } = snapshot;
  response.writeHead(200, {
    'content-type': 'application/json',
    'lode-snapshot': JSON.stringify({ snapshot: number, files, nodes, edges }),
  });
  await pipeline(writeSot(graph, { sources }), response);
}
