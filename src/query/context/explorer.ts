import DataLoader from 'dataloader';
import { groupBy as groupsByKey } from '../../base/collections.ts';
import { isBodyId, type NodeId } from '../../graph/ids.ts';
import type { EdgeType, GraphNode } from '../../graph/model.ts';
import type { Direction, GraphReader, Link } from '../../graph/reader.ts';
import { byPlace } from '../page.ts';

export interface Switches {
  impl?: boolean | null;
  direct?: boolean | null;
  withImports?: boolean | null;
}

/** A Call with the nodes that its edges reach. */
export interface Call {
  node: GraphNode;
  /** Several, for a call on a union. */
  callees: GraphNode[];
  receiver?: GraphNode;
  /** By position. */
  passed: Map<number, GraphNode>;
  result?: GraphNode;
}

/** Edge types that are read together, so that the many questions of one level make few statements. */
const BUNDLES: readonly [Direction, EdgeType[]][] = [
  ['out', ['contains']],
  ['out', ['uses']],
  [
    'out',
    [
      'extends',
      'implements',
      'uses_trait',
      'overrides',
      'type_hint',
      'calls',
      'receiver',
      'argument',
      'produces',
      'assigned_from',
      'type_of',
    ],
  ],
  ['in', ['uses', 'calls']],
  ['in', ['extends', 'implements', 'uses_trait', 'overrides', 'receiver', 'argument', 'produces', 'assigned_from']],
  ['in', ['type_hint']],
];

/** One query's way into the graph. It batches reads made together, remembers them, and answers in a stable order. */
export class Explorer {
  /** Where an unresolved reference could be missing from the answer. */
  readonly askedForUsers = new Set<GraphNode>();
  readonly askedForUses = new Set<NodeId>();

  private readonly bundles: DataLoader<NodeId, Link[]>[];
  private readonly nodes: DataLoader<NodeId, GraphNode | undefined>;
  private readonly insides = new DataLoader((ids: readonly NodeId[]) => this.readInsides(ids));
  private readonly remembered = new Map<string, Promise<unknown>>();
  private readonly producers = new Map<NodeId, GraphNode>();

  constructor(
    private readonly reader: GraphReader,
    readonly switches: Switches,
  ) {
    this.bundles = BUNDLES.map(([direction, types]) => new DataLoader((ids) => this.read(ids, types, direction)));
    this.nodes = new DataLoader(async (ids) => {
      const found = new Map((await reader.nodes(ids)).map((node) => [node.id, node]));
      return ids.map((id) => found.get(id));
    });
  }

  /** Works a thing out once, however many paths lead to it. */
  remember<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    if (!this.remembered.has(key)) this.remembered.set(key, work());
    return this.remembered.get(key) as Promise<Result>;
  }

  /** The types must be of one bundle. */
  async links(
    { id }: Pick<GraphNode, 'id'>,
    direction: Direction,
    ...types: [EdgeType, ...EdgeType[]]
  ): Promise<Link[]> {
    const at = BUNDLES.findIndex((bundle) => bundle[0] === direction && bundle[1].includes(types[0]));
    const links = await (this.bundles[at] as DataLoader<NodeId, Link[]>).load(id);
    return links.filter(({ type }) => types.includes(type));
  }

  async from(node: GraphNode, ...types: [EdgeType, ...EdgeType[]]): Promise<GraphNode[]> {
    return (await this.links(node, 'out', ...types)).map((link) => link.node);
  }

  async into(node: GraphNode, ...types: [EdgeType, ...EdgeType[]]): Promise<GraphNode[]> {
    return (await this.links(node, 'in', ...types)).map((link) => link.node);
  }

  /** Everything that edges of these types lead to in any number of steps, nearest first. */
  async closure(start: GraphNode, direction: Direction, ...types: [EdgeType, ...EdgeType[]]): Promise<GraphNode[]> {
    const found = new Map([[start.id, start]]);
    for (let level = [start]; level.length > 0; ) {
      const links = await Promise.all(level.map((node) => this.links(node, direction, ...types)));
      level = [];
      for (const { node } of links.flat()) {
        if (!found.has(node.id)) level.push(node);
        found.set(node.id, node);
      }
    }
    return [...found.values()].slice(1);
  }

  async parentOf({ parent }: GraphNode): Promise<GraphNode | undefined> {
    return parent && this.nodes.load(parent);
  }

  /** The declarations directly inside a node. */
  async membersOf(node: GraphNode): Promise<GraphNode[]> {
    return (await this.from(node, 'contains')).filter(({ id }) => !isBodyId(id));
  }

  /** The declarations inside a node, at any depth. */
  declarationsIn(node: GraphNode): Promise<GraphNode[]> {
    this.nodes.prime(node.id, node);
    return this.insides.load(node.id);
  }

  async argumentsOf(callable: GraphNode): Promise<GraphNode[]> {
    if (callable.kind !== 'Method' && callable.kind !== 'Function') return [];
    const inside = callable.file === null ? [] : await this.from(callable, 'contains');
    return inside.filter(({ kind }) => kind === 'Argument').sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
  }

  async valueOfArgument(argument: GraphNode): Promise<GraphNode | undefined> {
    const owner = await this.parentOf(argument);
    const inside = owner ? await this.from(owner, 'contains') : [];
    return inside.find(
      ({ kind, position }) => kind === 'Value' && position !== undefined && position === argument.position,
    );
  }

  async call(node: GraphNode): Promise<Call> {
    const links = await this.links(node, 'out', 'calls', 'receiver', 'argument', 'produces');
    const of = (wanted: EdgeType): Link[] => links.filter(({ type }) => type === wanted);
    const result = of('produces')[0]?.node;
    if (result) this.producers.set(result.id, node);
    return {
      node,
      callees: of('calls').map((link) => link.node),
      receiver: of('receiver')[0]?.node,
      passed: new Map(of('argument').map((link) => [link.position ?? 0, link.node])),
      result,
    };
  }

  /** The Call whose result a Value is. */
  async producerOf(value: GraphNode | undefined): Promise<Call | undefined> {
    if (value?.detail !== 'result') return undefined;
    const node = this.producers.get(value.id) ?? (await this.into(value, 'produces'))[0];
    return node && this.call(node);
  }

  private async readInsides(ids: readonly NodeId[]): Promise<GraphNode[][]> {
    const all = new Map((await this.reader.declarationsIn(ids)).toSorted(byPlace).map((node) => [node.id, node]));
    const found = new Map(ids.map((id): [NodeId, GraphNode[]] => [id, []]));
    for (const node of all.values()) {
      this.nodes.prime(node.id, node);
      for (let above = node.parent; above; above = all.get(above)?.parent) found.get(above)?.push(node);
    }
    return [...found.values()];
  }

  private async read(ids: readonly NodeId[], types: EdgeType[], direction: Direction): Promise<Link[][]> {
    const found = new Map(ids.map((id): [NodeId, Link[]] => [id, []]));
    for (const link of await this.reader.links(ids, types, direction)) {
      found.get(direction === 'in' ? link.target : link.source)?.push(link);
      if (!isBodyId(link.node.id)) this.nodes.prime(link.node.id, link.node);
    }
    return [...found.values()].map((links) =>
      links.sort((a, b) => byPlace(a.node, b.node) || (a.position ?? 0) - (b.position ?? 0)),
    );
  }
}

/** Maps the items together, so that their reads fall into one batch, and joins the lists. */
export async function gather<Item, Found>(
  items: readonly Item[],
  find: (item: Item) => Promise<Found[]>,
): Promise<Found[]> {
  return (await Promise.all(items.map(find))).flat();
}

/** Groups items by a key, in order of first appearance. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  return [...groupsByKey(items, keyOf).values()] as [Item, ...Item[]][];
}
