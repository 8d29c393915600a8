import { digest, isBodyId, type NodeId, unresolvedId } from '../graph/ids.ts';
import {
  EDGE_TYPES,
  type EdgeType,
  type FileGraph,
  type Identity,
  type NodeFact,
  type Range,
  type Role,
  type Site,
  strongestRole,
} from '../graph/model.ts';
import { encodeLayout, encodeSites, type Sites } from './layout.ts';

/** The `validTo` of a fact that still holds. A vector filter cannot test for null. */
export const OPEN = 2 ** 31 - 1;

const STORED_TYPES = Object.fromEntries(EDGE_TYPES.map((type) => [type, type.toUpperCase()])) as Record<
  EdgeType,
  string
>;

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

/** One file's graph as facts. */
export interface FileFacts {
  /** The nodes that end when they leave this file. */
  nodes: StoredNode[];
  /** The nodes that it only points at. Whichever file mentions one first creates it. */
  targets: StoredNode[];
  edges: StoredEdge[];
}

export function factsOf(graph: FileGraph): FileFacts {
  const facts: FileFacts = { nodes: [], targets: graph.targets.map(symbolNode), edges: [] };
  const owners = new Map<NodeId, { node: NodeFact; body: NodeFact[]; sites: Sites }>();
  for (const node of graph.nodes) {
    const { id, kind, name, parent, detail, range, span } = node;
    if (kind === 'Call' || kind === 'Value') facts.nodes.push({ labels: kind, properties: { id, name, detail } });
    else facts.nodes.push(symbolNode({ id, kind, name, fqn: node.fqn ?? name, file: graph.path }));
    if (isBodyId(id)) owners.get(parent as NodeId)?.body.push(node);
    else owners.set(id, { node, body: [], sites: {} });
    if (parent)
      facts.edges.push(
        isBodyId(id)
          ? { type: 'CONTAINS', source: parent, target: id }
          : { type: 'CONTAINS', source: parent, target: id, range, span },
      );
  }

  function addUse(type: string, source: NodeId, target: NodeId, sites: Site[]): void {
    const owner = owners.get(source);
    if (owner) owner.sites[target] = encodeSites(owner.node, sites);
    facts.edges.push({ type, source, target, role: strongestRole(sites) });
  }
  for (const { type, source, target, position, sites } of graph.edges) {
    if (sites) addUse('USES', source, target, sites);
    else facts.edges.push({ type: STORED_TYPES[type], source, target, position });
  }
  for (const { source, name, sites } of graph.unresolved) {
    const id = unresolvedId(name);
    facts.targets.push({ labels: 'Unresolved', properties: { id, name } });
    addUse('UNRESOLVED', source, id, sites);
  }

  for (const { node, body, sites } of owners.values()) {
    const { detail, signature, doc, exported, hash, symbol } = node;
    const content = {
      detail,
      signature,
      doc,
      exported,
      hash,
      symbol,
      layout: body.length > 0 ? encodeLayout(node, body) : undefined,
      sites: JSON.stringify(sites),
    };
    // A File has no `contains` edge to hold its extent.
    const whole = node.kind === 'File' ? { text: graph.text?.toWellFormed(), span: node.span } : {};
    const id = `revision:${digest(JSON.stringify([node.id, content, whole.text !== undefined && (hash ?? digest(whole.text))]))}`;
    facts.nodes.push({ labels: 'Revision', properties: { id, ...content, ...whole } });
    facts.edges.push({ type: 'HAS_REVISION', source: node.id, target: id });
  }
  return facts;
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
