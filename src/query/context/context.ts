import type { GraphNode } from '../../core/graph/model.ts';
import { checkDepth, type Paging } from '../../core/page.ts';
import { unknownUses } from '../callers.ts';
import { findSymbol, type SymbolQuery } from '../lookup.ts';
import { pathFilter } from '../path-filter.ts';
import { isType, type SymbolSummary } from '../symbols.ts';
import { type Meta, metaOf, type View } from '../view.ts';
import { bodyUses, implementationsOf } from './body.ts';
import { definitionOf } from './definition.ts';
import { Explorer, type Switches } from './explorer.ts';
import { destinationsOf, originsOf } from './flow.ts';
import { propertyOrigins, propertyUsers } from './property.ts';
import type { Definition, Entry } from './shapes.ts';
import { type Branch, grow } from './tree.ts';
import { typeUsers } from './type-users.ts';
import { typeUses } from './type-uses.ts';
import { usersOf } from './users.ts';

export type ContextQuery = SymbolQuery & Paging & Switches & { depth: number };

export interface Context {
  target: GraphNode;
  maxDepth: number;
  usedBy: Entry[];
  uses: Entry[];
  definition: Definition;
  /** Whether the limit cut either side, at any depth. */
  truncated: boolean;
  /** The top-level entries of each side, ignoring the limit. */
  totals: { usedBy: number; uses: number };
  meta: Meta;
}

/** The answer as `--json` prints it. */
export interface ContextJson extends Omit<Context, 'target'> {
  target: SymbolSummary & { signature?: string };
}

/** What a symbol is, what uses it and what it uses. */
export async function context(view: View, query: ContextQuery): Promise<Context> {
  checkDepth(query.depth);
  const graph = new Explorer(view.reader, query);
  const found = await findSymbol(view, query);
  const target = found.kind === 'Argument' ? ((await graph.valueOfArgument(found)) ?? found) : found;
  const bounds = { ...query, root: target.id, isInPath: pathFilter(query.path, view.packages) };
  const [definition, usedBy, uses] = await Promise.all([
    definitionOf(graph, target),
    inward(graph, target).then((branches) => grow(branches, bounds)),
    outward(graph, target).then((branches) => grow(branches, bounds)),
  ]);
  const [missedUsers, missedUses] = await Promise.all([
    unknownUses(view.reader, [...graph.askedForUsers]),
    view.reader.unresolvedFrom([...graph.askedForUses]),
  ]);
  const missed = [...missedUsers.filter(({ node }) => bounds.isInPath(node.file)), ...missedUses];
  const unresolved = new Map(missed.map((use) => [use.node.id + use.name, use]));
  return {
    target,
    maxDepth: query.depth,
    usedBy: usedBy.items,
    uses: uses.items,
    // Drops the keys that were left undefined.
    definition: JSON.parse(JSON.stringify(definition)),
    truncated: usedBy.truncated || uses.truncated,
    totals: { usedBy: usedBy.total, uses: uses.total },
    meta: await metaOf(view, 'calls', [...unresolved.values()]),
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
  if (target.kind === 'Value' || target.kind === 'Argument' || target.kind === 'Call') return originsOf(graph, target);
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
