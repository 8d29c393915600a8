import { compareText, groupBy } from '../core/collections.ts';
import type { Callers, QueryCallersArgs, Reference } from '../core/generated/answers.ts';
import { defaultExportName } from '../core/graph/ids.ts';
import type { GraphNode, NodeId, Role } from '../core/graph/model.ts';
import type { GraphReader, Link, UnresolvedUse } from '../core/graph/reader.ts';
import { pageOf } from '../core/page.ts';
import { dispatchesTo } from './dispatch.ts';
import { findSymbol } from './lookup.ts';
import { pathFilter } from './path-filter.ts';
import { byPlace, isCallable, sitesIn } from './symbols.ts';
import { mayReferTo, metaOf, type View, type WithLazy } from './view.ts';

/** Finding the indirect callers takes several reads. */
export type LazyCallers = WithLazy<Callers, 'indirect'>;

/** The declarations that call a symbol. */
export async function callers(view: View, query: QueryCallersArgs): Promise<LazyCallers> {
  const { reader } = view;
  const target = await findSymbol(view, query);
  const isInPath = pathFilter(query.path, view.packages);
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
          use.sites?.filter((site) => site[2] === role),
        ),
        via: 'target' in use ? overridden?.get(use.target) : undefined,
      }))
      .filter(({ symbol, sites }) => sites.length > 0 && isInPath(symbol.file))
      .sort((a, b) => byPlace(a.symbol, b.symbol) || compareText(a.via?.fqn ?? '', b.via?.fqn ?? ''));
  const findIndirect = async (): Promise<Reference[]> => {
    const dispatches = await dispatchesTo(reader, [target]);
    const uses = dispatches.map(({ use }) => use).filter(({ source }) => source !== target.id);
    return withRole(uses, 'call', new Map(dispatches.map(({ named }) => [named.id, named])));
  };
  const [direct, indirect, unknown] = await Promise.all([
    reader.links([target.id], ['uses'], 'in'),
    query.impl ? findIndirect() : undefined,
    unknownUses(reader, [target]),
  ]);
  const canBeCalled = isCallable(target) || target.kind === 'Class';
  // An unknown read of a callable's name may pass it on, as a known one does.
  const risky = unknown
    .filter(({ node }) => isInPath(node.file))
    .map((use) => ({
      ...use,
      sites: use.sites.filter(([, , role]) => role === 'call' || role === 'import' || (canBeCalled && role === 'read')),
    }));
  return {
    target,
    ...pageOf([...withRole(direct, 'call'), ...(indirect ?? [])], query),
    passedAsValue: pageOf(canBeCalled ? withRole(direct, 'read') : [], query),
    unresolved: pageOf(withRole(unknown, 'call'), query),
    indirect: async () => (indirect ?? (await findIndirect())).length,
    meta: await metaOf(view, 'callers', risky),
  };
}

/** The unresolved references that might mean one of these nodes. A constructor is called by its class's name. */
export async function unknownUses(reader: GraphReader, nodes: readonly GraphNode[]): Promise<UnresolvedUse[]> {
  const nameOf = ({ name, fqn, detail }: GraphNode): string =>
    detail === 'constructor' ? (fqn.split(/[.:]/).at(-2) ?? name) : name;
  const named = nodes.filter(
    ({ kind }) => kind !== 'File' && kind !== 'Argument' && kind !== 'Value' && kind !== 'Call',
  );
  const modules = named.flatMap(({ exported, file, fqn, name }) =>
    exported && fqn === `${file}:${name}` ? defaultExportName(file as string) : [],
  );
  const files = groupBy(named, nameOf);
  const uses = await reader.unresolvedNamed([...files.keys(), ...modules]);
  return uses.filter(({ name, node }) => files.get(name)?.some(({ file }) => mayReferTo(node.file, file)) ?? true);
}
