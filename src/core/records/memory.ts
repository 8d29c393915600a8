import type { GraphNode, NodeId, NodeKind } from '../graph/model.ts';

/** What a project knows beside its code. */
export type MemoryRecord = Commit | Observation | Task;

/** One version of a record, which held from `since` up to but not including `until`, by the clock. */
export type Versioned<Of extends MemoryRecord = MemoryRecord> = Of & {
  /** The same for all its versions. */
  key: string;
  /** That of the dataset that it was read from. An observation is the whole project's. */
  scope?: string;
  since: number;
  until: number;
};

/** The `until` of a version that still holds. */
export const FOREVER = Number.MAX_SAFE_INTEGER;

export type Alteration = 'added' | 'changed' | 'removed' | 'moved';

export interface Commit {
  kind: 'Commit';
  id: string;
  author: string;
  email: string;
  /** When it was committed. */
  time: number;
  message: string;
  parents: string[];
  /** From the dataset's root. A merge has none. */
  files: string[];
  /** What it did to each of them. */
  changes: Alteration[];
  /** Whether it touched only other folders of the repository. It is kept for its parents. */
  isElsewhere: boolean;
  /** Whether a shallow clone ended with it. It gets another version once the clone is deeper. */
  isBoundary: boolean;
  /** Whether a prune has left only its id, time and parents, for a snapshot that was made on it. */
  isPruned?: boolean;
}

export const OBSERVATION_TYPES = [
  'code',
  'decision',
  'context',
  'error',
  'summary',
  'execution',
  'quality_gate',
] as const;
type ObservationType = (typeof OBSERVATION_TYPES)[number];

export interface Observation {
  kind: 'Observation';
  id: string;
  text: string;
  type: ObservationType;
  tags: string[];
  /** When it was last remembered. */
  time: number;
  about: Subject[];
  /** The last that it was remembered in, and all of them. */
  session?: string;
  sessions: string[];
  commit?: string;
  /** Of an execution, the last in each dataset. */
  runs: Execution[];
}

export interface Execution {
  scope: string;
  snapshot: number;
  time: number;
  passed: boolean;
}

export interface Place {
  id: NodeId;
  fqn: string;
  file: string | null;
}

/** A File or declaration as it was when something was remembered about it. */
export interface Subject extends Place {
  kind: NodeKind;
  name: string;
  hash?: string;
  /** Where it has been moved since, in any dataset. */
  moves?: Place[];
}

export interface Task {
  kind: 'Task';
  id: string;
  title: string;
  status: string;
  priority: number;
  type?: string;
  assignee?: string;
  labels: string[];
  /** Its description, design, acceptance criteria, notes and comments. */
  text: string;
  createdAt: string;
  updatedAt: string;
  /** It is not ready before this time. */
  deferUntil?: string;
  /** Whether Beads has it as pinned or ephemeral, and so not as work. */
  isAside?: boolean;
  links: TaskLink[];
}

export interface TaskLink {
  type: string;
  id: string;
  /** For `waits-for`: whether one closed child is enough, and whether the other task itself must be closed too. */
  anyChild?: boolean;
  alsoBlocks?: boolean;
}

export function recordsIn<Of extends MemoryRecord>(
  all: readonly Versioned[],
  kind: MemoryRecord['kind'],
  scope: string | undefined,
): Versioned<Of>[] {
  return all.filter((record) => record.kind === kind && record.scope === scope) as MemoryRecord[] as Versioned<Of>[];
}

export function titleOf(record: MemoryRecord): string {
  if (record.kind === 'Task') return record.title;
  const line = textOf(record).split('\n', 1)[0] as string;
  return line.length > 200 ? `${line.slice(0, 199).toWellFormed()}…` : line;
}

export function textOf(record: MemoryRecord): string {
  return record.kind === 'Commit' ? record.message : record.text;
}

export function filesOf(record: MemoryRecord): string[] {
  if (record.kind === 'Observation')
    return record.about.flatMap((each) => [...(each.moves ?? []).toReversed(), each]).flatMap(({ file }) => file ?? []);
  return record.kind === 'Commit' ? record.files : [];
}

/** Whether it could be about a symbol, which only the graph can tell. */
export function mayConcern({ about }: Pick<Observation, 'about'>, { id, file }: GraphNode): boolean {
  return about.some((each) =>
    file === null ? each.id === id : [each, ...(each.moves ?? [])].some((place) => place.file === file),
  );
}
