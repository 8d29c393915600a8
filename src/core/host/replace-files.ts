import fs from 'node:fs';
import path from 'node:path';
import { attempt, errorCode, LodeError, reasonOf } from '../errors.ts';
import { Draft } from './draft.ts';

/**
 * Gives users' files a new text, keeping their mode, owner and links. Every text is on the disk before the first
 * file changes, so a full disk or a folder that cannot be written leaves them all as they were.
 */
export function replaceFiles(texts: ReadonlyMap<string, string | Uint8Array>): void {
  const drafts: { draft: Draft; isHardLinked: boolean }[] = [];
  const madeFolders: string[] = [];
  let current = '';
  try {
    for (const [file, text] of texts) {
      current = file;
      const target = targetOf(file);
      const old = fs.statSync(target, { throwIfNoEntry: false });
      if (old && !old.isFile() && !old.isDirectory()) throw new Error('it is a pipe or a device');
      // Renaming would get round the file's own permissions.
      if (old && (old.mode & 0o222) === 0) throw new Error('it is read-only');
      if (old) fs.accessSync(target, fs.constants.W_OK);
      const made = fs.mkdirSync(path.dirname(target), { recursive: true });
      if (made) madeFolders.push(made);
      const draft = new Draft(target);
      drafts.push({ draft, isHardLinked: old !== undefined && old.nlink > 1 });
      draft.write(text, old?.mode);
      if (!old) continue;
      attempt(() => fs.chownSync(draft.path, old.uid, old.gid));
      fs.chmodSync(draft.path, old.mode);
    }
    madeFolders.length = 0;
    for (const { draft, isHardLinked } of drafts) {
      current = draft.file;
      draft.publish(isHardLinked ? fs.copyFileSync : undefined);
    }
  } catch (error) {
    if (error instanceof LodeError) throw error;
    throw new LodeError('BAD_INPUT', `Cannot write ${current}: ${reasonOf(error)}.`);
  } finally {
    for (const { draft } of drafts) draft.discard();
    for (const folder of madeFolders) fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Where a write to a path lands, past every link, though neither the file nor its folder need exist. */
export function targetOf(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
  const folder = targetOf(path.dirname(path.resolve(file)));
  const link = attempt(() => fs.readlinkSync(file));
  return link === undefined ? path.join(folder, path.basename(file)) : targetOf(path.resolve(folder, link));
}
