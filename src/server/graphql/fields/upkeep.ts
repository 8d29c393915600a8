import { LodeError } from '../../../core/errors.ts';
import { parseMoment } from '../../../query/moment.ts';
import { invalidateSnapshot, pinSnapshot } from '../../../store/snapshot-upkeep.ts';
import type { Store } from '../../../store/store.ts';
import { type Selected, selectSnapshot } from '../moments.ts';
import type { Operation } from '../operation.ts';
import { type ScopeChoice, selectIndexed } from '../select.ts';
import type { Resolver } from './graph.ts';

type Change = ScopeChoice & { expect?: number | null };

/** The mutations that mark and drop snapshots. */
export const upkeepFields: Record<string, Resolver<unknown, Operation>> = {
  async pin(_, args: Change & { pinned: boolean }, { lode }, info) {
    const { store } = lode.services;
    const { dataset, snapshot } = await selectOwn(store, lode.choice(info, args));
    return pinSnapshot(store, dataset, snapshot.number, args);
  },

  async invalidate(_, args: Change & { reason: string }, { lode }, info) {
    const { store } = lode.services;
    const { dataset, snapshot } = await selectOwn(store, lode.choice(info, args));
    return invalidateSnapshot(store, dataset, snapshot.number, args);
  },

  async prune(
    _,
    args: Change & { olderThan?: string | null; only?: number[] | null; dryRun: boolean },
    { lode },
    info,
  ) {
    const { store, upkeep } = lode.services;
    const before = typeof args.olderThan === 'string' ? cutoffOf(args.olderThan) : undefined;
    return upkeep.prune(await selectIndexed(store, lode.choice(info, args)), { ...args, before });
  },
};

/** A read may be answered by a snapshot near the one that it names. A write may not. */
async function selectOwn(store: Store, choice: ScopeChoice): Promise<Selected> {
  const asked = await selectIndexed(store, choice);
  const selected = await selectSnapshot(store, asked, choice.at);
  const { dataset, snapshot, gaps } = selected;
  if (dataset !== asked) {
    const message = `"${choice.at}" is snapshot ${snapshot.number} of ${dataset.name}, and not one of ${asked.name}. Name that dataset to change it.`;
    throw new LodeError('BAD_INPUT', message);
  }
  if (gaps.some(({ code }) => code === 'pruned'))
    throw new LodeError('NOT_FOUND', `The snapshot of that time was pruned. The one before it is ${snapshot.number}.`);
  return selected;
}

/** What is older than a day was made before that day began. */
function cutoffOf(olderThan: string): number {
  const moment = olderThan.trim() === '' ? undefined : parseMoment(olderThan, new Date(), 'start');
  if (moment && 'time' in moment) return moment.time;
  throw new LodeError('BAD_INPUT', `"${olderThan}" is not an age such as 7d or 12h, or a time such as 2026-12-01.`);
}
