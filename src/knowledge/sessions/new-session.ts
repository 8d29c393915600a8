import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import type { Plan, Session } from '../../core/records/session.ts';
import { checkPath, folderOf } from '../../query/path-filter.ts';
import type { View } from '../../query/view.ts';
import { isLocal } from '../../store/catalog.ts';
import { gitFolderOf } from '../../workspace/git/worktree.ts';
import type { Recall } from '../memory/recall.ts';
import { findTask } from '../memory/task-graph.ts';
import type { IndexedDataset } from './evidence.ts';

const MAX_CHARACTERS = 1000;

type Tasks = Pick<Recall, 'taskGraph' | 'gaps'>;

export interface SessionRequest {
  title?: string | null;
  task?: string | null;
  /** A package, folder or file. */
  scope?: string | null;
  plan: Plan;
}

/** A session that is yet to be stored. A task or a scope that is mistyped is refused now, and not at a gate. */
export async function newSession(
  dataset: IndexedDataset,
  view: View,
  tasks: () => Promise<Tasks>,
  request: SessionRequest,
): Promise<Omit<Session, 'startedAt' | 'activeAt'>> {
  const { project, name, scope, root } = dataset;
  const [task, filter] = [optionalText(request.task, 'task'), optionalText(request.scope, 'scope')];
  if (request.plan === 'revert' && !(isLocal(dataset) && gitFolderOf(root)))
    throw new LodeError(
      'REFUSED',
      `A revert needs a git checkout on the service's machine, and ${name} is none. Choose review.`,
    );
  if (task !== undefined) checkTask(await tasks(), task);
  const folder = filter === undefined ? '' : folderOf(path.posix.normalize(filter), view.packages);
  // A folder that was just made has nothing indexed yet.
  const isOnDisk = isLocal(dataset) && !/^(\.\.(\/|$)|\/)/.test(folder) && existsSync(path.join(root, folder));
  if (folder !== '' && !isOnDisk) await checkPath(filter, view);
  return {
    id: `ses-${randomBytes(4).toString('hex')}`,
    project,
    dataset: name,
    scope,
    state: 'Initializing',
    recoverable: true,
    version: 1,
    title: optionalText(request.title, 'title'),
    task,
    claimed: task === undefined ? [] : [task],
    completed: [],
    ...(folder !== '' && { filter, folder }),
    plan: request.plan,
    violations: [],
  };
}

/** In a project without Beads, a task is just a name. One that a damaged export lacks is left to `task_ready`. */
export function checkTask({ taskGraph, gaps }: Tasks, id: string): void {
  if (taskGraph.size > 0 && gaps.length === 0) findTask(taskGraph, id);
}

/** What a user typed for an optional argument. */
export function optionalText(given: string | null | undefined, what: string): string | undefined {
  if (given === null || given === undefined) return undefined;
  const text = given.trim().toWellFormed();
  if (text !== '' && text.length <= MAX_CHARACTERS) return text;
  throw new LodeError('BAD_INPUT', `The ${what} must have 1 to ${MAX_CHARACTERS.toLocaleString('en-US')} characters.`);
}
