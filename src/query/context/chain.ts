import type { GraphNode, Site } from '../../core/graph/model.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { excerpt, MAX_EXPRESSION } from '../../extract/text.ts';
import { isItemAccess, isOperator, isPropertyAccess, isStatic, passesOn } from '../flow/calls.ts';
import { isType } from '../symbols.ts';
import type { Call, Explorer } from './explorer.ts';
import { holderName, labelOf, relationOf } from './spelling.ts';

const MAX_STEPS = 10;
const UNKNOWN = '?';

/** What a call is made on. */
export interface Receiver {
  /** As the language writes it: `$this->repo`, `this.repo`, `Order`. */
  chain?: string;
  kind?: 'property' | 'param' | 'local' | 'self';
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
  if (receiver.detail !== 'result')
    return { chain: receiver.name === 'default' ? await writtenText(graph, receiver) : receiver.name };
  const producer = await graph.producerOf(receiver);
  if (!producer) return { chain: UNKNOWN };
  const property = isPropertyAccess(producer.node) ? producer.callees[0] : undefined;
  return {
    chain: steps === 0 ? UNKNOWN : await spell(graph, producer, steps - 1),
    kind: isPropertyAccess(producer.node) ? 'property' : undefined,
    property,
  };
}

/** The chain, unless it is only the class of a static member. */
export function objectChain({ receiver }: Call, { chain, kind }: Receiver): string | undefined {
  return receiver || kind === 'self' || chain === UNKNOWN ? chain : undefined;
}

/** The class that `new` names, where the constructor that runs is another's. */
export async function heirBuiltBy(graph: Explorer, { node, callees: [callee] }: Call): Promise<string | undefined> {
  if (relationOf(node) !== 'instantiation' || callee?.kind !== 'Method') return undefined;
  // Where a Call is named after the constructor, the class is the one that is used at its place.
  const uses =
    !rulesOf(node.file).namesConstructedClass && node.parent
      ? await graph.links({ id: node.parent }, 'out', 'uses')
      : undefined;
  const isHere = ([line, column]: Site): boolean => line === node.range?.[0] && column === node.range[1];
  const name = uses ? uses.find((use) => isType(use.node) && use.sites?.some(isHere))?.node.name : node.name;
  return name === holderName(callee) || name?.startsWith('(') ? undefined : name;
}

/** The expression that gave a Value, for a write, whose Call keeps no text. */
export async function textOf(graph: Explorer, value: GraphNode): Promise<string> {
  const producer = await graph.producerOf(value);
  if (!producer) return value.detail === 'literal' || value.name === 'default' ? writtenText(graph, value) : value.name;
  const text = await spell(graph, producer, MAX_STEPS);
  if (passesOn(producer.node)) return text;
  return text.replace(/\(\)(?=\)?$)/, () => `(${producer.node.arguments?.join(', ') ?? ''})`);
}

/** For a Value whose name says little: a literal, or a default export under the name that it was imported as. */
async function writtenText(graph: Explorer, { file, span, name }: GraphNode): Promise<string> {
  const text = span && (await graph.flow.lines(file))?.slice(span);
  return text ? excerpt(text, 0, text.length, MAX_EXPRESSION) : name;
}

export function variableKind({ detail }: GraphNode): 'param' | 'local' | undefined {
  return detail === 'parameter' ? 'param' : detail === 'local' ? 'local' : undefined;
}

/** The whole of a call, without its arguments. */
async function spell(graph: Explorer, call: Call, steps: number): Promise<string> {
  const { node, callees } = call;
  const [callee] = callees;
  const rules = rulesOf(node.file);
  if (node.detail === 'constructor') {
    if (rules.namesConstructedClass) return rules.construction(node.name);
    const built = callee?.kind === 'Method' ? ((await heirBuiltBy(graph, call)) ?? holderName(callee)) : callee?.name;
    return rules.construction(built ?? UNKNOWN);
  }
  if (isOperator(node))
    return node.arguments?.length === 2 && node.detail !== 'ternary_full' && rules.namesOperators
      ? `(${node.arguments.join(` ${node.name} `)})`
      : '(…)';
  const { chain } = await receiverOf(graph, call, steps);
  if (isItemAccess(node)) return `${chain ?? UNKNOWN}[]`;
  if (node.detail === 'function') return `${call.receiver ? chain : node.name}()`;
  return chain === undefined ? labelOf(node) : rules.member(chain, labelOf(node), isStatic(node));
}

/** No Value stands for `this`, a parent or a class. */
function implicitReceiver({ node, callees: [callee] }: Call): Receiver {
  if (node.detail?.endsWith('_super')) return { chain: rulesOf(node.file).parent, kind: 'self' };
  const isOnObject = node.detail === 'method' || node.detail === 'access' || isItemAccess(node);
  if (!isOnObject && !isStatic(node)) return {};
  const rules = rulesOf(node.file);
  const special = rules.implicitReceiver?.(node, callee);
  if (special) return { chain: special.text, kind: special.isSelf ? 'self' : undefined };
  return isOnObject ? { chain: rules.self, kind: 'self' } : { chain: callee && holderName(callee) };
}
