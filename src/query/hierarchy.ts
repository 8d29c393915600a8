import { LodeError } from '../core/errors.ts';
import type {
  Owners,
  QueryInheritArgs,
  QueryOverridesArgs,
  QueryOwnersArgs,
  Tree,
  TreeEntry,
} from '../core/generated/answers.ts';
import type { EdgeType, NodeKind } from '../core/graph/model.ts';
import { checkDepth, pageOf } from '../core/page.ts';
import { wholeOf } from '../extract/syntax/parts.ts';
import { listFilter } from './list-filter.ts';
import { findSymbol } from './lookup.ts';
import { byPlace, isMember } from './symbols.ts';
import { metaOf, type View } from './view.ts';

/** A symbol, then whatever holds it, up to its File. */
export async function owners(view: View, query: QueryOwnersArgs): Promise<Owners> {
  const chain = [await findSymbol(view, query)];
  for (const { parent } of chain) if (parent) chain.push(...(await view.reader.nodes([parent])));
  return { chain, meta: await metaOf(view, { files: new Set(chain.map(({ file }) => file)) }) };
}

/** A type's ancestors or descendants through `extends` and `implements`. Traits are not parents. */
export function inherit(view: View, query: QueryInheritArgs): Promise<Tree> {
  return hierarchy(
    view,
    query,
    ['extends', 'implements'],
    ['Class', 'Interface', 'Trait', 'Enum'],
    'No class/interface found',
  );
}

/** The members that one overrides, or that override it. */
export function overrides(view: View, query: QueryOverridesArgs): Promise<Tree> {
  return hierarchy(view, query, ['overrides'], ['Method', 'Property'], 'No method found');
}

async function hierarchy(
  view: View,
  query: QueryInheritArgs | QueryOverridesArgs,
  types: EdgeType[],
  kinds: NodeKind[],
  missing: string,
): Promise<Tree> {
  checkDepth(query.depth);
  const target = await findSymbol(view, query, (found) => {
    const fitting = found.filter(({ kind }) => kinds.includes(kind));
    if (fitting.length === 0) throw new LodeError('NOT_FOUND', missing, { query: query.symbol });
    return fitting;
  });
  const isUp = query.direction === 'UP';
  const seen = new Set([wholeOf(target)]);
  const entries: TreeEntry[] = [];
  for (let depth = 1, level = [target]; depth <= query.depth && level.length > 0; depth++) {
    const order = new Map(level.map(({ id }, at) => [id, at]));
    const links = (await view.reader.links([...order.keys()], types, isUp ? 'out' : 'in')).map((link) => ({
      ...link,
      near: isUp ? link.source : link.target,
    }));
    links.sort(
      (a, b) =>
        (order.get(a.near) as number) - (order.get(b.near) as number) ||
        types.indexOf(a.type) - types.indexOf(b.type) ||
        byPlace(a.node, b.node),
    );
    level = [];
    for (const { node, near } of links) {
      if (seen.has(wholeOf(node))) continue;
      seen.add(wholeOf(node));
      level.push(node);
      entries.push({ symbol: node, depth, parent: depth === 1 ? null : near, sites: [] });
    }
  }
  const isListed = await listFilter(view, query);
  const nodes = [target, ...entries.map(({ symbol }) => symbol)];
  // A parent that the checker cannot find is an unresolved name in the header of the type that extends it.
  const holders = isUp
    ? await view.reader.nodes(nodes.flatMap((node) => (isMember(node) ? (node.parent ?? []) : node.id)))
    : [];
  const unknown = isUp
    ? (await view.reader.unresolvedFrom(holders.map(({ id }) => id))).filter(({ node, name }) =>
        node.signature?.includes(name),
      )
    : await view.reader.unresolvedNamed(nodes.filter((node) => !isMember(node)).map(({ name }) => name));
  const meta = await metaOf(view, isUp ? { files: new Set(nodes.map(({ file }) => file)) } : 'references', {
    unresolved: unknown,
  });
  return {
    possible: pageOf([], query),
    target,
    maxDepth: query.depth,
    ...pageOf(
      entries.filter(({ symbol }) => isListed(symbol)),
      query,
    ),
    meta,
  };
}
