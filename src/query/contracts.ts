import { append, distinctById, groupBy, remembered } from '../core/collections.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';
import type { GraphReader, Link } from '../core/graph/reader.ts';
import { rulesOf } from '../extract/languages/all.ts';
import { explore, type Neighbours, reach, Summaries } from './closure.ts';
import { type Memo, NodeIndex } from './memo.ts';
import { byPlace, isMember } from './symbols.ts';

/* A method can implement a member with no `overrides` edge to say so: a class only inherits it, or only fits an interface. */

/** For each member, the members that it implements without saying so. */
export async function contractsOf(memo: Memo, members: readonly GraphNode[]): Promise<Neighbours> {
  const [inherited, fitted] = await Promise.all([
    implementedByHeirs(memo, members),
    fittedWith(memo.reader, members, 'read'),
  ]);
  for (const [id, contracts] of fitted) for (const contract of contracts) append(inherited, id, contract);
  return inherited;
}

/** For each member of an interface, the methods that implement it without saying so. */
export async function implementersOf(memo: Memo, nodes: readonly GraphNode[]): Promise<Neighbours> {
  const named = await memo.named(nodes.filter(isMember).map(({ name }) => name));
  const namesakes = [...named.values()].flat().filter(isMember).sort(byPlace);
  const contracts = await implementedByHeirs(memo, namesakes);
  const found = await fittedWith(memo.reader, nodes, 'type');
  for (const member of namesakes) for (const { id } of contracts.get(member.id) ?? []) append(found, id, member);
  return found;
}

/**
 * An object that is passed where an interface is expected implements it. The place has a `read` of each method and a
 * `type` of the interface's member, at one site. `role` is that of the nodes, and this gives the other of each pair.
 */
async function fittedWith(
  reader: GraphReader,
  nodes: readonly GraphNode[],
  role: 'read' | 'type',
): Promise<Neighbours> {
  const members = nodes.filter(
    (node) =>
      (role === 'read' ? node.kind === 'Method' : isMember(node)) && rulesOf(node.file).indirection.hasObjectLiterals,
  );
  const names = new Map(members.map(({ id, name }) => [id, name]));
  const keysOf = ({ source, sites = [] }: Link, name: string | undefined, wanted: string): string[] =>
    sites.flatMap(([line, column, own]) => (own === wanted ? `${source} ${line} ${column} ${name}` : []));
  const uses = (await reader.links([...names.keys()], ['uses'], 'in')).filter(
    (use) => keysOf(use, '', role).length > 0,
  );
  const partners = new Map<string, GraphNode[]>();
  for (const use of await reader.links(
    uses.map(({ source }) => source),
    ['uses'],
    'out',
  ))
    for (const key of keysOf(use, use.node.name, role === 'read' ? 'type' : 'read')) append(partners, key, use.node);
  const found: Neighbours = new Map();
  for (const use of uses)
    for (const partner of keysOf(use, names.get(use.target), role).flatMap((key) => partners.get(key) ?? []))
      append(found, use.target, partner);
  return new Map([...found].map(([id, all]) => [id, distinctById(all)]));
}

/** In `class Sub extends Base implements Store`, a method that Sub only inherits still implements Store's. */
async function implementedByHeirs(memo: Memo, nodes: readonly GraphNode[]): Promise<Neighbours> {
  const { reader } = memo;
  const { implementing, contracts, byOwner } = memo.get(newHeirs);
  const inherited = await inheritedAmong(reader, nodes);
  const isImplementing = await implementing.of([...inherited.values()].flat());
  const members = [...inherited].filter(([, heirs]) => heirs.some(({ id }) => isImplementing.has(id)));
  const named = await memo.named(members.map(([{ name }]) => name));
  const namesakesIn = ({ id, name }: GraphNode, types: readonly GraphNode[]): GraphNode[] =>
    remembered(byOwner, name, () => new NodeIndex(named.get(name)?.filter(isMember) ?? [], ownerOf))
      .with(types.map((type) => type.id))
      .filter((other) => other.id !== id);
  const direct = members.map(([member, heirs]) => {
    const stopsAt = (heir: GraphNode): boolean =>
      !isImplementing.has(heir.id) || namesakesIn(member, [heir]).length > 0;
    const nearest = heirs.filter((heir) => !stopsAt(heir));
    const all = [...nearest, ...reach(implementing.neighbours, nearest, stopsAt)];
    return { member, types: all.flatMap(({ id }) => contracts.get(id) ?? []) };
  });
  const parents = await explore(
    reader,
    direct.flatMap(({ types }) => types),
    ['extends'],
    'out',
  );
  return new Map(
    direct.map(({ member, types }) => [member.id, namesakesIn(member, [...types, ...reach(parents, types)])]),
  );
}

/** For each member, the nearest heirs of its owner that do not override it. */
async function inheritedAmong(reader: GraphReader, nodes: readonly GraphNode[]): Promise<Map<GraphNode, GraphNode[]>> {
  const members = nodes.filter(({ parent, detail }) => parent && detail !== 'constructor');
  const ids = [...members.flatMap(ownerOf), ...members.map(({ id }) => id)];
  const below = groupBy(await reader.links(ids, ['extends', 'overrides'], 'in'), ({ type, target }) => type + target);
  const nodesBelow = (key: string): GraphNode[] => below.get(key)?.map(({ node }) => node) ?? [];
  return new Map(
    members.map((member) => {
      const overriders = nodesBelow(`overrides${member.id}`).filter(
        (node) => isMember(node) && node.name === member.name,
      );
      const owners = new Set(overriders.flatMap(ownerOf));
      return [member, nodesBelow(`extends${member.parent}`).filter(({ id }) => !owners.has(id))];
    }),
  );
}

function ownerOf({ parent }: GraphNode): NodeId[] {
  return parent ? [parent] : [];
}

interface Heirs {
  /** The classes that have `contracts`, or whose heirs do. */
  implementing: Summaries<true>;
  /** What each class implements, or mixes with another parent. */
  contracts: Neighbours;
  /** The members of each name. */
  byOwner: Map<string, NodeIndex>;
}

function newHeirs(reader: GraphReader): Heirs {
  const contracts: Neighbours = new Map();
  const implementing = new Summaries<true>(reader, {
    types: ['extends'],
    direction: 'in',
    async own(heirs) {
      const idsOf = (some: GraphNode[]): NodeId[] => some.map(({ id }) => id);
      const [implemented, extended] = await Promise.all([
        reader.links(idsOf(heirs), ['implements'], 'out'),
        reader.links(idsOf(heirs.filter(({ file }) => rulesOf(file).hasMixins)), ['extends'], 'out'),
      ]);
      const mixed = [...groupBy(extended, ({ source }) => source).values()].filter(({ length }) => length > 1);
      const links = [...implemented, ...mixed.flat()];
      for (const { source, node } of links) append(contracts, source, node);
      return links.map(({ source }) => [source, true] as const);
    },
  });
  return { implementing, contracts, byOwner: new Map() };
}
