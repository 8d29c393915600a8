import type { DiffQuery } from '../generated/operations.ts';

export type Difference = DiffQuery['diff'];

/** The scope in which what a change is about can be read: the earlier one if it was removed. */
export function scopeOf(change: string, { from, to }: Difference): { dataset: string; at: string } {
  const { dataset, snapshot } = change === 'removed' ? from : to;
  return { dataset, at: String(snapshot) };
}
