import { compoundsOf, termsOf, wordsOf } from './words.ts';

const LINES = 3;
const WIDTH = 160;
const MAX_LINES_READ = 500;

/** The `head`, then the lines of `text` that hold the most of the query's terms, in their order. */
export function snippetOf(head: string | undefined, text: string, terms: ReadonlySet<string>): string {
  const first = head === undefined ? [] : [fitted(head)];
  const lines = [...new Set(text.split(/[\r\n]\s*/, MAX_LINES_READ).map(fitted))].filter(
    (line) => /[\p{L}\p{N}]/u.test(line) && !first.some((shown) => shown.includes(line)),
  );
  const best = lines
    .map((line, at) => ({
      line,
      at,
      count: new Set(termsOf([...wordsOf(line), ...compoundsOf(line)]).filter((term) => terms.has(term))).size,
    }))
    .sort((a, b) => b.count - a.count)
    .slice(0, LINES - first.length)
    .sort((a, b) => a.at - b.at);
  return [...first, ...best.map(({ line }) => line)].join('\n');
}

function fitted(line: string): string {
  const text = line.trim();
  return text.length > WIDTH ? `${text.slice(0, WIDTH - 1).toWellFormed()}…` : text;
}
