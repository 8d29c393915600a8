import DataLoader from 'dataloader';
import type { NodeId } from '../../core/graph/ids.ts';
import type { EdgeType, GraphNode, Range } from '../../core/graph/model.ts';
import type { Direction, GraphReader, Link } from '../../core/graph/reader.ts';
import { explore, inheritedImplementations, isSuperCall, overriddenBy, reach } from '../dispatch.ts';
import { Loaders } from '../loaders.ts';
import { isMember } from '../symbols.ts';
import { contains } from './fields.ts';

/** A call or callee, and whether only dispatch joins the two. */
export interface Joined {
  node: GraphNode;
  dynamic: boolean;
}

const OPERATORS = new Set(['coalesce', 'or', 'ternary', 'ternary_full', 'match']);

/** What both directions of a flow ask of the graph. Questions about a whole level become one read. */
export class Ways extends Loaders {
  /** The declarations whose every use was wanted, so that an unresolved reference to their names leaves a doubt. */
  readonly surveyed = new Map<NodeId, GraphNode>();
  /** The Calls whose callee was wanted and is unknown. */
  readonly unknown = new Map<NodeId, GraphNode>();
  private readonly above: DataLoader<GraphNode, GraphNode[], NodeId>;
  private readonly below: DataLoader<GraphNode, GraphNode[], NodeId>;

  constructor(reader: GraphReader) {
    super(reader);
    const byId = { cacheKeyFn: ({ id }: GraphNode) => id };
    this.above = new DataLoader(async (nodes) => {
      const overridden = await overriddenBy(reader, nodes);
      return nodes.map(({ id }) => overridden.get(id) ?? []);
    }, byId);
    this.below = new DataLoader(async (nodes) => {
      const inherited = await inheritedImplementations(reader, nodes);
      const overriders = await explore(
        reader,
        [...nodes.filter(isMember), ...[...inherited.values()].flat()],
        ['overrides'],
        'in',
      );
      return nodes.map((node) => {
        const own = inherited.get(node.id) ?? [];
        return [...new Set([...own, ...reach(overriders, [node, ...own])])];
      });
    }, byId);
  }

  async across({ id }: GraphNode, type: EdgeType, direction: Direction): Promise<GraphNode[]> {
    return (await this.links(id, type, direction)).map(({ node }) => node);
  }

  async ownerOf(node: GraphNode): Promise<GraphNode> {
    return (node.parent && (await this.nodes.load(node.parent))) || node;
  }

  /** The Calls that invoke, read or write a declaration, or something that it overrides. */
  async callsOf(callee: GraphNode): Promise<Joined[]> {
    this.surveyed.set(callee.id, callee);
    const named = [callee, ...(await this.above.load(callee))];
    const calls = await Promise.all(named.map((node) => this.across(node, 'calls', 'in')));
    return calls.flatMap((some, at) =>
      some.filter((node) => at === 0 || !isSuperCall(node)).map((node) => ({ node, dynamic: at > 0 })),
    );
  }

  /** What a Call names, and all that overrides that. */
  async calleesOf(call: GraphNode): Promise<Joined[]> {
    const named = await this.across(call, 'calls', 'out');
    const own = isSuperCall(call) ? [] : named.filter(({ file }) => file !== null);
    const overriders = (await Promise.all(own.map((node) => this.below.load(node)))).flat();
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
    const rest = inside.find(({ kind, detail }) => kind === 'Argument' && detail === 'rest');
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

/** The methods of libraries' collections that keep what they are given. */
const KEEPERS = new Set([
  'push',
  'unshift',
  'splice',
  'add',
  'set',
  'append',
  'put',
  'extend',
  'insert',
  'update',
  'addAll',
]);

export function keeps({ name }: GraphNode): boolean {
  return KEEPERS.has(name);
}

/**
 * Whether an argument can fill a parameter. What is spread fills all from there on, as does a tagged template, which ends
 * where its call does. JSX puts all in the first.
 */
export function fills(
  call: GraphNode,
  argument: { position?: number; node?: GraphNode },
  parameter: number,
  isRest: boolean,
): boolean {
  if (call.detail === 'jsx') return parameter === 0;
  const { position = 0, node } = argument;
  const text = call.arguments?.[position] ?? '';
  const isSpread =
    text.startsWith('...') || (text.startsWith('`') && `${node?.span?.slice(2)}` === `${call.span?.slice(2)}`);
  return position === parameter || (isRest && position > parameter) || (isSpread && position < parameter);
}

/** Unlike in `context`, `list[0]` is an access here and no operator, as a value can be stored through it. */
export function isAccess({ detail }: GraphNode): boolean {
  return detail?.startsWith('access') === true;
}

export function isOperator({ detail }: GraphNode): boolean {
  return OPERATORS.has(detail ?? '');
}

/** A macro or an enum's case has no parameters to follow, so what goes into it is taken to come out. */
export function isWrapper({ node: { kind, detail } }: Joined): boolean {
  return kind === 'EnumCase' || detail === 'macro';
}

/** The test of `a ? b : c` chooses a value and is not one. */
export function isCondition(call: GraphNode, { position }: Link): boolean {
  return call.detail === 'ternary_full' && position === 0;
}

export function isClosure({ detail, name }: GraphNode): boolean {
  return detail === 'literal' && name === '(function)';
}

export function isObject({ detail, name }: GraphNode): boolean {
  return detail === 'literal' && name === '(object)';
}
