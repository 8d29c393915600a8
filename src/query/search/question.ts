import { LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { NODE_KINDS } from '../../core/graph/model.ts';
import type { PassageKind } from '../../core/records/passage.ts';
import { compoundsOf, significantWords, termsOf, wordsOf } from './words.ts';

const MAX_CHARACTERS = 100_000;
/** Each becomes a clause for every field, and Lucene takes 1,024. */
const MAX_TERMS = 128;
const MAX_PAIRS = 16;

/** The most words of a query that is taken for keywords. */
const FEW_WORDS = 4;

const SOURCES: Record<string, readonly PassageKind[]> = {
  code: NODE_KINDS.filter((kind) => kind !== 'Argument' && kind !== 'Value' && kind !== 'Call'),
  docs: ['Section'],
  commits: ['Commit'],
  observations: ['Observation'],
  tasks: ['Task'],
};
const KINDS = Object.values(SOURCES).flat();

/** What a user typed, taken apart. Only double quotes are syntax. */
export interface Question {
  text: string;
  terms: readonly string[];
  /** Of a short query, the terms of its words. A passage that has them all is what was asked for, whatever a vector says. */
  keywords: readonly string[];
  /** The terms that a snippet is chosen by. */
  snippetTerms: ReadonlySet<string>;
  /** What stands in quotes, in lower case. A hit must hold each as it is written. */
  phrases: readonly string[];
  wantsTests: boolean;
  gaps: Gap[];
}

export function questionOf(given: string): Question {
  const text = given.trim().toWellFormed();
  if (text === '' || text.length > MAX_CHARACTERS)
    throw new LodeError('BAD_INPUT', `A search takes 1 to ${MAX_CHARACTERS.toLocaleString('en-US')} characters.`);
  const words = wordsOf(text);
  const terms = [...new Set(termsOf(words))];
  // `web socket` and `webSocket` may both mean what the code spells `websocket`, and words that it joins say more than apart.
  const pairs = words.slice(1, MAX_PAIRS + 1).map((word, at) => `${words[at]}${word}`);
  const joined = termsOf([...compoundsOf(text), ...pairs]);
  const message = `Only the first ${MAX_TERMS} of the query's ${terms.length} different words were searched for.`;
  return {
    text,
    terms: [...new Set([...terms, ...joined])].slice(0, MAX_TERMS),
    keywords: words.length > FEW_WORDS ? [] : termsOf(words),
    snippetTerms: new Set(termsOf(significantWords(text))),
    phrases: [...text.toLowerCase().matchAll(/(?<!\S)["“]([^"“”]+)["”](?!\S)/g)].map(([, phrase]) => phrase as string),
    wantsTests: terms.includes('test') || terms.includes('spec'),
    gaps: terms.length > MAX_TERMS ? [{ code: 'query_cut', message }] : [],
  };
}

/** The kinds that both filters leave. Each is one name, or several with commas between, or nothing for all. */
export function kindsOf(kind: string | undefined, source: string | undefined): readonly PassageKind[] {
  const ofSources = source ? source.split(',').flatMap(kindsIn) : KINDS;
  const kinds = (kind ? kind.split(',').map(kindNamed) : KINDS).filter((each) => ofSources.includes(each));
  if (kinds.length > 0) return kinds;
  throw new LodeError('BAD_INPUT', `The source ${source} holds nothing of the kind ${kind}.`);
}

function kindNamed(name: string): PassageKind {
  const kind = KINDS.find((known) => known.toLowerCase() === name.trim().toLowerCase());
  if (kind) return kind;
  throw new LodeError('BAD_INPUT', `"${name}" is not a kind that is searched. Those are ${KINDS.join(', ')}.`);
}

function kindsIn(name: string): readonly PassageKind[] {
  const typed = name.trim().toLowerCase();
  const [, kinds] = Object.entries(SOURCES).find(([known]) => known === typed || known === `${typed}s`) ?? [];
  if (kinds) return kinds;
  throw new LodeError('BAD_INPUT', `"${name}" is not a source. Those are ${Object.keys(SOURCES).join(', ')}.`);
}
