import DataLoader from 'dataloader';
import { append, groupBy } from '../core/collections.ts';
import { Lines } from '../core/graph/lines.ts';
import type { EdgeType, GraphNode, NodeId } from '../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../core/graph/reader.ts';
import { byPlace } from './symbols.ts';

/** Gathers what is asked about the nodes of a level, one by one, into one read. */
export class Loaders {
  readonly nodes: DataLoader<NodeId, GraphNode | undefined>;
  private readonly linkLoaders: Record<Direction, LinkLoader>;
  private readonly texts: DataLoader<string, Lines | undefined>;

  constructor(reader: GraphReader) {
    this.linkLoaders = { in: linkLoader(reader, 'in'), out: linkLoader(reader, 'out') };
    this.texts = textLoader(reader);
    this.nodes = nodeLoader(reader);
  }

  links(id: NodeId, type: EdgeType, direction: Direction): Promise<Link[]> {
    return this.linkLoaders[direction].load({ id, type });
  }

  /** An external has no text, and an index may have come without its sources. */
  async lines(file: string | null): Promise<Lines | undefined> {
    return file === null ? undefined : this.texts.load(file);
  }
}

export function nodeLoader(reader: GraphReader): DataLoader<NodeId, GraphNode | undefined> {
  return new DataLoader(async (ids) => {
    const found = new Map((await reader.nodes(ids)).map((node) => [node.id, node]));
    return ids.map((id) => found.get(id));
  });
}

function textLoader(reader: GraphReader): DataLoader<string, Lines | undefined> {
  return new DataLoader(async (files) => {
    const texts = await Promise.all(files.map((file) => reader.text(file)));
    return texts.map((text) => (text === undefined ? undefined : new Lines(text)));
  });
}

type Wanted = { id: NodeId; type: EdgeType };
type LinkLoader = DataLoader<Wanted, Link[], string>;

function linkLoader(reader: GraphReader, direction: Direction): LinkLoader {
  const keyOf = ({ id, type }: Wanted): string => `${type} ${id}`;
  async function load(wanted: readonly Wanted[]): Promise<Link[][]> {
    const byType = [...groupBy(wanted, ({ type }) => type)].map(([type, own]) => ({
      type,
      ids: own.map(({ id }) => id),
    }));
    // Types that are asked of the same nodes share a read. `uses` has its own, as it brings sites.
    const reads = groupBy(byType, ({ type, ids }) => (type === 'uses' ? type : ids.join()));
    const found = await Promise.all(
      [...reads.values()].map((alike) =>
        reader.links(alike[0]?.ids ?? [], alike.map(({ type }) => type).sort(), direction),
      ),
    );
    const links = found.flat();
    links.sort((a, b) => (direction === 'out' ? (a.position ?? 0) - (b.position ?? 0) : 0) || byPlace(a.node, b.node));
    const groups = new Map<string, Link[]>();
    for (const link of links)
      append(groups, keyOf({ id: direction === 'in' ? link.target : link.source, type: link.type }), link);
    return wanted.map((each) => groups.get(keyOf(each)) ?? []);
  }
  return new DataLoader(load, { cacheKeyFn: keyOf });
}
