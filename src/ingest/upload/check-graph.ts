import { fileIdentity, isBodyId, ownerId } from '../../core/graph/ids.ts';
import type { FileGraph, NodeId } from '../../core/graph/model.ts';
import { damaged } from './parts.ts';

const MAX_NAME = 2000;

/** Refuses a graph that no extractor makes, and on which the store or a walk up its owners would fail. */
export function checkGraph({ path, nodes, edges, targets, unresolved, kept }: FileGraph): void {
  const fail = (problem: string): never => {
    throw damaged(`the graph of ${path} ${problem}`);
  };
  const own = new Map(nodes.map((node) => [node.id, node]));
  const [file] = nodes;
  if (file?.kind !== 'File' || file.id !== fileIdentity(path).id || file.parent) fail('does not start with its File');
  const known = new Set([...own.keys(), ...targets.map(({ id }) => id)]);
  const isKnown = (id: NodeId): boolean => known.has(id) || (kept !== undefined && own.has(ownerId(id)));

  const rooted = new Set([file?.id]);
  for (const { id, kind, name, parent } of nodes.slice(1)) {
    if (!parent || !isKnown(parent) || !own.has(ownerId(id))) fail(`has no owner for ${id}`);
    if (kind === 'Call' || kind === 'Value' ? !isBodyId(id) : name.length > MAX_NAME) fail(`misnames ${id}`);
    const chain = new Set<NodeId>();
    for (let at: NodeId | undefined = id; at && !rooted.has(at); at = own.get(at)?.parent) {
      if (chain.has(at)) fail(`has ${at} contain itself`);
      chain.add(at);
    }
    for (const each of chain) rooted.add(each);
  }
  for (const { source } of [...edges, ...unresolved])
    if (!own.has(source)) fail(`has an edge from ${source}, which it lacks`);
  for (const { type, target } of edges)
    if (type === 'contains' || !isKnown(target)) fail(`has a ${type} edge to ${target}, which it cannot have`);
}
