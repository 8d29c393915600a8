import { remembered } from '../core/collections.ts';
import type { Successors } from './components.ts';
import { type Meta, metaOf, type View } from './view.ts';

export function successorsOf(links: readonly { from: string; to: string }[]): Successors {
  const graph = new Map<string, Set<string>>();
  for (const { from, to } of links) remembered(graph, from, () => new Set<string>()).add(to);
  return graph;
}

/** The `meta` of an answer about what depends on what. An import that failed is a link that may be missing. */
export async function metaOfLinks(view: View): Promise<Meta> {
  const meta = await metaOf(view, 'references');
  return { ...meta, complete: meta.complete && !view.gaps.some(({ code }) => code === 'unresolved_import') };
}
