import type { Node } from '../../tree.ts';
import { namespaceAt } from '../namespaces.ts';
import {
  type Argument,
  argumentsOf,
  builtInCalled,
  CLOSURES,
  contentOf,
  definedBy,
  isCallableOf,
  isKeyword,
  isName,
  keywordOf,
  lastName,
} from '../nodes.ts';
import type { Body } from './body.ts';
import { type ClassInfo, CONSTRUCTOR, type Member, methodKey } from './model.ts';
import { isReplacedBy, parameterFor } from './references.ts';
import {
  type Bindings,
  callableOf,
  isUnknown,
  NEVER,
  objectOf,
  orUnknown,
  SCALAR,
  STATIC,
  substitute,
  type Type,
  UNKNOWN,
  union,
} from './types.ts';

/** Something that may be called, with what is known of its class's templates. */
interface Callee {
  typed: Member;
  bindings: Bindings;
}

/** That an argument is of a type if its call has some result. */
export interface Asserted {
  value: Node;
  type: Type;
  when?: boolean;
}

const PHPUNIT_LINK = /^PHPUnit\\Framework\\Attributes\\(DataProvider|Depends)/;
const PUSHES = /^array_(push|unshift)$/;
const isOfFunction = (id: string): boolean => !id.includes(':');

/** Resolves calls and constructions, and works out what they give. */
export class Calls {
  private readonly asserted = new Map<Node, Asserted[]>();

  constructor(private readonly body: Body) {}

  /** Those of a call that has been read. */
  assertionsOf(call: Node): readonly Asserted[] {
    return this.asserted.get(call) ?? [];
  }

  function(call: Node): Type {
    const { body } = this;
    const { expressions, file, tools } = body;
    const name = call.get('function');
    if (!name) return UNKNOWN;
    if (!isName(name)) return this.ofValue(call, expressions.of(name));
    const [first, ...others] = argumentsOf(call);
    const builtIn = builtInCalled(call);
    if (isKeyword(name)) {
      this.call(call, []);
      if (builtIn === 'exit' || builtIn === 'die') body.flow = body.flow.ended();
      return builtIn === 'eval' ? UNKNOWN : SCALAR;
    }
    const found = tools.codebase.named('function', namespaceAt(name).candidates('function', name.text)) as
      | Member
      | undefined;
    if (found) file.occurrences.refer(lastName(name), [found.symbol]);
    if (builtIn === 'assert' && first) {
      [body.flow] = body.conditions.test(first.value);
      expressions.all(others.map(({ value }) => value));
      return SCALAR;
    }
    file.define(definedBy(call));
    const result = this.call(call, found ? [{ typed: found, bindings: new Map() }] : []);
    for (const { value } of first && PUSHES.test(builtIn) ? others : [])
      body.variables.addItem((first as Argument).value, expressions.lastTypeOf(value) ?? UNKNOWN);
    return result;
  }

  method(call: Node): Type {
    const { expressions, home, tools } = this.body;
    const [scope, object, name] = [call.get('scope'), call.get('object'), call.get('name')];
    const holder = scope ? expressions.className(scope, false) : object ? expressions.of(object) : UNKNOWN;
    if (name?.type !== 'name') {
      if (name) expressions.of(name);
      return this.call(call, []);
    }
    const lookup = tools.members.on(holder, {
      key: methodKey(name.text),
      from: home?.info,
      isStatic: scope !== undefined,
    });
    expressions.refer(name, lookup);
    // After `parent::`, `static` is still the caller's class.
    const callees = lookup.found.map(({ typed, bindings }) => ({
      typed,
      bindings: scope?.type === 'relative_scope' && home ? new Map(bindings).set(STATIC, home.self) : bindings,
    }));
    const result = this.call(call, callees);
    return lookup.isUnsure && lookup.found.every(({ owner, member }) => !isTag(owner, member))
      ? union([result, UNKNOWN])
      : result;
  }

  construction(node: Node): Type {
    const { expressions, file, tools } = this.body;
    const [written] = node.children;
    if (!written) return UNKNOWN;
    const isAnonymous = written.type === 'anonymous_class';
    const declared = isAnonymous ? file.class(written) : undefined;
    if (declared) file.occurrences.refer(keywordOf(written), [declared.symbol]);
    const type = isAnonymous ? (declared ? objectOf(declared.name) : UNKNOWN) : expressions.className(written);
    const [atom, other] = type;
    const info = atom?.is === 'object' && !other ? tools.codebase.classNamed(atom.name) : undefined;
    if (!isAnonymous && (!isName(written) || written.text === 'static'))
      this.referToConstructors(node, type, isName(written));
    if (node.type === 'attribute' && atom?.is === 'object' && PHPUNIT_LINK.test(atom.name)) this.referToTests(node);
    const call = isAnonymous ? written : node;
    const made = info && tools.members.of(info, CONSTRUCTOR);
    const templates = new Set(info?.templates.map(({ id }) => id));
    const [inferred] = this.bind(argumentsOf(call), made ? [{ typed: made.typed, bindings: new Map() }] : [], (id) =>
      templates.has(id),
    );
    if (!info || !inferred || templates.size === 0) return type;
    return objectOf(
      info.name,
      info.templates.map((template) => orUnknown(substitute([template], inferred, true))),
    );
  }

  /** A call of a closure, or of an object with `__invoke`, which is recorded at the bracket. */
  private ofValue(call: Node, type: Type): Type {
    const lookup = this.body.tools.members.on(
      type.filter(({ is }) => is !== 'callable'),
      { key: methodKey('__invoke') },
    );
    this.referAtBracket(
      call,
      lookup.found.map(({ member }) => member),
    );
    const result = this.call(call, lookup.found);
    if (this.body.file.hasClosureWithReference)
      for (const { value } of argumentsOf(call)) this.body.variables.doubt(value);
    const others = type.map((atom) =>
      atom.is === 'callable'
        ? atom.result
        : atom.is === 'null' || atom.is === 'array' || atom.is === 'object'
          ? NEVER
          : UNKNOWN,
    );
    return orUnknown(union([lookup.found.length > 0 ? result : NEVER, ...others]));
  }

  /** `new static` and `new $class` may run the constructor of any heir. */
  private referToConstructors(node: Node, type: Type, isNamed: boolean): void {
    const { codebase, members } = this.body.tools;
    const classes = type
      .flatMap((atom) => (atom.is === 'template' ? atom.bound : atom))
      .flatMap((atom) => (atom.is === 'object' && codebase.classNamed(atom.name)) || []);
    const own = isNamed ? [] : classes.flatMap((info) => members.of(info, CONSTRUCTOR)?.member ?? []);
    this.referAtBracket(node, [
      ...own,
      ...classes.flatMap((info) => (codebase.own.has(info) ? members.redeclared(info, CONSTRUCTOR) : [])),
    ]);
  }

  private referAtBracket(call: Node, members: readonly Member[]): void {
    const [{ start } = { start: -1 }] = call.ofType('arguments');
    if (start >= 0)
      this.body.file.occurrences.refer(
        { start, end: start + 1 },
        members.map(({ symbol }) => symbol),
      );
  }

  /** The method in `#[DataProvider('cases')]` or `#[DataProviderExternal(Cases::class, 'all')]`. */
  private referToTests(attribute: Node): void {
    const { expressions, home, tools } = this.body;
    const [first, second] = argumentsOf(attribute).map(({ value }) => value);
    const holder = first && second && !contentOf(first) ? expressions.of(first) : (home?.self ?? UNKNOWN);
    const name = contentOf(first) ?? contentOf(second);
    if (name) expressions.refer(name, tools.members.on(holder, { key: methodKey(name.text) }));
  }

  private call(call: Node, callees: readonly Callee[]): Type {
    const { body } = this;
    const args = argumentsOf(call);
    const inferred = this.bind(args, callees, isOfFunction);
    const results = callees.map(({ typed }, at) => this.resultOf(typed, inferred[at] as Bindings));
    const result = callees.length > 0 ? union(results) : UNKNOWN;
    if (isCallableOf(call)) return callableOf(result);
    const [only, other] = callees;
    const asserted = (other ? [] : (only?.typed.assertions ?? [])).flatMap(
      ({ parameter, type, when }): Asserted | [] => {
        const value = args.find(
          (arg, at) => parameterFor(only?.typed as Member, labelOf(arg, at))?.name === parameter,
        )?.value;
        return value ? { value, when, type: substitute(type, inferred[0] as Bindings, true) } : [];
      },
    );
    this.asserted.set(call, asserted);
    for (const { value, type, when } of asserted)
      if (when === undefined) body.flow = body.conditions.narrowed(value, type);
    if (
      callees.length > 0 &&
      callees.every(({ typed }) => (typed.native ?? typed.doc)?.length === 0 || typed.doc?.length === 0)
    )
      body.flow = body.flow.ended();
    return orUnknown(result);
  }

  private resultOf(typed: Member, bindings: Bindings): Type {
    return this.body.tools.relations.declared(typed, bindings);
  }

  /** Reads the arguments, and gives for each callee what its templates and parameters stand for. */
  private bind(
    args: readonly Argument[],
    callees: readonly Callee[],
    isOpen: (id: string) => boolean,
  ): Map<string, Type>[] {
    const { body } = this;
    const { relations } = body.tools;
    const all = callees.map(({ bindings }) => new Map(bindings));
    const isClosure = ({ value }: Argument): number => Number(CLOSURES.includes(value.type));
    // The other arguments tell what a closure is called with.
    for (const [at, arg] of [...args.entries()].sort((a, b) => isClosure(a[1]) - isClosure(b[1]))) {
      const parameters = callees.map(({ typed }) => parameterFor(typed, labelOf(arg, at)));
      const [first] = parameters;
      const { value, isSpread } = arg;
      const expected = first?.doc?.find((atom) => atom.is === 'callable');
      const given = expected?.parameters.map((each) => substitute(each, all[0] as Bindings, true));
      const own = isClosure(arg)
        ? body.closure(value, given)
        : body.expressions.of(isSpread ? (value.children[0] ?? value) : value);
      const type = isSpread ? relations.itemsOf(own).value : own;
      for (const [to, parameter] of parameters.entries()) {
        const bindings = all[to] as Map<string, Type>;
        if (parameter && !parameter.isRest) bindings.set(parameter.name, type);
        if (parameter?.doc) relations.infer(parameter.doc, type, bindings, isOpen);
      }
      this.passByReference(value, own, callees, labelOf(arg, at));
    }
    for (const [to, { typed }] of callees.entries())
      for (const { name, doc, fallback } of args.some(({ isSpread }) => isSpread) ? [] : typed.parameters) {
        const bindings = all[to] as Map<string, Type>;
        if (!fallback || bindings.has(name)) continue;
        bindings.set(name, fallback);
        if (doc) relations.infer(doc, fallback, bindings, isOpen);
      }
    return all;
  }

  private passByReference(value: Node, type: Type, callees: readonly Callee[], label: number | string): void {
    const { variables, tools } = this.body;
    const isVariable = value.type === 'variable_name' && value.text !== '$this';
    // An unknown function may fill what is empty.
    const isEmpty = type.every((atom) => atom.is === 'null' || (atom.is === 'array' && atom.value.length === 0));
    if (isVariable && callees.length === 0 && isEmpty) variables.set(value.text, UNKNOWN);
    for (const { typed } of callees) {
      const parameter = parameterFor(typed, label);
      if (!parameter || !isReplacedBy(typed, parameter) || (isVariable && PUSHES.test(typed.name))) continue;
      const declared = tools.relations.declared(parameter, new Map());
      if (isVariable && callees.length === 1 && !isUnknown(declared)) variables.set(value.text, declared);
      else variables.doubt(value);
    }
  }
}

function labelOf({ name }: Argument, position: number): number | string {
  return name ? `$${name.text}` : position;
}

function isTag({ tagged }: ClassInfo, member: Member): boolean {
  return tagged.get(methodKey(member.name)) === member;
}
