import { remembered } from '../../core/collections.ts';
import type { Meta } from '../../core/generated/answers.ts';
import { type Gap, isNotice } from '../../core/graph/gaps.ts';
import type { NodeId } from '../../core/graph/model.ts';
import { liesIn } from '../../core/paths.ts';
import type { Alteration, Commit, MemoryRecord, Observation } from '../../core/records/memory.ts';
import { tipsOf } from '../../knowledge/memory/memory.ts';
import type { Recall, RecallPoint } from '../../knowledge/memory/recall.ts';
import { type JudgedObservation, judge } from '../../knowledge/memory/subjects.ts';
import type { PlacedTask } from '../../knowledge/memory/task-graph.ts';
import { metaOf, type View } from '../../query/view.ts';
import { type Dataset, findSnapshot, listDatasets } from '../../store/catalog.ts';
import { readCommitsOf } from '../../store/memory-records.ts';
import { MAX_COMMITS } from '../../workspace/git/log.ts';
import type { AnsweringDataset } from '../scope/dataset.ts';
import type { Operation, StoredScope } from './operation.ts';
import { loadersOf, readFrom } from './readers.ts';

/** A project's observations, commits and tasks at an operation's moment. */
export interface RecordView {
  operation: Operation;
  scope: StoredScope;
  dataset: Dataset;
  recall: Recall;
}

/** A commit or task carries the view that it came from, for its own fields. */
export type CommitInView = Commit & { change?: Alteration; records: RecordView };
export type TaskInView = PlacedTask & { records: RecordView };

const known = new WeakMap<StoredScope, Map<string, Promise<RecordView>>>();

/** Only the sources of these `kinds` are brought up to date first. */
export function readRecords(
  operation: Operation,
  scope: StoredScope,
  kinds: readonly MemoryRecord['kind'][],
): Promise<RecordView> {
  const own = remembered(known, scope, () => new Map<string, Promise<RecordView>>());
  return remembered(own, kinds.join(), async () => {
    const { store, memory } = operation.services;
    const asked: AnsweringDataset = scope.dataset;
    // A stand-in has the worktree's folder, which is not what its commits and tasks were read from.
    const [dataset = asked] = asked.standsInFor ? await listDatasets(store, asked.project, asked.name) : [];
    const point = { ...(await pointOf(operation, scope, kinds.includes('Commit'))), folder: scope.view.confinedTo };
    return { operation, scope, dataset, recall: await memory.recallCurrent(dataset, point, kinds) };
  });
}

/** A snapshot stands for the moment that it was made. A commit's name also stands for that commit. */
async function pointOf(
  operation: Operation,
  scope: StoredScope,
  withCommits: boolean,
): Promise<Omit<RecallPoint, 'dataset'>> {
  const { dataset, snapshot, isPresent, isPast, time, commit = snapshot.commit } = scope;
  if (isPresent) return { tips: tipsOf(snapshot) };
  const tips = commit === null ? [] : [commit];
  if (time === undefined || !withCommits) return { time: time ?? snapshot.time, tips };
  const next = isPast
    ? await findSnapshot(operation.services.store, dataset, { number: snapshot.number + 1 })
    : undefined;
  return { time, tips, laterTips: [...tipsOf(snapshot), ...(next?.commit ? [next.commit] : [])] };
}

/** Tells of each observation whether its symbols have changed since. */
export async function judgeObservations(
  { view }: StoredScope,
  observations: readonly Observation[],
): Promise<JudgedObservation[]> {
  const { reader, confinedTo = '' } = view;
  const all = await judge(loadersOf(reader), observations, (file) => file === null || liesIn(file, confinedTo));
  for (const { symbol } of all.flatMap(({ about }) => about)) if (symbol) readFrom(reader, symbol);
  return all;
}

export async function judgeObservation(scope: StoredScope, observation: Observation): Promise<JudgedObservation> {
  return (await judgeObservations(scope, [observation]))[0] as JudgedObservation;
}

/** The commits that changed any of these symbols, the newest first. */
export async function commitsChanging(
  records: RecordView,
  ids: readonly NodeId[],
): Promise<{ commits: CommitInView[]; gaps: Gap[] }> {
  const { operation, dataset, recall } = records;
  if (recall.commits.length === 0) return { commits: [], gaps: [] };
  const pending = await awaitDeclarations(records);
  const changes = await readCommitsOf(operation.services.store, dataset, ids);
  const commits = recall.commits
    .filter(({ id }) => changes.has(id))
    .map((each) => ({ ...each, change: changes.get(each.id), records }));
  // Nothing older can have changed what was added since.
  return { commits, gaps: [...pending, ...(commits.at(-1)?.change === 'added' ? [] : cutGaps(recall))] };
}

const linking = new WeakMap<RecordView, Promise<Gap[]>>();

/** Waits, once for an operation, until commits have their declarations. */
export function awaitDeclarations(records: RecordView): Promise<Gap[]> {
  const { operation, dataset } = records;
  return remembered(linking, records, () => operation.withoutTimeLimit(operation.services.memory.linked(dataset)));
}

export function cutGaps({ isCut }: Recall): Gap[] {
  const message = `Older commits are not stored. The last ${MAX_COMMITS.toLocaleString('en-US')} are read, or what a shallow clone has.`;
  return isCut ? [{ code: 'commits_cut', message }] : [];
}

export function withGaps(meta: Meta, gaps: readonly Gap[]): Meta {
  return { ...meta, complete: meta.complete && gaps.length === 0, gaps: [...gaps, ...meta.gaps] };
}

/** For an answer that no gap in the code's graph could change. */
export async function metaOfRecords(view: View): Promise<Meta> {
  const meta = await metaOf(view, 'declarations');
  return {
    ...meta,
    complete: !view.gaps.some(({ code }) => code === 'confined'),
    gaps: meta.gaps.filter((gap) => isNotice(gap) || gap.code === 'confined'),
  };
}
