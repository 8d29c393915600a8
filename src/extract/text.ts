import { isUtf8 } from 'node:buffer';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { attempt } from '../core/errors.ts';

/* How much of a source's text a node keeps, in characters. */

export const MAX_DOC = 1000;
export const MAX_SIGNATURE = 300;
export const MAX_EXPRESSION = 80;

export function cut(text: string, limit: number): string {
  return (text.length > limit ? `${text.slice(0, limit - 1)}…` : text).toWellFormed();
}

/** A stretch of text on one line, cut to a limit. Only its start is read, as stretches nest and can be as long as their file. */
export function excerpt(text: string, start: number, end: number, limit: number): string {
  const read = Math.min(end, start + 4 * limit);
  const flat = text.slice(start, read).replace(/\s+/g, ' ').trim();
  return cut(read < end ? `${flat}…` : flat, limit);
}

/** A source as its indexer read it. `decodeText` will not do, as it drops the byte order mark that an index's columns count. */
export function textAsIndexed(bytes: Buffer): string {
  return bytes.toString();
}

/** Such a text as the graph has it. Editors do not count the mark. */
export function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

/** A source as indexers can read it: in UTF-8 if it declares another encoding, and with line feeds if it has only returns. */
export function recoded(bytes: Buffer): Buffer {
  const hasOnlyReturns = bytes.includes('\r') && !bytes.includes('\n');
  const lines = hasOnlyReturns ? Buffer.from(bytes.map((byte) => (byte === 0x0d ? 0x0a : byte))) : bytes;
  const declared = isUtf8(lines)
    ? undefined
    : /^(?:.*\r?\n)?[ \t]*#.*?coding[:=][ \t]*([\w.-]+)/.exec(lines.toString('latin1', 0, 500))?.[1];
  const text =
    declared &&
    attempt(() => new TextDecoder(declared.replace(/^latin.1$/i, 'latin1').replace(/^euc_/i, 'euc-')).decode(lines));
  return text ? Buffer.from(text) : lines;
}
