import { once } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import type { Session } from '../../core/records/session.ts';
import { type Comparison, compare } from '../../query/diff.ts';
import type { View } from '../../query/view.ts';
import { type Dataset, findSnapshot, isLocal, type Snapshot } from '../../store/catalog.ts';
import { clockOf, StoreReader } from '../../store/reader.ts';
import type { Store } from '../../store/store.ts';
import { fromFolder, gitState } from '../../workspace/git/git.ts';
import type { Memory } from '../memory/memory.ts';
import { changedSince } from './checkpoint.ts';
import { type Policy, parsePolicies, policyText, readPolicies } from './policies.ts';
import type { Evidence } from './policy-checks.ts';

const READ_MS = 120_000;

export type IndexedDataset = Dataset & { head: Snapshot };

/** Reads each piece when a policy first asks for it. */
export function evidenceOf(
  store: Store,
  memory: Memory,
  session: Session,
  dataset: IndexedDataset,
  task = session.task,
): Evidence {
  const { checkpoint } = session;
  const { root, head } = dataset;
  const viewOf = (snapshot: Snapshot): View<RevisionReader> => plainView(store, dataset, snapshot);
  const now = viewOf(head);
  const sinceCheckpoint = once(async () => {
    if (!checkpoint || checkpoint.snapshot === head.number) return undefined;
    const snapshot = await findSnapshot(store, dataset, { number: checkpoint.snapshot });
    if (!snapshot)
      throw new LodeError('NOT_FOUND', `Snapshot ${checkpoint.snapshot}, the checkpoint, was unpinned and pruned.`);
    const before = viewOf(snapshot);
    return { before, comparison: once(() => compare(before.reader, now.reader)) };
  });
  return {
    session,
    task,
    now,
    sinceCheckpoint,
    changedFiles: once(async () => {
      if (checkpoint?.dirty && isLocal(dataset)) return changedSince(root, checkpoint);
      const since = await sinceCheckpoint();
      return since ? editedFiles(await since.comparison()) : [];
    }),
    uncommittedFiles: async () => (isLocal(dataset) ? fromFolder(root, (await gitState(root, 'no')).changed) : []),
    tasks: once(() => memory.tasks(dataset)),
    observations: async () => (await memory.recall({ dataset, tips: [] })).observations,
  };
}

/** Those that are on: by the file in a folder of this machine, or else by the one that was uploaded. */
export function policiesOf(dataset: Dataset): Policy[] {
  return isLocal(dataset) ? readPolicies(dataset.root) : parsePolicies(dataset.policies ?? '');
}

export function hasPolicies(dataset: Dataset): boolean {
  return Boolean(isLocal(dataset) ? policyText(dataset.root) : dataset.policies);
}

/** A snapshot as it is, whatever its source says by now. */
export function plainView(store: Store, dataset: Dataset, { number, gaps, packages }: Snapshot): View<RevisionReader> {
  return {
    reader: new StoreReader(store, dataset, number, clockOf(READ_MS)),
    project: dataset.project,
    dataset: dataset.name,
    snapshot: number,
    check: Promise.resolve({ freshness: 'FRESH', gaps: [] }),
    gaps,
    packages,
  };
}

/** A File's revision also differs when only what its names refer to does. */
function editedFiles({ files }: Comparison): string[] {
  const edited = files.filter(({ before, after }) => !before || !after || before.hash !== after.hash);
  return edited.map(({ before, after }) => (after ?? before)?.file as string).sort();
}
