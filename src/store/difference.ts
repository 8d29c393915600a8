import type { Document } from '../core/graph/document.ts';
import { digest, isBodyId, ownerId } from '../core/graph/ids.ts';
import type { NodeId } from '../core/graph/model.ts';
import { edgeTag, type FileFacts, type OwnerFacts, type StoredEdge, type StoredNode } from './facts.ts';
import type { Head, OwnerRow } from './head.ts';
import { int } from './store.ts';

/** How some files differ from the head. */
export interface Difference {
  /** The nodes that the new edges need, of which some are stored already. */
  nodes: StoredNode[];
  edges: StoredEdge[];
  /** The element ids of the files' stored nodes, as far as they were read. */
  elements: Map<string, string>;
  /** Those of the nodes outside these files that were looked up. */
  shared: [id: string, element: string][];
  /** Element ids. */
  endedNodes: string[];
  endedEdges: string[];
  /** The targets of ended edges in other files. Those that are externals may have lost their last user. */
  abandoned: string[];
}

/**
 * Compares files' facts, by path, with the head, with the `removed` ones gone. Only declarations with a new revision are read in full,
 * and a node outside is looked up unless it `isFound` already.
 */
export async function differenceOf(
  head: Head,
  facts: ReadonlyMap<string, FileFacts>,
  removed: readonly string[],
  isFound: (id: string) => boolean,
): Promise<Difference> {
  const rows = await head.owners([...facts.keys(), ...removed]);
  const stored = new Map(rows.map((row) => [row[0], row]));
  const files = [...facts.values()];
  const owners = new Map(files.flatMap((file) => file.owners).map((owner) => [owner.id, owner]));
  const opened = toOpen(owners, stored);
  const mentioned = new Set(
    [...opened].flatMap((id) => (head.isEmpty ? [] : (owners.get(id)?.edges.map(({ target }) => target) ?? []))),
  );
  const outside = new Set(files.flatMap(({ targets }) => targets.map(({ properties }) => properties.id)));
  const [storedFacts, shared] = await Promise.all([
    head.facts([...opened].flatMap((id) => stored.get(id)?.[1] ?? [])),
    head.shared([...outside].filter((id) => mentioned.has(id) && !isFound(id))),
  ]);

  const elements = new Map([...stored.values(), ...storedFacts].map(([id, element]) => [id, element]));
  const endedNodes = new Map(storedFacts.map(([id, element]) => [id, element]));
  const endedEdges = new Map<string, { target: string; element: string }>();
  for (const [source, , rows] of storedFacts)
    for (const [type, target, role, position, element] of rows)
      endedEdges.set(edgeKey({ type, source, target, role, position }), { target, element });
  for (const [target, , , place] of stored.values()) {
    const [source = '', range, span, element = ''] = place ?? [];
    if (place) endedEdges.set(edgeKey({ type: 'CONTAINS', source, target, range, span }), { target, element });
  }

  const nodes: StoredNode[] = [];
  const edges: StoredEdge[] = [];
  const keep = (edge: StoredEdge): void => {
    if (endedEdges.size === 0 || !endedEdges.delete(edgeKey(edge))) edges.push(edge);
  };
  for (const owner of owners.values()) {
    if (owner.place) keep(owner.place);
    if (!opened.has(owner.id)) continue;
    for (const node of owner.nodes) if (!endedNodes.delete(node.properties.id)) nodes.push(node);
    owner.edges.forEach(keep);
  }
  const needed = stored.size > 0 ? new Set(edges.map(({ target }) => target)) : undefined;
  for (const { targets } of files)
    for (const node of targets) if (needed?.has(node.properties.id) ?? true) nodes.push(node);
  return {
    nodes,
    edges,
    elements,
    shared,
    endedNodes: [...endedNodes.values()],
    endedEdges: [...endedEdges.values()].map(({ element }) => element),
    abandoned: [...endedEdges.values()].map(({ target }) => target).filter((target) => !elements.has(target)),
  };
}

/** The owners that are new, gone or revised, and those whose Values a revised one points at, as a closure does. */
function toOpen(owners: ReadonlyMap<NodeId, OwnerFacts>, stored: ReadonlyMap<NodeId, OwnerRow>): Set<NodeId> {
  const opened = new Set([...stored.keys()].filter((id) => !owners.has(id)));
  for (const { id, revision, edges } of owners.values()) {
    if (revision === undefined && !stored.has(id)) throw new Error(`${id} was to be kept, and is not stored.`);
    if (revision === undefined || stored.get(id)?.[2] === revision) continue;
    opened.add(id);
    for (const { target } of stored.size > 0 ? edges : [])
      if (isBodyId(target as NodeId) && stored.has(ownerId(target as NodeId))) opened.add(ownerId(target as NodeId));
  }
  return opened;
}

function edgeKey(edge: StoredEdge): string {
  return `${edge.source} ${edge.target} ${edgeTag(edge)}`;
}

/** Compares text files with the head, with the `removed` ones gone. An id covers all that its node says. */
export async function differenceOfDocuments(
  head: Head,
  documents: readonly Document[],
  removed: readonly string[],
): Promise<Difference> {
  const ended = new Map(await head.documents([...documents.map(({ file }) => file), ...removed]));
  const nodes = documents.flatMap(documentNodes).filter(({ properties }) => !ended.delete(properties.id));
  const endedNodes = [...ended.values()];
  return { nodes, endedNodes, edges: [], endedEdges: [], elements: new Map(), shared: [], abandoned: [] };
}

/** Only the Document knows the lines, so a section that moves stays the same fact. */
function documentNodes({ file, sections, mentions, text }: Document): StoredNode[] {
  const nodes = sections.map(({ anchor, title, text }) => ({
    labels: 'Revision:Section',
    properties: { id: `section:${digest(JSON.stringify([file, anchor, title, text]))}`, file, anchor, title, text },
  }));
  const [ids, lines] = [nodes.map(({ properties }) => properties.id), sections.map(({ line }) => line)];
  const found = {
    names: [...new Set(mentions.map(([name]) => name))].join('\n'),
    mentions: JSON.stringify(mentions),
    text,
  };
  const id = `document:${digest(JSON.stringify([file, ids, lines, found]))}`;
  return [
    ...nodes,
    { labels: 'Document', properties: { id, file, sections: ids, lines: lines.map((at) => int(at)), ...found } },
  ];
}
