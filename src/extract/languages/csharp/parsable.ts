import { blanked } from '../import-text.ts';
import { DOUBLE_QUOTED, SLASH_COMMENTS } from '../indirection.ts';

/*
 * The grammar knows `#if` only around whole statements and members, and is older than some of today's C#. It is therefore
 * given a text of the same length that it can parse. The nodes still have the text of the file.
 */

export const CHARACTER = String.raw`'(?:[^'\\\r\n]|\\[^\r\n][^'\r\n]{0,8})'`;
export const STRINGS = [
  String.raw`(?<fence>"{3,})[\s\S]*?(?:\k<fence>|$(?![\s\S]))`,
  String.raw`(?<=@\$?)"[^"]*(?:""[^"]*)*"`,
  DOUBLE_QUOTED,
];
const TOKEN = new RegExp(
  [String.raw`^[ \t\uFEFF]*#(?<directive>.*)`, SLASH_COMMENTS, CHARACTER, ...STRINGS].join('|'),
  'gm',
);
/** A condition that most likely fails for the newest framework. */
const UNLIKELY =
  /^\s*\(?\s*(!(?!NET(FRAMEWORK|STANDARD|\d\d))|false\b|NET(FRAMEWORK|STANDARD(?!\w*GREATER)|\d\d+\b(?!_)))/;

/** Each is replaced by the text beside it, padded with spaces. None holds a quote, so one in a string does no harm. */
const REWRITES: [RegExp, string][] = [
  // It cannot assign to `a?.b`.
  [/\?(?=\.[\p{L}_@])/gu, ''],
  // A spread, or a slice with a name.
  [/\.\.(?<=[[(,]\s{0,200}\.\.)(?=\s*[\p{L}_@([])/gu, ''],
  // It takes only arrays for these parameters.
  [/\bparams(?=\s+[\p{L}_@(])/gu, ''],
  // It takes these for keywords wherever they stand.
  [/\b(?:async|required|scoped|partial)(?=\s*[),;.?=&|:])/g, 'name'],
  [/\ballows ref struct\b/g, 'class'],
];
/** These tell a collection from an attribute, an index and an array's rank. */
const BEFORE_VALUE = /(?<=(?:[=(,:{[]|=>|\.\.|\?\?|\s\?|\b(?:return|in))\s*)/y;
const AFTER_VALUE = /\s*[),;:}\]]/y;
const EXTENSION_BLOCK = /\bextension(?<=[{};]\s*extension)\s*(?:<[^(){};]*>\s*)?\([^{};=]*\{/g;

type Stretch = [start: number, end: number];

/** The text that the grammar gets in place of a file's. */
export function parsable(text: string): string {
  const { code, blanks } = blanksIn(text);
  let rewritten = withBlanks(text, [...blanks.directives, ...blanks.branches, ...extensionBlocksIn(code)]);
  rewritten = withTuples(rewritten, code);
  for (const [pattern, plain] of REWRITES)
    rewritten = rewritten.replace(pattern, (found) => plain.padEnd(found.length));
  return rewritten;
}

/** Where the words are that the grammar does not get. */
export function hiddenWords(text: string): Stretch[] {
  if (!/#[ \t]*el|\bextension\s*[(<]/.test(text)) return [];
  const { code, blanks } = blanksIn(text);
  // An interpolated string may hold names too.
  const words = ([from, to]: Stretch): Stretch[] =>
    [...blanked(text.slice(from, to), /\/\/.*|^[ \t]*#.*/gm).matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu)].map(
      ({ 0: word, index }) => [from + index, from + index + word.length],
    );
  return [...blanks.branches, ...extensionBlocksIn(code)].flatMap(words);
}

/**
 * All branches of an `#if` are kept where each is whole, so that the graph has their declarations. Of alternatives for a part
 * of a statement, the likeliest is. `code` is the text without its comments, strings and directives.
 */
function blanksIn(text: string): { code: string; blanks: Record<'directives' | 'branches', Stretch[]> } {
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: { length }, index, groups }) => ({
    stretch: [index, index + length] as Stretch,
    directive: groups?.directive,
  }));
  // A string leaves its last quote, so that it still counts as something.
  const code = withBlanks(
    text,
    tokens.map(({ stretch: [start, end] }) => [start, /["']/.test(text.charAt(start)) ? end - 1 : end]),
  );
  const blanks = { directives: [] as Stretch[], branches: [] as Stretch[] };
  const open: { stretch: Stretch; condition: string }[][] = [];
  for (const { stretch, directive } of tokens) {
    if (directive === undefined) continue;
    blanks.directives.push(stretch);
    const [, word, condition = ''] = /^\s*(if|elif|else|endif)\b(.*)/.exec(directive) ?? [];
    if (word === 'if') open.push([]);
    if (word) open.at(-1)?.push({ stretch, condition });
    const marks = (word === 'endif' && open.pop()) || [];
    const branches = marks.slice(1).map((next, at): Stretch => [marks[at]?.stretch[1] ?? 0, next.stretch[0]]);
    if (branches.length < 2 || areWhole(code, branches)) continue;
    const likeliest = marks.slice(0, -1).findIndex((each) => !UNLIKELY.test(each.condition));
    blanks.branches.push(...branches.toSpliced(Math.max(likeliest, 0), 1));
  }
  return { code, blanks };
}

function areWhole(code: string, branches: readonly Stretch[]): boolean {
  const before = code.charAt(lastSignBefore(code, branches[0]?.[0] ?? 0));
  const isWhole = (branch: string): boolean =>
    /(^|[;}\]])$/.test(branch) &&
    branch.split(/[({]/).length === branch.split(/[)}]/).length &&
    // A file has one such namespace.
    !/^\s*namespace [\w.]+;/m.test(branch);
  return /^[;{}\]:]?$/.test(before) && branches.every((each) => isWhole(code.slice(...each).trim()));
}

/** The grammar does not know the collection `[a, b]`, so it gets `(a, b)`. */
function withTuples(text: string, code: string): string {
  const changes = new Map<number, string>();
  const open: number[] = [];
  for (const { 0: bracket, index: end } of code.matchAll(/[[\]]/g)) {
    const start = bracket === '[' ? void open.push(end) : open.pop();
    // What an inactive branch has is blank.
    if (start === undefined || text[start] !== '[' || text[end] !== ']') continue;
    [BEFORE_VALUE.lastIndex, AFTER_VALUE.lastIndex] = [start, end + 1];
    if (!BEFORE_VALUE.test(code) || !AFTER_VALUE.test(code)) continue;
    const last = lastSignBefore(code, end);
    if (last === start) changes.set(start, '0').set(end, ' ');
    else changes.set(start, '(').set(end, ')');
    if (code[last] === ',') changes.set(last, ' ');
  }
  return text.replace(/[[\],]/g, (sign, at) => changes.get(at) ?? sign);
}

function lastSignBefore(code: string, offset: number): number {
  let at = offset - 1;
  while (/\s/.test(code.charAt(at))) at--;
  return at;
}

/** The heads and closing braces of `extension` blocks. Without them, their members are those of the class. */
function extensionBlocksIn(code: string): Stretch[] {
  const braces = /[{}]/g;
  return [...code.matchAll(EXTENSION_BLOCK)].flatMap(({ 0: head, index }): Stretch[] => {
    if (index < braces.lastIndex) return [];
    braces.lastIndex = index + head.length;
    for (let depth = 1; depth > 0; ) {
      const brace = braces.exec(code);
      if (!brace) braces.lastIndex = code.length;
      depth = brace ? depth + (brace[0] === '{' ? 1 : -1) : 0;
    }
    return [
      [index, index + head.length],
      [braces.lastIndex - 1, braces.lastIndex],
    ];
  });
}

function withBlanks(text: string, stretches: readonly Stretch[]): string {
  let [result, done] = ['', 0];
  for (const [start, end] of stretches.toSorted((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    result += text.slice(done, from) + text.slice(from, end).replace(/[^\r\n]/g, ' ');
    done = end;
  }
  return result + text.slice(done);
}
