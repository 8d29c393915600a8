import { countLeading, remembered } from '../core/collections.ts';
import type { Description, Identity, NodeId } from '../core/graph/model.ts';
import type { Revision, Timeline, Version } from '../core/graph/reader.ts';
import { type DatasetKey, hiddenKey, listHistories, scopesOf } from './catalog.ts';
import { OPEN } from './facts.ts';
import { StoreReader } from './reader.ts';
import { int, type Parameters, type Store } from './store.ts';

type VersionRow = [number: number, time: number, commit: string | null, dirty: boolean];

/** What `cypher/query/read/revision-intervals.cypher` gives. */
interface IntervalsRow {
  identity: Identity;
  owner: Revision['owner'];
  revisions: [scope: string, validFrom: number, validTo: number, hiddenFrom: number | null, description: Description][];
}

/** One dataset's share of a timeline: its snapshots up to `last`. */
interface TimelineLayer {
  dataset: DatasetKey;
  last: number;
  versions: Version[];
}

/** Maps the intervals of stored revisions onto the snapshots that are left. It lives for one request. */
export class StoreTimeline implements Timeline {
  static async open(store: Store, dataset: DatasetKey, last: number, deadline: number): Promise<StoreTimeline> {
    async function layer(dataset: DatasetKey, last: number): Promise<TimelineLayer> {
      const [row] = await store.read<{ versions: VersionRow[] }>('query/read/versions', { scope: dataset.scope, last });
      const versions = (row?.versions ?? []).map(([snapshot, time, commit, dirty]) => ({
        dataset: dataset.name,
        snapshot,
        time,
        commit,
        dirty,
      }));
      return { dataset, last, versions };
    }
    const { project, base } = dataset;
    const [own, under, histories] = await Promise.all([
      layer(dataset, last),
      base ? layer({ project, ...base }, base.snapshot) : undefined,
      listHistories(store, dataset).then((all) => Promise.all(all.map((each) => layer(each, each.head?.number ?? 0)))),
    ]);
    const earlier: TimelineLayer[] = [];
    for (const { dataset, versions: all } of histories) {
      const start = (earlier[0] ?? under ?? own).versions[0]?.time ?? 0;
      const versions = all.filter(({ time }) => time < start);
      const last = versions.at(-1)?.snapshot;
      if (last) earlier.unshift({ dataset, last, versions });
    }
    return new StoreTimeline(store, deadline, own, under, earlier);
  }

  readonly versions: Version[];
  readonly pruned: number;
  private readonly layers: TimelineLayer[];
  private readonly readers = new Map<number, StoreReader>();

  private constructor(
    private readonly store: Store,
    private readonly deadline: number,
    private readonly own: TimelineLayer,
    private readonly base: TimelineLayer | undefined,
    /** Of the commits that were indexed later, those from before the first snapshot. */
    earlier: TimelineLayer[],
  ) {
    this.layers = [...earlier, ...(base ? [base] : []), own];
    this.versions = this.layers.flatMap(({ versions }) => versions);
    this.pruned = this.layers.reduce((sum, { last }) => sum + last, 0) - this.versions.length;
  }

  readerAt(step: number): StoreReader {
    const { dataset } = this.layers.findLast((layer) => this.stepOf(layer, 0) <= step) as TimelineLayer;
    const { snapshot } = this.versions[step] as Version;
    return remembered(this.readers, step, () => new StoreReader(this.store, dataset, snapshot, this.deadline));
  }

  async revisions({
    names = [],
    ids = [],
  }: {
    names?: readonly string[];
    ids?: readonly NodeId[];
  }): Promise<Revision[]> {
    const scopes = this.layers.map(({ dataset }) => dataset.scope);
    const rows = await this.read<IntervalsRow>('query/read/revision-intervals', {
      names,
      ids,
      scopes,
      hiddenKey: hiddenKey(this.own.dataset),
    });
    return rows.flatMap(({ identity, owner, revisions }) =>
      revisions.flatMap(([scope, validFrom, validTo, hiddenFrom, description]) => {
        const [start, end] = this.stepsOf(scope, validFrom, validTo, hiddenFrom);
        const given = Object.fromEntries(Object.entries(description).filter(([, value]) => value !== null));
        return start < end ? { node: { ...identity, ...given, parent: owner?.id }, owner, start, end } : [];
      }),
    );
  }

  /** Whether none of its snapshots has been pruned since they were listed, so that all that was read of them holds. */
  async isWhole(): Promise<boolean> {
    const checks = this.layers.map(async ({ dataset: { scope }, last, versions }) => {
      const [row] = await this.store.read<{ count: number }>('query/read/version-count', { scope, last });
      return row?.count === versions.length && versions.at(-1)?.snapshot === last;
    });
    return (await Promise.all(checks)).every(Boolean);
  }

  private stepsOf(scope: string, validFrom: number, validTo: number, hiddenFrom: number | null): [number, number] {
    const { own, base } = this;
    const layer = this.layers.find(({ dataset }) => dataset.scope === scope) as TimelineLayer;
    // What holds in the base's snapshot goes on holding in the overlay, until that hides it.
    const isInherited = layer === base && validFrom <= base.last && validTo > base.last;
    return [
      this.stepOf(layer, validFrom),
      isInherited ? this.stepOf(own, hiddenFrom ?? Infinity) : this.stepOf(layer, validTo),
    ];
  }

  /** How many versions come before a layer's snapshot with this number. */
  private stepOf(layer: TimelineLayer, number: number): number {
    const before = this.layers
      .slice(0, this.layers.indexOf(layer))
      .reduce((sum, { versions }) => sum + versions.length, 0);
    return before + countLeading(layer.versions, ({ snapshot }) => snapshot < number);
  }

  private read<Row>(name: string, parameters: Parameters): Promise<Row[]> {
    return this.store.read<Row>(name, parameters, { timeoutMs: Math.max(1, this.deadline - Date.now()) });
  }
}

type DependencyRow = [from: string, to: string, validFrom: number, validTo: number];

/** Which files use which in any of a dataset's snapshots. One read serves them all, and costs about as much as one. */
export async function readFileDependencies(
  store: Store,
  dataset: DatasetKey,
  timeoutMs: number,
): Promise<(snapshot: number) => { from: string; to: string }[]> {
  const parameters = {
    scope: dataset.scope,
    scopes: scopesOf(dataset),
    baseSnapshot: int(dataset.base?.snapshot ?? 0),
    hiddenKey: hiddenKey(dataset),
    open: int(OPEN),
  };
  const [row] = await store.read<{ dependencies: DependencyRow[] }>('query/read/file-dependencies', parameters, {
    timeoutMs,
  });
  return (snapshot) =>
    (row?.dependencies ?? [])
      .filter(([, , validFrom, validTo]) => validFrom <= snapshot && snapshot < validTo)
      .map(([from, to]) => ({ from, to }));
}
