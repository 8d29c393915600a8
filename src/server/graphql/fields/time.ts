import type { Version } from '../../../core/graph/reader.ts';
import { checkPaging, type Paging, pageOf } from '../../../core/page.ts';
import { liesIn } from '../../../core/paths.ts';
import { confine, outside } from '../../../query/confined.ts';
import { type DiffQuery, diff } from '../../../query/diff.ts';
import { type History, history } from '../../../query/history.ts';
import type { SymbolQuery } from '../../../query/lookup.ts';
import { findSnapshot, layersOf, pageSnapshots } from '../../../store/catalog.ts';
import type { StoreReader } from '../../../store/reader.ts';
import { listMoves } from '../../../store/sessions.ts';
import { StoreTimeline } from '../../../store/timeline.ts';
import { selectRange } from '../moments.ts';
import type { Operation, StoredScope } from '../operation.ts';
import type { Resolver } from './graph.ts';
import { isoTime } from './iso-time.ts';
import { readFrom } from './loaders.ts';
import { commitsChanging, recallOf, withGaps } from './recalled.ts';

/** The root fields that look at more than one snapshot. */
export const timeFields: Record<string, Resolver<unknown, Operation>> = {
  async snapshots(
    _,
    args: Paging & { from?: string | null; to?: string | null; session?: string | null },
    { lode },
    info,
  ) {
    const { store, sessionManager } = lode.services;
    const asked = await lode.scope(info);
    checkPaging(args);
    const session =
      typeof args.session === 'string' ? await sessionManager.find(asked.dataset.project, args.session) : undefined;
    const { dataset } = session ? await lode.scopeOf(info, session.project, session.dataset) : asked;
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

  async diff(_, args: DiffQuery & { from: string; to?: string | null }, { lode }, info) {
    const [from, to] = await Promise.all([
      // The newest snapshot on a commit would hide every edit made since.
      lode.scopeAt(info, args.from, 'oldest'),
      typeof args.to === 'string' ? lode.scopeAt(info, args.to) : lode.scope(info),
    ]);
    // A diff can take long enough for even the newest snapshot to be replaced and pruned.
    for (const end of [from, to]) if (!end.isPast) lode.confirmAfter(() => lode.services.heads.confirm(end));
    const answer = await diff(from.view, to.view, args);
    const readerOf = (change: string) => (change === 'removed' ? from : to).view.reader;
    for (const { change, symbol, previous } of answer.items) {
      readFrom(readerOf(change), symbol);
      if (previous) readFrom(from.view.reader, previous);
    }
    for (const dependency of answer.dependencies.items)
      for (const part of [dependency.from, dependency.to, ...dependency.sites])
        readFrom(readerOf(dependency.change), part);
    lode.spend(answer.items.length + answer.dependencies.items.length + answer.files.items.length);
    return { ...answer, from: versionOf(from), to: versionOf(to) };
  },

  async history(_, args: SymbolQuery & Paging, { lode }, info) {
    const { view, dataset, snapshot } = await lode.scope(info);
    const timeline = await StoreTimeline.open(lode.services.store, dataset, snapshot.number, lode.deadline);
    lode.confirmAfter(() => timeline.isWhole());
    const answer = await history(view, timeline, args);
    const { confinedTo } = view;
    for (const { symbol, reader } of [answer.target, ...answer.items]) {
      if (confinedTo !== undefined && !liesIn(symbol.file as string, confinedTo)) throw outside(symbol.fqn, confinedTo);
      readFrom(
        confinedTo === undefined ? reader : confine({ ...view, reader: reader as StoreReader }, confinedTo).reader,
        symbol,
      );
    }
    lode.spend(answer.items.reduce((sum, { text }) => sum + 1 + Math.floor((text?.length ?? 0) / 1000), 0));
    return { ...answer, target: answer.target.symbol };
  },
};

export const historyTypes = {
  History: {
    commits: async ({ ids, meta }: History, paging: Paging, { lode }, info) => {
      const { commits, gaps } = await commitsChanging(await recallOf(lode, await lode.scope(info), ['Commit']), ids);
      return { ...pageOf(commits, paging), meta: withGaps(meta, gaps) };
    },
  } satisfies Record<string, Resolver<History, Operation>>,
  HistoryEntry: {
    time: isoTime,
    async madeIn({ dataset: name, snapshot: number }, _, { lode }, info) {
      const { dataset } = await lode.scope(info);
      const layer = layersOf(dataset, 0).find((each) => each.dataset.name === name);
      return layer && findSnapshot(lode.services.store, layer.dataset, { number });
    },
  } satisfies Record<string, Resolver<Version, Operation>>,
};

function versionOf({ dataset, snapshot: { number, time, commit, dirty } }: StoredScope): Version {
  return { dataset: dataset.name, snapshot: number, time, commit, dirty };
}
