import { append, groupBy, remembered } from '../core/collections.ts';
import type { GraphNode } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';

/** What one question has worked out. A walk that keeps it does not go over the same relatives and namesakes at each level. */
export class Memo {
  private readonly made = new Map<unknown, unknown>();
  private readonly names = new Map<string, Promise<Map<string, GraphNode[]>>>();

  constructor(readonly reader: GraphReader) {}

  /** What a function makes. It is called the first time, so `more` must say the same each time. */
  get<Value, More extends unknown[]>(make: (reader: GraphReader, ...more: More) => Value, ...more: More): Value {
    return remembered(this.made, make, () => make(this.reader, ...more)) as Value;
  }

  /** The nodes of each name. Names that were not asked for before share one read. */
  async named(names: readonly string[]): Promise<Map<string, readonly GraphNode[]>> {
    const wanted = [...new Set(names)];
    const unread = wanted.filter((name) => !this.names.has(name));
    if (unread.length > 0) {
      const reading = this.reader.named(unread).then((nodes) => groupBy(nodes, ({ name }) => name));
      for (const name of unread) this.names.set(name, reading);
    }
    const found = await Promise.all(wanted.map((name) => this.names.get(name)));
    return new Map(wanted.map((name, at) => [name, found[at]?.get(name) ?? []]));
  }
}

/** Finds those of some nodes that have any of some keys, in the order that they were given in. */
export class NodeIndex {
  private readonly places = new Map<string, number[]>();

  constructor(
    private readonly nodes: readonly GraphNode[],
    keysOf: (node: GraphNode) => Iterable<string>,
  ) {
    for (const [at, node] of nodes.entries()) for (const key of keysOf(node)) append(this.places, key, at);
  }

  with(keys: readonly string[]): GraphNode[] {
    const places = new Set([...new Set(keys)].flatMap((key) => this.places.get(key) ?? []));
    return [...places].sort((a, b) => a - b).map((at) => this.nodes[at] as GraphNode);
  }
}
