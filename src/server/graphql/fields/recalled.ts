import { remembered } from '../../../core/collections.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import type { NodeId } from '../../../core/graph/ids.ts';
import { liesIn } from '../../../core/paths.ts';
import type { Alteration, Commit, MemoryRecord, Observation } from '../../../core/records/memory.ts';
import { tipsOf } from '../../../knowledge/memory/memory.ts';
import type { Recall, RecallPoint } from '../../../knowledge/memory/recall.ts';
import { type JudgedObservation, judge } from '../../../knowledge/memory/subjects.ts';
import type { PlacedTask } from '../../../knowledge/memory/task-graph.ts';
import type { Meta } from '../../../query/view.ts';
import { type Dataset, findSnapshot, listDatasets } from '../../../store/catalog.ts';
import { readCommitsOf } from '../../../store/memory-records.ts';
import { MAX_COMMITS } from '../../../workspace/git/log.ts';
import type { Operation, StoredScope } from '../operation.ts';
import type { Answering } from '../select.ts';
import { loadersOf, readFrom } from './loaders.ts';

/** A project's memory at an operation's moment. What it gives to GraphQL carries it, for the fields below. */
export interface Recalled {
  lode: Operation;
  scope: StoredScope;
  dataset: Dataset;
  recall: Recall;
}

export type ShownCommit = Commit & { change?: Alteration; from: Recalled };
export type ShownTask = PlacedTask & { from: Recalled };

const known = new WeakMap<StoredScope, Map<string, Promise<Recalled>>>();

/** Only the sources of these `kinds` are brought up to date first. */
export function recallOf(
  lode: Operation,
  scope: StoredScope,
  kinds: readonly MemoryRecord['kind'][],
): Promise<Recalled> {
  const own = remembered(known, scope, () => new Map<string, Promise<Recalled>>());
  return remembered(own, kinds.join(), async () => {
    const { store, memory } = lode.services;
    const asked: Answering = scope.dataset;
    // A stand-in has the worktree's folder, which is not what its commits and tasks were read from.
    const [dataset = asked] = asked.standsInFor ? await listDatasets(store, asked.project, asked.name) : [];
    const point = { ...(await vantageOf(lode, scope, kinds.includes('Commit'))), folder: scope.view.confinedTo };
    return { lode, scope, dataset, recall: await memory.recallCurrent(dataset, point, kinds) };
  });
}

/** A snapshot stands for the moment that it was made. A commit's name also stands for that commit. */
async function vantageOf(
  lode: Operation,
  scope: StoredScope,
  withCommits: boolean,
): Promise<Omit<RecallPoint, 'dataset'>> {
  const { dataset, snapshot, isPresent, isPast, time, commit = snapshot.commit } = scope;
  if (isPresent) return { tips: tipsOf(snapshot) };
  const tips = commit === null ? [] : [commit];
  if (time === undefined || !withCommits) return { time: time ?? snapshot.time, tips };
  const next = isPast ? await findSnapshot(lode.services.store, dataset, { number: snapshot.number + 1 }) : undefined;
  return { time, tips, laterTips: [...tipsOf(snapshot), ...(next?.commit ? [next.commit] : [])] };
}

export async function judged(
  { view }: StoredScope,
  observations: readonly Observation[],
): Promise<JudgedObservation[]> {
  const { reader, confinedTo = '' } = view;
  const all = await judge(loadersOf(reader), observations, (file) => file === null || liesIn(file, confinedTo));
  for (const { symbol } of all.flatMap(({ about }) => about)) if (symbol) readFrom(reader, symbol);
  return all;
}

/** The commits that changed any of these symbols, the newest first. */
export async function commitsChanging(
  from: Recalled,
  ids: readonly NodeId[],
): Promise<{ commits: ShownCommit[]; gaps: Gap[] }> {
  const { lode, dataset, recall } = from;
  if (recall.commits.length === 0) return { commits: [], gaps: [] };
  const pending = await linksOf(from);
  const changes = await readCommitsOf(lode.services.store, dataset, ids);
  const commits = recall.commits
    .filter(({ id }) => changes.has(id))
    .map((each) => ({ ...each, change: changes.get(each.id), from }));
  // Nothing older can have changed what was added since.
  return { commits, gaps: [...pending, ...(commits.at(-1)?.change === 'added' ? [] : cutGaps(recall))] };
}

const linking = new WeakMap<Recalled, Promise<Gap[]>>();

/** Waits, once for an operation, until commits have their declarations. */
export function linksOf(from: Recalled): Promise<Gap[]> {
  const { lode, dataset } = from;
  return remembered(linking, from, () => lode.untimed(lode.services.memory.linked(dataset)));
}

export function cutGaps({ isCut }: Recall): Gap[] {
  const message = `Older commits are not stored. The last ${MAX_COMMITS.toLocaleString('en-US')} are read, or what a shallow clone has.`;
  return isCut ? [{ code: 'commits_cut', message }] : [];
}

export function withGaps(meta: Meta, gaps: readonly Gap[]): Meta {
  return { ...meta, complete: meta.complete && gaps.length === 0, gaps: [...gaps, ...meta.gaps] };
}
