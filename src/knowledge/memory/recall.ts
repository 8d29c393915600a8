import { compareText } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { liesIn } from '../../core/paths.ts';
import {
  type Commit,
  FOREVER,
  filesOf,
  type MemoryRecord,
  type Observation,
  recordsIn,
  type Task,
  type Versioned,
} from '../../core/records/memory.ts';
import type { DatasetKey } from '../../store/catalog.ts';
import { commitSetOf } from '../../store/memory-records.ts';
import { type TaskGraph, taskGraphOf } from './task-graph.ts';

/** A moment in one dataset. */
export interface RecallPoint {
  dataset: DatasetKey;
  /** By the clock. Without it, now. */
  time?: number;
  /** The commits that were checked out. */
  tips: readonly string[];
  /** Later ones, of whose history only what had been committed by `time` counts. */
  laterTips?: readonly string[];
  /** What a session confines reads to. */
  folder?: string;
}

/** A project's memory as it was at one moment. */
export class Recall {
  private readonly held: readonly Versioned[];
  private sorted: Versioned<Observation>[] | undefined;
  private history: { commits: Versioned<Commit>[]; isCut: boolean } | undefined;
  private placed: TaskGraph | undefined;

  constructor(
    records: readonly Versioned[],
    readonly point: RecallPoint,
    /** What could not be read of its sources. */
    readonly gaps: readonly Gap[] = [],
  ) {
    const time = point.time ?? FOREVER - 1;
    this.held = records.filter(({ kind, since, until }) =>
      kind === 'Commit' ? until === FOREVER : since <= time && time < until,
    );
  }

  /** The newest first. */
  get observations(): Versioned<Observation>[] {
    this.sorted ??= this.ofKind<Observation>('Observation', undefined)
      .filter((record) => this.isInFolder(record))
      .sort((a, b) => b.time - a.time || compareText(a.id, b.id));
    return this.sorted;
  }

  get tasks(): Versioned<Task>[] {
    return this.ofKind<Task>('Task', this.point.dataset.scope);
  }

  get taskGraph(): TaskGraph {
    this.placed ??= taskGraphOf(this.tasks, this.point.time);
    return this.placed;
  }

  /** Those that lead to the moment's, the newest first. */
  get commits(): Versioned<Commit>[] {
    return this.walk().commits;
  }

  /** Whether there are older commits than those that are stored. */
  get isCut(): boolean {
    return this.walk().isCut;
  }

  private walk(): NonNullable<Recall['history']> {
    if (this.history) return this.history;
    const { dataset, tips, laterTips = [], time = FOREVER } = this.point;
    const stored = new Map(this.ofKind<Commit>('Commit', commitSetOf(dataset).scope).map((each) => [each.id, each]));
    const certain = ancestry(stored, tips);
    const all = [...ancestry(stored, [...laterTips, ...tips])].flatMap((id) => stored.get(id) ?? []);
    // The walk meets children first, which orders the commits of one second.
    const commits = all
      .filter(
        (commit) => (certain.has(commit.id) || commit.time <= time) && !commit.isElsewhere && this.isInFolder(commit),
      )
      .sort((a, b) => b.time - a.time);
    this.history = { commits, isCut: [...certain].some((id) => !stored.has(id)) };
    return this.history;
  }

  private ofKind<Of extends MemoryRecord>(kind: Of['kind'], scope: string | undefined): Versioned<Of>[] {
    return recordsIn<Of>(this.held, kind, scope);
  }

  private isInFolder(record: MemoryRecord): boolean {
    const { folder } = this.point;
    const files = folder === undefined ? [] : filesOf(record);
    return files.length === 0 || files.some((file) => liesIn(file, folder as string));
  }
}

/** These commits and all that lead to them, children first. */
export function ancestry(stored: ReadonlyMap<string, Commit>, starts: readonly string[]): Set<string> {
  const found = new Set(starts);
  for (const id of found) for (const parent of stored.get(id)?.parents ?? []) found.add(parent);
  return found;
}
