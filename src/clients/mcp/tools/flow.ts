import { counted } from '../../../core/wording.ts';
import { endText } from '../../shared/words.ts';
import type { Call } from '../call.ts';
import type { List, Reply } from '../fit.ts';
import { FlowDocument, type FlowEntryFragment, type FlowQueryVariables, type Way } from '../generated/operations.ts';
import { headingOf, nameOf, placeOf } from '../rows.ts';

const DEFAULT_DEPTH = 3;
const MAX_INDENT = 16;

/** The relations `origin` and `destination` of `trace`. */
export async function flow(
  {
    symbol,
    kind,
    path,
    depth = DEFAULT_DEPTH,
  }: Pick<FlowQueryVariables, 'symbol' | 'kind' | 'path'> & { depth?: number },
  direction: Way,
  call: Call,
): Promise<Reply> {
  const { answer } = await call.read(FlowDocument, { symbol, kind, path, direction, depth, limit: call.limit() });
  const { target, total, items, end } = answer;
  const byNumber = new Map<number | null, FlowEntryFragment>(items.map((entry) => [entry.number, entry]));
  const levels = new Map<number | null, number>();
  for (const { number, parent } of items) levels.set(number, (levels.get(parent) ?? 0) + 1);
  const levelOf = ({ number }: FlowEntryFragment): number => levels.get(number) as number;

  const tree = (entries: readonly FlowEntryFragment[], withOwners: boolean): string[] => {
    const shown = new Set(entries);
    return entries
      .toSorted((a, b) => a.number - b.number)
      .map((entry) => {
        const parent = byNumber.get(entry.parent);
        const isUnder = parent !== undefined && shown.has(parent);
        const facts = [
          withOwners && `${entry.step} in ${nameOf(entry.owner)}`,
          entry.dynamic && 'dynamic',
          isUnder && parent.file === entry.file ? `line ${entry.line}` : placeOf(entry),
          parent && !isUnder && `under ${parent.expression} at ${placeOf(parent)}`,
        ];
        const indent = ' '.repeat(Math.min(levelOf(entry) - 1, MAX_INDENT));
        const mark = entry.end ? ` [${endText(entry.end)}]` : '';
        return `${indent}${direction === 'UP' ? '←' : '→'} ${entry.expression}  (${facts.filter(Boolean).join(', ')})${mark}`;
      });
  };
  const steps: List<FlowEntryFragment> = {
    name: 'steps',
    title: `${direction === 'UP' ? 'Comes from' : 'Goes to'} (${counted(total, 'step')}; [ ] is where tracking ends)`,
    total,
    // A cut then drops the farthest, and not the last branches.
    entries: items.toSorted((a, b) => levelOf(a) - levelOf(b)),
    levels: [
      { lines: (entries) => tree(entries, true) },
      { lacks: 'kinds of step and names of functions', lines: (entries) => tree(entries, false) },
    ],
  };
  return {
    head: [`${headingOf(target)}${end ? ` [${endText(end)}]` : ''}`],
    lists: [steps],
    closing: call.closing(answer.meta),
  };
}
