import { append, countLeading, remembered } from '../../core/collections.ts';
import { boundedName } from '../../core/graph/ids.ts';
import type { Edge, FileGraph, Identity, NodeId, Unresolved } from '../../core/graph/model.ts';
import type { WrittenName } from '../languages/outlined/outlining.ts';
import type { Outline } from './outline.ts';
import type { Source } from './source.ts';

/**
 * Accounts for every name that a file spells, whether or not the walk met it: each declares something, is resolved by the index,
 * or is unresolved. Those replace what the walk left unresolved, which rests on a parse that macros may have led astray.
 */
export function withWrittenNames(
  graph: FileGraph,
  { lines, mentions }: Source,
  outline: Outline,
  names: readonly WrittenName[],
): FileGraph {
  const offsetOf = ([line, column]: readonly [number, number, ...unknown[]]): number => lines.offset(line, column);
  const edges = graph.edges.flatMap((edge): Edge | [] => {
    // To an index, a prototype is a reference to its definition.
    const sites = edge.sites?.filter((site) => outline.byName.get(offsetOf(site))?.node.id !== edge.source);
    return !sites ? edge : sites.length > 0 ? { ...edge, sites } : [];
  });
  const identities = new Map([...graph.targets, ...outline.declarations.map(({ node }) => node)].map((n) => [n.id, n]));
  const resolved = new Map<number, (Identity | undefined)[]>();
  for (const { target, sites = [] } of edges)
    for (const site of sites) append(resolved, offsetOf(site), identities.get(target));
  const doubted = new Set(graph.unresolved.flatMap(({ sites }) => sites.map(offsetOf)));
  const isResolved = ({ name, start }: WrittenName): boolean => {
    const targets = resolved.get(start);
    if (doubted.has(start)) return false;
    // What has another name is an alias, or was written over since the index was made.
    if (targets) return targets.some((target) => !target || target.fqn.includes(name));
    return mentions.within({ start, end: start + 1 }).length > 0;
  };

  const ownerAt = ownersIn(outline);
  const unresolved = new Map<string, Unresolved>();
  for (const written of names.toSorted((a, b) => a.start - b.start)) {
    const { name, start, role } = written;
    if (outline.byName.has(start) || isResolved(written)) continue;
    const source = ownerAt(start);
    const entry = remembered(unresolved, source + name, () => ({ source, name: boundedName(name), sites: [] }));
    entry.sites.push([...lines.at(start), role]);
  }
  const pointedAt = new Set(edges.map(({ target }) => target));
  const targets = graph.targets.filter(({ id }) => pointedAt.has(id));
  return { ...graph, edges, targets, unresolved: [...unresolved.values()] };
}

/** Finds the innermost declaration that holds an offset. It must be asked in order. */
function ownersIn({ scopes, file }: Outline): (offset: number) => NodeId {
  const all = [...scopes]
    .map(([place, { node }]) => {
      const [start = 0, end = 0] = place.split(' ', 2).map(Number);
      return { start, end, id: node.id };
    })
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const open: typeof all = [];
  let next = 0;
  return (offset) => {
    for (const begun = countLeading(all, ({ start }) => start <= offset); next < begun; next++)
      open.push(all[next] as (typeof all)[number]);
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= offset) open.pop();
    return open.at(-1)?.id ?? file.id;
  };
}
