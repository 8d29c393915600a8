import path from 'node:path';
import Slugger from 'github-slugger';
import type { Section } from '../../core/graph/document.ts';
import { Lines } from '../../core/graph/lines.ts';
import { type Block, blocksOf } from './blocks.ts';
import { plainText } from './plain.ts';

export const MAX_SECTIONS = 5000;
export const MAX_PART_LENGTH = 3000;
const MAX_NAME_LENGTH = 120;

/** The sections of a Markdown text. Past the limit, `cutAt` is the first line that is left out. */
export function sectionsOf(file: string, source: string): { sections: Section[]; cutAt?: number } {
  const text = source.replace(/\r\n?/g, '\n').toWellFormed();
  const blocks = blocksOf(text);
  const starts = new Set(blocks.map(({ start }) => start));
  const lines = new Lines(text);
  const sections: Section[] = [];
  for (const { anchor, title, start, end } of spansOf(blocks, text.length)) {
    let count = 0;
    for (const part of partsOf(text, start, end, starts)) {
      const [line] = lines.at(part.start);
      if (sections.length === MAX_SECTIONS) return { sections, cutAt: line };
      const name = ++count === 1 ? anchor : `${anchor}~${count}`;
      sections.push({ anchor: name, title: title || path.posix.basename(file), text: part.text, line });
    }
  }
  return { sections };
}

type Span = Pick<Section, 'anchor' | 'title'> & { start: number; end: number };

/** What lies before the first heading, and then from each heading to the next. */
function* spansOf(blocks: readonly Block[], length: number): Generator<Span> {
  const slugger = new Slugger();
  /** By level. */
  const names: string[] = [];
  let open: Omit<Span, 'end'> | undefined = { anchor: slugger.slug(''), title: '', start: 0 };
  for (const [at, { start, heading }] of blocks.entries()) {
    if (!heading) continue;
    if (open) yield { ...open, end: start };
    const name = plainText(heading.source);
    names.length = heading.level;
    names.push(name.replace(/\s+/g, ' ').trim().slice(0, MAX_NAME_LENGTH).toWellFormed());
    const anchor = slugger.slug(name);
    // All that such a heading says is in the titles under it.
    const isBare = (blocks[at + 1]?.heading?.level ?? 0) > heading.level;
    open = isBare ? undefined : { anchor, title: names.filter(Boolean).join(' > '), start };
  }
  if (open) yield { ...open, end: length };
}

/** A span in pieces that are short enough, each without the blank lines around it. */
function* partsOf(
  text: string,
  from: number,
  to: number,
  blockStarts: ReadonlySet<number>,
): Generator<{ start: number; text: string }> {
  for (let start = from, end = from; start < to; start = end) {
    end = to - start <= MAX_PART_LENGTH ? to : endOfPart(text, start, blockStarts);
    const part = text.slice(start, end).trimEnd();
    const blank = part.lastIndexOf('\n', part.search(/\S/)) + 1;
    if (part !== '') yield { start: start + blank, text: part.slice(blank) };
  }
}

/** After a block, else a line, else a word. None that comes early will do, as it could leave a heading by itself. */
function endOfPart(text: string, start: number, blockStarts: ReadonlySet<number>): number {
  const [least, most] = [start + MAX_PART_LENGTH / 3, start + MAX_PART_LENGTH];
  const follows = (character: string) => (at: number) => text[at - 1] === character;
  for (const isEnd of [(at: number) => blockStarts.has(at), follows('\n'), follows(' ')])
    for (let at = most; at > least; at--) if (isEnd(at)) return at;
  return text.slice(start, most).isWellFormed() ? most : most - 1;
}
