import { append, distinctById, groupBy } from '../core/collections.ts';
import type { EdgeType, GraphNode, NodeId } from '../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../core/graph/reader.ts';
import { rulesOf } from '../extract/languages/all.ts';
import { byPlace, isMember } from './symbols.ts';

/** For each node, the nodes that its edges lead to. */
type Neighbours = Map<NodeId, GraphNode[]>;

/** A use of `named` that may run `member` instead. */
export interface Dispatch {
  member: GraphNode;
  named: GraphNode;
  use: Link;
}

/** The uses that name something which one of these members overrides or implements. */
export async function dispatchesTo(reader: GraphReader, nodes: readonly GraphNode[]): Promise<Dispatch[]> {
  const overridden = await overriddenBy(reader, nodes);
  const named = new Map([...overridden.values()].flat().map((node) => [node.id, node]));
  const links = await withoutSuper(reader, await reader.links([...named.keys()], ['uses'], 'in'), named);
  const uses = groupBy(links, ({ target }) => target);
  return nodes.flatMap((member) =>
    (overridden.get(member.id) ?? []).flatMap((named) =>
      (uses.get(named.id) ?? []).map((use) => ({ member, named, use })),
    ),
  );
}

/** All that each member overrides or implements, however far up. */
export async function overriddenBy(reader: GraphReader, nodes: readonly GraphNode[]): Promise<Neighbours> {
  const members = nodes.filter(isMember);
  const [inherited, fitted] = await Promise.all([
    implementedByHeirs(reader, members),
    fittedWith(reader, members, 'read'),
  ]);
  for (const [id, contracts] of fitted) for (const contract of contracts) append(inherited, id, contract);
  const above = await explore(reader, [...members, ...[...inherited.values()].flat()], ['overrides'], 'out');
  return new Map(
    members.map((member) => {
      const contracts = inherited.get(member.id) ?? [];
      const all = [...contracts, ...reach(above, [member, ...contracts])].filter(({ id }) => id !== member.id);
      return [member.id, distinctById(all)];
    }),
  );
}

/** For each member of an interface, the methods that implement it without saying so: a class only inherits them, or only fits it. */
export async function inheritedImplementations(reader: GraphReader, nodes: readonly GraphNode[]): Promise<Neighbours> {
  const names = [...new Set(nodes.filter(isMember).map(({ name }) => name))];
  const namesakes = names.length === 0 ? [] : (await reader.named(names)).filter(isMember).sort(byPlace);
  const contracts = await implementedByHeirs(reader, namesakes);
  const found = await fittedWith(reader, nodes, 'type');
  for (const member of namesakes) for (const { id } of contracts.get(member.id) ?? []) append(found, id, member);
  return found;
}

/** Follows edges from some nodes until no new node appears. */
export async function explore(
  reader: GraphReader,
  from: readonly { id: NodeId }[],
  types: EdgeType[],
  direction: Direction,
): Promise<Neighbours> {
  const neighbours: Neighbours = new Map();
  for (let level = from.map(({ id }) => id); level.length > 0; ) {
    for (const id of level) neighbours.set(id, []);
    const links = await reader.links(level, types, direction);
    for (const { source, target, node } of links) append(neighbours, direction === 'in' ? target : source, node);
    level = links.map(({ node }) => node.id).filter((id) => !neighbours.has(id));
  }
  return neighbours;
}

/** What lies beyond some nodes, short of those in `stopAt`. */
export function reach(
  neighbours: Neighbours,
  from: readonly { id: NodeId }[],
  stopAt: ReadonlySet<NodeId | undefined> = new Set(),
): GraphNode[] {
  const found = new Map<NodeId, GraphNode>();
  // A Set's loop also visits what is added during it.
  const visited = new Set(from.map(({ id }) => id));
  for (const id of visited) {
    for (const node of neighbours.get(id) ?? []) {
      if (stopAt.has(node.id)) continue;
      found.set(node.id, node);
      visited.add(node.id);
    }
  }
  return [...found.values()];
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
      if (!found.get(use.target)?.includes(partner)) append(found, use.target, partner);
  return found;
}

/** In `class Sub extends Base implements Store`, a method that Sub only inherits still implements Store's. */
async function implementedByHeirs(reader: GraphReader, nodes: readonly GraphNode[]): Promise<Neighbours> {
  const ownerOf = ({ parent }: GraphNode): { id: NodeId } => ({ id: parent as NodeId });
  const members = nodes.filter(({ parent, detail }) => parent && detail !== 'constructor');
  const heirs = await explore(reader, members.map(ownerOf), ['extends'], 'in');
  const all = [...heirs.values()].flat();
  const mixing = all.filter(({ file }) => rulesOf(file).hasMixins);
  const idsOf = (some: GraphNode[]): NodeId[] => some.map(({ id }) => id);
  const [implemented, extended] = await Promise.all([
    reader.links(idsOf(all), ['implements'], 'out'),
    reader.links(idsOf(mixing), ['extends'], 'out'),
  ]);
  const mixed = [...groupBy(extended, ({ source }) => source).values()].filter(({ length }) => length > 1);
  const parentLinks = [...implemented, ...mixed.flat()];
  if (parentLinks.length === 0) return new Map();
  const parentsByHeir = groupBy(parentLinks, ({ source }) => source);
  const inheritable = members.filter((member) => heirs.get(ownerOf(member).id)?.length);
  const [parents, named] = await Promise.all([
    explore(
      reader,
      parentLinks.map(({ node }) => node),
      ['extends'],
      'out',
    ),
    reader.named([...new Set(inheritable.map(({ name }) => name))]),
  ]);
  const byName = groupBy(named.filter(isMember), ({ name }) => name);
  return new Map(
    inheritable.map((member) => {
      const namesakes = (byName.get(member.name) ?? []).filter(({ id }) => id !== member.id);
      const inheriting = reach(heirs, [ownerOf(member)], new Set(namesakes.map(({ parent }) => parent)));
      const direct = inheriting.flatMap(({ id }) => parentsByHeir.get(id) ?? []).map(({ node }) => node);
      const contracts = new Set<NodeId | undefined>([...direct, ...reach(parents, direct)].map(({ id }) => id));
      return [member.id, namesakes.filter(({ parent }) => contracts.has(parent))];
    }),
  );
}

/** `super.save()` runs the method that it names and no other. Only an override has reason to write that. */
async function withoutSuper(reader: GraphReader, uses: Link[], named: Map<NodeId, GraphNode>): Promise<Link[]> {
  const overrides = uses.filter(({ node, target }) => node.name === named.get(target)?.name);
  const contents = await reader.links(
    overrides.map(({ source }) => source),
    ['contains'],
    'out',
  );
  const direct = new Set(
    contents
      .filter(({ node }) => isSuperCall(node))
      .map(({ source, node: { range } }) => `${source} ${range?.[0]}:${range?.[1]}`),
  );
  return uses
    .map((use) => ({
      ...use,
      sites: use.sites?.filter(([line, column]) => !direct.has(`${use.source} ${line}:${column}`)),
    }))
    .filter(({ sites }) => sites?.length !== 0);
}

export function isSuperCall({ kind, detail }: GraphNode): boolean {
  return kind === 'Call' && detail?.endsWith('_super') === true;
}
