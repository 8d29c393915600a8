import { type Answered, type CodeSymbol, type List, META, SYMBOL } from '../api/shapes.ts';
import { type Answer, useAnswer } from '../api/use-answer.ts';

const DIFF = `query ($from: String!, $path: String, $limit: Int!) {
  diff(from: $from, path: $path, limit: $limit) {
    from { dataset snapshot } to { dataset snapshot } total truncated ${META}
    items { change movedFrom symbol { ${SYMBOL} } previous { ${SYMBOL} } }
    dependencies { total truncated items { change from { ${SYMBOL} } to { ${SYMBOL} } sites { line } } }
    files { total truncated items { change file } }
  }
}`;

export interface Difference extends Answered<Change> {
  from: Version;
  to: Version;
  dependencies: List<{ change: string; from: CodeSymbol; to: CodeSymbol; sites: { line: number }[] }>;
  files: List<{ change: string; file: string }>;
}

export interface Version {
  dataset: string;
  snapshot: number;
}

export interface Change {
  change: string;
  movedFrom: string | null;
  symbol: CodeSymbol;
  previous: CodeSymbol | null;
}

/** What differs between `from` and the snapshot in scope. */
export function useDifference(from: string, path: string | null, limit: number): Answer<{ diff: Difference }> {
  return useAnswer(DIFF, { from, path, limit }, { keep: true });
}

/** The scope in which what a change is about can be read: the earlier one if it was removed. */
export function scopeOf(change: string, { from, to }: Difference): { dataset: string; at: string } {
  const { dataset, snapshot } = change === 'removed' ? from : to;
  return { dataset, at: String(snapshot) };
}
