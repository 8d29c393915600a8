import { compareText, once } from '../core/collections.ts';
import type { Callers, QueryCallersArgs, Reference } from '../core/generated/answers.ts';
import type { GraphNode, NodeId, Role } from '../core/graph/model.ts';
import { isCall } from '../core/graph/model.ts';
import type { Link, UnresolvedUse } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { Dispatches } from './dispatch.ts';
import { entryPointsOf } from './entry-points/entry-points.ts';
import { callersOfLibrary } from './libraries/callers.ts';
import { symbolOrLibrary } from './libraries/meant.ts';
import { listFilter } from './list-filter.ts';
import { Loaders } from './loaders.ts';
import { Memo } from './memo.ts';
import { doubtsAbout, doubtsIn, possibleList, unresolvedPlaces } from './possible/possible.ts';
import { runnerEntryPointsOf } from './possible/unnamed.ts';
import { byPlace, isCallable, sitesIn } from './symbols.ts';
import { metaOf, type View, type WithLazy } from './view.ts';
import { wired } from './wiring/wired.ts';

/** Finding the indirect callers takes several reads. */
export type LazyCallers = WithLazy<Callers, 'indirect' | 'indirectCallers'>;

/** The declarations that call a symbol, or something of a library. */
export async function callers(plain: View, query: QueryCallersArgs): Promise<LazyCallers> {
  const view = wired(plain);
  const { node, users } = await symbolOrLibrary(view, query);
  return users ? callersOfLibrary(view, users, query) : callersOf(view, node, query);
}

export async function callersOf(plain: View, target: GraphNode, query: QueryCallersArgs): Promise<LazyCallers> {
  const view = wired(plain);
  const { reader } = view;
  const isListed = await listFilter(view, query);
  const withRole = (
    uses: readonly (Link | UnresolvedUse)[],
    role: Role,
    overridden?: Map<NodeId, GraphNode>,
  ): Reference[] =>
    uses
      .map((use) => ({
        symbol: use.node,
        sites: sitesIn(
          use.node.file,
          use.sites?.filter((site) => (role === 'call' ? isCall(site[2]) : site[2] === role)),
        ),
        via: 'target' in use ? overridden?.get(use.target) : undefined,
      }))
      .filter(({ symbol, sites }) => sites.length > 0 && isListed(symbol))
      .sort((a, b) => byPlace(a.symbol, b.symbol) || compareText(a.via?.fqn ?? '', b.via?.fqn ?? ''));
  const memo = new Memo(reader);
  const canBeCalled = isCallable(target) || target.kind === 'Class';
  const findIndirect = once(async (): Promise<Record<'calls' | 'reads', Reference[]>> => {
    const dispatches = await new Dispatches(memo).to([target]);
    const [uses, named] = [dispatches.map(({ use }) => use), new Map(dispatches.map(({ named }) => [named.id, named]))];
    return { calls: withRole(uses, 'call', named), reads: canBeCalled ? withRole(uses, 'read', named) : [] };
  });
  const allIndirect = async (): Promise<Reference[]> => Object.values(await findIndirect()).flat();
  const uses = reader.links([target.id], ['uses'], 'in');
  const [direct, indirect, found, [entryPoints = []]] = await Promise.all([
    uses,
    query.impl ? findIndirect() : undefined,
    doubtsAbout(view, [target], uses, { memo }),
    // Following re-exports would make an early answer late.
    view.readerOfDoubts
      ? Promise.all([runnerEntryPointsOf(new Loaders(reader), target)])
      : entryPointsOf(reader, [target]),
  ]);
  const doubts = doubtsIn(found, isListed);
  // An unknown read of a callable's name may pass it on, as a known one does.
  const risky = doubts.unresolved.map((use) => ({
    ...use,
    sites: use.sites.filter(([, , role]) => role === 'call' || role === 'import' || (canBeCalled && role === 'read')),
  }));
  const unlisted = risky.map((use) => ({ ...use, sites: use.sites.filter(([, , role]) => role !== 'call') }));
  return {
    target,
    ...pageOf([...withRole(direct, 'call'), ...(indirect?.calls ?? [])], query),
    passedAsValue: pageOf(canBeCalled ? [...withRole(direct, 'read'), ...(indirect?.reads ?? [])] : [], query),
    unresolved: pageOf(withRole(doubts.unresolved, 'call'), query),
    possible: possibleList([...doubts.possible, ...unresolvedPlaces({ unresolved: unlisted })], query),
    entryPoints: [...entryPoints, ...((await view.wirings.into([target], direct))?.entryPointsOf(target.id) ?? [])],
    indirect: async () => (await allIndirect()).length,
    indirectCallers: async () => pageOf(await allIndirect(), query),
    meta: await metaOf(view, 'callers', { ...doubts, unresolved: risky }),
  };
}
