import { groupBy } from '../core/collections.ts';
import type { QueryDependenciesArgs, Tree, TreeEntry } from '../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../core/graph/reader.ts';
import { checkDepth, pageOf } from '../core/page.ts';
import { listFilter } from './list-filter.ts';
import { findSymbol } from './lookup.ts';
import { doubtsAbout, doubtsIn, possibleList, unresolvedPlaces } from './possible/possible.ts';
import { byPlace, isContainer, sitesIn } from './symbols.ts';
import { metaOf, type View } from './view.ts';
import { wired } from './wiring/wired.ts';

/**
 * What uses a symbol (`in`) or what it uses (`out`), breadth first: each node appears once, at its least depth, and a
 * limit drops the farthest. A File or class counts with its members, and a function with the functions inside it.
 */
export async function dependencyTree(plain: View, direction: Direction, query: QueryDependenciesArgs): Promise<Tree> {
  checkDepth(query.depth);
  const view = wired(plain);
  const { reader } = view;
  const target = await findSymbol(view, query);
  const isListed = await listFilter(view, query);
  const seen = new Set([target.id]);
  const expanded = new Map<NodeId, GraphNode>();
  const entries: TreeEntry[] = [];

  const known: Link[][] = [];
  let level = [target];
  for (let depth = 1; depth <= query.depth && level.length > 0; depth++) {
    const entryIds = await expand(reader, level, direction, expanded);
    const near = (link: Link): NodeId => (direction === 'in' ? link.target : link.source);
    const order = new Map([...entryIds.keys()].map((id, at) => [id, at]));
    const links = await reader.links([...order.keys()], ['uses'], direction);
    known.push(links);
    const found = new Map<NodeId, TreeEntry>();
    for (const link of links.sort((a, b) => (order.get(near(a)) as number) - (order.get(near(b)) as number))) {
      if (seen.has(link.node.id)) continue;
      const parent = depth === 1 ? null : (entryIds.get(near(link)) as NodeId);
      const entry = found.get(link.node.id) ?? { symbol: link.node, depth, parent, sites: [] };
      found.set(link.node.id, entry);
      const file = direction === 'in' ? link.node.file : (expanded.get(link.source) as GraphNode).file;
      if (entry.parent === parent) for (const site of sitesIn(file, link.sites)) entry.sites.push(site);
    }
    const sorted = [...found.values()].sort((a, b) => byPlace(a.symbol, b.symbol));
    for (const entry of sorted) {
      entry.sites.sort((a, b) => a.line - b.line || a.column - b.column);
      seen.add(entry.symbol.id);
      entries.push(entry);
    }
    level = sorted.map(({ symbol }) => symbol);
  }

  const nodes = [...expanded.values()];
  const found = direction === 'in' ? await doubtsAbout(view, nodes, known.flat()) : undefined;
  const doubts = found && (query.depth > 1 ? found : doubtsIn(found, isListed));
  const meta = doubts
    ? await metaOf(view, 'references', doubts)
    : await metaOf(
        view,
        { files: new Set(nodes.map(({ file }) => file)) },
        { unresolved: await reader.unresolvedFrom([...expanded.keys()]) },
      );
  return {
    possible: possibleList(doubts ? [...doubts.possible, ...unresolvedPlaces(doubts)] : [], query),
    target,
    maxDepth: query.depth,
    ...pageOf(
      entries.filter(({ symbol }) => isListed(symbol)),
      query,
    ),
    meta,
  };
}

/** The nodes of a level and what they hold, each with the first entry that it counts for. They join `expanded`. */
async function expand(
  reader: GraphReader,
  level: readonly GraphNode[],
  direction: Direction,
  expanded: Map<NodeId, GraphNode>,
): Promise<Map<NodeId, NodeId>> {
  const holders = new Set(level.filter((node) => isContainer(node) || direction === 'out').map(({ id }) => id));
  const children = groupBy(await reader.declarationsIn([...holders]), ({ parent }) => parent);
  const entryIds = new Map<NodeId, NodeId>();
  for (const entry of level) {
    const held = [entry];
    for (const node of held) {
      if (holders.has(entry.id)) for (const child of children.get(node.id) ?? []) held.push(child);
      if (expanded.has(node.id)) continue;
      expanded.set(node.id, node);
      entryIds.set(node.id, entry.id);
    }
  }
  return entryIds;
}
