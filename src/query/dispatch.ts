import { append, distinctById, remembered } from '../core/collections.ts';
import { type GraphNode, isTypeOnly, type NodeId } from '../core/graph/model.ts';
import type { GraphReader, Link } from '../core/graph/reader.ts';
import { explore, type Neighbours, reach, Summaries } from './closure.ts';
import { contractsOf, implementersOf } from './contracts.ts';
import { Memo } from './memo.ts';
import { byPlace, isMember } from './symbols.ts';

/** A use of `named` that may run `member` instead. It has only the sites that run. */
export interface Dispatch {
  member: GraphNode;
  named: GraphNode;
  use: Link;
}

/**
 * Finds the uses that name something which a member overrides or implements. It gives each use once, however often it is
 * asked, as N calls of an interface may each run N implementations.
 */
export class Dispatches {
  private readonly above: Neighbours = new Map();
  /** Who came to each node first. Two are kept, since in a cycle one of them may be the node itself. */
  private readonly visitors = new Map<NodeId, NodeId[]>();

  constructor(private readonly memo: Memo) {}

  /** The new uses by the users that are wanted, each with the first by place of the members that it may run. */
  async to(nodes: readonly GraphNode[], isWanted: (user: GraphNode) => boolean = () => true): Promise<Dispatch[]> {
    const { reader } = this.memo;
    const nearest = await directlyOverriddenBy(this.memo, nodes);
    await explore(reader, [...nearest.values()].flat(), ['overrides'], 'out', this.above);
    const named = new Map<NodeId, GraphNode>();
    const members = new Map<NodeId, GraphNode>();
    for (const member of nodes.toSorted(byPlace)) {
      const pending = [...(nearest.get(member.id) ?? [])];
      for (const node of pending) {
        const visitors = remembered(this.visitors, node.id, () => []);
        if (visitors.length === 2 || visitors.includes(member.id)) continue;
        if (node.id !== member.id && visitors.every((id) => id === node.id)) {
          named.set(node.id, node);
          members.set(node.id, member);
        }
        visitors.push(member.id);
        for (const next of this.above.get(node.id) ?? []) pending.push(next);
      }
    }
    const uses = (await reader.links([...named.keys()], ['uses'], 'in'))
      .filter(({ node }) => isWanted(node))
      .map((use) => ({ ...use, sites: use.sites?.filter(([, , role]) => !isTypeOnly(role)) }))
      .filter(({ sites }) => sites?.length);
    return (await withoutSuper(reader, uses, named)).map((use) => ({
      member: members.get(use.target) as GraphNode,
      named: named.get(use.target) as GraphNode,
      use,
    }));
  }
}

/** Those of some members that other code calls or reads through what they override or implement. */
export async function usedThroughDispatch(memo: Memo, nodes: readonly GraphNode[]): Promise<Set<NodeId>> {
  const used = new Set<NodeId>();
  let open = [...(await directlyOverriddenBy(memo, nodes))];
  // Bodies are read only for a member that no plainer use explains.
  for (const summaries of memo.get(newUses)) {
    const parties = await summaries.of(open.flatMap(([, above]) => above));
    for (const [id, above] of open)
      if (above.some((node) => parties.get(node.id)?.includes(id) === false)) used.add(id);
    open = open.filter(([id]) => !used.has(id));
  }
  return used;
}

/**
 * A use does not count for its own source or target. So the uses of a member and of all above it are summed up as the
 * nodes that are party to every one: first without those that may be `super`'s, and then with those that are not.
 */
function newUses(reader: GraphReader): Summaries<NodeId[]>[] {
  return [false, true].map(
    (readsBodies) =>
      new Summaries<NodeId[]>(reader, {
        types: ['overrides'],
        direction: 'out',
        async own(nodes) {
          const named = new Map(nodes.map((node) => [node.id, node]));
          const uses = (await reader.links([...named.keys()], ['uses'], 'in'))
            .map((use) => ({ ...use, sites: use.sites?.filter(([, , role]) => role === 'call' || role === 'read') }))
            .filter((use) => use.sites?.length && (readsBodies || !mayBeSuper(use, named)));
          return (await withoutSuper(reader, uses, named)).map(({ source, target }) => [target, [source, target]]);
        },
        join: (known, more) =>
          known.every((id) => more.includes(id)) ? known : known.filter((id) => more.includes(id)),
      }),
  );
}

/** What each member overrides or implements, without what those do. */
export async function directlyOverriddenBy(memo: Memo, nodes: readonly GraphNode[]): Promise<Neighbours> {
  const members = nodes.filter(isMember);
  const ids = members.map(({ id }) => id);
  const [found, links] = await Promise.all([contractsOf(memo, members), memo.reader.links(ids, ['overrides'], 'out')]);
  for (const { source, node } of links) append(found, source, node);
  return found;
}

/** All that each member overrides or implements, however far up. */
export async function overriddenBy(memo: Memo, nodes: readonly GraphNode[]): Promise<Neighbours> {
  const members = nodes.filter(isMember);
  const inherited = await contractsOf(memo, members);
  const above = await explore(memo.reader, [...members, ...[...inherited.values()].flat()], ['overrides'], 'out');
  return new Map(
    members.map((member) => {
      const contracts = inherited.get(member.id) ?? [];
      const all = [...contracts, ...reach(above, [member, ...contracts])].filter(({ id }) => id !== member.id);
      return [member.id, distinctById(all)];
    }),
  );
}

/** For each member of an interface, the methods that implement it without saying so: a class only inherits them, or only fits it. */
export function inheritedImplementations(reader: GraphReader, nodes: readonly GraphNode[]): Promise<Neighbours> {
  return implementersOf(new Memo(reader), nodes);
}

/** Only an override has reason to write `super.save()`. */
function mayBeSuper({ node, target }: Link, named: Map<NodeId, GraphNode>): boolean {
  return node.name === named.get(target)?.name;
}

/** `super.save()` runs the method that it names and no other. */
async function withoutSuper(reader: GraphReader, uses: Link[], named: Map<NodeId, GraphNode>): Promise<Link[]> {
  const overrides = uses.filter((use) => mayBeSuper(use, named)).map(({ source }) => source);
  if (overrides.length === 0) return uses;
  const direct = new Set(
    (await reader.links(overrides, ['contains'], 'out'))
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
