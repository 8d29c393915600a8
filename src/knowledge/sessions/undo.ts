import { randomBytes } from 'node:crypto';
import { LodeError, messageOf } from '../../core/errors.ts';
import type { Undone } from '../../core/generated/answers.ts';
import type { Session } from '../../core/records/session.ts';
import { counted } from '../../core/wording.ts';
import { isLocal, listDatasets } from '../../store/catalog.ts';
import { listMoves, touchSession } from '../../store/sessions.ts';
import type { Store } from '../../store/store.ts';
import { Replacement } from '../../workspace/git/replacement.ts';
import { refOf } from './checkpoint.ts';

/** Brings back the files that a revert replaced, or that an earlier undo did. It saves them as they are first. */
export async function undoRevert(store: Store, session: Session, named: string | undefined): Promise<Undone> {
  const { project, id } = session;
  const reverts = (await listMoves(store, session)).flatMap(({ compensation }) => compensation ?? []);
  const name = (named ?? reverts.findLast(({ savedRef }) => savedRef)?.savedRef)?.replace(refOf(id, ''), '');
  if (name === undefined) throw new LodeError('NOT_FOUND', `Session ${id} has reverted nothing.`);
  if (!/^before-(revert|undo)-\w+$/.test(name))
    throw new LodeError('BAD_INPUT', `Name files that session ${id} has saved, such as before-revert-5.`);
  // The refs are in the repository, so they outlast a dataset that was removed and indexed again.
  const [dataset] = await listDatasets(store, project, session.dataset);
  if (!dataset) throw new LodeError('NOT_INDEXED', `Run \`lode index\` in the folder of ${session.dataset} first.`);
  if (!isLocal(dataset))
    throw new LodeError('FORBIDDEN', "Only the local token, on the folder's machine, can change its files.");

  const ref = refOf(id, name);
  const logged = reverts.find(({ savedRef }) => savedRef === ref)?.files ?? [];
  const replacement = await Replacement.back(dataset.root, ref, logged);
  if (replacement.files.length === 0) return { files: [], edited: [], skipped: [], savedRef: null, undo: null };
  const edited = await replacement.editedSince();
  const savedRef = refOf(id, `before-undo-${randomBytes(3).toString('hex')}`);
  await replacement.save(savedRef, `The files of session ${id} before an undo`);
  const undo = undoCommand(savedRef);
  const message = `Session ${id} brings back ${counted(replacement.files.length, 'file')} from ${name}, after saving them under ${savedRef}.`;
  await touchSession(store, session, {}, [
    { type: 'RevertUndone', message, dataset: dataset.name, session: id, data: { from: ref, savedRef } },
  ]);
  const { restored, skipped } = await replacement.apply(savedRef).catch((error) => {
    throw new LodeError('REFUSED', `The undo could not be finished: ${messageOf(error)}. To go back: ${undo}`);
  });
  return { files: restored, edited, skipped, savedRef, undo };
}

export function undoCommand(savedRef: string): string {
  return `lode session undo ${savedRef.split('/').slice(-2).join(' ')}`;
}
