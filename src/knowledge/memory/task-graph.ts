import { append, compareText } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { Commit, Task } from '../../core/records/memory.ts';

/** A task with its place among the others. */
export interface PlacedTask extends Task {
  parent?: string;
  children: string[];
  /** The open tasks that it waits for, and its parent if that is blocked. */
  blockedBy: string[];
  /** Whether anything blocks it, or it is marked so. */
  blocked: boolean;
  /** Whether it is open and not blocked. */
  ready: boolean;
}

/** By id, with the most urgent first and then the oldest. */
export type TaskGraph = ReadonlyMap<string, PlacedTask>;

/** A link to a task that the export lacks blocks nothing. */
export function taskGraphOf(tasks: readonly Task[]): TaskGraph {
  const created = ({ createdAt }: Task): number => Date.parse(createdAt) || 0;
  const sorted = tasks.toSorted(
    (a, b) => a.priority - b.priority || created(a) - created(b) || compareText(a.id, b.id),
  );
  const targets = ({ id, links }: Task, wanted: string): string[] => [
    ...new Set(links.filter((link) => link.type === wanted && link.id !== id).map((link) => link.id)),
  ];
  const children = new Map<string, string[]>();
  for (const task of sorted) for (const parent of targets(task, 'parent-child')) append(children, parent, task.id);
  const open = new Set(sorted.filter(({ status }) => status !== 'closed').map(({ id }) => id));

  const taskGraph = new Map<string, PlacedTask>();
  for (const task of sorted) {
    const { id, status } = task;
    const awaited = [
      ...targets(task, 'blocks'),
      ...targets(task, 'waits-for').flatMap((other) => children.get(other) ?? []),
    ];
    const blockedBy = open.has(id) ? [...new Set(awaited)].filter((other) => other !== id && open.has(other)) : [];
    const place = { parent: targets(task, 'parent-child')[0], children: children.get(id) ?? [] };
    taskGraph.set(id, {
      ...task,
      ...place,
      blockedBy,
      blocked: blockedBy.length > 0 || status === 'blocked',
      ready: false,
    });
  }
  blockChildren(taskGraph, open);
  for (const task of taskGraph.values()) task.ready = task.status === 'open' && !task.blocked;
  return taskGraph;
}

/** A parent that waits only for its own children must not keep them from being done. Any other that is blocked does. */
function blockChildren(taskGraph: TaskGraph, open: ReadonlySet<string>): void {
  const holding = new Set(
    [...taskGraph.values()].filter(({ status, blockedBy, children }) => {
      const own = new Set(children);
      return status === 'blocked' || blockedBy.some((id) => !own.has(id));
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
