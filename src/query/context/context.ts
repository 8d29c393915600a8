import { distinctById } from '../../core/collections.ts';
import type { Context, ContextEntry, QueryContextArgs } from '../../core/generated/answers.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { checkDepth } from '../../core/page.ts';
import { listFilter } from '../list-filter.ts';
import { findSymbol } from '../lookup.ts';
import { doubtsAbout, doubtsIn, possibleList, unresolvedPlaces } from '../possible/possible.ts';
import { isType } from '../symbols.ts';
import { metaOf, type View, type WithLazy } from '../view.ts';
import { bodyUses, implementationsOf } from './body.ts';
import { definitionOf } from './definition.ts';
import { Explorer } from './explorer.ts';
import { klocDefinition, klocEntries } from './kloc.ts';
import { propertyOrigins, propertyUsers } from './property.ts';
import { entryText } from './text.ts';
import { type Branch, type Entry, grow, type Slot } from './tree.ts';
import { typeUsers } from './type-users.ts';
import { typeUses } from './type-uses.ts';
import { usersOf } from './users.ts';
import { destinationsOf, originsOf } from './values.ts';

/** A client asks for the entries in one of their two forms. */
export type LazyContext = WithLazy<Context, 'users' | 'dependencies' | 'usedBy' | 'uses' | 'definition'>;

/** What a symbol is, what uses it and what it uses. */
export async function context(view: View, query: QueryContextArgs): Promise<LazyContext> {
  checkDepth(query.depth);
  const graph = new Explorer(view.reader, query);
  const found = await findSymbol(view, query);
  const target = found.kind === 'Argument' ? ((await graph.valueOfArgument(found)) ?? found) : found;
  const bounds = { ...query, root: target.id, isListed: await listFilter(view, query) };
  const [declared, usedBy, uses] = await Promise.all([
    definitionOf(graph, target),
    inward(graph, target).then((branches) => grow(branches, bounds)),
    outward(graph, target).then((branches) => grow(branches, bounds)),
  ]);
  const asked = distinctById([...graph.askedForUsers, ...graph.flow.askedForUsers.values()]);
  const [ofUsers, ofUses] = await Promise.all([
    doubtsAbout(view, asked),
    view.reader.unresolvedFrom([...graph.askedForUses]),
  ]);
  const doubts = doubtsIn(ofUsers, bounds.isListed);
  const missed = [...doubts.unresolved, ...ofUses, ...graph.flow.unresolved()];
  const unresolved = [...new Map(missed.map((use) => [use.node.id + use.name, use])).values()];
  return {
    target,
    maxDepth: query.depth,
    declared,
    users: async () => flattened(usedBy.items),
    dependencies: async () => flattened(uses.items),
    definition: async () => klocDefinition(declared),
    usedBy: async () => klocEntries(usedBy.items),
    uses: async () => klocEntries(uses.items),
    truncated: usedBy.truncated || uses.truncated,
    totals: { usedBy: usedBy.total, uses: uses.total },
    possible: possibleList([...doubts.possible, ...unresolvedPlaces(doubts)], query),
    meta: await metaOf(view, 'calls', { ...doubts, unresolved }),
  };
}

async function inward(graph: Explorer, target: GraphNode): Promise<Branch[]> {
  if (target.kind === 'Value' || target.kind === 'Argument') return destinationsOf(graph, target);
  if (target.kind === 'Call') {
    const { result } = await graph.call(target);
    return result ? destinationsOf(graph, result) : [];
  }
  if (target.kind === 'Property') return propertyUsers(graph, target);
  if (isType(target)) return typeUsers(graph, target);
  const built = target.detail === 'constructor' ? await graph.parentOf(target) : undefined;
  return built ? typeUsers(graph, built) : usersOf(graph, target);
}

async function outward(graph: Explorer, target: GraphNode): Promise<Branch[]> {
  if (target.kind === 'Value' || target.kind === 'Argument' || target.kind === 'Call')
    return originsOf(graph, [target]);
  if (target.kind === 'Property') return propertyOrigins(graph, target);
  if (isType(target)) return typeUses(graph, target);
  const holdsDeclarations = target.kind === 'File' || target.kind === 'Const';
  const parts = await Promise.all([
    holdsDeclarations ? typeUses(graph, target) : [],
    bodyUses(graph, target),
    implementationsOf(graph, target),
  ]);
  return parts.flat();
}

/** A tree in reading order, since GraphQL cannot ask for one of any depth. */
function flattened(top: readonly Entry[]): ContextEntry[] {
  const entries: ContextEntry[] = [];
  const add = (entry: Entry, parent: number | undefined, slot: Slot): void => {
    const { symbol, depth, file, line, sites, relation, target, via } = entry;
    const number = entries.length + 1;
    entries.push({
      symbol,
      text: entryText(entry),
      file,
      lines: sites?.map((site) => site.line) ?? (line === null ? [] : [line]),
      depth,
      number,
      parent,
      slot,
      relation,
      target,
      via,
      receiver: entry.receiver?.chain,
      arguments: (entry.arguments ?? []).map(({ position, name, text, value }) => ({ position, name, text, value })),
      write: entry.write === true,
    });
    for (const below of ['folded', 'implementations', 'children'] as const)
      for (const inner of entry[below]) add(inner, number, below);
  };
  for (const entry of top) add(entry, undefined, 'children');
  return entries;
}
