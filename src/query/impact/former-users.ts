import { groupBy } from '../../core/collections.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { Comparison } from '../diff.ts';
import { Dispatches } from '../dispatch.ts';
import { Memo } from '../memo.ts';
import type { View } from '../view.ts';
import { type AffectedNode, affected, changed, type ImpactStep, step } from './affected.ts';
import { dependencyKindOf, passesOn, usersOf } from './users.ts';

/**
 * What depended on something that it no longer reaches: a declaration that is `gone`, or one that an edit to an import,
 * an export or a type took away from it. Only the earlier graph holds these dependencies.
 */
export async function formerUsers(
  from: View,
  to: View,
  gone: readonly AffectedNode[],
  { dependencies, unresolved }: Comparison,
): Promise<AffectedNode[]> {
  const byName = groupBy(gone, ({ symbol }) => symbol.name);
  const goneIds = new Set(gone.map(({ symbol }) => symbol.id));
  const lost = dependencies
    .filter(({ change, to }) => change === 'removed' && !goneIds.has(to.id))
    .map(({ from, to, sites }) => affected(changed(to), [{ type: 'used', from, to, sites }], from.kind !== 'File'));
  const dispatches = new Dispatches(new Memo(from.reader)).to(gone.map(({ symbol }) => symbol));
  const before = [...(await usersOf(from.reader, gone, dispatches)).users, ...lost];
  const survivors = new Map(
    (await to.reader.nodes(before.map(({ symbol }) => symbol.id))).map((node) => [node.id, node]),
  );
  const failing = new Set(to.gaps.filter(({ code }) => code === 'unresolved_import').map(({ file }) => file));
  const failed = new Set(from.gaps.filter(({ code }) => code === 'unresolved_import').map(({ file }) => file));

  const untouched = before.flatMap((user): AffectedNode[] => {
    const [first, ...rest] = user.steps as [ImpactStep, ...ImpactStep[]];
    const symbol = survivors.get(user.symbol.id);
    if (!symbol) return [];
    const isSame = symbol.hash === user.symbol.hash;
    const stillImports =
      first.to.kind === 'File' && failing.has(symbol.file as string) && !failed.has(symbol.file as string);
    if (!isSame && !stillImports) return [];
    const shift = startOf(symbol) - startOf(user.symbol);
    const sites = isSame ? first.sites.map((site) => ({ ...site, line: site.line + shift })) : [];
    return [{ ...user, symbol, steps: [{ ...first, from: symbol, sites }, ...rest] }];
  });
  // Code that was edited or added too shows that it needs what is gone by a name without a target.
  const explained = new Set<NodeId>(untouched.map(({ symbol }) => symbol.id));
  const dangling = unresolved.flatMap(({ node, name, sites }) => {
    const cause = explained.has(node.id) ? undefined : byName.get(name)?.[0];
    return cause
      ? affected(cause, [step(dependencyKindOf(sites), node, cause.symbol, sites)], passesOn(node, cause.symbol, sites))
      : [];
  });
  return [...untouched, ...dangling];
}

function startOf({ span }: GraphNode): number {
  return span?.[0] ?? 0;
}
