import { type Call, routersIn } from './call.ts';
import type { Router } from './findings.ts';
import type { Rule } from './framework.ts';
import { mayRun } from './handlers.ts';
import { fieldOf, firstOf, isText, NONE, type Value } from './values.ts';

/* The rules that several frameworks share. */

/** Makes a router whose methods have the rules under `type`. */
export function makesRouter(type: string, settings: Partial<Router> = {}): Rule {
  return (call) => call.make(type, { router: call.router(settings) });
}

/** `get(path, …middleware, handler)`, where the method's name is the verb. */
export const verbRoute: Rule = (call) => {
  const handlers = call.from(1);
  if (handlers.length === 0) return NONE;
  call.route(call.state.router, call.name, call.at(0), handlers);
  return call.receiver;
};

/** `use(path?, …)`, which takes middleware and other routers alike. */
export const usesOrMounts: Rule = (call) => {
  const { router } = call.state;
  const hasPath = isText(call.at(0)) || (call.operands.positional.length > 1 && isSetting(call.at(0)));
  const [path, values] = hasPath ? [call.at(0), call.from(1)] : ['', call.from(0)];
  const children = values.flatMap(routersIn);
  const middleware = values.filter((value) => routersIn(value).length === 0);
  for (const child of children) call.mount(router, path, child, { middleware });
  if (children.length === 0) call.use(router, path, middleware);
  if (children.length === 0 && hasPath && middleware.some(mayRun))
    call.route(router, 'ANY', path, middleware.slice(-1), { isMiddleware: true, servesBelow: true });
  return call.receiver;
};

/** `get(address)`, where the method's name is the verb. */
export const verbRequest: Rule = (call) => call.request(call.name, call.at(0, 'url', 'path'));

/** `fetch(address, { method })`. */
export const fetches: Rule = (call) => {
  const { callee, operands: made } = call.at(0).origin ?? {};
  const operands = made && callee?.is === 'library' && callee.path === 'Request' ? made : call.operands;
  call.request(firstOf(fieldOf(call.at(1), 'method'), fieldOf(operands.at(1), 'method')), operands.at(0));
};

/** `request(method, address)`. */
export const methodRequest: Rule = (call) => call.request(call.at(0, 'method'), call.at(1, 'url', 'path'));

/** Makes a client whose methods have the rules under `type`. Its base has one of these names, as a keyword or an option. */
export function makesClient(type: string, ...names: string[]): Rule {
  return (call) =>
    call.make(type, { base: firstOf(...names.flatMap((name) => [call.named(name), option(call, name)])) });
}

/** Makes a client that is bound to the application that it is given. */
export function makesTestClient(type: string): Rule {
  return (call) => call.make(type, { router: routersIn(call.at(0, 'app'))[0], base: call.named('base_url') });
}

/** Makes an emitter with events of its own. */
export function makesEmitter(type: string): Rule {
  return (call) => call.make(type, { channel: {} });
}

/** `on(name, listener)`. Without a channel, it is the emitter's own. */
export function listens(channel?: string): Rule {
  return (call) => {
    call.offer('event', channel ?? call.state.channel, call.at(0), call.at(-1));
    return call.receiver;
  };
}

/** `emit(name, …)`. */
export function emits(channel?: string): Rule {
  return (call) => call.demand('event', channel ?? call.state.channel, call.at(0));
}

/** A decorator that makes an entry point. Its label is the operand with that place or keyword, or else the function's name. */
export function marks(kind: string, position?: number, ...names: string[]): Rule {
  return (call) => {
    const label = position === undefined ? NONE : call.at(position, ...names);
    if (call.decorated !== NONE) call.entryPoint(kind, isText(label) ? label : NONE, call.decorated);
  };
}

/** A field of the first operand. */
export function option(call: Call, name: string): Value {
  return fieldOf(call.at(0), name);
}

/** Whether an unknown value is more likely a path from the settings than middleware. */
function isSetting(value: Value): boolean {
  return value.is === 'unknown' && !mayRun(value) && !value.origin && (value.node?.kind ?? 'Property') === 'Property';
}
