import type { Bytes } from './bytes.ts';
import { Malformed } from './malformed.ts';

const HEAD_BYTES = 4096;
const UTF8_BOM = '\xef\xbb\xbf';
/** The tags of an Index message's three fields. */
const SCIP_TAGS = [0x0a, 0x12, 0x1a];

/** Tells from the first bytes how a file is written, and steps over a byte order mark. */
export async function formOf(bytes: Bytes): Promise<'zip' | 'protobuf' | 'json' | 'other'> {
  const long = await bytes.fill(HEAD_BYTES);
  if (bytes.buffer.toString('latin1', 0, UTF8_BOM.length) === UTF8_BOM) bytes.skip(UTF8_BOM.length);
  const head = bytes.buffer.subarray(0, HEAD_BYTES);
  const text = head.toString('latin1');
  if (text.startsWith('PK\x03\x04') || text.startsWith('PK\x05\x06')) return 'zip';
  if (/^(\xff\xfe|\xfe\xff|\0?[{\s]\0[\s"{]\0)/.test(text)) throw new Malformed('is UTF-16 text; save it as UTF-8');
  // SCIP's first tag is a line feed and the length after it can be "{", but JSON never holds its other tags.
  if (SCIP_TAGS.includes(head[0] ?? 0) && head.some(isControl)) return 'protobuf';
  const first = /[^ \t\r\n]/.exec(text)?.[0];
  if (!first && !long) throw new Malformed('is empty');
  return !first || first === '{' || first === '[' ? 'json' : 'other';
}

function isControl(byte: number): boolean {
  return byte < 0x20 && byte !== 0x09 && byte !== 0x0a && byte !== 0x0d;
}
