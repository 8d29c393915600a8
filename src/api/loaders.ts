import DataLoader from 'dataloader';
import type { NodeId } from '../graph/ids.ts';
import { Lines } from '../graph/lines.ts';
import type { EdgeType, GraphNode } from '../graph/model.ts';
import type { Direction, GraphReader, Link } from '../graph/reader.ts';
import { byPlace } from '../query/page.ts';

const loaders = new WeakMap<GraphReader, Loaders>();
const readers = new WeakMap<GraphNode, GraphReader>();

/** A reader lives for one operation, and so do its loaders. */
export function loadersOf(reader: GraphReader): Loaders {
  const own = loaders.get(reader) ?? new Loaders(reader);
  loaders.set(reader, own);
  return own;
}

/** Has a node's fields read from the snapshot that it came from, which in `diff` and `history` is not the operation's. */
export function readFrom(reader: GraphReader, node: GraphNode): void {
  readers.set(node, reader);
}

export function readerOf(node: GraphNode): GraphReader | undefined {
  return readers.get(node);
}

/** Gathers the nested fields of a level into one read. */
export class Loaders {
  readonly nodes: DataLoader<NodeId, GraphNode | undefined>;
  private readonly linkLoaders = new Map<string, DataLoader<NodeId, Link[]>>();
  private readonly texts = new Map<string, Promise<Lines | undefined>>();

  constructor(private readonly reader: GraphReader) {
    this.nodes = new DataLoader(async (ids) => {
      const found = new Map((await reader.nodes(ids)).map((node) => [node.id, node]));
      return ids.map((id) => found.get(id));
    });
  }

  links(id: NodeId, type: EdgeType, direction: Direction): Promise<Link[]> {
    const loader = this.linkLoaders.get(type + direction) ?? linkLoader(this.reader, type, direction);
    this.linkLoaders.set(type + direction, loader);
    return loader.load(id);
  }

  lines(file: string): Promise<Lines | undefined> {
    const lines =
      this.texts.get(file) ?? this.reader.text(file).then((text) => (text === undefined ? undefined : new Lines(text)));
    this.texts.set(file, lines);
    return lines;
  }
}

function linkLoader(reader: GraphReader, type: EdgeType, direction: Direction): DataLoader<NodeId, Link[]> {
  return new DataLoader(async (ids) => {
    const groups = new Map(ids.map((id): [NodeId, Link[]] => [id, []]));
    const links = await reader.links(ids, [type], direction);
    links.sort((a, b) => (direction === 'out' ? (a.position ?? 0) - (b.position ?? 0) : 0) || byPlace(a.node, b.node));
    for (const link of links) groups.get(direction === 'in' ? link.target : link.source)?.push(link);
    return ids.map((id) => groups.get(id) as Link[]);
  });
}
