import DataLoader from 'dataloader';
import type { EdgeType, GraphNode, NodeId, Range } from '../../core/graph/model.ts';
import type { Direction, GraphReader, UnresolvedUse } from '../../core/graph/reader.ts';
import { explore, reach } from '../closure.ts';
import { implementersOf } from '../contracts.ts';
import { overriddenBy } from '../dispatch.ts';
import { Loaders } from '../loaders.ts';
import { Memo } from '../memo.ts';
import { isMember } from '../symbols.ts';
import { isAccess, isExact, isRestParameter } from './calls.ts';
import { contains } from './fields.ts';
import type { Hop } from './hop.ts';

/** A call or callee, and whether only dispatch joins the two. */
export interface Dispatched {
  node: GraphNode;
  dynamic: boolean;
}

/** What both directions of a flow ask of the graph. Questions about a whole level become one read. */
export class FlowGraph extends Loaders {
  /** The declarations whose every use was wanted, so that an unresolved reference to their names leaves a doubt. */
  readonly askedForUsers = new Map<NodeId, GraphNode>();
  /** The Calls whose callee was wanted and is unknown. */
  readonly unresolvedCalls = new Map<NodeId, GraphNode>();
  /** How many more hops at a depth an answer has room for. */
  roomAt: (depth: number) => number = () => Number.POSITIVE_INFINITY;
  private readonly above: DataLoader<GraphNode, GraphNode[], NodeId>;
  private readonly below: DataLoader<GraphNode, GraphNode[], NodeId>;

  constructor(
    protected readonly reader: GraphReader,
    /** Whether a call is taken to reach every override of what it names. */
    private readonly dispatches = true,
  ) {
    super(reader);
    const memo = new Memo(reader);
    const byId = { cacheKeyFn: ({ id }: GraphNode) => id };
    this.above = new DataLoader(async (nodes) => {
      const overridden = await overriddenBy(memo, nodes);
      return nodes.map(({ id }) => overridden.get(id) ?? []);
    }, byId);
    this.below = new DataLoader(async (nodes) => {
      const inherited = await implementersOf(memo, nodes);
      const overriders = await explore(reader, [...nodes, ...[...inherited.values()].flat()], ['overrides'], 'in');
      return nodes.map((node) => {
        const own = inherited.get(node.id) ?? [];
        return [...new Set([...own, ...reach(overriders, [node, ...own])])];
      });
    }, byId);
  }

  /** The Calls whose callee was wanted and is unknown, as references. */
  unresolved(): UnresolvedUse[] {
    return [...this.unresolvedCalls.values()].map((node) => {
      const [line = 0, column = 0] = node.range ?? [];
      return { node, name: node.name, sites: [[line, column, 'call']] };
    });
  }

  /** The hops of some calls, all at one depth. It stops once there are more than an answer has room for. */
  async hopsOf(
    calls: readonly Dispatched[],
    depth: number,
    follow: (call: Dispatched) => Promise<Hop[]>,
  ): Promise<Hop[]> {
    const room = this.roomAt(depth);
    let hops: Hop[] = [];
    // A call may give none, so each round takes twice as many as the last.
    for (let [at, count] = [0, room + 1]; at < calls.length && hops.length <= room; at += count, count *= 2)
      hops = hops.concat((await Promise.all(calls.slice(at, at + count).map(follow))).flat());
    return hops;
  }

  async across({ id }: GraphNode, type: EdgeType, direction: Direction): Promise<GraphNode[]> {
    return (await this.links(id, type, direction)).map(({ node }) => node);
  }

  async ownerOf(node: GraphNode): Promise<GraphNode> {
    return (node.parent && (await this.nodes.load(node.parent))) || node;
  }

  /** All that a member overrides or implements, however far up. */
  async overridden(member: GraphNode): Promise<GraphNode[]> {
    return isMember(member) ? this.above.load(member) : [];
  }

  /** All that overrides or implements one of the project's members, however far down. */
  async overriders(member: GraphNode): Promise<GraphNode[]> {
    return isMember(member) && member.file !== null ? this.below.load(member) : [];
  }

  /** The Calls that invoke, read or write a declaration, or something that it overrides. */
  async callsOf(callee: GraphNode): Promise<Dispatched[]> {
    this.askedForUsers.set(callee.id, callee);
    const calls = [callee, ...(this.dispatches ? await this.overridden(callee) : [])].map(async (named) => {
      const dynamic = named !== callee;
      const nodes = await this.across(named, 'calls', 'in');
      return nodes.filter((node) => !dynamic || !isExact(node, named)).map((node) => ({ node, dynamic }));
    });
    return (await Promise.all(calls)).flat();
  }

  /** The Calls that run a function. Reading it or assigning to it does not, unless it is an accessor. */
  async invocationsOf(callee: GraphNode): Promise<Dispatched[]> {
    return (await this.callsOf(callee)).filter(({ node }) => !isAccess(node) || callee.detail === 'accessor');
  }

  /** What a Call names, and all that overrides that. */
  async calleesOf(call: GraphNode): Promise<Dispatched[]> {
    const named = await this.across(call, 'calls', 'out');
    const open = this.dispatches ? named.filter((callee) => !isExact(call, callee)) : [];
    const overriders = (await Promise.all(open.map((node) => this.overriders(node)))).flat();
    return [...named.map((node) => ({ node, dynamic: false })), ...overriders.map((node) => ({ node, dynamic: true }))];
  }

  async isWrite(access: GraphNode): Promise<boolean> {
    return (await this.links(access.id, 'argument', 'out')).length > 0;
  }

  /** Where a type is made from its fields, each operand is also a write to the new object. This gives that object. */
  async constructionOf(write: GraphNode): Promise<GraphNode | undefined> {
    const receivers = await this.across(write, 'receiver', 'out');
    return receivers.find(
      ({ span, detail }) =>
        (detail === 'result' || detail === 'literal') && span && write.span && contains(span, write.span),
    );
  }

  async isPassedAsValue({ id, detail }: GraphNode): Promise<boolean> {
    const uses = detail === 'accessor' ? [] : await this.links(id, 'uses', 'in');
    return uses.some(({ sites }) => sites?.some(([, , role]) => role === 'read'));
  }

  /** The Values of a function's parameters. One without a body has none. */
  async parametersOf(callee: GraphNode): Promise<{ value: GraphNode; isRest: boolean }[]> {
    const inside = await this.across(callee, 'contains', 'out');
    const rest = inside.find((node) => node.kind === 'Argument' && isRestParameter(node));
    return inside
      .filter(({ kind, position }) => kind === 'Value' && position !== undefined)
      .map((value) => ({ value, isRest: value.position === rest?.position }));
  }

  /** The parameters of an unnamed function, which are Values of the declaration around it. */
  async parametersOfClosure(closure: GraphNode): Promise<GraphNode[]> {
    const [inside, lines] = await Promise.all([
      this.links(closure.parent as NodeId, 'contains', 'out'),
      this.lines(closure.file),
    ]);
    const whole = closure.span as Range;
    // Its range is that of its head, unless the front end gave it the whole, as TypeScript's does.
    const head = `${closure.range}` === `${whole}` ? undefined : closure.range;
    const isInHead = (span: Range): boolean =>
      head ? contains(head, span) : !/=>|\)[^,=]*\{/.test(lines?.slice([whole[0], whole[1], span[0], span[1]]) ?? '=>');
    return inside
      .map(({ node }) => node)
      .filter(
        ({ kind, detail, span }) =>
          kind === 'Value' && detail === 'parameter' && span && contains(whole, span) && isInHead(span),
      );
  }
}
