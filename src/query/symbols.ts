import { compareText } from '../core/collections.ts';
import type { Site as SiteSummary } from '../core/generated/answers.ts';
import type { GraphNode, NodeKind, Site } from '../core/graph/model.ts';

/** How a node is named in JSON. */
export interface SymbolSummary {
  id: string;
  kind: NodeKind;
  name: string;
  fqn: string;
  file: string | null;
  line: number | null;
}

export type { SiteSummary };

export function summaryOf(node: GraphNode): SymbolSummary {
  const { id, kind, name, fqn, file } = node;
  return { id, kind, name, fqn, file, line: lineOf(node) };
}

export function lineOf({ range, span }: GraphNode): number | null {
  return (range ?? span)?.[0] ?? null;
}

/** The stable order of answers: by file and position, with externals last. */
export function byPlace(a: GraphNode, b: GraphNode): number {
  if (a.file !== b.file) return a.file === null ? 1 : b.file === null ? -1 : compareText(a.file, b.file);
  const [aLine = 0, aColumn = 0] = a.range ?? [];
  const [bLine = 0, bColumn = 0] = b.range ?? [];
  return aLine - bLine || aColumn - bColumn || compareText(a.fqn, b.fqn) || compareText(a.id, b.id);
}

/** The sites of a use lie in the file of its source. */
export function sitesIn(file: string | null, sites: readonly Site[] = []): SiteSummary[] {
  return sites.map(([line, column, role]) => ({ file: file as string, line, column, role }));
}

export function isCallable({ kind }: GraphNode): boolean {
  return kind === 'Method' || kind === 'Function';
}

export function isType({ kind }: Pick<GraphNode, 'kind'>): boolean {
  return kind === 'Class' || kind === 'Interface' || kind === 'Trait' || kind === 'Enum';
}

export function isMember({ kind }: Pick<GraphNode, 'kind'>): boolean {
  return kind === 'Method' || kind === 'Property';
}

/** Whether asking about it means asking about its members too. */
export function isContainer(node: GraphNode): boolean {
  return node.kind === 'File' || isType(node);
}
