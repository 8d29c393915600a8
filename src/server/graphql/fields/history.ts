import { pageOf } from '../../../core/page.ts';
import { liesIn } from '../../../core/paths.ts';
import { confine, outside } from '../../../query/confined.ts';
import { history } from '../../../query/history.ts';
import { findSnapshot, listDatasets } from '../../../store/catalog.ts';
import type { StoreReader } from '../../../store/reader.ts';
import { StoreTimeline } from '../../../store/timeline.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { readFrom } from '../readers.ts';
import { commitsChanging, readRecords, withGaps } from '../records.ts';

export const historyResolvers = {
  Query: {
    async history(_, args, { operation }, info) {
      const { view, dataset, snapshot } = await operation.scope(info);
      const timeline = await StoreTimeline.open(
        operation.services.store,
        dataset,
        snapshot.number,
        operation.timeLimit,
      );
      operation.confirmAfter(() => timeline.isWhole());
      const answer = await history(view, timeline, args);
      const { confinedTo } = view;
      for (const { symbol, reader } of [{ symbol: answer.target, reader: answer.reader }, ...answer.items]) {
        if (confinedTo !== undefined && !liesIn(symbol.file as string, confinedTo))
          throw outside(symbol.fqn, confinedTo);
        readFrom(
          confinedTo === undefined ? reader : confine({ ...view, reader: reader as StoreReader }, confinedTo).reader,
          symbol,
        );
      }
      operation.countResults(
        answer.items.reduce((sum, { text }) => sum + 1 + Math.floor((text?.length ?? 0) / 1000), 0),
      );
      return answer;
    },
  },

  History: {
    async commits({ ids, meta }, paging, { operation }, info) {
      const { commits, gaps } = await commitsChanging(
        await readRecords(operation, await operation.scope(info), ['Commit']),
        ids,
      );
      return { ...pageOf(commits, paging), meta: withGaps(meta, gaps) };
    },
  },
  HistoryEntry: {
    async madeIn({ dataset: name, snapshot: number }, _, { operation }, info) {
      const { dataset } = await operation.scope(info);
      const { store } = operation.services;
      const [holder] = name === dataset.name ? [dataset] : await listDatasets(store, dataset.project, name);
      return holder && findSnapshot(store, holder, { number });
    },
  },
} satisfies Resolvers;
