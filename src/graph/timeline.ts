import type { NodeId } from './ids.ts';
import type { GraphNode, Identity } from './model.ts';
import type { GraphReader } from './reader.ts';

/** The snapshots that lead up to one, which is the last of them. A worktree's start with its base's. */
export interface Timeline {
  /** Oldest first. A step is a place in this list. */
  versions: readonly Version[];
  /** How many more there were, before they were pruned. */
  pruned: number;
  readerAt(step: number): GraphReader;
  /** Every revision of the Files and declarations that have had any of these names or ids. */
  revisions(wanted: { names?: readonly string[]; ids?: readonly NodeId[] }): Promise<Revision[]>;
}

export interface Version {
  dataset: string;
  snapshot: number;
  time: number;
  commit: string | null;
  dirty: boolean;
}

/** What a File or declaration said from the step `start` up to but not including `end`. The node has no position. */
export interface Revision {
  node: GraphNode;
  owner: Pick<Identity, 'id' | 'kind' | 'name'> | null;
  start: number;
  end: number;
}
