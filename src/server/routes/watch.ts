import type { IncomingMessage, ServerResponse } from 'node:http';
import { LodeError } from '../../core/errors.ts';
import { isLocal } from '../../store/catalog.ts';
import { choiceOfRequest, selectIndexed } from '../scope/dataset.ts';
import type { Services } from '../services.ts';

const KEEP_ALIVE_MS = 30_000;

/** `GET /watch`: keeps the headers' dataset current while the request is open, so a killed client leaves nothing behind. */
export async function serveWatch(
  { caller, store, ingester }: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const dataset = await selectIndexed(store, choiceOfRequest(request, caller));
  const { project, name, root } = dataset;
  if (!dataset.head) throw new LodeError('NOT_INDEXED', `${project} has no snapshot of ${name} yet.`);
  if (dataset.file !== null || !isLocal(dataset))
    throw new LodeError('REFUSED', `${project}/${name} is not indexed from a folder on the service's machine.`);
  // The client may have left while the catalog was read, and then no `close` is to come.
  if (request.socket.destroyed) return;
  request.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  response.writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store' }).flushHeaders();
  response.on(
    'close',
    ingester.watches.hold(dataset, root, () => response.end()),
  );
}
