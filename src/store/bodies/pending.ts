import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { Batch } from '../batch.ts';
import { BARE_TYPES, type FileFacts, type StoredEdge, type StoredNode } from '../facts.ts';
import { int } from '../store.ts';

/** A file's bodies are loaded in one transaction, which Neo4j holds in memory. One with more is not put off. */
const MAX_FACTS = 150_000;

/** A stored node that stands for one file's Calls and Values until they are loaded. */
export interface PendingBodies {
  /** The ids of the symbols that their edges start or end at. */
  ends: string[];
  packed: Int8Array;
}

/** An edge names its ends by place: the new nodes, then the `ends`. */
type Packed = [
  nodes: [label: string, id: string, name: unknown, detail: unknown][],
  edges: [type: string, source: number, target: number, position?: number | null][],
];

/** Takes the Calls and Values out of a file's facts, with their edges, and gives the node that holds them instead. */
export function setBodiesAside(file: string, { owners }: FileFacts): { node: StoredNode; size: number } | undefined {
  const nodes = owners.flatMap((owner) => owner.nodes.filter(isOfBody));
  const places = new Map(nodes.map(({ properties }, at) => [properties.id, at]));
  const edges: StoredEdge[] = [];
  const remaining = owners.map((owner) =>
    owner.edges.filter((edge) => !((places.has(edge.source) || places.has(edge.target)) && edges.push(edge))),
  );
  const size = nodes.length + edges.length;
  if (size === 0 || size > MAX_FACTS || !edges.every(({ type }) => BARE_TYPES.has(type))) return undefined;
  for (const [at, owner] of owners.entries()) {
    owner.nodes = owner.nodes.filter((node) => !isOfBody(node));
    owner.edges = remaining[at] as StoredEdge[];
  }

  const ends: string[] = [];
  const placeOf = (id: string): number =>
    places.get(id) ?? (places.set(id, nodes.length + ends.push(id) - 1).get(id) as number);
  const content: Packed = [
    nodes.map(({ labels, properties: { id, name, detail } }) => [labels, id, name, detail]),
    edges.map(({ type, source, target, position }) =>
      position === undefined
        ? [type, placeOf(source), placeOf(target)]
        : [type, placeOf(source), placeOf(target), position],
    ),
  ];
  const packed = new Int8Array(deflateRawSync(JSON.stringify(content), { level: 1 }));
  const variables = [
    ...new Set(
      nodes.flatMap(({ properties: { name, detail } }) => (detail === 'parameter' || detail === 'local' ? [name] : [])),
    ),
  ];
  const properties = { id: `bodies:${fileIdentity(file).id}`, file, size: int(size), ends, variables, packed };
  return { node: { labels: 'PendingBodies', properties }, size };
}

/** Adds what was set aside to a batch. */
export function addBodies(batch: Batch, { ends, packed }: PendingBodies): void {
  const [nodes, edges]: Packed = JSON.parse(inflateRawSync(packed).toString());
  for (const [labels, id, name, detail] of nodes) batch.ensure({ labels, properties: { id, name, detail } });
  const ids = [...nodes.map(([, id]) => id), ...ends];
  for (const [type, source, target, position] of edges)
    batch.link({ type, source: ids[source] as string, target: ids[target] as string, position });
}

function isOfBody({ labels }: StoredNode): boolean {
  return labels === 'Call' || labels === 'Value';
}
