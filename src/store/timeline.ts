import { countLeading, remembered } from '../core/collections.ts';
import type { Description, Identity, NodeId } from '../core/graph/model.ts';
import type { Revision, Timeline, Version } from '../core/graph/reader.ts';
import { isHistoryOf } from '../workspace/scope/scope.ts';
import { type Dataset, type DatasetKey, hiddenKey, listHistories, scopesOf } from './catalog.ts';
import { OPEN } from './facts.ts';
import { interleave, type OnCommit } from './interleave.ts';
import { type Clock, StoreReader } from './reader.ts';
import { int, type Parameters, type Store } from './store.ts';

type VersionRow = [number: number, time: number, commit: string | null, dirty: boolean, cleanCommits: string[] | null];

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
  steps: Step[];
}

type Step = Version & OnCommit & { of: DatasetKey };

/** Steps that follow each other in one dataset. `start` is the place of the first in the timeline. */
interface Run {
  scope: string;
  start: number;
  numbers: number[];
}

/** Maps the intervals of stored revisions onto the snapshots that are left. It lives for one request. */
export class StoreTimeline implements Timeline {
  static async open(
    store: Store,
    dataset: DatasetKey & Partial<Pick<Dataset, 'head'>>,
    last: number,
    clock: Clock,
  ): Promise<StoreTimeline> {
    async function layer(of: DatasetKey, last: number): Promise<TimelineLayer> {
      const [row] = await store.read<{ versions: VersionRow[] }>('query/read/versions', { scope: of.scope, last });
      const steps = (row?.versions ?? []).map(([snapshot, time, commit, dirty, cleanCommits]) => ({
        dataset: of.name,
        snapshot,
        time,
        commit,
        dirty,
        of,
        cleanCommits: cleanCommits ?? [],
      }));
      return { dataset: of, last, steps };
    }
    const { project, base } = dataset;
    const [layers, histories] = await Promise.all([
      Promise.all([...(base ? [layer({ project, ...base }, base.snapshot)] : []), layer(dataset, last)]),
      listHistories(store, dataset),
    ]);
    let steps = layers.flatMap((each) => each.steps);
    for (const history of histories) {
      const past = await layer(history, history.head?.number ?? 0);
      layers.push(past);
      // A main checkout's commits may be later than all that its worktree has seen.
      const isOf = (name: string): boolean => isHistoryOf(history.name, name);
      steps = interleave(steps, past.steps, {
        isNewest: isOf(dataset.name) && last === dataset.head?.number,
        isMadeLater: (step) => isOf(step.dataset) && step.time > (history.checkedAt ?? 0),
      });
    }
    return new StoreTimeline(store, clock, dataset, layers, steps);
  }

  readonly versions: Version[];
  readonly pruned: number;
  private readonly runs: Run[] = [];
  private readonly readers = new Map<number, StoreReader>();

  private constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly own: DatasetKey,
    private readonly layers: TimelineLayer[],
    private readonly steps: Step[],
  ) {
    this.versions = steps.map(({ of: _, cleanCommits: __, ...version }) => version);
    this.pruned = layers.reduce((sum, { last, steps }) => sum + last - steps.length, 0);
    for (const [start, { of, snapshot }] of steps.entries()) {
      const run = this.runs.at(-1);
      if (run?.scope === of.scope) run.numbers.push(snapshot);
      else this.runs.push({ scope: of.scope, start, numbers: [snapshot] });
    }
  }

  readerAt(step: number): StoreReader {
    const { of, snapshot } = this.steps[step] as Step;
    return remembered(this.readers, step, () => new StoreReader(this.store, of, snapshot, this.clock));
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
      hiddenKey: hiddenKey(this.own),
    });
    return rows.flatMap(({ identity, owner, revisions }) =>
      revisions.flatMap(([scope, validFrom, validTo, hiddenFrom, description]) => {
        const given = Object.fromEntries(Object.entries(description).filter(([, value]) => value !== null));
        const node = { ...identity, ...given, parent: owner?.id };
        return this.stretchesOf(scope, validFrom, validTo, hiddenFrom).map((stretch) => ({ node, owner, ...stretch }));
      }),
    );
  }

  /** Whether none of its snapshots has been pruned since they were listed, so that all that was read of them holds. */
  async isWhole(): Promise<boolean> {
    const checks = this.layers.map(async ({ dataset: { scope }, last, steps }) => {
      const [row] = await this.store.read<{ count: number }>('query/read/version-count', { scope, last });
      return row?.count === steps.length && steps.at(-1)?.snapshot === last;
    });
    return (await Promise.all(checks)).every(Boolean);
  }

  /** The steps in which a revision holds, for each run that has any. */
  private stretchesOf(
    scope: string,
    validFrom: number,
    validTo: number,
    hiddenFrom: number | null,
  ): Pick<Revision, 'start' | 'end'>[] {
    const { own } = this;
    // What holds in the base's snapshot goes on holding in the overlay, until that hides it.
    const isInherited = scope === own.base?.scope && validFrom <= own.base.snapshot && validTo > own.base.snapshot;
    return this.runs.flatMap((run) => {
      const stepOf = (number: number): number => run.start + countLeading(run.numbers, (each) => each < number);
      const inherited = isInherited && run.scope === own.scope ? (hiddenFrom ?? Infinity) : 0;
      const [start, end] = run.scope === scope ? [stepOf(validFrom), stepOf(validTo)] : [run.start, stepOf(inherited)];
      return start < end ? { start, end } : [];
    });
  }

  private read<Row>(name: string, parameters: Parameters): Promise<Row[]> {
    return this.store.read<Row>(name, parameters, { timeoutMs: Math.max(1, this.clock.deadline - Date.now()) });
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
