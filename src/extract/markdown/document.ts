import { attempt } from '../../core/errors.ts';
import type { Section } from '../../core/graph/document.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { decodeText } from '../../core/text.ts';
import type { readDocument } from '../../workspace/files/document.ts';
import { withoutSecrets } from '../texts/secrets.ts';
import { MAX_SECTIONS, sectionsOf } from './sections.ts';

/** The sections of a Markdown file. One that cannot be read has a gap and no sections. */
export function extractSections(
  file: string,
  { bytes, problem }: ReturnType<typeof readDocument>,
): { sections: Section[]; gap?: Gap } {
  const gap = (what: string): Gap => ({ code: 'unread_document', file, message: `${file} ${what}` });
  const unread = (cause: string | undefined) => ({
    sections: [],
    gap: gap(`${cause}, so it is not searched. Mend it, or list it in .lodeignore.`),
  });
  if (!bytes) return unread(problem);
  const text = decodeText(bytes);
  if (text.includes('\0')) return unread('is binary, or UTF-16 without a byte order mark');
  // An HTML tag with a million attributes overflows the stack of one of the parser's patterns.
  const parsed = attempt(() => sectionsOf(file, withoutSecrets(file, 'prose', text)));
  if (!parsed) return unread('is too complex to parse');
  const { sections, cutAt } = parsed;
  if (cutAt === undefined) return { sections };
  const rest = `has over ${MAX_SECTIONS} sections, so it is not searched from line ${cutAt} on. Split it.`;
  return { sections, gap: gap(rest) };
}
