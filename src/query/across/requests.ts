import type { Gap } from '../../core/graph/gaps.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { type Place, placesAt } from '../possible/subject.ts';
import type { View } from '../view.ts';
import { Wirings } from '../wiring/wirings.ts';
import type { Tie } from './package-uses.ts';

/** One project's requests to some handlers of another. */
interface Requests {
  /** Whether it makes any request that its own routes do not answer. */
  isClient: boolean;
  ties: Tie[];
  possible: Place[];
  gaps: Gap[];
}

/** The requests of other projects that lead to some of a provider's nodes. Undefined if none of those has a route. */
export async function requestsTo(
  provider: View,
  nodes: readonly GraphNode[],
  others: readonly View[],
): Promise<Map<View, Requests> | undefined> {
  if (others.length === 0 || nodes.length === 0) return undefined;
  const { reader } = provider;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const own = await new Wirings(reader).into(nodes, await reader.links([...byId.keys()], ['uses'], 'in'));
  if (!own?.endpoints.some(({ handler }) => byId.has(handler.id))) return undefined;
  const servers = await Promise.all(
    [provider, ...others].map(async ({ project, reader }) => ({ project, wiring: await new Wirings(reader).served() })),
  );
  const found = others.map(async (view): Promise<[View, Requests]> => {
    const elsewhere = servers.filter(({ project, wiring }) => project !== view.project && wiring.endpoints.length > 0);
    const { sent, gaps } = await new Wirings(view.reader).beside(elsewhere);
    const asked = sent.filter(({ project, handler }) => project === provider.project && byId.has(handler));
    const users = new Map(
      (await view.reader.nodes(asked.map(({ place }) => place.user))).map((node) => [node.id, node]),
    );
    const requests: Requests = { isClient: sent.length + gaps.length > 0, ties: [], possible: [], gaps };
    for (const { place, handler, isSure } of asked) {
      const [user, target] = [users.get(place.user), byId.get(handler)] as [GraphNode, GraphNode];
      if (isSure) requests.ties.push({ user, target, type: 'uses', site: [place.line, place.column, 'request'] });
      else requests.possible.push(...placesAt(target, user, [[place.line, place.column, 'request']], 'request'));
    }
    return [view, requests];
  });
  return new Map(await Promise.all(found));
}
