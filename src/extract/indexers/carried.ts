import { fatesOfLines } from '../../core/line-fates.ts';
import type { Occurrence, ScipDocument } from '../formats/scip.ts';
import { DEFINITION } from '../scip/documents.ts';
import { isLocal } from '../scip/symbol.ts';

/**
 * What an index of one text still says of the next: the names on the lines that are as they were, and those before the
 * first difference in a line. Nothing, if a definition is lost, as other files refer to it.
 */
export function carriedOver(
  documents: readonly ScipDocument[],
  before: string,
  after: string,
): ScipDocument[] | undefined {
  const lines = linesKept(before.split(/\r\n?|\n/), after.split(/\r\n?|\n/));
  let isWhole = true;
  const moved = ({ symbol, roles, range: [line, column, endLine, endColumn] }: Occurrence): Occurrence | [] => {
    const [first, last] = [lines[line], lines[endLine]];
    // No indexer counts fewer columns than a line has characters.
    if (first && last && endColumn < last.width)
      return { symbol, roles, range: [first.line, column, last.line, endColumn] };
    isWhole &&= !(roles & DEFINITION) || isLocal(symbol) || line !== endLine;
    return [];
  };
  const carried = documents.map((document) => ({ ...document, occurrences: document.occurrences.flatMap(moved) }));
  return isWhole ? carried : undefined;
}

/** For each old line, the new one that stands for it, and how far the two are the same. */
function linesKept(before: string[], after: string[]): ({ line: number; width: number } | undefined)[] {
  return (fatesOfLines(before, after) ?? []).map(({ successors, goneAt }, at) => {
    const line = successors[goneAt ?? 0];
    if (line === undefined) return undefined;
    if (goneAt === undefined) return { line, width: Number.POSITIVE_INFINITY };
    return { line, width: `${before[at]}\n`.split('').findIndex((each, to) => each !== after[line]?.[to]) };
  });
}
