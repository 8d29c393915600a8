/* KLOC's graph file, sot.json 1 and 2, in its own shape. Keys that are not listed here pass through untouched. */

export interface SotFile {
  /** Such as "2.0". */
  version: string;
  metadata: SotMetadata;
  nodes: SotNode[];
  edges: SotEdge[];
  [further: string]: unknown;
}

interface SotMetadata {
  generated_at?: string | null;
  source_scip?: string | null;
  project_root?: string | null;
  [further: string]: unknown;
}

export interface SotNode {
  id: string;
  kind: string;
  name: string;
  fqn: string;
  symbol: string;
  file?: string | null;
  range?: SotRange | null;
  enclosing_range?: SotRange | null;
  documentation?: string[] | null;
  value_kind?: string | null;
  type_symbol?: string | null;
  call_kind?: string | null;
  [further: string]: unknown;
}

/** From 0, except that KLOC counts the lines of Call and Value nodes from 1. */
interface SotRange {
  start_line: number;
  start_col: number;
  end_line: number;
  end_col: number;
}

export interface SotEdge {
  type: string;
  source: string;
  target: string;
  location?: SotLocation | null;
  position?: number | null;
  expression?: string | null;
  /** The parameter's fqn. */
  parameter?: string | null;
  [further: string]: unknown;
}

interface SotLocation {
  file: string;
  line: number;
  col: number;
}
