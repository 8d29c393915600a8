import type { GraphNode, Site } from '../../core/graph/model.ts';
import { isType } from '../symbols.ts';
import type { Call, Explorer } from './explorer.ts';
import type { ReceiverKind } from './shapes.ts';
import { holderName, isAccess, isOperator, isPhp, modifiersOf, referenceTypeOf, spellingOf } from './spelling.ts';

const MAX_STEPS = 10;
const UNKNOWN = '?';

/** What a call is made on. */
export interface Receiver {
  /** As the language writes it: `$this->repo`, `this.repo`, `Order`. */
  chain?: string;
  kind?: ReceiverKind;
  /** The property that is the immediate receiver. */
  property?: GraphNode;
  /** The parameter or local that is the immediate receiver. */
  variable?: GraphNode;
}

/** Spells the receiver of a call, by following it back through the calls that produced it. */
export async function receiverOf(graph: Explorer, call: Call, steps = MAX_STEPS): Promise<Receiver> {
  const { receiver } = call;
  if (!receiver) return implicitReceiver(call);
  const kind = variableKind(receiver);
  if (kind) return { chain: receiver.name, kind, variable: receiver };
  if (receiver.detail !== 'result') return { chain: receiver.name };
  const producer = await graph.producerOf(receiver);
  if (!producer) return { chain: UNKNOWN };
  const property = isAccess(producer.node) ? producer.callees[0] : undefined;
  return {
    chain: steps === 0 ? UNKNOWN : await spell(graph, producer, steps - 1),
    kind: isAccess(producer.node) ? 'property' : undefined,
    property,
  };
}

/** The chain, unless it is only the class of a static member. */
export function objectChain({ receiver }: Call, { chain, kind }: Receiver): string | undefined {
  return receiver || kind === 'self' || chain === UNKNOWN ? chain : undefined;
}

/** Whether a Call runs its callee and never an override: `super.save()`, `parent::run()`, `Order.parse()`, `new`. */
export function isExact(node: GraphNode | undefined, callee: GraphNode): boolean {
  if (!node || !/^constructor$|_(super|static)$/.test(node.detail ?? '')) return false;
  if (!isPhp(node) || node.detail !== 'method_static' || leadOf(node) !== 'static::'.length) return true;
  // `static::` binds late, and is as long as `parent::`, which names no method of the caller's own class.
  if (isOwn(node, callee)) return false;
  return !modifiersOf(callee).includes('static') || node.fqn.includes(`::${callee.name}()@`);
}

/** The class that `new` names, where the constructor that runs is another's. */
export async function heirBuiltBy(graph: Explorer, { node, callees: [callee] }: Call): Promise<string | undefined> {
  if (referenceTypeOf(node) !== 'instantiation' || callee?.kind !== 'Method') return undefined;
  // PHP's Call is named after the constructor, so the class is the one that is used at its place.
  const uses = isPhp(node) && node.parent ? await graph.links({ id: node.parent }, 'out', 'uses') : undefined;
  const isHere = ([line, column]: Site): boolean => line === node.range?.[0] && column === node.range[1];
  const name = uses ? uses.find((use) => isType(use.node) && use.sites?.some(isHere))?.node.name : node.name;
  return name === holderName(callee) || name?.startsWith('(') ? undefined : name;
}

/** The expression that gave a Value, for a write, whose Call keeps no text. */
export async function textOf(graph: Explorer, value: GraphNode): Promise<string> {
  const producer = await graph.producerOf(value);
  if (!producer) return value.name;
  const text = await spell(graph, producer, MAX_STEPS);
  if (isOperator(producer.node)) return text;
  return text.replace(/\(\)(?=\)?$)/, () => `(${producer.node.arguments?.join(', ') ?? ''})`);
}

export function variableKind({ detail }: GraphNode): 'param' | 'local' | undefined {
  return detail === 'parameter' ? 'param' : detail === 'local' ? 'local' : undefined;
}

/** The whole of a call, without its arguments. */
async function spell(graph: Explorer, call: Call, steps: number): Promise<string> {
  const { node, callees } = call;
  const [callee] = callees;
  if (node.detail === 'constructor') {
    const name = !isPhp(node)
      ? node.name
      : callee?.kind === 'Method'
        ? ((await heirBuiltBy(graph, call)) ?? holderName(callee))
        : callee?.name;
    return isPhp(node) ? `(new ${name ?? '?'}())` : `new ${name}()`;
  }
  if (isOperator(node) && node.detail !== 'access_array')
    return node.arguments?.length === 2 && node.detail !== 'ternary_full' && !isPhp(node)
      ? `(${node.arguments.join(` ${node.name} `)})`
      : '(…)';
  const { chain } = await receiverOf(graph, call, steps);
  if (node.detail === 'access_array') return `${chain ?? '?'}[]`;
  if (node.detail === 'function') return `${call.receiver ? chain : node.name}()`;
  const spelling = spellingOf(node);
  const isStatic = node.detail?.endsWith('_static') === true;
  const name = isPhp(node) ? node.name.replace(/^\$/, '') : node.name;
  const member = !isAccess(node) ? `${name}()` : isStatic && isPhp(node) ? `$${name}` : name;
  return chain === undefined ? member : `${chain}${isStatic ? spelling.static : spelling.instance}${member}`;
}

/** No Value stands for `this`, a parent or a class. */
function implicitReceiver({ node, callees: [callee] }: Call): Receiver {
  if (node.detail?.endsWith('_super')) return { chain: 'super', kind: 'self' };
  if (node.detail === 'method' || node.detail === 'access' || node.detail === 'access_array')
    return isPhp(node) && !mayBeOnThis(node) ? { chain: UNKNOWN } : { chain: spellingOf(node).self, kind: 'self' };
  if (!node.detail?.endsWith('_static')) return {};
  // PHP writes a call of the parent's instance method as it does a static one.
  const isOfInstance =
    isPhp(node) &&
    node.detail === 'method_static' &&
    (node.name === '__construct' || (callee?.signature !== undefined && !modifiersOf(callee).includes('static')));
  if (isOfInstance) return { chain: callee && isOwn(node, callee) ? 'self' : 'parent', kind: 'self' };
  return { chain: callee && holderName(callee) };
}

/** scip-php gives no receiver for `$this`, nor for a variable that it does not track. */
function mayBeOnThis(node: GraphNode): boolean {
  const lead = leadOf(node);
  return lead === undefined || lead === '$this->'.length || lead === '$this?->'.length;
}

/** How much text stands before the name in a Call. Unknown over several lines, or if only one end is recorded. */
function leadOf({ range, span }: GraphNode): number | undefined {
  return range && span && range[0] === span[0] && range[1] > span[1] ? range[1] - span[1] : undefined;
}

/** Whether a PHP Call lies in the class of its callee. */
function isOwn(node: GraphNode, callee: GraphNode): boolean {
  return node.fqn.startsWith(callee.fqn.replace(/[^:]*$/, ''));
}
