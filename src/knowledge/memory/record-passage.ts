import { remembered } from '../../core/collections.ts';
import { digest } from '../../core/graph/ids.ts';
import { type MemoryRecord, textOf, titleOf, type Versioned } from '../../core/records/memory.ts';
import type { Field } from '../../core/records/passage.ts';
import { oneLine } from '../../query/search/passage.ts';
import { compoundsOf, significantWords, termsOf } from '../../query/search/words.ts';

const EMBEDDED_CHARS = 1000;
/** Of a commit. One that touches more is not about any of them. */
const FEW_FILES = 10;

export interface RecordPassage {
  terms: Record<Field, string[]>;
  all: ReadonlySet<string>;
  /** The text that its vector is made from. */
  embeddingText: string;
  hash: string;
}

const made = new WeakMap<MemoryRecord, RecordPassage>();

/** What search knows of a record. */
export function passageOf(record: Versioned): RecordPassage {
  return remembered(made, record, () => makePassage(record));
}

function makePassage(record: MemoryRecord): RecordPassage {
  const text = record.kind === 'Task' ? `${record.title}\n${record.text}` : textOf(record);
  const place = placeOf(record).join(' ');
  // A first line is a sentence and no name, so it is weighed as a doc comment is.
  const terms = {
    name: [],
    place: termsOf(significantWords(place)),
    signature: [],
    doc: termsOf(significantWords(titleOf(record))),
    body: termsOf(significantWords(text)),
    compound: termsOf(compoundsOf(`${text} ${place}`)),
  };
  const embeddingText = oneLine(text.slice(0, EMBEDDED_CHARS));
  return { terms, all: new Set(Object.values(terms).flat()), embeddingText, hash: digest(embeddingText) };
}

function placeOf(record: MemoryRecord): string[] {
  if (record.kind === 'Observation') return [record.type, ...record.tags, ...record.about.map(({ name }) => name)];
  if (record.kind === 'Task') return [...record.labels, record.assignee ?? ''];
  const names = record.files.length > FEW_FILES ? [] : record.files.map((file) => file.replace(/^.*\/|\.[^./]+$/g, ''));
  return [record.author, ...names];
}
