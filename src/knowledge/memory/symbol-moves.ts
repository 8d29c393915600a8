import type { NodeId } from '../../core/graph/model.ts';
import type { Observation, Place } from '../../core/records/memory.ts';
import type { DatasetKey } from '../../store/catalog.ts';
import { clockOf, StoreReader } from '../../store/reader.ts';
import type { Store } from '../../store/store.ts';
import { StoreTimeline } from '../../store/timeline.ts';
import { followMoves } from './observations.ts';
import { idsOf, movesOf } from './subjects.ts';

const READ_MS = 60_000;

/** Keeps observations with their symbols when those move to another file of one dataset. */
export class SymbolMoves {
  private last: { head: number; count: number; done: Promise<boolean> } | undefined;
  /** The subjects that were looked for in vain. They are not looked for at every edit. */
  private gone = new Set<NodeId>();

  constructor(private readonly store: Store) {}

  /** Gives whether any observation was revised. It does the work once for a snapshot. */
  follow(dataset: DatasetKey, head: number, observations: readonly Observation[]): Promise<boolean> {
    const { length: count } = observations;
    if (this.last?.head !== head || this.last.count !== count) {
      const done = this.look(dataset, head, observations).catch((error) => {
        this.last = undefined;
        throw error;
      });
      this.last = { head, count, done };
    }
    return this.last.done;
  }

  private async look(dataset: DatasetKey, head: number, observations: readonly Observation[]): Promise<boolean> {
    const { store } = this;
    const clock = clockOf(READ_MS);
    const subjects = observations.flatMap(({ about }) => about).filter(({ file }) => file !== null);
    const reader = new StoreReader(store, dataset, head, clock);
    const present = new Set((await reader.nodes([...new Set(subjects.flatMap(idsOf))])).map(({ id }) => id));
    const absent = new Map(
      subjects.filter((each) => !idsOf(each).some((id) => present.has(id))).map((each) => [each.id, each]),
    );
    const lost = [...absent.values()].filter(({ id }) => !this.gone.has(id));
    const timeline = lost.length > 0 ? await StoreTimeline.open(store, dataset, head, clock) : undefined;
    const moves = timeline ? await movesOf(reader, timeline, lost) : new Map<NodeId, Place>();
    const moved = observations.filter(({ about }) => about.some(({ id }) => moves.has(id))).map(({ id }) => id);
    if (moved.length > 0) await followMoves(store, dataset.project, moves, moved);
    this.gone = new Set([...absent.keys()].filter((id) => !moves.has(id)));
    return moved.length > 0;
  }
}
