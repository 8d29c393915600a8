import type { Body, Expression } from '../../extract/sketch/expression.ts';
import { type Call, keysOf } from './call.ts';
import { forced, NONE, type Value } from './values.ts';

/** Offers a class, a factory or a value under a token. */
export function provides(call: Call, channel: string, token: Value | string, provider: Value): void {
  const methods = [...call.methodsOf(provider)].flatMap(([name, { node }]) => (node ? [[name, node] as const] : []));
  call.offer('injection', channel, token, provider, { methods: new Map(methods) });
}

/**
 * Asks for what is offered for each field and parameter of a class or function: under the token that one of the decorators
 * `naming` gives, or else under its type.
 */
export function injects(call: Call, channel: string, user: Value, naming: RegExp): void {
  const known = forced(user);
  for (const { name, type, decorators, spot } of call.slotsOf(user)) {
    const token = decorators.find((each) => naming.test(each.name))?.operands.at(0, 'value', 'name') ?? NONE;
    const names =
      token === NONE ? (type.node ? [type.node.id] : type.is === 'library' ? [type.path] : []) : keysOf(token);
    const calls = known.is === 'class' ? callsOn(name, known.syntax.body) : [];
    if (names.length > 0) call.demand('injection', channel, '', { spot, names, calls });
  }
}

/** The calls of the methods of a field, in a class's body. */
export function callsOn(field: string, body: Body): { name: string; at: number }[] {
  const isField = (holder: Expression): boolean =>
    (holder.is === 'name' ||
      (holder.is === 'member' && holder.holder.is === 'name' && holder.holder.name === 'this')) &&
    holder.name === field;
  return body.steps.flatMap((step) => {
    if (step.is === 'call')
      return step.callee.is === 'member' && isField(step.callee.holder) ? { name: step.callee.name, at: step.at } : [];
    return step.is === 'record' ? [] : callsOn(field, step.body);
  });
}
