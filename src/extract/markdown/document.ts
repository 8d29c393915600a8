import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import type { Document } from '../../core/graph/document.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { decodeText } from '../../core/text.ts';
import { readDocument } from '../../workspace/files/document.ts';
import { MAX_SECTIONS, sectionsOf } from './sections.ts';

/** A Markdown file, with the hash of the bytes that were read. One that cannot be read has a gap and no sections. */
export function extractDocument(root: string, file: string): Document & { hash: string; gap?: Gap } {
  const { hash, bytes, problem } = readDocument(path.join(root, file));
  const gap = (what: string): Gap => ({ code: 'unread_document', file, message: `${file} ${what}` });
  const unread = (cause: string | undefined) => ({
    file,
    hash,
    sections: [],
    gap: gap(`${cause}, so it is not searched. Mend it, or list it in .lodeignore.`),
  });
  if (!bytes) return unread(problem);
  const text = decodeText(bytes);
  if (text.includes('\0')) return unread('is binary, or UTF-16 without a byte order mark');
  // An HTML tag with a million attributes overflows the stack of one of the parser's patterns.
  const parsed = attempt(() => sectionsOf(file, text));
  if (!parsed) return unread('is too complex to parse');
  const { sections, cutAt } = parsed;
  if (cutAt === undefined) return { file, hash, sections };
  const rest = `has over ${MAX_SECTIONS} sections, so it is not searched from line ${cutAt} on. Split it.`;
  return { file, hash, sections, gap: gap(rest) };
}
