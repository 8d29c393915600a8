import type { Document } from '../core/graph/document.ts';
import { digest } from '../core/graph/ids.ts';
import type { Difference } from './difference.ts';
import type { StoredNode } from './facts.ts';
import type { Head } from './head.ts';
import { int } from './store.ts';

/** Compares Markdown files with the head, with the `removed` ones gone. An id covers all that its node says. */
export async function differenceOfDocuments(
  head: Head,
  documents: readonly Document[],
  removed: readonly string[],
): Promise<Difference> {
  const ended = new Map(await head.documents([...documents.map(({ file }) => file), ...removed]));
  const nodes = documents.flatMap(nodesOf).filter(({ properties }) => !ended.delete(properties.id));
  const endedNodes = [...ended.values()];
  return { nodes, endedNodes, edges: [], endedEdges: [], elements: new Map(), shared: [], abandoned: [] };
}

/** Only the Document knows the lines, so a section that moves stays the same fact. */
function nodesOf({ file, sections }: Document): StoredNode[] {
  const nodes = sections.map(({ anchor, title, text }) => ({
    labels: 'Revision:Section',
    properties: { id: `section:${digest(JSON.stringify([file, anchor, title, text]))}`, file, anchor, title, text },
  }));
  const [ids, lines] = [nodes.map(({ properties }) => properties.id), sections.map(({ line }) => line)];
  const id = `document:${digest(JSON.stringify([file, ids, lines]))}`;
  return [...nodes, { labels: 'Document', properties: { id, file, sections: ids, lines: lines.map((at) => int(at)) } }];
}
