import { LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { tipsOf } from '../../knowledge/memory/memory.ts';
import { parseMoment } from '../../query/moment.ts';
import {
  type Dataset,
  findSnapshot,
  listDatasets,
  listHistories,
  noSuchSnapshot,
  notAmongSnapshots,
  type Snapshot,
  type SnapshotRange,
} from '../../store/catalog.ts';
import type { Store } from '../../store/store.ts';
import { commitOf } from '../../workspace/git/git.ts';
import { isHere } from '../../workspace/scope/scope.ts';
import type { AnsweringDataset } from './dataset.ts';

/** The snapshot that an `at` names. In a worktree it may be one of the base's. */
export interface SelectedSnapshot {
  dataset: Dataset;
  snapshot: Snapshot;
  /** Whether it is any other than the newest of the dataset that was asked for. */
  isPast: boolean;
  /** How it differs from what was asked for, and whether it was invalidated. */
  gaps: Gap[];
  /** What was asked for, if it was a time or a commit. */
  time?: number;
  commit?: string;
}

type Found = Pick<SelectedSnapshot, 'dataset' | 'snapshot' | 'time' | 'commit'> & { gap?: Gap };

/** Which snapshot stands for a commit that was only ever indexed with edits on top of it. */
export type Fallback = 'newest' | 'oldest';

export async function selectSnapshot(
  store: Store,
  asked: AnsweringDataset,
  at: string | undefined,
  fallback: Fallback = 'newest',
): Promise<SelectedSnapshot> {
  const { head, project, name, standsInFor } = asked;
  if (!head)
    throw new LodeError(
      'NOT_INDEXED',
      `${project} has no snapshot of ${name} yet. Wait for \`lode index\` to finish, or run it.`,
    );
  const { dataset, snapshot, gap, ...named }: Found =
    at === undefined ? { dataset: asked, snapshot: head } : await find(store, asked, head, at, fallback);
  const gaps = gap ? [gap] : [];
  if (snapshot.invalidated !== null)
    gaps.push({ code: 'invalidated', message: `Snapshot ${snapshot.number} was invalidated: ${snapshot.invalidated}` });
  const { base } = dataset;
  const under = base && (await findSnapshot(store, { ...dataset, ...base }, { number: base.snapshot }));
  if (base && under && under.invalidated !== null) {
    const message = `This worktree lies over snapshot ${base.snapshot} of ${base.name}, which was invalidated: ${under.invalidated}`;
    gaps.push({ code: 'invalidated', message });
  }
  if (standsInFor) {
    const message = `${standsInFor} is not indexed yet, so ${name} answered. Run \`lode index\` in the worktree, or add --fresh.`;
    gaps.push({ code: 'base_answered', message });
  }
  return { ...named, dataset, snapshot, gaps, isPast: dataset !== asked || snapshot.number !== head.number };
}

/** The bounds that `from` and `to` put on a dataset's snapshots. A number or time need not be any snapshot's. */
export async function selectRange(
  store: Store,
  dataset: AnsweringDataset,
  { from, to }: Record<'from' | 'to', string | undefined>,
): Promise<SnapshotRange> {
  async function bound(at: string | undefined, ofDay: 'start' | 'end'): Promise<{ number?: number; time?: number }> {
    if (at === undefined) return {};
    const moment = parseMoment(at, new Date(), ofDay);
    if (!('ref' in moment)) return moment;
    const { dataset: holder, snapshot } = await selectSnapshot(store, dataset, at);
    return holder === dataset ? { number: snapshot.number } : { time: snapshot.time };
  }
  const [start, end] = await Promise.all([bound(from, 'start'), bound(to, 'end')]);
  return { first: start.number, since: start.time, last: end.number, until: end.time };
}

async function find(
  store: Store,
  dataset: AnsweringDataset,
  head: Snapshot,
  at: string,
  fallback: Fallback,
): Promise<Found> {
  const moment = parseMoment(at);
  if ('number' in moment) return byNumber(store, dataset, head, moment.number);
  if ('time' in moment) return { ...(await byTime(store, dataset, head, moment.time)), ...moment };
  if (moment.ref === 'base' && dataset.standsInFor) return { dataset, snapshot: head };
  const base = moment.ref === 'base' ? await baseOf(store, dataset) : undefined;
  if (base?.head && dataset.base) return byNumber(store, base, base.head, dataset.base.snapshot);
  return byRef(store, dataset, moment.ref, fallback);
}

async function byNumber(store: Store, dataset: Dataset, head: Snapshot, number: number): Promise<Found> {
  const snapshot = number === head.number ? head : await findSnapshot(store, dataset, { number });
  if (snapshot) return { dataset, snapshot };
  throw noSuchSnapshot(number, head.number);
}

async function byTime(store: Store, dataset: Dataset, head: Snapshot, time: number): Promise<Found> {
  const when = new Date(time).toISOString();
  let mayBePruned = false;
  for await (const layer of sourcesOfPast(store, dataset)) {
    const snapshot = await findSnapshot(store, layer, { time });
    if (!snapshot) {
      // Nothing says when the snapshots before its oldest were made.
      mayBePruned ||= !(await findSnapshot(store, layer, { number: 1 }));
      continue;
    }
    const isPruned = snapshot.prunedAfter !== null && snapshot.prunedAfter <= time;
    if (!isPruned && !mayBePruned)
      return { dataset: layer, snapshot, gap: await laterCommit(store, layer, snapshot, time) };
    const message = isPruned
      ? `The snapshot of ${when} was pruned, so ${snapshot.number}, the one before it, answered.`
      : `The snapshot of ${when} may have been pruned, so ${snapshot.number} of ${layer.name} answered.`;
    return { dataset: layer, snapshot, gap: { code: 'pruned', message } };
  }
  throw notAmongSnapshots(`No snapshot is as old as ${when}`, head.number);
}

/** A commit's date does not show that the folder had its code then, so it does not answer in the snapshot's place. */
async function laterCommit(store: Store, dataset: Dataset, found: Snapshot, time: number): Promise<Gap | undefined> {
  for (const history of await listHistories(store, dataset)) {
    const later = await findSnapshot(store, history, { time });
    const commit = later && later.time > found.time ? later.commit : null;
    if (commit === null || commit === found.commit || found.cleanCommits.includes(commit)) continue;
    const message = `Commit ${commit.slice(0, 12)} was made between snapshot ${found.number} and that time. Name the commit to read its code.`;
    return { code: 'later_commit', message };
  }
  return undefined;
}

async function byRef(store: Store, dataset: Dataset, ref: string, fallback: Fallback): Promise<Found> {
  const commit = (await resolveRef(dataset, ref)) ?? (/^[0-9a-f]{7,64}$/.test(ref) ? ref : undefined);
  if (!commit && ref === 'base')
    throw new LodeError('BAD_INPUT', `Only a worktree has a base, and ${dataset.name} lies over no other dataset.`);
  if (!commit && !isHere(dataset))
    throw new LodeError(
      'BAD_INPUT',
      `"${ref}" is not a snapshot number or a time, and the service cannot ask git about ${dataset.name}. Give the commit's id.`,
    );
  if (!commit)
    throw new LodeError('BAD_INPUT', `"${ref}" is not a snapshot number, a time such as 14:30 or 2h, or a git ref.`);
  // A worktree's edits start on the commit that it branched from, whose clean snapshot is the base's.
  let clean: Found | undefined;
  let edited: Found | undefined;
  const isAmong = (commits: string[]): boolean => commits.some((each) => each.startsWith(commit));
  for await (const layer of sourcesOfPast(store, dataset)) {
    const snapshot = await findSnapshot(store, layer, { commit, oldest: fallback === 'oldest' });
    if (!snapshot) continue;
    const whole = [...snapshot.cleanCommits, snapshot.commit].find((each) => each?.startsWith(commit));
    const found = { dataset: layer, snapshot, commit: whole ?? undefined };
    if (isAmong(snapshot.exactCommits)) return found;
    if (isAmong(snapshot.cleanCommits)) clean ??= found;
    else edited ??= found;
  }
  const nearest = clean ?? edited;
  if (nearest) {
    const name = `snapshot ${nearest.snapshot.number}${nearest.dataset === dataset ? '' : ` of ${nearest.dataset.name}`}`;
    const message = `The ${clean ? 'documents and settings' : 'files'} of commit ${commit.slice(0, 12)} were never indexed as committed, so ${name} answered, which has edits on top of it.`;
    return { ...nearest, gap: { code: clean ? 'uncommitted_document' : 'uncommitted', message } };
  }
  throw new LodeError(
    'NOT_FOUND',
    `Commit ${commit.slice(0, 12)} was never indexed, or its snapshot was pruned. \`lode snapshots\` lists those that are kept, and \`lode index --history N\` adds the last N commits.`,
  );
}

/** Without its folder, all that is known of a dataset's refs is what was checked out for the newest snapshot. */
async function resolveRef(dataset: Dataset, ref: string): Promise<string | undefined> {
  if (isHere(dataset)) return ref.includes('\0') ? undefined : commitOf(dataset.root, ref);
  const { head } = dataset;
  return head && (ref === 'HEAD' || ref === head.branch) ? tipsOf(head)[0] : undefined;
}

/** Where a time or commit is looked up, in this order. Of two histories, the later one starts earlier or goes further. */
async function* sourcesOfPast(store: Store, dataset: Dataset): AsyncGenerator<Dataset> {
  for (let layer: Dataset | undefined = dataset; layer; layer = await baseOf(store, layer)) yield layer;
  yield* (await listHistories(store, dataset)).reverse();
}

async function baseOf(store: Store, { project, base }: Dataset): Promise<Dataset | undefined> {
  return base ? (await listDatasets(store, project, base.name))[0] : undefined;
}
