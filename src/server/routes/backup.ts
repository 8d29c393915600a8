import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { LodeError } from '../../core/errors.ts';
import { backupLines } from '../../store/backup.ts';
import { choiceOfRequest, projectOf } from '../scope/dataset.ts';
import type { Services } from '../services.ts';
import { STALLED_MS } from './body-lines.ts';

const MAX_AT_ONCE = 4;

/** The token of each backup that is being sent. */
const sending = new Map<ServerResponse, string>();

/**
 * `GET /backup`: the headers' project, as gzipped JSON Lines. Indexing waits while the store is read, so that never waits
 * for the client: what it has yet to take is held in memory.
 */
export async function serveBackup(
  { caller, store, backlog }: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  await store.prepare();
  const project = await projectOf(store, choiceOfRequest(request, caller));
  if (response.closed) return;
  if ([...sending.values()].filter((id) => id === caller.id).length >= MAX_AT_ONCE)
    throw new LodeError(
      'RATE_LIMITED',
      `This token has ${MAX_AT_ONCE} backups under way. Wait for one of them to end.`,
    );
  sending.set(response, caller.id);
  response.once('close', () => sending.delete(response));

  const lines = backupLines(store, project, backlog.signal);
  try {
    // What fails before the first line can still be told as an error.
    const gzip = createGzip({ level: 3 });
    gzip.write((await lines.next()).value);
    response.setTimeout(STALLED_MS, () => response.destroy()).writeHead(200, { 'content-type': 'application/gzip' });
    for await (const bytes of Readable.from(lines).compose(gzip)) {
      if (response.closed) return;
      response.write(bytes);
    }
    response.end();
  } finally {
    await lines.return(undefined);
  }
}
