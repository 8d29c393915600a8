import type { DiffQuery } from '../generated/operations.ts';

export type Diff = DiffQuery['diff'];

/** The scope in which what a change is about can be read: the earlier one if it was removed. */
export function scopeOf(change: string, { from, to }: Diff): { dataset: string; at: string } {
  const { dataset, snapshot } = change === 'removed' ? from : to;
  return { dataset, at: String(snapshot) };
}
