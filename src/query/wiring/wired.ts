import type { Edge, GraphNode, NodeId } from '../../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../../core/graph/reader.ts';
import type { View } from '../view.ts';
import { Wirings } from './wirings.ts';

/** A view in which requests, events, injections and middleware are uses too. They are no edges, so cycles do not see them. */
export function wired<Reader extends GraphReader>(view: View<Reader>): View<Reader> & { wirings: Wirings } {
  if (view.wirings) return { ...view, wirings: view.wirings };
  const { reader: plain } = view;
  const wirings = new Wirings(view.readerOfDoubts ?? plain);
  const links: GraphReader['links'] = async (ids, types, direction) => {
    const stored = await plain.links(ids, types, direction);
    if (!types.includes('uses') || ids.length === 0) return stored;
    const wiring = direction === 'in' ? await wirings.into(await plain.nodes(ids), stored) : await wirings.whole();
    const added = [...new Set(ids)].flatMap((id) => wiring?.edgesOf(id, direction) ?? []);
    return added.length > 0 ? withEdges(plain, stored, added, direction) : stored;
  };
  const reader = new Proxy(plain, {
    get(target, key) {
      const value = key === 'links' ? links : Reflect.get(target, key);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
  return { ...view, reader, wirings };
}

async function withEdges(
  reader: GraphReader,
  stored: readonly Link[],
  added: readonly Edge[],
  direction: Direction,
): Promise<Link[]> {
  const farEnd = ({ source, target }: Edge): NodeId => (direction === 'in' ? source : target);
  const nodes = new Map<NodeId, GraphNode>(
    (await reader.nodes([...new Set(added.map(farEnd))])).map((node) => [node.id, node]),
  );
  const links = new Map(stored.map((link) => [link.type + link.source + link.target, link]));
  for (const edge of added) {
    const [key, node] = [edge.type + edge.source + edge.target, nodes.get(farEnd(edge))];
    const known = links.get(key)?.sites ?? [];
    // What the code says itself is not said again.
    const more = (edge.sites ?? []).filter(([line, column, role]) =>
      role === 'middleware'
        ? known.length === 0
        : !known.some((site) => site[0] === line && site[1] === column && site[2] === 'call'),
    );
    if (node) links.set(key, { ...edge, node, sites: [...known, ...more].sort((a, b) => a[0] - b[0] || a[1] - b[1]) });
  }
  return [...links.values()];
}
