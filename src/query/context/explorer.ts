import DataLoader from 'dataloader';
import { groupBy, remembered } from '../../core/collections.ts';
import { isBodyId } from '../../core/graph/ids.ts';
import type { EdgeType, GraphNode, NodeId } from '../../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../../core/graph/reader.ts';
import { FlowGraph } from '../flow/graph.ts';
import { nodeLoader } from '../loaders.ts';
import { byPlace, isCallable } from '../symbols.ts';

export interface Switches {
  impl?: boolean;
  direct?: boolean;
  withImports?: boolean;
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
  // Alone, as the store then remembers them for the search for possible uses.
  ['in', ['uses']],
  ['in', ['calls']],
  ['in', ['extends', 'implements', 'uses_trait', 'overrides', 'receiver', 'argument', 'produces', 'assigned_from']],
  ['in', ['type_hint']],
];

/** One query's way into the graph. It batches reads made together, remembers them, and answers in a stable order. */
export class Explorer {
  /** Where an unresolved reference could be missing from the answer. */
  readonly askedForUsers = new Set<GraphNode>();
  readonly askedForUses = new Set<NodeId>();
  /** Values are followed as `flow` follows them. */
  readonly flow: FlowGraph;

  private readonly bundles: DataLoader<NodeId, Link[]>[];
  private readonly nodes: DataLoader<NodeId, GraphNode | undefined>;
  private readonly insides = new DataLoader((ids: readonly NodeId[]) => this.readInsides(ids));
  private readonly results = new Map<string, Promise<unknown>>();
  private readonly producers = new Map<NodeId, GraphNode>();

  constructor(
    private readonly reader: GraphReader,
    readonly switches: Switches,
  ) {
    this.bundles = BUNDLES.map(([direction, types]) => new DataLoader((ids) => this.read(ids, types, direction)));
    this.nodes = nodeLoader(reader);
    this.flow = new FlowGraph(reader, switches.impl === true);
  }

  /** Works a thing out once, however many paths lead to it. */
  remember<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    return remembered(this.results, key, work) as Promise<Result>;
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
    const next = async (node: GraphNode): Promise<GraphNode[]> =>
      (await this.links(node, direction, ...types)).map((link) => link.node);
    return (await spread([start], next)).slice(1);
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
    if (!isCallable(callable)) return [];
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

/** Some nodes, then all that `next` leads to from them, a level at a time. */
export async function spread(
  start: readonly GraphNode[],
  next: (node: GraphNode) => Promise<GraphNode[]>,
): Promise<GraphNode[]> {
  const found = new Map(start.map((node) => [node.id, node]));
  for (let level = start; level.length > 0; ) {
    const reached = await gather(level, next);
    level = reached.filter((node) => !found.has(node.id) && found.set(node.id, node));
  }
  return [...found.values()];
}

/** Groups items by a key, in order of first appearance. */
export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  return [...groupBy(items, keyOf).values()] as [Item, ...Item[]][];
}
