import { groupBy, remembered } from '../../../core/collections.ts';
import type { Occurrence, ScipDocument } from '../../formats/scip.ts';
import { columnsOf } from '../../scip/documents.ts';
import { isLocal, parseSymbol } from '../../scip/symbol.ts';
import { withoutMark } from '../../text.ts';
import { dialectOf } from '../all.ts';

const WORD = /^[@$]*[A-Za-z_]\w*[?!]?$/;

/**
 * Whether a text is still the one that a document describes, as far as its ranges can tell: none lies outside its line or
 * splits a word, and none that is as long as its symbol's name holds another. What was added beside them is simply unresolved.
 */
export function fitsText(document: ScipDocument, source: string): boolean {
  if (document.text) return linesOf(withoutMark(document.text)).join('\n') === linesOf(withoutMark(source)).join('\n');
  const { occurrences } = document;
  const dialect = dialectOf(occurrences.find(({ symbol }) => !isLocal(symbol))?.symbol);
  const lines = linesOf(source).map((line) => byColumn(line, document.encoding ?? dialect.encoding));
  const aliases = dialect.aliasesIn?.(source);
  const [names, spellings] = [new Map<string, string | undefined>(), new Map<string, string>()];

  const fits = ({ symbol, range: [line, start, endLine, end] }: Occurrence): boolean => {
    const [first, last] = [lines[line], lines[endLine]];
    if (first === undefined || last === undefined || end > last.length) return false;
    const name = remembered(names, symbol, () => nameOf(symbol));
    // An operator may be written in any way, or not at all.
    if (line !== endLine || (name !== undefined && !WORD.test(name))) return true;
    const written = first.slice(start, end);
    if (splitsWord(first, start) || splitsWord(first, end) || /^\s/.test(written)) return false;
    if (aliases?.has(written) || /^[({=]$/.test(written)) return true;
    if (name !== undefined) return written === name || written.length !== name.length;
    if (!WORD.test(written)) return isLocal(symbol);
    // A variable or a macro has no name in its symbol, and is at least spelled the same each time.
    return remembered(spellings, `${symbol} ${written.length}`, () => written) === written;
  };
  // A range also has all that happens there unnamed, such as what a macro expands to.
  return [...groupBy(occurrences, ({ range }) => `${range}`).values()].every((alike) => alike.some(fits));
}

function nameOf(symbol: string): string | undefined {
  const last = parseSymbol(symbol)?.descriptors.at(-1);
  return last?.suffix === 'macro' ? undefined : last?.name.replace(/(?<=\w)=$/, '');
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** A line with as many characters as the indexer counts. */
function byColumn(line: string, encoding: NonNullable<ScipDocument['encoding']>): string {
  return line.replace(/[^\0-\x7f]+/g, (run) => 'é'.repeat(columnsOf(run, encoding)?.at(-1) ?? run.length));
}

function splitsWord(line: string, column: number): boolean {
  return column > 0 && /^\w\w$/.test(line.slice(column - 1, column + 1));
}
