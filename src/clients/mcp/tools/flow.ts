import type { Page } from '../../../core/page.ts';
import { counted } from '../../../core/wording.ts';
import { ENDS, type End } from '../../../query/flow/ends.ts';
import type { FlowEntry } from '../../../query/flow/flow.ts';
import type { Meta } from '../../../query/view.ts';
import type { Call } from '../call.ts';
import type { List, Reply } from '../fit.ts';
import { headingOf, NAMED, type Named, nameOf, placeOf } from '../rows.ts';
import { ABOUT, WITH_META } from './references.ts';

const DEFAULT_DEPTH = 3;
const MAX_INDENT = 16;

type Entry = Omit<FlowEntry, 'symbol' | 'owner'> & { owner: Named };

/** The relations `origin` and `destination` of `trace`. */
export async function flow(direction: 'UP' | 'DOWN', depth: number | undefined, call: Call): Promise<Reply> {
  const { flow: answer } = await call.read<{ flow: Page<Entry> & { target: Named; end: End | null; meta: Meta } }>(
    `flow(${ABOUT}, direction: ${direction}, depth: $depth) {
      target { ${NAMED} } total end
      items { owner { ${NAMED} } expression file line number parent step dynamic end } ${WITH_META}
    }`,
    { depth: depth ?? DEFAULT_DEPTH },
  );
  const { target, total, items, end } = answer;
  const byNumber = new Map<number | null, Entry>(items.map((entry) => [entry.number, entry]));
  const levels = new Map<number | null, number>();
  for (const { number, parent } of items) levels.set(number, (levels.get(parent) ?? 0) + 1);
  const levelOf = ({ number }: Entry): number => levels.get(number) as number;

  const tree = (entries: readonly Entry[], withOwners: boolean): string[] => {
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
        const mark = entry.end ? ` [${ENDS[entry.end]}]` : '';
        return `${indent}${direction === 'UP' ? '←' : '→'} ${entry.expression}  (${facts.filter(Boolean).join(', ')})${mark}`;
      });
  };
  const steps: List<Entry> = {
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
    head: [`${headingOf(target)}${end ? ` [${ENDS[end]}]` : ''}`],
    lists: [steps],
    closing: call.closing(answer.meta),
  };
}
