// The parts of answers that several views ask for, each with its selection. schema.graphql explains the fields.

export const META = 'meta { snapshot freshness complete gaps { code message file } }';
export interface Meta {
  snapshot: number;
  freshness: 'FRESH' | 'ACCEPTABLE' | 'STALE' | 'STALE_WITH_RISK';
  complete: boolean;
  gaps: Gap[];
}

export interface Gap {
  code: string;
  message: string;
  file: string | null;
}

export interface List<Item> {
  total: number;
  truncated: boolean;
  items: Item[];
}

/** A list that says what it rests on. */
export type Answered<Item> = List<Item> & { meta: Meta };

export const SYMBOL = 'id kind name fqn file package';
export interface CodeSymbol {
  id: string;
  kind: string;
  name: string;
  fqn: string;
  /** Null for a library's. */
  file: string | null;
  package: string | null;
}

export const SITES = 'sites { file line column role text }';
export interface Site {
  file: string;
  line: number;
  column: number;
  role: string;
  text: string | null;
}

export const SNAPSHOT = 'snapshot time commit branch dirty invalidated files nodes edges';
export interface Snapshot {
  snapshot: number;
  time: string;
  commit: string | null;
  branch: string | null;
  dirty: boolean;
  invalidated: string | null;
  files: number;
  nodes: number;
  edges: number;
}
