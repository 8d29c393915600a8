import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { checkAllProjects, checkWriter } from '../../core/caller.ts';
import { readBackup } from '../../store/backup.ts';
import { restore } from '../../store/restore.ts';
import { choiceOfRequest, datasetsOf } from '../scope/dataset.ts';
import type { Services } from '../services.ts';
import { STALLED_MS, withLines } from './body-lines.ts';

/** `GET /backup`: the headers' project, as gzipped JSON Lines. */
export async function serveBackup(
  { caller, store, backlog }: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  await store.prepare();
  const { project } = choiceOfRequest(request, caller);
  const all = await datasetsOf(store, project);
  // A worktree's first index holds its own lease while it waits for its base's, so taking both could deadlock.
  const indexed = all.filter(({ head }) => head);
  const parts = readBackup(store, indexed.length > 0 ? indexed : all.slice(0, 1), backlog.signal);
  try {
    // What fails before the first line can still be told as an error.
    const { value: header } = await parts.next();
    response.setTimeout(STALLED_MS, () => response.destroy()).writeHead(200, { 'content-type': 'application/gzip' });
    async function* lines(): AsyncGenerator<string> {
      yield `${JSON.stringify(header)}\n`;
      for await (const part of parts) yield `${JSON.stringify(part)}\n`;
    }
    await pipeline(lines, createGzip({ level: 3 }), response);
  } finally {
    await parts.return(undefined);
  }
}

/** `POST /restore`: makes a project of such a body. The header `Lode-Project` gives it another id. */
export async function serveRestore(
  { caller, store, backlog, memory, limits }: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  checkWriter(caller);
  // A backup's records are stored as they come, and could name any project.
  checkAllProjects(caller, 'A restore');
  await store.prepare();
  const { project } = choiceOfRequest(request, caller);
  const { restored, datasets } = await withLines(request, caller.isLocal ? Infinity : limits.uploadBytes, (lines) =>
    restore(store, lines, project, backlog.signal),
  );
  for (const dataset of datasets) void [backlog.add(dataset), memory.addVectors(dataset)];
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data: restored }));
}
