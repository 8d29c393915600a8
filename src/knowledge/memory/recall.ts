import { compareText } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { liesIn } from '../../core/paths.ts';
import {
  type Commit,
  FOREVER,
  filesOf,
  type Kept,
  type Memo,
  memosIn,
  type Observation,
  type Task,
} from '../../core/records/memory.ts';
import type { DatasetKey } from '../../store/catalog.ts';
import { commitsOf } from '../../store/records.ts';
import { type Board, boardOf } from './task-graph.ts';

/** A moment in one dataset. */
export interface Vantage {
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
  private readonly held: readonly Kept[];
  private sorted: Kept<Observation>[] | undefined;
  private history: { commits: Kept<Commit>[]; isCut: boolean } | undefined;
  private placed: Board | undefined;

  constructor(
    memos: readonly Kept[],
    readonly vantage: Vantage,
    /** What could not be read of its sources. */
    readonly gaps: readonly Gap[] = [],
  ) {
    const time = vantage.time ?? FOREVER - 1;
    this.held = memos.filter(({ kind, since, until }) =>
      kind === 'Commit' ? until === FOREVER : since <= time && time < until,
    );
  }

  /** The newest first. */
  get observations(): Kept<Observation>[] {
    this.sorted ??= this.ofKind<Observation>('Observation', undefined)
      .filter((memo) => this.isInFolder(memo))
      .sort((a, b) => b.time - a.time || compareText(a.id, b.id));
    return this.sorted;
  }

  get tasks(): Kept<Task>[] {
    return this.ofKind<Task>('Task', this.vantage.dataset.scope);
  }

  get board(): Board {
    this.placed ??= boardOf(this.tasks);
    return this.placed;
  }

  /** Those that lead to the moment's, the newest first. */
  get commits(): Kept<Commit>[] {
    return this.walk().commits;
  }

  /** Whether there are older commits than those that are stored. */
  get isCut(): boolean {
    return this.walk().isCut;
  }

  private walk(): NonNullable<Recall['history']> {
    if (this.history) return this.history;
    const { dataset, tips, laterTips = [], time = FOREVER } = this.vantage;
    const stored = new Map(this.ofKind<Commit>('Commit', commitsOf(dataset).scope).map((each) => [each.id, each]));
    const ancestry = (starts: readonly string[]): Set<string> => {
      const found = new Set(starts);
      for (const id of found) for (const parent of stored.get(id)?.parents ?? []) found.add(parent);
      return found;
    };
    const certain = ancestry(tips);
    const all = [...ancestry([...laterTips, ...tips])].flatMap((id) => stored.get(id) ?? []);
    // The walk meets children first, which orders the commits of one second.
    const commits = all
      .filter(
        (commit) => (certain.has(commit.id) || commit.time <= time) && !commit.isElsewhere && this.isInFolder(commit),
      )
      .sort((a, b) => b.time - a.time);
    this.history = { commits, isCut: [...certain].some((id) => !stored.has(id)) };
    return this.history;
  }

  private ofKind<Of extends Memo>(kind: Of['kind'], scope: string | undefined): Kept<Of>[] {
    return memosIn<Of>(this.held, kind, scope);
  }

  private isInFolder(memo: Memo): boolean {
    const { folder } = this.vantage;
    const files = folder === undefined ? [] : filesOf(memo);
    return files.length === 0 || files.some((file) => liesIn(file, folder as string));
  }
}
