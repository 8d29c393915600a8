import { compareText, groupBy } from '../../core/collections.ts';
import type { Tally } from '../../core/generated/answers.ts';

/** How often each name occurs, the most frequent first. */
export function tally(names: readonly string[]): Tally[] {
  return [...groupBy(names, (name) => name)]
    .map(([name, { length }]) => ({ name, count: length }))
    .sort((a, b) => b.count - a.count || compareText(a.name, b.name));
}
