import fs from 'node:fs';
import path from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { groupBy } from '../../core/collections.ts';
import { hashOf, withEdits } from '../../core/edits.ts';
import { attempt, LodeError, messageOf, reasonOf } from '../../core/errors.ts';
import type { Edit, EditedFile } from '../../core/generated/answers.ts';
import { Lines } from '../../core/graph/lines.ts';
import { rename } from '../../core/host/draft.ts';
import { replaceFiles } from '../../core/host/replace-files.ts';
import { isInside } from '../../core/paths.ts';
import { decodeText } from '../../core/text.ts';
import { recoded, textAsIndexed, withoutMark } from '../../extract/text.ts';
import { sourceAsStored } from '../../extract/texts/secrets.ts';
import { languageFilesOf } from '../../workspace/files/languages.ts';

/** A file on disk, and what its edits make of it. */
export interface EditedBytes {
  file: string;
  movedTo?: string | null;
  before: Buffer;
  after: Buffer;
}

/** Reads the files and edits them in memory. It throws unless each has the text that its edits are for. */
export function editedFiles(root: string, files: readonly EditedFile[], edits: readonly Edit[]): EditedBytes[] {
  const byFile = groupBy(edits, ({ file }) => file);
  return files.map(({ file, hash, movedTo }) => {
    const before = attempt(() => fs.readFileSync(path.join(root, file)));
    if (!before || hashOf(sourceAsStored(file, sourceText(file, before))) !== hash)
      throw new LodeError('CONFLICT', `${file} has changed since it was indexed, so nothing was written. Ask again.`);
    const [text, own] = [sourceText(file, before), byFile.get(file) ?? []];
    const after = spliced(before, text, own);
    if (sourceText(file, after) !== withEdits(text, own))
      throw new LodeError(
        'REFUSED',
        `${file} cannot be edited in its encoding, so nothing was written. Save it as UTF-8.`,
      );
    return { file, movedTo, before, after };
  });
}

/** Writes and moves all of the files, or leaves all as they were. */
export function writeFiles(root: string, files: readonly EditedBytes[]): void {
  const home = fs.realpathSync.native(root);
  const pathOf = (file: string): string => path.join(root, file);
  const moves = files.flatMap(({ file, movedTo }) => (movedTo ? { from: pathOf(file), to: pathOf(movedTo) } : []));
  for (const place of [...files.map(({ file }) => pathOf(file)), ...moves.map(({ to }) => path.dirname(to))])
    if (!isInside(fs.realpathSync.native(place), home))
      throw new LodeError('REFUSED', `${place} leads out of ${root}, so nothing was written.`);
  for (const { from, to } of moves) {
    // Where case is ignored, a file is in the way of itself.
    const other = fs.lstatSync(to, { throwIfNoEntry: false });
    if (other && other.ino !== fs.lstatSync(from).ino)
      throw new LodeError('REFUSED', `${to} exists already, so nothing was written.`);
  }
  const moved: typeof moves = [];
  try {
    replaceFiles(new Map(files.map(({ file, after }) => [pathOf(file), after])));
    for (const move of moves) {
      rename(move.from, move.to);
      moved.push(move);
    }
  } catch (error) {
    for (const { from, to } of moved) attempt(() => rename(to, from));
    const isKept = ({ file, before }: EditedBytes): boolean =>
      attempt(() => fs.readFileSync(pathOf(file)).equals(before)) === true;
    for (const each of files)
      if (!isKept(each)) attempt(() => replaceFiles(new Map([[pathOf(each.file), each.before]])));
    const left = files.filter((each) => !isKept(each)).map(({ file }) => file);
    const cause = error instanceof LodeError ? messageOf(error) : `Cannot move a file: ${reasonOf(error)}.`;
    const state = left.length === 0 ? 'Every file is as it was.' : `These could not be put back: ${left.join(', ')}.`;
    throw new LodeError(error instanceof LodeError ? error.code : 'BAD_INPUT', `${cause} ${state}`);
  }
}

/** As the extractor reads it, for an indexer or for the compiler. */
function sourceText(file: string, bytes: Buffer): string {
  return languageFilesOf(file) ? withoutMark(textAsIndexed(recoded(bytes))) : decodeText(bytes);
}

/** Changes only the bytes of the edits, so that all else stays as it was saved. The nth such text is the nth such bytes. */
function spliced(bytes: Buffer, text: string, edits: readonly Edit[]): Buffer {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  const encode = (part: string): Buffer => {
    const encoded = Buffer.from(part, encoding === 'utf-8' ? 'utf8' : 'utf16le');
    return encoding === 'utf-16be' ? encoded.swap16() : encoded;
  };
  const lines = new Lines(text);
  const parts: Buffer[] = [];
  let [inText, inBytes] = [0, 0];
  for (const edit of edits) {
    const start = lines.offset(edit.line, edit.column);
    const old = text.slice(start, start + edit.length);
    const wanted = encode(old);
    let found = bytes.indexOf(wanted, inBytes);
    for (let at = text.indexOf(old, inText); at < start; at = text.indexOf(old, at + 1))
      found = bytes.indexOf(wanted, found + 1);
    parts.push(bytes.subarray(inBytes, found), encode(edit.text));
    [inText, inBytes] = [start + edit.length, found + wanted.length];
  }
  return Buffer.concat([...parts, bytes.subarray(inBytes)]);
}
