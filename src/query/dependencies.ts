import { groupBy } from '../core/collections.ts';
import type { QueryDependenciesArgs, Tree, TreeEntry } from '../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../core/graph/reader.ts';
import { checkDepth, pageOf } from '../core/page.ts';
import { symbolOrLibrary } from './libraries/meant.ts';
import type { LibraryUsers } from './libraries/users.ts';
import { type IsListed, listFilter } from './list-filter.ts';
import { findSymbol } from './lookup.ts';
import { doubtsAbout, doubtsIn, possibleList, type UserDoubts, unresolvedPlaces } from './possible/possible.ts';
import type { Place } from './possible/subject.ts';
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
  const { node: target, users } =
    direction === 'in' ? await symbolOrLibrary(view, query) : { node: await findSymbol(view, query) };
  const isListed = await listFilter(view, query);
  const walk = new TreeWalk(view, direction);
  const levels = [users ? walk.fromLibrary(users) : walk.from(target)];
  for (let depth = users ? 2 : 1; depth <= query.depth && !walk.isDone; depth++)
    levels.push((await walk.next(depth)).entries);

  const doubts = direction === 'in' ? await walk.doubts(query.depth > 1 ? () => true : isListed) : undefined;
  const nodes = [...walk.expanded.values()];
  const meta = doubts
    ? await metaOf(users ? { ...view, subjects: users.subjects } : view, 'references', doubts)
    : await metaOf(
        view,
        { files: new Set(nodes.map(({ file }) => file)) },
        { unresolved: await view.reader.unresolvedFrom([...walk.expanded.keys()]) },
      );
  return {
    possible: possibleList(doubts ? [...doubts.possible, ...unresolvedPlaces(doubts)] : [], query),
    target,
    maxDepth: query.depth,
    ...pageOf(
      levels.flat().filter(({ symbol }) => isListed(symbol)),
      query,
    ),
    meta,
  };
}

/** One project's part of such a tree, level by level. */
export class TreeWalk {
  /** The nodes whose links have been followed. */
  readonly expanded = new Map<NodeId, GraphNode>();
  private readonly seen = new Set<NodeId>();
  private readonly links: Link[][] = [];
  private level: GraphNode[] = [];
  private library?: LibraryUsers;

  constructor(
    private readonly view: View,
    private readonly direction: Direction,
  ) {}

  get isDone(): boolean {
    return this.level.length === 0;
  }

  /** Starts at a symbol, which is no entry. */
  from(target: GraphNode): TreeEntry[] {
    this.add([{ symbol: target }]);
    return [];
  }

  /** Starts at a library, whose users are the first level. */
  fromLibrary(users: LibraryUsers): TreeEntry[] {
    this.library = users;
    return this.add(users.entries);
  }

  /** Adds those that are new to the level which is followed next, and gives them. */
  add<Entry extends Pick<TreeEntry, 'symbol'>>(entries: readonly Entry[]): Entry[] {
    const added = entries.filter(({ symbol }) => !this.seen.has(symbol.id) && this.seen.add(symbol.id));
    for (const { symbol } of added) this.level.push(symbol);
    return added;
  }

  /** The entries of a depth. `entryIds` gives the nodes that led to them, each with the entry that it counts for. */
  async next(depth: number): Promise<{ entries: TreeEntry[]; entryIds: Map<NodeId, NodeId> }> {
    const { direction, expanded, seen } = this;
    const { reader } = this.view;
    const entryIds = await expand(reader, this.level.splice(0), direction, expanded);
    const near = (link: Link): NodeId => (direction === 'in' ? link.target : link.source);
    const order = new Map([...entryIds.keys()].map((id, at) => [id, at]));
    const links = await reader.links([...order.keys()], ['uses'], direction);
    this.links.push(links);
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
    for (const { sites } of sorted) sites.sort((a, b) => a.line - b.line || a.column - b.column);
    return { entries: this.add(sorted), entryIds };
  }

  /** What may use the nodes that have been followed. `more` are places that were found in another way. */
  async doubts(isListed: IsListed, more: readonly Place[] = []): Promise<UserDoubts> {
    const { possible = [], gaps = [] } = this.library ?? {};
    const own = await doubtsAbout(this.view, [...this.expanded.values()], this.links.flat());
    // A gap may be harmless to the symbols here, and still hide a use of what lies outside.
    const harmless = this.library ? undefined : own.harmless;
    return doubtsIn(
      { ...own, harmless, possible: [...own.possible, ...possible, ...more], gaps: [...own.gaps, ...gaps] },
      isListed,
    );
  }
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
