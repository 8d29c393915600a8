import { distinctById } from '../core/collections.ts';
import type { GraphNode } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { byWhole, isPart, wholeOf } from '../extract/syntax/parts.ts';

/** The nodes, and the other parts of those that are partial. */
export async function withParts(reader: GraphReader, nodes: readonly GraphNode[]): Promise<GraphNode[]> {
  const parts = nodes.filter(isPart);
  if (parts.length === 0) return [...nodes];
  const wholes = new Set(parts.map(wholeOf));
  const namesakes = await reader.named([...new Set(parts.map(({ name }) => name))]);
  return distinctById([...nodes, ...namesakes.filter((node) => wholes.has(wholeOf(node)))]);
}

/** The nodes, with the main part in place of all that are parts of one whole. */
export async function mainParts(reader: GraphReader, nodes: readonly GraphNode[]): Promise<GraphNode[]> {
  return byWhole(await withParts(reader, nodes), (node) => node).map(([main]) => main as GraphNode);
}
