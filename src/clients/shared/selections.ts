/* The GraphQL selections that the CLI and the MCP server share. */

export const SYMBOL = 'id kind name fqn file line';
export const SITES = 'sites { file line column role }';
export const META = 'project dataset snapshot freshness complete gaps { code message file }';
export const REFERENCES = `total truncated items { symbol { ${SYMBOL} } ${SITES} via { fqn } }`;

export const SNAPSHOT =
  'snapshot time commit branch dirty dirtyFiles worktree session state commits origin pinned referenced invalidated files nodes edges written closed';

export interface SnapshotJson {
  snapshot: number;
  time: string;
  commit: string | null;
  branch: string | null;
  dirty: boolean;
  dirtyFiles: string[] | null;
  worktree: string | null;
  session: string | null;
  state: string | null;
  commits: string[];
  origin: string;
  pinned: boolean;
  referenced: boolean;
  invalidated: string | null;
  files: number;
  nodes: number;
  edges: number;
  written: number;
  closed: number;
}
