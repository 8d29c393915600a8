import { groupBy } from '../core/collections.ts';

export interface WeightedLink {
  from: string;
  to: string;
  weight: number;
}

/**
 * Light links without which a graph has no cycle. The lightest such set is NP-hard to find, so this is a heuristic. But
 * none of them is spare: putting any one back closes a cycle.
 */
export function closingLinks<Link extends WeightedLink>(links: readonly Link[]): Link[] {
  const places = new Map(usersFirst(links).map((node, place) => [node, place]));
  const placeOf = (node: string): number => places.get(node) as number;
  const isBackward = ({ from, to }: Link): number => Number(placeOf(from) > placeOf(to));
  const heavyFirst = links.toSorted((a, b) => b.weight - a.weight);
  // The first is better where the weights differ much, and the second where most are alike.
  const [byWeight, byOrder] = [heavyFirst, heavyFirst.toSorted((a, b) => isBackward(a) - isBackward(b))].map((each) =>
    refused(each, places),
  ) as [Link[], Link[]];
  return weightOf(byWeight) < weightOf(byOrder) ? byWeight : byOrder;
}

/** Adds the links to an empty graph one by one, but for those that would close a cycle. `places` numbers the nodes from 0. */
function refused<Link extends WeightedLink>(links: readonly Link[], places: ReadonlyMap<string, number>): Link[] {
  // For each node, a bit for itself and for each that it reaches.
  const reach = Array.from({ length: places.size }, (_, place) => {
    const bits = new Int32Array(Math.ceil(places.size / 32));
    bits[place >> 5] = 1 << (place & 31);
    return bits;
  });
  const has = (bits: Int32Array, place: number): boolean => ((bits[place >> 5] as number) & (1 << (place & 31))) !== 0;
  return links.filter((link) => {
    const [from, to] = [places.get(link.from), places.get(link.to)] as [number, number];
    const gained = reach[to] as Int32Array;
    if (has(gained, from)) return true;
    for (const bits of reach)
      if (has(bits, from) && !has(bits, to))
        for (let at = 0; at < bits.length; at++) bits[at] = (bits[at] as number) | (gained[at] as number);
    return false;
  });
}

function weightOf(links: readonly WeightedLink[] = []): number {
  return links.reduce((sum, { weight }) => sum + weight, 0);
}

/** An order in which little weight points backwards: the greedy one of Eades, Lin and Smyth. */
function usersFirst(links: readonly WeightedLink[]): string[] {
  const outgoing = groupBy(links, ({ from }) => from);
  const incoming = groupBy(links, ({ to }) => to);
  const nodes = [...new Set([...outgoing.keys(), ...incoming.keys()])].sort();
  const left = new Map(
    nodes.map((node) => [node, { node, out: weightOf(outgoing.get(node)), in: weightOf(incoming.get(node)) }]),
  );
  const [front, back]: [string[], string[]] = [[], []];
  while (left.size > 0) {
    const rest = [...left.values()];
    const next =
      rest.find((each) => each.out === 0 || each.in === 0) ??
      rest.reduce((best, each) => (each.out - each.in > best.out - best.in ? each : best));
    (next.out === 0 ? back : front).push(next.node);
    left.delete(next.node);
    for (const { to, weight } of outgoing.get(next.node) ?? []) {
      const used = left.get(to);
      if (used) used.in -= weight;
    }
    for (const { from, weight } of incoming.get(next.node) ?? []) {
      const user = left.get(from);
      if (user) user.out -= weight;
    }
  }
  return [...front, ...back.reverse()];
}
