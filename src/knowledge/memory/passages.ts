import { remembered } from '../../core/collections.ts';
import { digest } from '../../core/graph/ids.ts';
import { type Kept, type Memo, textOf, titleOf } from '../../core/records/memory.ts';
import type { Field } from '../../core/records/passage.ts';
import { oneLine } from '../../query/search/passage.ts';
import { compoundsOf, tellingWords, termsOf } from '../../query/search/words.ts';

const GIST = 1000;
/** Of a commit. One that touches more is not about any of them. */
const FEW_FILES = 10;

export interface MemoPassage {
  terms: Record<Field, string[]>;
  all: ReadonlySet<string>;
  /** The text that its vector is made from. */
  gist: string;
  hash: string;
}

const made = new WeakMap<Memo, MemoPassage>();

/** What search knows of a memo. */
export function passageOf(memo: Kept): MemoPassage {
  return remembered(made, memo, () => makePassage(memo));
}

function makePassage(memo: Memo): MemoPassage {
  const text = memo.kind === 'Task' ? `${memo.title}\n${memo.text}` : textOf(memo);
  const place = placeOf(memo).join(' ');
  // A first line is a sentence and no name, so it is weighed as a doc comment is.
  const terms = {
    name: [],
    place: termsOf(tellingWords(place)),
    signature: [],
    doc: termsOf(tellingWords(titleOf(memo))),
    body: termsOf(tellingWords(text)),
    compound: termsOf(compoundsOf(`${text} ${place}`)),
  };
  const gist = oneLine(text.slice(0, GIST));
  return { terms, all: new Set(Object.values(terms).flat()), gist, hash: digest(gist) };
}

function placeOf(memo: Memo): string[] {
  if (memo.kind === 'Observation') return [memo.type, ...memo.tags, ...memo.about.map(({ name }) => name)];
  if (memo.kind === 'Task') return [...memo.labels, memo.assignee ?? ''];
  const names = memo.files.length > FEW_FILES ? [] : memo.files.map((file) => file.replace(/^.*\/|\.[^./]+$/g, ''));
  return [memo.author, ...names];
}
