import { type Moment, useMomentOf } from '../api/catalog.ts';
import type { DiffQuery } from '../generated/operations.ts';

export type Diff = DiffQuery['diff'];

/** Gives the snapshot in which what a change is about can be read: the earlier one if it was removed. */
export function useMomentOfChange({ from, to }: Diff): (change: string) => Moment {
  const momentOf = useMomentOf();
  return (change) => {
    const { dataset, snapshot } = change === 'removed' ? from : to;
    return momentOf(snapshot, dataset);
  };
}
