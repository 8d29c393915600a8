import { append, distinctById, groupBy } from '../../core/collections.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { Naming } from '../../extract/languages/naming.ts';
import { explore, type Neighbours, reach } from '../closure.ts';
import { contractsOf, implementersOf } from '../contracts.ts';
import type { Memo } from '../memo.ts';
import { idsOf } from '../possible/subject.ts';
import { byPlace, isMember, isType } from '../symbols.ts';
import { isClassConstant, type Meaning } from './meanings.ts';

/** All that must have one name. */
export interface Family {
  symbols: GraphNode[];
  /** Whether any of some ids or keys of variables belongs to it. */
  has(keys: readonly string[]): boolean;
}

/** Starts at the target, and takes in whatever overrides one of the family, is overridden by it, or shares a place with it. */
export async function familyOf(
  memo: Memo,
  target: GraphNode,
  namesakes: readonly GraphNode[],
  meanings: readonly Meaning[],
  naming: Naming,
): Promise<Family> {
  const ties = new Map<string, (readonly string[])[]>();
  const overloads = naming.hasOverloads ? groupBy(namesakes.filter(isMethod), ({ parent }) => parent).values() : [];
  const shared = meanings.flatMap(({ key, value, mayBePassedOn, at }) =>
    mayBePassedOn ? (at.shorthand ? [value] : []) : [key, value],
  );
  for (const tie of [...shared, ...[...overloads].map(idsOf)]) for (const key of tie) append(ties, key, tie);

  const known = new Map<string, GraphNode>(namesakes.map((node) => [node.id, node]));
  const found = new Set<string>();
  for (let level: string[] = [target.id]; level.length > 0; ) {
    const added = new Set(level);
    // A Set's loop also visits what is added during it.
    for (const key of added) {
      found.add(key);
      for (const tie of ties.get(key) ?? []) for (const other of tie) if (!found.has(other)) added.add(other);
    }
    const nodes = [...added].flatMap((key) => known.get(key) ?? []).filter(({ file }) => file !== null);
    const kin = await kinOf(memo, nodes, namesakes, naming);
    for (const node of kin) known.set(node.id, node);
    level = idsOf(kin).filter((id) => !found.has(id));
  }
  const symbols = [...found].flatMap((key) => known.get(key) ?? []).sort(byPlace);
  return { symbols, has: (keys) => keys.some((key) => found.has(key)) };
}

/** The types that a member's name is inherited from or by, with their own parents. */
export async function lineageOf(reader: GraphReader, members: readonly GraphNode[]): Promise<GraphNode[]> {
  const types = await holdersOf(reader, members);
  const heirs = reach(await inheritance(reader, types, 'in'), types);
  const below = [...types, ...heirs];
  return distinctById([...below, ...reach(await inheritance(reader, below, 'out'), below)]);
}

/** The fqn of what a symbol is declared in. A method of Go or Rust may lie in another file than that. */
export function holderOf({ fqn, name }: GraphNode): string {
  return fqn.slice(0, fqn.lastIndexOf(name)).replace(/(\.|::?)$/, '');
}

/** The methods that share a method's parameters with it, because a call of one may run another. */
export async function overridersOf(reader: GraphReader, ids: readonly NodeId[]): Promise<GraphNode[]> {
  const methods = (await reader.nodes(ids)).filter(({ detail }) => detail !== 'constructor');
  const above = reach(await explore(reader, methods, ['overrides'], 'out'), methods);
  const all = [...methods, ...above.filter(({ file }) => file !== null)];
  return [...above, ...reach(await explore(reader, all, ['overrides'], 'in'), all)];
}

async function kinOf(
  memo: Memo,
  nodes: readonly GraphNode[],
  namesakes: readonly GraphNode[],
  naming: Naming,
): Promise<GraphNode[]> {
  const { reader } = memo;
  const isOfType = (node: GraphNode): boolean => isMember(node) || isClassConstant(node);
  const members = nodes.filter(isOfType);
  const parameters = naming.hasKeywordArguments ? nodes.filter(({ kind }) => kind === 'Argument') : [];
  const [above, below, contracts, implementers, lineage, overriders] = await Promise.all([
    reader.links(idsOf(members), ['overrides'], 'out'),
    reader.links(idsOf(members), ['overrides'], 'in'),
    contractsOf(memo, members),
    implementersOf(memo, members),
    naming.inheritsByName ? lineageOf(reader, members) : [],
    overridersOf(
      reader,
      parameters.flatMap(({ parent }) => parent ?? []),
    ),
  ]);
  const ofMembers = (neighbours: Neighbours): GraphNode[] => members.flatMap(({ id }) => neighbours.get(id) ?? []);
  const [types, callables] = [new Set(lineage.map(({ fqn }) => fqn)), new Set<NodeId | undefined>(idsOf(overriders))];
  const name = nodes[0]?.name;
  const hasStatic = new Set(members.map(isStatic));
  return [
    ...[...above, ...below].map(({ node }) => node),
    ...ofMembers(contracts),
    ...ofMembers(implementers),
    ...namesakes.filter((node) => isOfType(node) && types.has(holderOf(node)) && hasStatic.has(isStatic(node))),
    ...namesakes.filter(({ kind, parent }) => kind === 'Argument' && callables.has(parent)),
  ].filter(
    (node) => node.name === name || (naming.ignoresCase?.(node) && node.name.toLowerCase() === name?.toLowerCase()),
  );
}

async function holdersOf(reader: GraphReader, members: readonly GraphNode[]): Promise<GraphNode[]> {
  const fqns = new Set(members.map(holderOf));
  const names = [...fqns].map((fqn) => fqn.split(/[.:\\]/).at(-1) as string);
  return (await reader.named([...new Set(names)])).filter((node) => isType(node) && fqns.has(node.fqn));
}

function inheritance(reader: GraphReader, types: readonly GraphNode[], direction: 'in' | 'out'): Promise<Neighbours> {
  return explore(reader, types, ['extends', 'implements', 'uses_trait'], direction);
}

function isMethod({ kind }: GraphNode): boolean {
  return kind === 'Method';
}

function isStatic({ signature = '' }: GraphNode): boolean {
  return /^(\w+ )*static /.test(signature);
}
