import type { FileGraphBuilder } from '../../../core/graph/builder.ts';
import type { GraphNode, NodeId, Role, Site } from '../../../core/graph/model.ts';
import { isCallable, isClassLike } from '../../scip/kinds.ts';
import * as field from '../own/fields.ts';
import { placeOf } from './calls.ts';
import { type Item, type ItemEdge, type ItemFile, isOwner, targetsOf } from './items.ts';

/** Adds the edges that leave a file's nodes. The builder drops those that repeat. */
export function addEdges(graph: FileGraphBuilder, { root, items }: ItemFile): void {
  for (const item of [root, ...items]) {
    const source = item.node?.id ?? item.bodyId;
    if (!source) continue;
    for (const edge of item.edges) link(graph, item, source, edge);
    for (const { node } of nearestOverridden(item)) if (node) graph.link('overrides', source, node);
    if (isOwner(item)) addUses(graph, item);
  }
}

function link(graph: FileGraphBuilder, item: Item, source: NodeId, { type, target, row }: ItemEdge): void {
  if (type === 'contains' || type === 'uses' || type === 'overrides') return;
  // Upstream folds the links of `a->b()->c()` into one Call, which then receives its own result.
  if ((type === 'receiver' || type === 'argument') && targetsOf(item, 'produces').includes(target)) return;
  const to = target.node ?? (target.path === item.path ? target.bodyId : undefined);
  const position = type === 'argument' ? field.count(row.position ?? 0, "an argument's position") : undefined;
  if (to) graph.link(type, source, to, position);
}

function addUses(graph: FileGraphBuilder, item: Item): void {
  const source = (item.node as GraphNode).id;
  const made = new Set<string>();
  const add = ({ node }: Item, site: Site): void => {
    const key = `${node?.id} ${site[0]}:${site[1]}`;
    if (node && !made.has(key)) graph.use(source, node, site);
    made.add(key);
  };
  for (const { target, place } of item.mentions ?? [])
    add(target, [...place, isCallable(target.kind) || isClassLike(target.kind) ? 'call' : 'read']);
  const used = new Set<Item>();
  for (const edge of item.edges) {
    if (edge.type !== 'uses' || used.has(edge.target)) continue;
    used.add(edge.target);
    const [line, column] = placeOf(edge) ?? item.range ?? [1, 1];
    add(edge.target, [line, column, roleOf(item, edge.target)]);
  }
}

/** Upstream records no role, so it follows from the two ends. Outside any declaration, PHP names a thing to import it. */
function roleOf(source: Item, { kind }: Item): Role {
  if (source.kind === 'File' && (isClassLike(kind) || kind === 'File')) return 'import';
  return isCallable(kind) ? 'call' : isClassLike(kind) ? 'type' : 'read';
}

/** Of all the namesakes that upstream has a method override, the nearest that is not private on each line of parents. */
function nearestOverridden(method: Item): Item[] {
  const candidates = isPrivate(method) ? [] : targetsOf(method, 'overrides').filter((other) => !isPrivate(other));
  if (candidates.length < 2) return candidates;
  const holders = new Set(candidates.map(({ parent }) => parent));
  // A Set's loop also visits what is added during it.
  const reached = new Set([method.parent]);
  for (const type of reached) {
    if (!type || (type !== method.parent && holders.has(type))) continue;
    for (const link of ['extends', 'implements', 'uses_trait'] as const)
      for (const parent of targetsOf(type, link)) reached.add(parent);
  }
  // The parents of an anonymous class are unknown, but a namesake that another one overrides is not the nearest.
  const covered = new Set(candidates.flatMap((other) => targetsOf(other, 'overrides')));
  return candidates.filter((other) => reached.has(other.parent) || !covered.has(other));
}

function isPrivate({ signature = '' }: Item): boolean {
  return /(^|\s)private (\w+ )*function /.test(signature);
}
