import { groupBy, remembered } from '../../core/collections.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { GraphReader, Link } from '../../core/graph/reader.ts';
import { directlyOverriddenBy, overriddenBy } from '../dispatch.ts';
import { Loaders } from '../loaders.ts';
import type { Memo } from '../memo.ts';
import { isMember } from '../symbols.ts';
import { isNewSiteOf, type Place, placesAt, type Subject, sitesOf } from './subject.ts';

/**
 * Where a type fits any other with the same members, a value can go on under another interface, as it does in
 * `function wrap(driver: Driver): Service { return { ...driver } }`. A call through that one may then run the subject.
 * It is a candidate if most of its members are also those of a type of the subject's, and some code deals with both.
 */
export async function convertedPlaces(memo: Memo, subjects: readonly Subject[]): Promise<Place[]> {
  const conversions = memo.get(newConversions);
  const members = subjects.filter(
    ({ node, language }) => language.hasObjectLiterals && isMember(node) && node.detail !== 'constructor',
  );
  const named = await memo.named(members.map(({ node }) => node.name));
  const called = await Promise.all(
    members.map(({ node }) => conversions.calledAmong(node.name, named.get(node.name) ?? [])),
  );
  const open = members.filter((_, at) => called[at]?.size);
  const nearest = await directlyOverriddenBy(
    memo,
    open.map(({ node }) => node),
  );
  const found = open.map(async (subject) => {
    const own = [subject.node, ...(nearest.get(subject.node.id) ?? [])];
    const others = (await Promise.all(own.map((each) => conversions.of(each)))).flat();
    return others
      .filter(({ member }) => own.every(({ id }) => id !== member.id))
      .map((other) => ({ subject, ...other }));
  });
  const pairs = (await Promise.all(found)).flat();
  // Where one implements the other, the calls are known already.
  const above = await overriddenBy(
    memo,
    pairs.flatMap(({ subject, member }) => [subject.node, member]),
  );
  const overrides = (one: GraphNode, other: GraphNode): boolean =>
    above.get(one.id)?.some(({ id }) => id === other.id) === true;
  return pairs
    .filter(({ subject, member }) => !overrides(subject.node, member) && !overrides(member, subject.node))
    .flatMap(({ subject, calls }) => {
      const isNew = isNewSiteOf(subject);
      return calls.flatMap((use) =>
        placesAt(
          subject.node,
          use.node,
          sitesOf(use, 'call').filter((site) => isNew(use.source, site)),
          'lookalike',
        ),
      );
    });
}

/** A member of an interface, with the uses that call it. */
interface Called {
  member: GraphNode;
  calls: Link[];
}

function newConversions(reader: GraphReader): Conversions {
  return new Conversions(new Loaders(reader));
}

class Conversions {
  private readonly byName = new Map<string, Promise<Map<NodeId, Called[]>>>();
  private readonly byMember = new Map<NodeId, Promise<Called[]>>();

  constructor(private readonly loaders: Loaders) {}

  /** The interfaces' members of one name that are called, by the code that deals with their interface. */
  calledAmong(name: string, namesakes: readonly GraphNode[]): Promise<Map<NodeId, Called[]>> {
    return remembered(this.byName, name, async () => {
      const members = namesakes.filter((each) => isMember(each) && each.parent);
      const found = (members.length > 1 ? members : []).map(async (member) => {
        const holder = await this.loaders.nodes.load(member.parent as NodeId);
        const uses = holder?.kind === 'Interface' ? await this.loaders.links(member.id, 'uses', 'in') : [];
        const called = { member, calls: uses.filter((use) => sitesOf(use, 'call').length > 0) };
        return called.calls.length > 0 ? (await this.dealersWith(member)).map((dealer) => ({ dealer, called })) : [];
      });
      const byDealer = groupBy((await Promise.all(found)).flat(), ({ dealer }) => dealer);
      return new Map([...byDealer].map(([dealer, all]) => [dealer, all.map(({ called }) => called)]));
    });
  }

  /** The members of the interfaces that a value of this one's type may go on under. */
  of(member: GraphNode): Promise<Called[]> {
    return remembered(this.byMember, member.id, async () => {
      const byDealer = await this.byName.get(member.name);
      const near = new Set((await this.dealersWith(member)).flatMap((dealer) => byDealer?.get(dealer) ?? []));
      const others = [...near].filter((each) => each.member.id !== member.id);
      const own = new Set(others.length > 0 ? await this.namesBeside(member) : []);
      const names = await Promise.all(others.map((each) => this.namesBeside(each.member)));
      return others.filter(
        (_, at) => 2 * (names[at] ?? []).filter((name) => own.has(name)).length > (names[at] ?? []).length,
      );
    });
  }

  private async dealersWith({ parent }: GraphNode): Promise<NodeId[]> {
    const uses = parent ? await this.loaders.links(parent, 'uses', 'in') : [];
    return uses.flatMap((use) =>
      use.node.kind !== 'File' && sitesOf(use, 'type', 'call').length > 0 ? use.source : [],
    );
  }

  private async namesBeside({ parent }: GraphNode): Promise<string[]> {
    const inside = await this.loaders.links(parent as NodeId, 'contains', 'out');
    return inside.flatMap(({ node }) => (isMember(node) ? node.name : []));
  }
}
