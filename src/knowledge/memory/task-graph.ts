import { append, compareText } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { Commit, Task, TaskLink } from '../../core/records/memory.ts';

/** A task with its place among the others. */
export interface PlacedTask extends Task {
  parent?: string;
  children: string[];
  /** The open tasks that it waits for, and its parent if that is blocked. */
  blockedBy: string[];
  /** Whether anything blocks it, or it is marked so. */
  blocked: boolean;
  /** Whether it is work that is open, and neither blocked nor deferred. */
  ready: boolean;
}

/** By id, with the most urgent first and then the oldest. */
export type TaskGraph = ReadonlyMap<string, PlacedTask>;

/** A task with one of these blocks nothing, and is never blocked. */
const SETTLED = ['closed', 'pinned'];
/** What Beads uses for its own machinery. */
const NOT_WORK = ['gate', 'molecule', 'message', 'merge-request', 'agent', 'role', 'rig'];

/** By the rules of `bd ready`, at a time. A link to a task that the export lacks blocks nothing. */
export function taskGraphOf(tasks: readonly Task[], time = Date.now()): TaskGraph {
  const created = ({ createdAt }: Task): number => Date.parse(createdAt) || 0;
  const sorted = tasks.toSorted(
    (a, b) => a.priority - b.priority || created(a) - created(b) || compareText(a.id, b.id),
  );
  const parentsOf = ({ id, links }: Task): string[] => [
    ...new Set(links.filter((link) => link.type === 'parent-child' && link.id !== id).map((link) => link.id)),
  ];
  const children = new Map<string, string[]>();
  for (const task of sorted) for (const parent of parentsOf(task)) append(children, parent, task.id);
  const idsWhere = (test: (task: Task) => boolean): Set<string> => new Set(sorted.filter(test).map(({ id }) => id));
  const open = idsWhere(({ status }) => !SETTLED.includes(status));
  const closed = idsWhere(({ status }) => status === 'closed');
  const deferred = idsWhere(({ status, deferUntil }) =>
    deferUntil ? Date.parse(deferUntil) > time : status === 'deferred',
  );
  const awaitedBy = ({ type, id, anyChild, alsoBlocks }: TaskLink): string[] => {
    if (type !== 'waits-for') return type === 'blocks' || type === 'conditional-blocks' ? [id] : [];
    const all = children.get(id) ?? [];
    return [...(alsoBlocks ? [id] : []), ...(anyChild && all.some((child) => closed.has(child)) ? [] : all)];
  };

  const taskGraph = new Map<string, PlacedTask>();
  for (const task of sorted) {
    const { id, status, links } = task;
    const awaited = open.has(id) ? links.filter((link) => link.id !== id).flatMap(awaitedBy) : [];
    const blockedBy = [...new Set(awaited)].filter((other) => other !== id && open.has(other));
    const place = { parent: parentsOf(task)[0], children: children.get(id) ?? [] };
    taskGraph.set(id, {
      ...task,
      ...place,
      blockedBy,
      blocked: blockedBy.length > 0 || status === 'blocked',
      ready: false,
    });
  }
  blockChildren(taskGraph, open);
  for (const task of taskGraph.values()) {
    const isWork = !task.isAside && !NOT_WORK.includes(task.type ?? '');
    const isDeferred = [task.id, ...parentsOf(task)].some((id) => deferred.has(id));
    task.ready = task.status === 'open' && !task.blocked && isWork && !isDeferred;
  }
  return taskGraph;
}

/** A parent that waits for anything but its own children keeps them from being done. Its status alone does not. */
function blockChildren(taskGraph: TaskGraph, open: ReadonlySet<string>): void {
  const holding = new Set(
    [...taskGraph.values()].filter(({ blockedBy, children }) => {
      const own = new Set(children);
      return blockedBy.some((id) => !own.has(id));
    }),
  );
  for (const parent of holding) {
    for (const child of parent.children.filter((id) => open.has(id)).map((id) => taskGraph.get(id) as PlacedTask)) {
      if (!child.blockedBy.includes(parent.id)) child.blockedBy.push(parent.id);
      child.blocked = true;
      if (!child.children.includes(parent.id)) holding.add(child);
    }
  }
}

export function findTask(taskGraph: TaskGraph, id: string): PlacedTask {
  const task = taskGraph.get(id);
  if (task) return task;
  throw new LodeError('NOT_FOUND', `There is no task "${id.slice(0, 200)}". \`lode tasks\` lists them.`);
}

/** The ids in a commit's message. `app-1` is not named by `app-12`, nor by its child `app-1.2`. */
export function tasksNamedBy({ message }: Commit, taskGraph: TaskGraph): string[] {
  const words = message.match(/[\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*/gu) ?? [];
  // A branch's name goes on after the id: `app-1-fix-login`.
  const named = words.flatMap((word) => {
    const parts = word.split('-', 8);
    return (
      [word, ...parts.map((_, at) => parts.slice(0, parts.length - at).join('-'))].find((id) => taskGraph.has(id)) ?? []
    );
  });
  return [...new Set(named)];
}
