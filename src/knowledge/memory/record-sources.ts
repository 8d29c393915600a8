import { statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { slices } from '../../core/collections.ts';
import { attempt } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { type Commit, FOREVER, recordsIn, type Task, type Versioned } from '../../core/records/memory.ts';
import type { Dataset, DatasetKey } from '../../store/catalog.ts';
import { commitSetOf, type RecordSet, type Revised, reviseRecords } from '../../store/memory-records.ts';
import type { Store } from '../../store/store.ts';
import { stampOf } from '../../workspace/files/changes.ts';
import { commitOf } from '../../workspace/git/git.ts';
import { type Log, type LoggedCommit, listCommits, logOf, MAX_COMMITS } from '../../workspace/git/log.ts';
import { commonFolderOf, gitFolderOf } from '../../workspace/git/worktree.ts';
import { BEADS_FILE, type BeadsExport, beadsFileOf, beadsInputs, readBeads } from './beads.ts';
import type { RecordCache } from './record-cache.ts';

const MAX_FILES = 10_000;
const BATCH = 250;

/** Brings one dataset's stored commits and tasks up to its folder, for the price of a few `stat`s when nothing is new. */
export class RecordSources {
  private readonly turns = new PQueue({ concurrency: 1 });
  private tasks = { stamp: '', gaps: [] as Gap[] };
  private tip = { stamp: '', commit: undefined as string | undefined };
  private recorded = { depth: '', tips: new Set<string>() };

  constructor(
    private readonly store: Store,
    private readonly cache: () => RecordCache,
  ) {}

  /** Gives what is wrong with the tasks' file. */
  readTasks(dataset: Dataset): Promise<Gap[]> {
    return this.turns.add(async () => {
      const file = beadsFileOf(dataset.root);
      const stamps = beadsInputs(file).map((each) => stampOf(each));
      const stamp = stamps.includes('') ? '' : stamps.join();
      if (stamp === '' || stamp !== this.tasks.stamp)
        this.tasks = { stamp, gaps: await this.readTaskFile(dataset, file) };
      return this.tasks.gaps;
    });
  }

  /** The commit that is checked out now. */
  async readTip({ root }: Dataset): Promise<string | undefined> {
    const folder = gitFolderOf(root)?.path;
    if (folder === undefined) return undefined;
    // git logs each move of HEAD, unless it was told not to.
    const stamp = stampOf(path.join(folder, 'logs', 'HEAD')).replace('missing', '');
    if (stamp === '' || stamp !== this.tip.stamp) this.tip = { stamp, commit: await commitOf(root, 'HEAD') };
    return this.tip.commit;
  }

  /** git keeps an amended commit for weeks, so a pruned one comes back only once it is `checkedOut` again. */
  async readCommits(dataset: Dataset, tips: readonly string[], checkedOut?: string): Promise<void> {
    const depth = stampOf(path.join(commonFolderOf(dataset.root) ?? dataset.root, 'shallow'));
    if (depth === '' || depth !== this.recorded.depth) this.recorded = { depth, tips: new Set() };
    const { tips: recorded } = this.recorded;
    if (tips.every((tip) => recorded.has(tip))) return;
    await this.turns.add(async () => {
      const stored = await this.held<Commit>(commitSetOf(dataset));
      const isShallow = [...stored.values()].some(({ isBoundary }) => isBoundary);
      const wanted = tips.filter((tip) =>
        stored.get(tip)?.isPruned ? tip === checkedOut : isShallow || !stored.has(tip),
      );
      const listed = wanted.length > 0 ? await listCommits(dataset.root, wanted, MAX_COMMITS) : [];
      await this.storeCommits(dataset, listed, logOf(dataset.root));
      for (const tip of tips) if (!stored.get(tip)?.isPruned) recorded.add(tip);
    });
  }

  /** Those that are new, of commits listed the newest first. */
  async storeCommits(dataset: DatasetKey, listed: readonly string[], log: Log): Promise<void> {
    const set = commitSetOf(dataset);
    const stored = await this.held<Commit>(set);
    // The oldest go first, so a tip that is stored has its history.
    for (const ids of slices(listed.filter((id) => !isWhole(stored.get(id))).reverse(), BATCH)) {
      const commits = (await log.commits(ids)).map(recordOf);
      await reviseRecords<Commit>(this.store, set, ids, (held) =>
        commits
          .filter(({ id, isBoundary }) => !isWhole(held.get(id)) && !(isBoundary && held.get(id)?.isBoundary))
          .map((record) => ({ id: record.id, record, since: record.time })),
      );
    }
  }

  async storedCommits(dataset: DatasetKey): Promise<string[]> {
    return [...(await this.held<Commit>(commitSetOf(dataset))).values()].flatMap((each) =>
      each.isPruned ? [] : each.id,
    );
  }

  private async readTaskFile(dataset: Dataset, file: string): Promise<Gap[]> {
    // A folder that is gone says nothing about its tasks.
    if (stampOf(dataset.root) === 'missing') return [];
    const modified = attempt(() => Math.floor(statSync(file).mtimeMs)) ?? Date.now();
    const read = readBeads(file);
    await this.storeTasks(dataset, read, modified);
    return taskGaps(read.doubts);
  }

  async storeTasks({ project, scope }: DatasetKey, { tasks, problems }: BeadsExport, modified: number): Promise<void> {
    const set: RecordSet = { project, scope, kind: 'Task' };
    const stored = await this.held<Task>(set);
    const present = new Set(tasks.map(({ id }) => id));
    // A task whose line is broken has not been deleted.
    const gone = problems.length > 0 ? [] : [...stored.keys()].filter((id) => !present.has(id));
    const differs = ({ id, record }: Revised<Task>, held: ReadonlyMap<string, Task>): boolean =>
      record ? !isSameTask(record, held.get(id)) : held.has(id);
    // They have been so since the file was written, which may be before the snapshot that is being made.
    const revised = [
      ...tasks.map((record) => ({ id: record.id, record, since: modified })),
      ...gone.map((id) => ({ id, since: modified })),
    ];
    for (const batch of slices(
      revised.filter((each) => differs(each, stored)),
      BATCH,
    ))
      await reviseRecords<Task>(
        this.store,
        set,
        batch.map(({ id }) => id),
        (held) => batch.filter((each) => differs(each, held)),
      );
  }

  private async held<Of extends Commit | Task>({ kind, scope }: RecordSet): Promise<Map<string, Versioned<Of>>> {
    const own = recordsIn<Of>(await this.cache().read(), kind, scope).filter(({ until }) => until === FOREVER);
    return new Map(own.map((record) => [record.id, record]));
  }
}

export function taskGaps(doubts: readonly string[]): Gap[] {
  return doubts.map((message) => ({ code: 'unread_tasks', file: BEADS_FILE, message }));
}

function isWhole(commit: Commit | undefined): boolean {
  return commit !== undefined && !commit.isBoundary && !commit.isPruned;
}

function isSameTask(read: Task, stored: Task | undefined): boolean {
  // An upload leaves out what a task no longer has.
  const names = [...Object.keys(read), 'type', 'assignee', 'deferUntil', 'isAside'] as (keyof Task)[];
  return names.every((name) => isDeepStrictEqual(read[name], stored?.[name]));
}

function recordOf({ files, ...commit }: LoggedCommit): Commit {
  const kept = files.slice(0, MAX_FILES);
  return { kind: 'Commit', ...commit, files: kept.map(({ path }) => path), changes: kept.map(({ change }) => change) };
}
