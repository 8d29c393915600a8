import type { Mention } from './mentions.ts';
import type { Edge, EdgeType, GraphNode, Identity, NodeId, NodeKind, Role, Site } from './model.ts';

/**
 * One snapshot of one dataset, and nothing else. Queries are written against this, and ask for a whole level of a
 * traversal at once. Results come in no particular order.
 */
export interface GraphReader {
  /** The same for all readers of a snapshot, for what is worked out once from it. */
  readonly snapshotKey?: object;
  /** Those of the ids that exist, in their order. */
  nodes(ids: readonly NodeId[]): Promise<GraphNode[]>;
  /** Files, declarations, Arguments and externals. It may leave out those whose fqn lacks one of the `words`. */
  named(names: readonly string[], words?: readonly string[]): Promise<GraphNode[]>;
  /** The Values of parameters and locals. */
  variablesNamed(names: readonly string[]): Promise<GraphNode[]>;
  /** The names of the project's own Files and declarations. */
  names(): Promise<string[]>;
  /** What the code uses of libraries, from a reader that can tell without going through every use. */
  externals?(): Promise<GraphNode[]>;
  /** The paths of the Files. */
  files(): Promise<string[]>;
  /** The declarations under these nodes at any depth, without Arguments. */
  declarationsIn(ids: readonly NodeId[]): Promise<GraphNode[]>;
  links(ids: readonly NodeId[], types: readonly EdgeType[], direction: Direction): Promise<Link[]>;
  unresolvedNamed(names: readonly string[]): Promise<UnresolvedUse[]>;
  unresolvedFrom(ids: readonly NodeId[]): Promise<UnresolvedUse[]>;
  /** The whole `uses` graph among the project's own Files and declarations. */
  dependencies(): Promise<Dependent[]>;
  /** One for each ordered pair of files with a reference between them. */
  fileLinks(): Promise<FileLink[]>;
  /** A file's text as it was indexed, whether or not it is code. */
  text(file: string): Promise<string | undefined>;
  /** The files whose stored text holds some text, in any case. It may give more. */
  filesContaining(text: string): Promise<string[]>;
  /** Where these names stand outside the code's references. Undefined if the snapshot was not checked for that. */
  mentions(names: readonly string[]): Promise<Mention[] | undefined>;
}

/** A snapshot that can be compared with another without reading all of either. */
export interface RevisionReader extends GraphReader {
  /** The revision of each File and declaration. It differs whenever the text or the uses do. */
  revisions(): Promise<Map<NodeId, string>>;
}

export type Direction = 'in' | 'out';

/** An edge, with the node at its far end. */
export interface Link extends Edge {
  node: GraphNode;
}

export interface UnresolvedUse {
  node: GraphNode;
  name: string;
  sites: Site[];
}

/** All that one file uses of another. */
export interface FileLink {
  from: string;
  to: string;
  /** Whether none of it loads the other file at run time. */
  typeOnly: boolean;
}

export interface Dependent {
  id: NodeId;
  kind: NodeKind;
  fqn: string;
  file: string;
  /** Each with the strongest role among its sites. */
  uses: { target: NodeId; role: Role }[];
}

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
