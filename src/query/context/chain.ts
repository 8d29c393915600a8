import type { GraphNode } from '../../graph/model.ts';
import type { Call, Explorer } from './explorer.ts';
import type { ReceiverKind } from './shapes.ts';
import { holderName, isAccess, isOperator, isPhp, modifiersOf, spellingOf } from './spelling.ts';

const MAX_STEPS = 10;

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
  if (!producer) return { chain: '?' };
  const property = isAccess(producer.node) ? producer.callees[0] : undefined;
  return {
    chain: steps === 0 ? '?' : await spell(graph, producer, steps - 1),
    kind: isAccess(producer.node) ? 'property' : undefined,
    property,
  };
}

export function variableKind({ detail }: GraphNode): 'param' | 'local' | undefined {
  return detail === 'parameter' ? 'param' : detail === 'local' ? 'local' : undefined;
}

/** The whole of a call, without its arguments. */
async function spell(graph: Explorer, call: Call, steps: number): Promise<string> {
  const { node, callees } = call;
  const [callee] = callees;
  if (node.detail === 'constructor') {
    const name = callee?.kind === 'Method' && isPhp(node) ? holderName(callee) : isPhp(node) ? callee?.name : node.name;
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
  const name = node.name.replace(isPhp(node) ? /^\$/ : /^$/, '');
  const member = !isAccess(node) ? `${name}()` : isStatic && isPhp(node) ? `$${name}` : name;
  return chain === undefined ? member : `${chain}${isStatic ? spelling.static : spelling.instance}${member}`;
}

/** No Value stands for `this`, a parent or a class. */
function implicitReceiver({ node, callees: [callee] }: Call): Receiver {
  if (node.detail === 'method' || node.detail === 'access' || node.detail === 'access_array') {
    const { range, span } = node;
    const isSuper = !isPhp(node) && range && span && range[0] === span[0] && range[1] - span[1] === 'super.'.length;
    return { chain: isSuper ? 'super' : spellingOf(node).self, kind: 'self' };
  }
  if (!node.detail?.endsWith('_static')) return {};
  // PHP writes a call of the parent's instance method as it does a static one.
  const isOfInstance =
    isPhp(node) &&
    node.detail === 'method_static' &&
    (node.name === '__construct' || (callee?.signature !== undefined && !modifiersOf(callee).includes('static')));
  if (isOfInstance) {
    const isOwn = callee !== undefined && node.fqn.startsWith(callee.fqn.replace(/[^:]*$/, ''));
    return { chain: isOwn ? 'self' : 'parent', kind: 'self' };
  }
  return { chain: callee && holderName(callee) };
}
