import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { checkAllProjects, checkWriter } from '../../core/caller.ts';
import { LodeError, messageOf } from '../../core/errors.ts';
import { backupLines } from '../../store/backup.ts';
import { type NotebookBackup, openBackup, type WholeBackup } from '../../store/backup-file.ts';
import { listDatasets } from '../../store/catalog.ts';
import { mergeNotebook, sizeOf } from '../../store/notebook/notebook.ts';
import { keepRemoved } from '../../store/notebook/removed.ts';
import { type Restored, restore } from '../../store/restore.ts';
import { checkName } from '../../workspace/scope/names.ts';
import { choiceOfRequest } from '../scope/dataset.ts';
import type { Services } from '../services.ts';
import { linesOf, withLines } from './body-lines.ts';

/**
 * `POST /restore`: makes a project of a backup. The header `Lode-Project` gives it another id, and `Lode-Replace: true`
 * lets it take the place of a project that has snapshots. All of the body is checked before anything is changed.
 */
export async function serveRestore(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { caller, store, limits } = services;
  checkWriter(caller);
  // A backup's records are stored as they come, and could name any project.
  checkAllProjects(caller, 'A restore');
  await store.prepare();
  const choice = choiceOfRequest(request, caller);
  const backup = await checkedBackup(request, caller.isLocal ? Infinity : limits.uploadBytes);
  const project = choice.project ?? backup.project;
  checkName(project, 'The project');
  const data =
    'notebook' in backup
      ? await restoreNotebook(services, project, backup)
      : await restoreWhole(services, project, backup, request.headers['lode-replace'] === 'true');
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
}

/** Reads the body to its end, and opens it again from memory, where it takes a tenth of its text's size. */
async function checkedBackup(request: IncomingMessage, maxBytes: number): Promise<WholeBackup | NotebookBackup> {
  const body: Buffer[] = [];
  const keep = (bytes: Buffer): void => void body.push(bytes);
  await withLines(request, maxBytes, async (lines) => {
    request.on('data', keep);
    try {
      const backup = await openBackup(lines);
      if ('parts' in backup) while (!(await backup.parts.next()).done);
    } finally {
      request.off('data', keep);
    }
  });
  return openBackup(linesOf(Readable.from(body).compose(createGunzip())));
}

async function restoreNotebook(
  { store, copies }: Services,
  project: string,
  { notebook }: NotebookBackup,
): Promise<Restored> {
  store.checkSpace();
  await mergeNotebook(store, project, notebook);
  await copies.update(project);
  return { project, datasets: [], snapshots: 0, ...sizeOf(notebook) };
}

async function restoreWhole(
  services: Services,
  project: string,
  backup: WholeBackup,
  mayReplace: boolean,
): Promise<Restored> {
  const { caller, store, ingester, relocation, backlog, memory } = services;
  store.checkSpace();
  const old = mayReplace ? await listDatasets(store, project) : [];
  const replaced = old.some(({ head }) => head)
    ? await keepRemoved(project, backupLines(store, project, backlog.signal))
    : undefined;
  try {
    for (const dataset of old) await ingester.remove(dataset);
    const { restored, datasets } = await restore(services, backup, project, backlog.signal);
    if (caller.isLocal) await relocation.follow(project);
    for (const dataset of datasets) void [backlog.add(dataset), memory.addVectors(dataset)];
    return { ...restored, replaced };
  } catch (error) {
    if (!replaced) throw error;
    const message = `${messageOf(error)}\nThe project as it was is in ${replaced}, which \`lode restore --replace\` reads.`;
    throw new LodeError(error instanceof LodeError ? error.code : 'UNAVAILABLE', message);
  }
}
