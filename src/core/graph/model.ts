import type { Gap } from './gaps.ts';
import type { TextFile } from './mentions.ts';

/** Made from what a thing is, never from where in its file it stands. */
export type NodeId = string & { readonly brand: 'NodeId' };

export const NODE_KINDS = [
  'File',
  'Class',
  'Interface',
  'Trait',
  'Enum',
  'Method',
  'Function',
  'Property',
  'Const',
  'Argument',
  'EnumCase',
  'Value',
  'Call',
] as const;
export type NodeKind = (typeof NODE_KINDS)[number];

export const EDGE_TYPES = [
  'contains',
  'extends',
  'implements',
  'uses_trait',
  'overrides',
  'uses',
  'type_hint',
  'calls',
  'receiver',
  'argument',
  'produces',
  'assigned_from',
  'type_of',
] as const;
export type EdgeType = (typeof EDGE_TYPES)[number];

/** The edges that can have a Call or Value at one end. Those two kinds of node, with their edges, are a file's bodies. */
export const BODY_EDGE_TYPES: readonly EdgeType[] = [
  'contains',
  'calls',
  'receiver',
  'argument',
  'produces',
  'assigned_from',
  'type_of',
];

/** What a reference does with its target, from the strongest tie to the weakest. */
export const ROLES: readonly Role[] = ['call', 'write', 'read', 'qualifier', 'import', 'type', 'import_type'];
/** The ties that a framework makes. They are worked out for a question, and never stored. */
export type WiredRole = 'request' | 'event' | 'injection' | 'middleware';
export type Role = 'call' | 'write' | 'read' | 'qualifier' | 'import' | 'type' | 'import_type' | WiredRole;

/** The name of the literal Value that stands for an exception, where it is thrown or caught. */
export const THROWN = '(exception)';

/** Lines and columns count from 1, columns in UTF-16 units. The end is exclusive. */
export type Range = [line: number, column: number, endLine: number, endColumn: number];
export type Site = [line: number, column: number, role: Role];

/** What never changes for an id. A node outside the project has a package and no file. */
export interface Identity {
  id: NodeId;
  kind: NodeKind;
  name: string;
  fqn: string;
  file: string | null;
  package?: string;
}

/** What a node's text says about it. */
export interface Description {
  /** The language's own word for it: `namespace`, `getter`, `jsx`, `local`. */
  detail?: string;
  /** Where its name is. */
  range?: Range;
  /** Where the whole of it is. */
  span?: Range;
  signature?: string;
  doc?: string;
  exported?: boolean;
  /** Of a declaration's text, so that a change shows without comparing sources. */
  hash?: string;
  /** The place of an Argument, and of its Value, among the parameters. */
  position?: number;
  /** The source text of a Call's arguments, by position. */
  arguments?: string[];
  /** The names of the parameters that they fill, where the callee has no Arguments to say so. */
  parameters?: string[];
  /** A Value's type as an index wrote it: `App\User`, `int`, `Order|null`. */
  type?: string;
  /** The SCIP symbol that it came from, with `.` for the package's version. */
  symbol?: string;
}

export interface GraphNode extends Identity, Description {
  /** The source of its one `contains` edge. Files and externals have none. */
  parent?: NodeId;
}

/** A node as a front end reports it. The fqn of a Call or Value holds a line, so it is made on reading. */
export type NodeFact = Omit<GraphNode, 'fqn' | 'file'> & { fqn?: string };

export interface Edge {
  type: EdgeType;
  source: NodeId;
  target: NodeId;
  /** On `argument`. */
  position?: number;
  /** On `uses`, in source order. */
  sites?: Site[];
}

/** References by one declaration to a name whose target is unknown. */
export interface Unresolved {
  source: NodeId;
  name: string;
  sites: Site[];
}

/** Everything that one file contributes. An edge belongs to the file of its source. */
export interface FileGraph {
  path: string;
  text?: string;
  /** The File comes first. `contains` edges are given by each node's `parent`. */
  nodes: NodeFact[];
  edges: Edge[];
  /** The nodes outside this file that its edges point at. */
  targets: Identity[];
  unresolved: Unresolved[];
  gaps: Gap[];
  /** After an edit: the declarations whose facts are as they were, of which it gives only the places, and what it leaves out. */
  kept?: { owners: NodeId[]; nodes: number; edges: number; externals: NodeId[] };
}

/** What a front end knows of a whole repository. */
export interface Summary {
  /** Those that belong to no file's graph. */
  gaps: Gap[];
  /** The folder of each named package. */
  packages: Record<string, string>;
  /** One for each text file, in order of path. A graph from an index file has none, as its folder was not read. */
  texts?: TextFile[];
}

/** A whole graph in memory, with its files in order of path. */
export interface Graph extends Summary {
  files: FileGraph[];
}

export function isTypeOnly(role: Role): boolean {
  return role === 'type' || role === 'import_type';
}

/** Whether a site makes its target run. */
export function isCall(role: string): boolean {
  return role === 'call' || role === 'request' || role === 'event' || role === 'injection';
}

export function isImport(role: Role): boolean {
  return role === 'import' || role === 'import_type';
}

export function strongestRole(sites: readonly Site[]): Role {
  return ROLES.find((role) => sites.some((site) => site[2] === role)) ?? 'read';
}

/** The fqn of a Call or Value, which says where in its owner it is. */
export function bodyFqn(node: NodeFact, ownerFqn: string): string {
  const [line, column] = node.range ?? [0, 0];
  if (node.kind === 'Call') return `${ownerFqn}@${line}:${column}`;
  if (node.detail === 'parameter' && node.position !== undefined) return `${ownerFqn}.${node.name}`;
  // KLOC's spelling, for PHP.
  if (node.detail === 'local' && ownerFqn.endsWith('()')) return `${ownerFqn}.local${node.name}@${line}`;
  if (node.detail === 'parameter' || node.detail === 'local') return `${ownerFqn}.${node.name}@${line}`;
  return `${ownerFqn}@${line}:${column}:${node.name}`;
}
