import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';
import { counted } from '../format.ts';
import type { ShownTextFragment as Excerpt } from '../generated/operations.ts';
import { CodeLine } from './code-line.tsx';
import { highlighter, linesOf, type Token } from './highlight.ts';
import { Listing } from './listing.tsx';

const CONTEXT_LINES = 12;
/** Texts that take more edits than this are shown as one removed and the other added, which takes no time to find. */
const MAX_EDITS = 2000;

/** A line by its index in each side that has it, or a run of equal lines that is left out. */
type Row = { old?: number; now?: number } | { skipped: number };

interface Side {
  lines: string[];
  /** Each line's number in its file. */
  numbers: number[];
  tokensOf(index: number): Token[];
}

/** Two versions of some excerpts of a file, in one column. A side is missing if the text was added or removed. */
export function TextDiff({ file, before, after }: { file: string; before?: Excerpt[]; after?: Excerpt[] }): ReactNode {
  const old = useMemo(() => sideOf(before, file), [before, file]);
  const now = useMemo(() => sideOf(after, file), [after, file]);
  const rows = useMemo(() => rowsOf(old.lines, now.lines), [old, now]);
  return (
    <Listing label="Text diff" count={rows.length}>
      {(index) => {
        const row = rows[index] as Row;
        if ('skipped' in row)
          return (
            <div className="line" data-mark="skipped">
              ⋯ {counted(row.skipped, 'unchanged line')}
            </div>
          );
        const mark = row.old === undefined ? 'added' : row.now === undefined ? 'removed' : undefined;
        return (
          <div className="line" data-mark={mark}>
            <span className="gutter">{row.old !== undefined && old.numbers[row.old]}</span>
            <span className="gutter">{row.now !== undefined && now.numbers[row.now]}</span>
            <span className="gutter" data-sign>
              {mark && { added: '+', removed: '−' }[mark]}
            </span>
            <CodeLine tokens={row.now === undefined ? old.tokensOf(row.old ?? 0) : now.tokensOf(row.now)} />
          </div>
        );
      }}
    </Listing>
  );
}

function sideOf(excerpts: Excerpt[] = [], file: string): Side {
  const numbered = excerpts.flatMap(({ text, startLine, startColumn }) =>
    linesOf(' '.repeat(startColumn - 1) + text).map((line, at) => ({ line, number: startLine + at })),
  );
  const lines = numbered.map(({ line }) => line);
  return { lines, numbers: numbered.map(({ number }) => number), tokensOf: highlighter(lines, file) };
}

function rowsOf(before: string[], after: string[]): Row[] {
  const [oldText, newText] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join('')) as [
    string,
    string,
  ];
  const patch = structuredPatch('', '', oldText, newText, '', '', { context: CONTEXT_LINES, maxEditLength: MAX_EDITS });
  if (!patch) return [...before.map((_, old) => ({ old })), ...after.map((_, now) => ({ now }))];
  if (patch.hunks.length === 0) return after.map((_, at) => ({ old: at, now: at }));
  const rows: Row[] = [];
  let old = 0;
  for (const { oldStart, newStart, lines } of patch.hunks) {
    if (oldStart - 1 > old) rows.push({ skipped: oldStart - 1 - old });
    old = oldStart - 1;
    let now = newStart - 1;
    for (const [sign] of lines)
      rows.push({ old: sign === '+' ? undefined : old++, now: sign === '-' ? undefined : now++ });
  }
  if (before.length > old) rows.push({ skipped: before.length - old });
  return rows;
}
