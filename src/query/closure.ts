import { append, distinctById } from '../core/collections.ts';
import type { EdgeType, GraphNode, NodeId } from '../core/graph/model.ts';
import type { Direction, GraphReader } from '../core/graph/reader.ts';
import { HIERARCHY, ReadAhead } from './read-ahead.ts';

/** For each node, the nodes that its edges lead to. */
export type Neighbours = Map<NodeId, GraphNode[]>;

/** Follows edges from some nodes until no new node appears. It adds to `neighbours`, and reads nothing that is there. */
export async function explore(
  reader: GraphReader,
  from: readonly { id: NodeId }[],
  types: EdgeType[],
  direction: Direction,
  neighbours: Neighbours = new Map(),
): Promise<Neighbours> {
  const unread = (nodes: readonly { id: NodeId }[]): NodeId[] =>
    nodes.flatMap(({ id }) => (neighbours.has(id) ? [] : neighbours.set(id, []) && id));
  const ahead = types.every((type) => HIERARCHY.includes(type)) ? new ReadAhead(reader) : undefined;
  for (let level = unread(from); level.length > 0; ) {
    const links = await reader.links(level, types, direction);
    for (const { source, target, node } of links) append(neighbours, direction === 'in' ? target : source, node);
    const reached = links.map(({ node }) => node);
    await ahead?.from(reached);
    level = unread(reached);
  }
  return neighbours;
}

/** What lies beyond some nodes, short of those that it `stopsAt`. */
export function reach(
  neighbours: Neighbours,
  from: readonly { id: NodeId }[],
  stopsAt?: (node: GraphNode) => boolean,
): GraphNode[] {
  const found = new Map<NodeId, GraphNode>();
  // A Set's loop also visits what is added during it.
  const visited = new Set(from.map(({ id }) => id));
  for (const id of visited) {
    for (const node of neighbours.get(id) ?? []) {
      if (stopsAt?.(node)) continue;
      found.set(node.id, node);
      visited.add(node.id);
    }
  }
  return [...found.values()];
}

export interface SummaryRule<Value> {
  types: EdgeType[];
  direction: Direction;
  /** What some nodes have of their own. Those that have nothing are left out. */
  own(nodes: GraphNode[], neighbours: Neighbours): Promise<Iterable<readonly [NodeId, Value]>>;
  /** Gives `known` itself if `more` adds nothing to it. By default, any value is as good as another. */
  join?(known: Value, more: Value): Value;
}

/**
 * Sums up a node and all that lies beyond it, such as whether a class or any ancestor is a library's. Each node is
 * worked out once, from its neighbours. To list what lies beyond each of N classes in a chain would take N² steps.
 */
export class Summaries<Value> {
  /** Of the nodes that have been summed up. */
  readonly neighbours: Neighbours = new Map();
  private readonly values = new Map<NodeId, Value>();
  private readonly summed = new Set<NodeId>();
  private last: Promise<void> = Promise.resolve();

  constructor(
    private readonly reader: GraphReader,
    private readonly rule: SummaryRule<Value>,
  ) {}

  /** The values that are known once these nodes are summed up. */
  async of(nodes: readonly GraphNode[]): Promise<ReadonlyMap<NodeId, Value>> {
    // In turn, so that none builds on what another has half done.
    this.last = this.last.then(() => this.add(nodes));
    await this.last;
    return this.values;
  }

  private async add(from: readonly GraphNode[]): Promise<void> {
    const { neighbours, values, summed, rule } = this;
    const isSummed = ({ id }: GraphNode): boolean => summed.has(id);
    const start = from.filter((node) => !isSummed(node));
    if (start.length === 0) return;
    await explore(this.reader, start, rule.types, rule.direction, neighbours);
    const nodes = distinctById([...start, ...reach(neighbours, start, isSummed)]);
    const grown = new Set<NodeId>();
    const give = (id: NodeId, more: Value): void => {
      const known = values.get(id);
      const value = known === undefined ? more : (rule.join?.(known, more) ?? known);
      if (value === known) return;
      values.set(id, value);
      grown.add(id);
    };
    for (const [id, value] of await rule.own(nodes, neighbours)) give(id, value);
    const behind = new Map<NodeId, NodeId[]>();
    for (const { id } of nodes) {
      summed.add(id);
      for (const next of neighbours.get(id) ?? []) {
        append(behind, next.id, id);
        if (values.has(next.id)) grown.add(next.id);
      }
    }
    // What is added again after it was deleted is visited again.
    for (const id of grown) {
      grown.delete(id);
      for (const other of behind.get(id) ?? []) give(other, values.get(id) as Value);
    }
  }
}

/** A `join` of sets. */
export function union<Item>(known: ReadonlySet<Item>, more: ReadonlySet<Item>): ReadonlySet<Item> {
  return [...more].every((item) => known.has(item)) ? known : new Set([...known, ...more]);
}
