import type { GraphNode, NodeKind, Role, Site } from '../graph/model.ts';

/** How a node is named in JSON. */
export interface SymbolSummary {
  id: string;
  kind: NodeKind;
  name: string;
  fqn: string;
  file: string | null;
  line: number | null;
}

export interface SiteSummary {
  file: string;
  line: number;
  column: number;
  role: Role;
}

export function summaryOf(node: GraphNode): SymbolSummary {
  const { id, kind, name, fqn, file } = node;
  return { id, kind, name, fqn, file, line: lineOf(node) };
}

export function lineOf({ range, span }: GraphNode): number | null {
  return (range ?? span)?.[0] ?? null;
}

/** The sites of a use lie in the file of its source. */
export function sitesIn(file: string | null, sites: readonly Site[] = []): SiteSummary[] {
  return sites.map(([line, column, role]) => ({ file: file as string, line, column, role }));
}

/** Whether asking about it means asking about its members too. */
export function isContainer({ kind }: GraphNode): boolean {
  return kind === 'File' || kind === 'Class' || kind === 'Interface' || kind === 'Trait' || kind === 'Enum';
}
