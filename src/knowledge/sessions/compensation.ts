import { messageOf } from '../../core/errors.ts';
import {
  blocks,
  type Checkpoint,
  type Compensation,
  type Session,
  type Violation,
} from '../../core/records/session.ts';
import { counted, listed } from '../../core/wording.ts';
import { listSnapshotNumbers } from '../../store/catalog.ts';
import { invalidateSnapshot } from '../../store/snapshot-upkeep.ts';
import type { Store } from '../../store/store.ts';
import { git } from '../../workspace/git/git.ts';
import { Replacement } from '../../workspace/git/replacement.ts';
import { refOf } from './checkpoint.ts';
import type { IndexedDataset } from './evidence.ts';
import type { Evidence } from './policy-checks.ts';

const MAX_LISTED = 200;
/** Beads' export is read and never written. */
const TASKS = /(^|\/)\.beads\//;

export interface CompensationContext {
  store: Store;
  /** Undefined unless it is a folder that may be changed. */
  root: string | undefined;
  /** Indexes what is pending, and gives the dataset afterwards. */
  refresh(): Promise<IndexedDataset>;
  /** Runs every policy. */
  validate(dataset: IndexedDataset): Promise<{ evidence: Evidence; violations: Violation[] }>;
}

/** What is logged with the move. It names the ref beforehand, so that a stop midway leaves a way to the files. */
export function compensationFor({ id, plan, checkpoint }: Session, version: number): Compensation {
  const canRevert = plan === 'revert' && checkpoint?.ref !== undefined && !checkpoint.isSettled;
  return {
    plan,
    status: 'started',
    message: `The ${plan} has not finished. It is under way, or the service was stopped.`,
    violations: [],
    files: [],
    changes: [],
    savedRef: canRevert ? refOf(id, `before-revert-${version}`) : undefined,
    invalidated: [],
  };
}

/** Carries a plan out. It never throws: what went wrong is in its outcome, with the ref if that was saved. */
export async function compensate(
  session: Session,
  planned: Compensation,
  context: CompensationContext,
): Promise<Compensation> {
  const { id, checkpoint } = session;
  const { savedRef } = planned;
  const outcome: Compensation = { ...planned, savedRef: undefined };
  const told: string[] = [];
  try {
    if (savedRef && checkpoint?.ref) {
      if (!context.root) throw new Error("Only the local token, on the folder's machine, can change its files.");
      const commits = await commitsSince(context.root, checkpoint);
      const replacement = await Replacement.toCheckpoint(context.root, checkpoint.ref, TASKS);
      await replacement.save(savedRef, `The files of session ${id} before its revert`);
      outcome.savedRef = savedRef;
      told.push(`The files as they were are saved under ${savedRef}.`);
      const { restored, skipped } = await replacement.apply(savedRef);
      outcome.files = restored;
      told.unshift(`Restored ${counted(restored.length, 'file')} to the checkpoint.`);
      if (commits.length > 0)
        told.push(
          `That leaves the ${counted(commits.length, 'commit')} made since, so git shows the revert as uncommitted changes.`,
        );
      if (skipped.length > 0)
        throw new Error(`${counted(skipped.length, 'file')} changed meanwhile, and stayed: ${listed(skipped, 20)}.`);
      outcome.isDone = true;
    } else if (planned.plan === 'revert') told.push('No execution was under way, so nothing was reverted.');

    const dataset = await context.refresh();
    outcome.snapshot = dataset.head.number;
    if (savedRef && checkpoint) {
      const numbers = await listSnapshotNumbers(context.store, dataset, dataset.head.number - 1);
      for (const number of numbers.filter((each) => each > checkpoint.snapshot)) {
        await invalidateSnapshot(context.store, dataset, number, { reason: `Session ${id} reverted it.`, session: id });
        outcome.invalidated.push(number);
      }
    }

    const { evidence, violations } = await context.validate(dataset);
    outcome.violations = violations;
    if (!savedRef && checkpoint) {
      const { declarations = [] } = (await (await evidence.sinceCheckpoint())?.comparison()) ?? {};
      outcome.files = await evidence.changedFiles();
      outcome.changes = declarations.map(({ change, symbol: { kind, fqn } }) => ({ change, kind, fqn }));
      told.push(
        `Since the checkpoint, ${counted(outcome.files.length, 'file')} and ${counted(declarations.length, 'declaration')} changed.`,
      );
    }
    const errors = violations.filter(blocks);
    outcome.isDone ||= errors.length === 0;
    outcome.status = errors.length === 0 ? 'succeeded' : 'failed';
    told.push(errors.length === 0 ? 'No policy is violated.' : `That leaves ${counted(errors.length, 'violation')}.`);
  } catch (error) {
    outcome.status = 'failed';
    told.push(`The ${planned.plan} could not be finished: ${messageOf(error)}`);
  }
  const { files, changes } = outcome;
  return {
    ...outcome,
    message: told.join(' '),
    files: files.slice(0, MAX_LISTED),
    changes: changes.slice(0, MAX_LISTED),
  };
}

/** Another branch's files differ from the checkpoint's without being the session's work. */
async function commitsSince(root: string, { commit }: Checkpoint): Promise<string[]> {
  if (!commit) return [];
  if ((await git(root, 'merge-base', '--is-ancestor', commit, 'HEAD')) === undefined)
    throw new Error(
      `What is checked out does not build on ${commit.slice(0, 12)}, the checkpoint's commit, so nothing was changed.`,
    );
  return (await git(root, 'rev-list', `${commit}..HEAD`, '--'))?.split('\n').filter(Boolean) ?? [];
}
