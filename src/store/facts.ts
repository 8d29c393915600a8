import { digest, isBodyId, ownerId, unresolvedId } from '../core/graph/ids.ts';
import type { NodeId } from '../core/graph/model.ts';
import {
  BODY_EDGE_TYPES,
  EDGE_TYPES,
  type EdgeType,
  type FileGraph,
  type Identity,
  type NodeFact,
  type Range,
  type Role,
  type Site,
  strongestRole,
} from '../core/graph/model.ts';
import { encodeLayout, encodeSites, type Sites } from './layout.ts';

/** The `validTo` of a fact that still holds. A vector filter cannot test for null. */
export const OPEN = 2 ** 31 - 1;

const STORED_TYPES = Object.fromEntries(EDGE_TYPES.map((type) => [type, type.toUpperCase()])) as Record<
  EdgeType,
  string
>;

/** The types of the edges that a first snapshot stores bare: with no `scope`, `validFrom` or `validTo`. */
export const BARE_TYPES: ReadonlySet<string> = new Set(BODY_EDGE_TYPES.map((type) => STORED_TYPES[type]));

/** A node as it is stored. Nothing in it changes while its id lives, so edges into it survive edits. */
export interface StoredNode {
  /** Without the project's and the dataset's, and joined by `:`. */
  labels: string;
  properties: { id: string } & Record<string, unknown>;
}

export interface StoredEdge {
  type: string;
  source: string;
  target: string;
  role?: Role | null;
  position?: number | null;
  range?: Range | null;
  span?: Range | null;
}

/** The facts of a File or declaration, with its Arguments, Calls and Values. */
export interface OwnerFacts {
  id: NodeId;
  /** The id of its revision, which differs whenever any of these facts does. Without one, they are as they are stored. */
  revision?: string;
  nodes: StoredNode[];
  /** Those that leave its nodes, but for the `place` of another declaration. */
  edges: StoredEdge[];
  /** Its `contains` edge. It is apart from the rest, as it changes with every line added above. */
  place?: StoredEdge;
}

/** One file's graph as facts. */
export interface FileFacts {
  owners: OwnerFacts[];
  /** The nodes that it only points at. Whichever file mentions one first creates it. */
  targets: StoredNode[];
}

export function factsOf(graph: FileGraph): FileFacts {
  const targets = graph.targets.map(symbolNode);
  const owners = new Map<NodeId, { node: NodeFact; body: NodeFact[]; sites: Sites; facts: OwnerFacts }>();
  const ownerOf = (id: NodeId) => owners.get(ownerId(id)) as NonNullable<ReturnType<typeof owners.get>>;
  for (const node of graph.nodes.filter(({ id }) => !isBodyId(id))) {
    const { id, parent, range, span } = node;
    const place = parent && { type: 'CONTAINS', source: parent, target: id, range, span };
    owners.set(id, { node, body: [], sites: {}, facts: { id, nodes: [], edges: [], place } });
  }
  const kept = new Set(graph.kept?.owners);
  for (const node of graph.nodes) {
    if (kept.has(node.id)) continue;
    const { id, kind, name, parent, detail } = node;
    const { facts, body } = ownerOf(id);
    if (kind === 'Call' || kind === 'Value') facts.nodes.push({ labels: kind, properties: { id, name, detail } });
    else facts.nodes.push(symbolNode({ id, kind, name, fqn: node.fqn ?? name, file: graph.path }));
    if (!isBodyId(id)) continue;
    body.push(node);
    facts.edges.push({ type: 'CONTAINS', source: parent as NodeId, target: id });
  }

  function addUse(type: string, source: NodeId, target: NodeId, sites: Site[]): void {
    const owner = ownerOf(source);
    if (owner.node.id === source) owner.sites[target] = encodeSites(owner.node, sites);
    owner.facts.edges.push({ type, source, target, role: strongestRole(sites) });
  }
  for (const { type, source, target, position, sites } of graph.edges) {
    if (sites) addUse('USES', source, target, sites);
    else ownerOf(source).facts.edges.push({ type: STORED_TYPES[type], source, target, position });
  }
  for (const { source, name, sites } of graph.unresolved) {
    const id = unresolvedId(name);
    targets.push({ labels: 'Unresolved', properties: { id, name } });
    addUse('UNRESOLVED', source, id, sites);
  }

  for (const { node, body, sites, facts } of owners.values()) {
    if (kept.has(node.id)) continue;
    const { detail, signature, doc, exported, hash, symbol } = node;
    const content = {
      detail,
      signature,
      doc,
      exported,
      hash,
      symbol,
      layout: body.length > 0 ? encodeLayout(node, body) : undefined,
      sites: JSON.stringify(sites, Object.keys(sites).sort()),
    };
    // A File has no `contains` edge to hold its extent.
    const whole = node.kind === 'File' ? { text: graph.text?.toWellFormed(), span: node.span } : {};
    // The layout stands for the `contains` edges. The order of the others depends on what the checker had been asked before.
    const edges = facts.edges.flatMap(({ type, source, target, position, role }) =>
      type === 'CONTAINS' ? [] : source + target + type + (role ?? position),
    );
    const described = JSON.stringify([
      node.id,
      content,
      whole.span,
      whole.text !== undefined && (hash ?? digest(whole.text)),
    ]);
    facts.revision = `revision:${digest(described + edges.sort().join(''))}`;
    facts.nodes.push({ labels: 'Revision', properties: { id: facts.revision, ...content, ...whole } });
    facts.edges.push({ type: 'HAS_REVISION', source: node.id, target: facts.revision });
  }
  return { owners: [...owners.values()].map(({ facts }) => facts), targets };
}

/** What makes two edges with the same ends different facts. */
export function edgeTag({ type, role, position, range, span }: StoredEdge): string {
  const difference = range ? `${range} ${span ?? ''}` : (role ?? position ?? undefined);
  return difference === undefined ? type : `${type} ${difference}`;
}

/** Whether the nodes of other files can point at it. */
export function isShared({ labels }: StoredNode): boolean {
  return labels.startsWith('Symbol') || labels === 'Unresolved';
}

function symbolNode({ id, kind, name, fqn, file, package: library }: Identity): StoredNode {
  return {
    labels: `Symbol:${kind}`,
    properties: { id, kind, name, fqn, file: file ?? undefined, package: library, external: file === null },
  };
}
