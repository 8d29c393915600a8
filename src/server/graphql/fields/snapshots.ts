import { LodeError } from '../../../core/errors.ts';
import { checkPaging } from '../../../core/page.ts';
import { isoTime, parseMoment } from '../../../query/moment.ts';
import { listHistories, pageSnapshots } from '../../../store/catalog.ts';
import { listMoves } from '../../../store/sessions.ts';
import { invalidateSnapshot, pinSnapshot } from '../../../store/snapshot-upkeep.ts';
import type { Store } from '../../../store/store.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { type ScopeChoice, selectIndexed } from '../../scope/dataset.ts';
import { type SelectedSnapshot, selectRange, selectSnapshot } from '../../scope/snapshot.ts';
import { countCycles } from './snapshot-cycles.ts';

export const snapshotResolvers = {
  Query: {
    snapshot: async (_, __, { operation }, info) => (await operation.scope(info)).snapshot,

    async snapshots(_, args, { operation }, info) {
      const { store, sessionManager } = operation.services;
      const asked = await operation.scope(info);
      checkPaging(args);
      const session =
        args.session !== undefined ? await sessionManager.find(asked.dataset.project, args.session) : undefined;
      const { dataset } = session ? await operation.scopeOf(info, session.project, session.dataset) : asked;
      const named =
        session?.scope === dataset.scope
          ? (await listMoves(store, session)).flatMap(({ snapshot }) => snapshot ?? [])
          : [];
      return pageSnapshots(
        store,
        dataset,
        { ...(await selectRange(store, dataset, args)), session: session?.id, named },
        args,
      );
    },
  },

  Mutation: {
    async pin(_, { project, dataset, at, pinned, expect }, { operation }, info) {
      const { store } = operation.services;
      const own = await selectOwn(store, operation.choice(info, { project, dataset, at }));
      return pinSnapshot(store, own.dataset, own.snapshot.number, { pinned, expect });
    },

    async invalidate(_, { project, dataset, at, reason, expect }, { operation }, info) {
      const { store } = operation.services;
      const own = await selectOwn(store, operation.choice(info, { project, dataset, at }));
      return invalidateSnapshot(store, own.dataset, own.snapshot.number, { reason, expect });
    },

    async prune(_, { project, dataset, olderThan, only, dryRun, expect }, { operation }, info) {
      const { store, upkeep, memory } = operation.services;
      const before = olderThan === undefined ? undefined : cutoffOf(olderThan);
      const chosen = await selectIndexed(store, operation.choice(info, { project, dataset }));
      const pruned = await upkeep.prune(chosen, { before, only, dryRun, expect });
      for (const each of dryRun ? [] : [chosen, ...(await listHistories(store, chosen))])
        pruned.deleted += await memory.pruneCommits(each);
      return pruned;
    },
  },

  Snapshot: {
    snapshot: ({ number }) => number,
    time: ({ time }) => isoTime(time),
    commits: ({ cleanCommits }) => cleanCommits,
    cycles: (snapshot, _, { operation }, info) => countCycles(snapshot, operation, info),
  },
} satisfies Resolvers;

/** A read may be answered by a snapshot near the one that it names. A write may not. */
async function selectOwn(store: Store, choice: ScopeChoice): Promise<SelectedSnapshot> {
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
