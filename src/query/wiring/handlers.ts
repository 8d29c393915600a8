import type { GraphNode } from '../../core/graph/model.ts';
import { type FunctionValue, forced, type Value } from './values.ts';

/** The declaration that runs when a framework calls a value: the function itself, or the one inside its wrappers. */
export function handlerOf(value: Value): GraphNode | undefined {
  if (value.node) return value.node;
  if (value.origin) {
    const { callee, operands } = value.origin;
    const wrapped = operands.positional.findLast(mayRun);
    const holder = callee.is === 'library' && callee.holder?.is === 'class' ? callee.holder : callee;
    return (wrapped && handlerOf(wrapped)) ?? handlerOf(holder);
  }
  if (value.is === 'function') {
    const inner = handedOn(value);
    return (inner && handlerOf(inner)) ?? value.frame.file.ownerAt(value.syntax.at);
  }
  if (value.is === 'choice') return value.options.map(handlerOf).find(Boolean);
  if (value.is === 'object') return handlerOf(value.of);
  return value.is === 'unknown' && value.force ? handlerOf(forced(value)) : undefined;
}

/** The handler that a closure calls, where the function that made it was given one. */
function handedOn({ syntax, frame: { body, entry } }: FunctionValue): Value | undefined {
  const called = new Set(
    syntax.body.steps.flatMap((step) => (step.is === 'call' && step.callee.is === 'name' ? step.callee.name : [])),
  );
  const parameters = body.owner?.is === 'function' && entry ? body.owner.parameters : [];
  return parameters
    .flatMap(({ name }, at) => (called.has(name) ? (entry?.operands.at(at, name) ?? []) : []))
    .findLast(mayRun);
}

/** The project's functions that a handler is wrapped in where it is registered. */
export function wrappersOf({ origin, node }: Value, handler: GraphNode): GraphNode[] {
  if (!origin || node) return [];
  const own = origin.callee.node;
  const inner = origin.operands.positional
    .filter(mayRun)
    .flatMap((each) => [each.node ?? [], wrappersOf(each, handler)].flat());
  return [...(own ? [own] : []), ...inner].filter(({ id }) => id !== handler.id);
}

/** Whether it is a function, or is made from a function or a class of the project. */
export function mayRun(value: Value): boolean {
  const { is, node, origin } = value;
  if (node) return is === 'function' || node.kind === 'Function' || node.kind === 'Method';
  if (is === 'function' || !origin) return is === 'function';
  const { callee, operands } = origin;
  if (operands.positional.some(mayRun) || (callee.is === 'library' && callee.holder?.is === 'class')) return true;
  // What a factory gives.
  return value.is === 'unknown' && value.force !== undefined && mayRun({ ...value.force(), node: undefined });
}
