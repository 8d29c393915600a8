import { remembered } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode, NodeId, WiredRole } from '../../core/graph/model.ts';
import type { CallSyntax } from '../../extract/sketch/expression.ts';
import type { Evaluator } from './evaluator.ts';
import type { NamedEnd, Registration, Request, Router } from './findings.ts';
import type { Frame, Spot } from './frame.ts';
import type { Framework } from './framework.ts';
import { handlerOf, wrappersOf } from './handlers.ts';
import {
  flattened,
  forced,
  isKnown,
  NONE,
  Operands,
  optionsOf,
  type State,
  text,
  textsOf,
  UNKNOWN,
  type Value,
} from './values.ts';

type Extras<Kind> = Partial<Omit<Registration & { is: Kind }, 'middleware'>> & { middleware?: Value[] };

/** A decorator or annotation, by the last part of its name. */
export interface Decorator {
  name: string;
  operands: Operands;
}

/** One call of a framework, as its rule sees it, and all that the rule can record. */
export class Call {
  /** The last part of what is called. */
  readonly name: string;
  /** What it is called on. */
  readonly receiver: Value;
  readonly state: State;
  /** The declarations that its rule has asked for by their names. */
  private readonly lookedUp = new Set<NodeId>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly framework: Framework,
    readonly spot: Spot,
    private readonly callee: Value,
    readonly operands: Operands,
    /** The function or class that it is a decorator of. */
    readonly decorated: Value = NONE,
  ) {
    const library = callee.is === 'library' ? callee : undefined;
    this.name = library?.path.slice(library.path.lastIndexOf('.') + 1) ?? '';
    this.receiver = library?.state ? callee : (library?.holder ?? NONE);
    let holder = this.receiver;
    while (holder.is === 'library' && !holder.state && holder.holder) holder = holder.holder;
    this.state = (holder.is === 'library' && holder.state) || {};
  }

  get file(): string {
    return this.spot.frame.file.path;
  }

  get paths(): readonly string[] {
    return this.evaluator.knowledge.paths;
  }

  /** Whether it is known by its looks alone: what is called is neither the project's nor a known library's. */
  get isUnknown(): boolean {
    return this.callee.is === 'library' && this.callee.isUnknown === true;
  }

  /** What the graph says is called. */
  get target(): GraphNode | undefined {
    return this.spot.frame.file.targetsAt(this.spot.at)[0];
  }

  /** The component that the file is. */
  get component(): Value {
    const { node, declarations } = this.spot.frame.file;
    const own = declarations.find(({ parent, detail }) => parent === node.id && detail === 'component');
    return { is: 'unknown', node: own ?? node };
  }

  /** The class of the method that it decorates. */
  get owner(): Value {
    const { frame } = this.spot;
    return frame.body.owner?.is === 'class' && frame.outer ? this.evaluator.of(frame.body.owner, frame.outer) : NONE;
  }

  /** An operand, by its place or its keywords. */
  at(position: number, ...names: string[]): Value {
    return this.operands.at(position, ...names);
  }

  named(name: string): Value {
    const value = this.operands.named(name);
    // The rule of a whole file has its exports for operands.
    return this.spot.at < 0 && value.node?.name === name ? this.byName(value) : value;
  }

  /** The operands from a place on, with lists opened. */
  from(position: number): Value[] {
    return this.operands.positional
      .slice(position)
      .flatMap((value) => (value.is === 'choice' ? value : flattened([value])));
  }

  /** An object whose methods have the rules under `path`. */
  make(path: string, state: State = {}): Value {
    return { is: 'library', path, state };
  }

  /** A new router, or with a key, the one that all rules get for that key. */
  router(settings: Partial<Router> = {}, key?: string): Router {
    const { routers, shared } = this.evaluator.findings;
    const make = (): Router => {
      const router = { framework: this.framework, prefix: '', registrations: [] };
      routers.push(router);
      return router;
    };
    return Object.assign(key === undefined ? make() : (remembered(shared, `router ${key}`, make) as Router), settings);
  }

  shared<Kept extends object>(key: string, initial: Kept): Kept {
    return remembered(this.evaluator.findings.shared, key, () => initial) as Kept;
  }

  /** The last of `handlers` serves the route, and those before it are its middleware. */
  route(
    router: Router | undefined,
    methods: Value | string,
    path: Value | string,
    handlers: Value[],
    extras: Extras<'route'> = {},
  ): void {
    const last = handlers.at(-1);
    if (!router || !last) return;
    if (last.is === 'choice' && !last.node) {
      for (const option of last.options) this.route(router, methods, path, [...handlers.slice(0, -1), option], extras);
      return;
    }
    const handler = this.handler(last);
    const middleware = [
      ...this.nodesOf([...(extras.middleware ?? []), ...handlers.slice(0, -1)]),
      ...wrappersOf(last, handler),
    ];
    for (const method of textsIn(methods, 'ANY'))
      for (const each of textsIn(path, '')) {
        const verb = method.toUpperCase().replace(/^(ALL|\*)$/, 'ANY');
        router.registrations.push({
          ...extras,
          is: 'route',
          spot: this.spot,
          method: verb,
          path: each,
          handler,
          middleware,
        });
      }
  }

  mount(
    router: Router | undefined,
    path: Value | string,
    child: Router | undefined,
    extras: Extras<'mount'> = {},
  ): void {
    const middleware = this.nodesOf(extras.middleware ?? []);
    for (const each of textsIn(path, ''))
      if (child)
        router?.registrations.push({ ...extras, is: 'mount', spot: this.spot, path: each, router: child, middleware });
  }

  /** Mounts the routers that a value is in this call's own, and says whether there were any. */
  mountAll(path: Value | string, value: Value): boolean {
    const { router } = this.state;
    const children = routersIn(value);
    for (const child of children) this.mount(router, path, child);
    if (router && children.length === 0 && mayBeRouter(value)) router.hasUnknownMount = true;
    return children.length > 0;
  }

  /** A new router that is mounted in this call's own. */
  group(type: string, path: Value | string, middleware: Value[] = []): Value {
    const router = this.router({ keepsSlash: this.state.router?.keepsSlash });
    this.mount(this.state.router, path, router, { middleware });
    return this.make(type, { router });
  }

  /** Middleware for the routes that are added after it, or with `isForEarlier`, for all. */
  use(router: Router | undefined, path: Value | string, values: Value[], isForEarlier = false): void {
    const middleware = this.nodesOf(values);
    for (const each of middleware.length > 0 ? textsIn(path, '') : [])
      router?.registrations.push({ is: 'middleware', spot: this.spot, path: each, middleware, isForEarlier });
  }

  request(method: Value | string, address: Value, extras: Partial<Request> = {}): void {
    const { spot, state } = this;
    const verb = typeof method === 'string' ? text(method) : method;
    this.evaluator.findings.requests.push({
      spot,
      method: verb,
      address,
      base: () => state.base ?? NONE,
      router: state.router,
      ...extras,
    });
  }

  entryPoint(kind: string, label: Value | string, value: Value): void {
    const handler = this.handler(value);
    const [written = handler.name] = textsIn(label, handler.name).filter((each) => /^[ -~]+$/.test(each));
    this.evaluator.findings.entryPoints.push({ spot: this.spot, handler, kind, label: written });
  }

  /** A handler that is run under a name: an event's listener, or a token's provider. */
  offer(role: WiredRole, channel: unknown, name: Value | string, value: Value, extras: Partial<NamedEnd> = {}): void {
    this.evaluator.findings.ends.push({
      spot: this.spot,
      role,
      channel,
      names: keysOf(name),
      handler: this.handler(value),
      ...extras,
    });
  }

  /** Runs whatever is offered under a name. */
  demand(role: WiredRole, channel: unknown, name: Value | string, extras: Partial<NamedEnd> = {}): void {
    this.evaluator.findings.ends.push({ spot: this.spot, role, channel, names: keysOf(name), ...extras });
  }

  /** Runs a function of the project, as the framework would. */
  invoke(callee: Value, ...operands: Value[]): Value {
    return this.evaluator.calls.invoke(callee, Operands.of(...operands), this.spot, true);
  }

  member(holder: Value, name: string): Value {
    const known = forced(holder);
    const isOwn = known.is === 'class' || known.is === 'object';
    return this.byName(
      (isOwn ? this.evaluator.classes.member(known, name, true) : this.evaluator.member(known, name)) ?? UNKNOWN,
    );
  }

  /** What a file exports under a name. */
  exported(file: string, name: string): Value {
    const module = forced(this.evaluator.declared(fileIdentity(file)));
    const value = (module.is === 'module' && this.evaluator.variable(name, module.frame)) || NONE;
    return value.node?.name === name ? this.byName(value) : value;
  }

  resultTypeOf(value: Value): Value {
    return value.is === 'function' && value.syntax.type ? this.evaluator.of(value.syntax.type, value.frame) : UNKNOWN;
  }

  methodsOf(value: Value): Map<string, Value> {
    const methods = this.evaluator.classes.methodsOf(value);
    for (const method of methods.values()) this.byName(method);
    return methods;
  }

  /** A method that the code itself refers to, so that a rename keeps it. */
  writtenMethod(type: Value, name: string): Value | undefined {
    return this.evaluator.classes.methodsOf(type).get(name);
  }

  /** Notes that the framework finds a value by its name, for if it is then registered. */
  byName(value: Value): Value {
    for (const { node } of value.is === 'choice' ? value.options : [value]) if (node) this.lookedUp.add(node.id);
    return value;
  }

  /** A class and its ancestors, nearest first. */
  lineOf(value: Value): Value[] {
    return this.evaluator.classes.lineOf(value);
  }

  decoratorsOf(value: Value): Decorator[] {
    const known = forced(value);
    return known.is === 'function' || known.is === 'class' ? this.decorators(known.syntax.decorators, known.frame) : [];
  }

  /** The parameters of a function, or a class's fields with the parameters of its constructor. */
  slotsOf(value: Value): { name: string; type: Value; decorators: Decorator[]; spot: Spot; isField: boolean }[] {
    const known = forced(value);
    if (known.is !== 'function' && known.is !== 'class') return [];
    const { syntax } = known;
    const frame = this.evaluator.innerFrame(known.frame, syntax.body);
    const own =
      syntax.is === 'function'
        ? syntax.parameters
        : [...syntax.body.variables.values()].flat().filter(({ type }) => type);
    const made =
      syntax.is === 'class' &&
      [...this.evaluator.classes.methodsOf(known)].find(([name]) => name === 'constructor' || name === syntax.name);
    return [
      ...own.map(({ name, at, type, decorators = [] }) => ({
        name,
        type: type ? this.evaluator.of(type, frame) : UNKNOWN,
        decorators: this.decorators(decorators, frame),
        spot: { frame, at },
        isField: syntax.is === 'class',
      })),
      ...(made ? this.slotsOf(made[1]) : []),
    ];
  }

  handler(value: Value): GraphNode {
    return this.registered(value) ?? this.spot.frame.file.ownerAt(this.spot.at);
  }

  private registered(value: Value): GraphNode | undefined {
    const handler = handlerOf(value);
    if (handler && this.lookedUp.has(handler.id)) this.evaluator.findings.lookups.push({ spot: this.spot, handler });
    return handler;
  }

  private decorators(all: readonly CallSyntax[], frame: Frame): Decorator[] {
    return all.map(({ callee, operands }) => {
      const named = this.evaluator.of(callee, frame);
      const name = named.is === 'library' ? named.path.replace(/^.*\./, '') : (named.node?.name ?? '');
      return { name, operands: this.evaluator.operands(operands, frame) };
    });
  }

  private nodesOf(values: readonly Value[]): GraphNode[] {
    return flattened(values).flatMap((value) => {
      const node = this.registered(value);
      return node ? [node, ...wrappersOf(value, node)] : [];
    });
  }
}

/** The routers that a value is, or is a member of. */
export function routersIn(value: Value): Router[] {
  return optionsOf(value).flatMap((each) => {
    if (each.is === 'list') return each.items.flatMap(routersIn);
    // An object whose class extends a router, or a property of it that the class overrides.
    const object = each.is === 'function' ? each.self : each;
    if (object?.is === 'object' && object.base) return routersIn(object.base);
    if (each.is === 'library')
      return each.state?.router?.whole ?? each.state?.router ?? (each.holder ? routersIn(each.holder) : []);
    // A router that is wrapped in middleware.
    return (
      each.origin?.operands.positional.flatMap((inner) =>
        inner.is === 'unknown' && !inner.origin ? [] : routersIn(inner),
      ) ?? []
    );
  });
}

/** Whether a value that is no known router could be one: it is no function, and no library made it. */
export function mayBeRouter(value: Value): boolean {
  const inner = value.is === 'unknown' && value.force ? value.force() : value;
  const isOfLibrary = [value, inner].some(
    ({ origin }) => origin?.callee.is === 'library' && !origin.callee.holder?.node,
  );
  return inner.is === 'unknown' && !isOfLibrary;
}

/** What a value stands for as a name: its text, or else its declaration. */
export function keysOf(name: Value | string): string[] {
  if (typeof name === 'string') return [name];
  const known = name.node?.kind === 'Class' || name.node?.kind === 'Interface' ? name : forced(name);
  const named = known.is === 'object' ? (known.of as Value) : known;
  // A library's class or constant, and not one of its variables.
  if (named.is === 'library' && !named.node && /^(?!process\.).*\.[A-Z]\w*$/.test(named.path)) return [named.path];
  return named.node && named.is !== 'text' && named.is !== 'choice' ? [named.node.id] : textsOf(named);
}

/** The paths or methods that a value gives. `absent` stands for none. */
export function textsIn(value: Value | string, absent: string): string[] {
  const all = typeof value === 'string' ? [value] : textsOf(value);
  // A setting with a default is taken to have it.
  const known = all.filter(isKnown);
  return known.length > 0 ? known : all.length > 0 ? all : [absent];
}
