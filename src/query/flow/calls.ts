import type { GraphNode } from '../../core/graph/model.ts';
import type { Link } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { isSuperCall } from '../dispatch.ts';

/* What a Call or Value does, as far as the node itself tells. */

const OPERATORS = new Set(['coalesce', 'or', 'ternary', 'ternary_full', 'match']);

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

export function returnsCount({ name }: GraphNode): boolean {
  return name === 'push' || name === 'unshift';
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

/** Whether an Argument takes all the arguments that are left. */
export function isRestParameter({ detail, file, signature = '' }: GraphNode): boolean {
  return detail === 'rest' || rulesOf(file).restParameter?.test(signature) === true;
}

/** Whether a Call runs its callee and never an override, as `super.save()`, `Order.parse()` and `new` do. */
export function isExact(call: GraphNode | undefined, callee: GraphNode): boolean {
  if (!call) return false;
  if (isStatic(call)) return !rulesOf(call.file).dispatchesStaticCall(call, callee);
  return call.detail === 'constructor' || isSuperCall(call);
}

/** Whether a Call names its member through a type. */
export function isStatic({ detail }: GraphNode): boolean {
  return detail?.endsWith('_static') === true;
}

/** Whether a Call reads or writes a property or an item. */
export function isAccess({ detail }: GraphNode): boolean {
  return detail?.startsWith('access') === true;
}

/** Whether a Call reads or writes an item, as `list[0]` does. */
export function isItemAccess({ detail }: GraphNode): boolean {
  return detail === 'access_array';
}

export function isPropertyAccess(call: GraphNode): boolean {
  return isAccess(call) && !isItemAccess(call);
}

export function isOperator({ detail }: GraphNode): boolean {
  return OPERATORS.has(detail ?? '');
}

/** Whether a Call only passes an operand or an item on, and runs no code that has a name. */
export function passesOn(call: GraphNode): boolean {
  return isOperator(call) || isItemAccess(call);
}

/** A macro or an enum's case has no parameters to follow, so what goes into it is taken to come out. */
export function isWrapper({ kind, detail }: GraphNode): boolean {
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
