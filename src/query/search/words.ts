import { stem } from 'porter2';

const MAX_WORD = 40;
/** Scripts that put no space between words. Each of their characters counts as one. */
const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]';
const WORD = new RegExp(
  [
    `(?=[\\p{L}\\p{N}\\p{M}])${UNSPACED}`,
    // `S3` and `v8` would fall into two words that say nothing.
    '(?:\\p{Lu}|(?<!\\p{L})\\p{Ll})\\p{N}+',
    // `IDs`, then `HTTP` in `HTTPServer`, then `Server`.
    '\\p{Lu}{2,8}s(?!\\p{Ll})',
    '\\p{Lu}+(?!\\p{Ll})',
    '\\p{Lu}?\\p{Ll}+',
    '\\p{N}+',
    `(?:(?!${UNSPACED})[\\p{Lo}\\p{Lm}\\p{M}])+`,
  ].join('|'),
  'gu',
);

export const IDENTIFIER = /[\p{L}\p{N}\p{M}_]{1,100}/gu;

const listed = (words: string): ReadonlySet<string> => new Set(words.split(' '));
/** They count only in a name, where they tell `takeUntil` from `takeWhile`. */
const COMMON = listed(
  'a an and are as at be been but by can do does for from has have how i if in into is it its of on or our so such that ' +
    'the their then there these they this to was we what when where which who why will with would you your',
);
/** What nearly all code says. */
const KEYWORDS = listed(
  'any const declare else export extends false function implements import keyof let never new null private protected ' +
    'public readonly return static true typeof undefined unknown var void',
);

/** In lower case and without accents, with identifiers split: `parseHTTPHeader` gives parse, http, header. */
export function wordsOf(text: string): string[] {
  const plain = /[^\0-\x7f]/.test(text)
    ? text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize()
    : text;
  const spelled = plain.replace(
    /\b([CF])(\+\+|#)(?!\w)/gi,
    (_, letter, sign) => letter + (sign === '#' ? 'sharp' : 'pp'),
  );
  return (spelled.match(WORD) ?? []).map((word) => shortened(word).toLowerCase());
}

/** Each identifier of several words as one, and each pair within it, so that `graphql` finds `parseGraphQL`. */
export function compoundsOf(text: string): string[] {
  const compounds = new Set<string>();
  for (const identifier of new Set(text.match(IDENTIFIER))) {
    const words = wordsOf(identifier);
    for (let at = 1; at < words.length; at++) compounds.add(shortened(`${words[at - 1]}${words[at]}`));
    if (words.length > 2) compounds.add(shortened(words.join('')));
  }
  return [...compounds];
}

function shortened(word: string): string {
  return word.length > MAX_WORD ? word.slice(0, MAX_WORD).replace(/\p{Cs}$/u, '') : word;
}

/** The words of prose that say something. */
export function significantWords(text: string): string[] {
  return wordsOf(text).filter((word) => !COMMON.has(word) && !/^[a-z0-9]$/.test(word));
}

/** The words of code that say something. */
export function codeWords(code: string): string[] {
  return significantWords(code.replace(/\w+/g, (word) => (KEYWORDS.has(word) ? '' : word)));
}

/** What the index holds and a query asks for, so that `retries` finds `retry`. */
export function termsOf(words: readonly string[]): string[] {
  return words.map((word) => stem(word));
}
