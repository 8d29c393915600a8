import { remembered } from '../../core/collections.ts';
import { ANY_NAME } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import {
  type Assignment,
  type Body,
  type Expression,
  LOOP_ITEM,
  type Operand,
} from '../../extract/sketch/expression.ts';
import { isCallable } from '../symbols.ts';
import { Calls } from './calls.ts';
import { Classes } from './classes.ts';
import { Findings } from './findings.ts';
import { Frame } from './frame.ts';
import type { Rules } from './framework.ts';
import type { SourceFile, SourceFiles } from './source-files.ts';
import {
  anyOf,
  type Field,
  fieldOf,
  forced,
  isKnown,
  itemsOf,
  joined,
  later,
  NONE,
  OPEN,
  Operands,
  optionsOf,
  textOf,
  UNKNOWN,
  type Value,
} from './values.ts';

/** How deeply one value may rest on others. */
const MAX_NESTING = 250;

/** What outlasts a round. */
export interface Knowledge {
  files: SourceFiles;
  rules: Rules;
  /** The paths of all Files. */
  paths: readonly string[];
  /** The functions whose calls are followed: they give a framework's object, or what they do depends on their arguments. */
  followed: Set<Body>;
}

/**
 * Works out the values of a sketch's expressions. Locals are looked up in the sketch, and every other name in the graph.
 * It runs no code, and it lives for one round.
 */
export class Evaluator {
  readonly findings = new Findings();
  readonly calls = new Calls(this);
  readonly classes = new Classes(this);
  private readonly modules = new Map<SourceFile, Frame>();
  private nesting = 0;

  constructor(readonly knowledge: Knowledge) {}

  /** The frame of a body in which no parameter is known. */
  openFrame(file: SourceFile, body: Body): Frame {
    if (!body.outer) return remembered(this.modules, file, () => new Frame(file, body));
    return this.innerFrame(this.openFrame(file, body.outer), body);
  }

  innerFrame(outer: Frame, body: Body): Frame {
    return remembered(outer.inner, body, () => new Frame(outer.file, body, outer));
  }

  of(expression: Expression, frame: Frame): Value {
    if (expression.is === 'text') return expression;
    return this.once(frame, expression, () => this.evaluate(expression, frame));
  }

  operands(operands: readonly Operand[], frame: Frame): Operands {
    return new Operands(this.fields(operands, frame));
  }

  /** The value of a declaration, for which its file may have to be read. */
  declared(node: GraphNode): Value {
    const { files } = this.knowledge;
    const file = files.get(node.file);
    if (!file) return { ...later(() => this.wanted(node)), node };
    const module = this.openFrame(file, file.sketch.body);
    if (node.kind === 'File') return { is: 'module', frame: module, node };
    const syntax = file.sketch.declarations.get(file.offsetOf(node));
    if (syntax) return this.of(syntax, this.openFrame(file, syntax.body.outer as Body));
    const isOfFile = node.parent === file.node.id;
    // `module.exports = …` is called `default` in a sketch.
    const isDefault = file.sketch.body.variables.get('default')?.some(({ at }) => at === file.offsetOf(node));
    const variable = isDefault || isOfFile ? this.variable(isDefault ? 'default' : node.name, module) : undefined;
    const value = variable ?? this.classes.field(node, file);
    // A function that is a field of an object, or a variable of another function.
    const held = value === UNKNOWN && isCallable(node) ? file.functionIn(node) : undefined;
    return namedBy(held ? this.of(held, this.openFrame(file, held.body.outer as Body)) : value, node);
  }

  /** A variable of one body, as it is at an offset, or else at the body's end. */
  variable(name: string, frame: Frame, at = Number.POSITIVE_INFINITY): Value | undefined {
    const all = frame.body.variables.get(name) ?? [];
    const earlier = all.filter(({ from }) => from <= at);
    const surest = earlier.findLastIndex(({ until }) => at <= until);
    const parameter = surest < 0 ? this.parameter(name, frame) : undefined;
    const counted = parameter || earlier.length > 0 ? earlier.slice(Math.max(surest, 0)) : all;
    const values = counted.map((each) => this.assigned(each, frame));
    // A variable that is declared first and set later is what it is set to.
    const given = [...(parameter ? [parameter] : []), ...values].filter((value) => value !== UNKNOWN);
    return parameter || counted.length > 0 ? anyOf(given) : undefined;
  }

  assigned({ value, type, body, at }: Assignment, home: Frame): Value {
    const frame = body === home.body ? home : this.openFrame(home.file, body);
    const own = this.of(value, frame);
    const typed = type && own.is === 'unknown' && value.is !== 'joined' ? this.ofType(type, frame) : undefined;
    const node = value.is === 'import' ? undefined : home.file.declaredAt(at);
    return typed ?? (node && value.is !== 'unknown' ? namedBy(own, node) : own);
  }

  member(holder: Value, name: string, target?: GraphNode): Value {
    switch (holder.is) {
      case 'choice':
        return anyOf(holder.options.map((option) => this.member(option, name, target)));
      case 'library':
        return name === 'default' ? holder : { is: 'library', path: `${holder.path}.${name}`, holder };
      case 'none':
        return NONE;
      case 'record': {
        const field = holder.fields.findLast((each) => each.isSpread || each.name === name);
        const value = field?.isSpread ? later(() => fieldOf(holder, name)) : (field?.value ?? NONE);
        return target && value !== NONE ? namedBy(value, target) : target ? this.declared(target) : value;
      }
      case 'module':
        return this.exported(holder.frame, name) ?? (target ? this.declared(target) : UNKNOWN);
      case 'class':
      case 'object':
        return this.classes.member(holder, name) ?? (target ? this.declared(target) : UNKNOWN);
    }
    const own = target && this.declared(target);
    if (own?.is === 'function') return { ...own, self: holder };
    if (own && own.is !== 'unknown') return own;
    if (holder.is !== 'unknown') return own ?? UNKNOWN;
    const work = (): Value => {
      const known = forced(holder);
      const field = known.origin?.operands.named(name) ?? NONE;
      if (known.is !== 'unknown') return this.member(known, name, target);
      if (field !== NONE) return field;
      const value = own && forced(own);
      return value && value.is !== 'unknown' ? value : known.isOpen ? OPEN : UNKNOWN;
    };
    return { ...later(work), node: target };
  }

  /** What a parameter or field is, if a framework knows its type or that is a class of the project. */
  ofType(type: Expression, frame: Frame): Value | undefined {
    const value = this.once(frame, `type ${'at' in type ? type.at : ''}`, () => {
      const named = this.of(type, frame);
      if (named.is === 'class') return { is: 'object', of: named };
      const spot = { frame, at: 'at' in type ? type.at : 0 };
      return (named.is === 'library' && this.calls.apply(`type ${named.path}`, named, Operands.of(), spot)) || UNKNOWN;
    });
    return value === UNKNOWN ? undefined : value;
  }

  /** Keeps a frame's value under a key. What is defined by itself is unknown. */
  once(frame: Frame, key: Expression | string, work: () => Value): Value {
    const known = frame.values.get(key);
    if (known || this.nesting > MAX_NESTING) return known ?? UNKNOWN;
    frame.values.set(key, UNKNOWN);
    this.nesting++;
    try {
      const value = work();
      frame.values.set(key, value);
      return value;
    } finally {
      this.nesting--;
    }
  }

  private evaluate(expression: Expression, frame: Frame): Value {
    const { file } = frame;
    switch (expression.is) {
      case 'none':
        return NONE;
      case 'name':
        return this.name(expression.name, expression.at, frame);
      case 'member': {
        const target = ownTargetAt(file, expression.at);
        const holder = this.of(expression.holder, frame);
        const isThroughImport = target && holder.is === 'library' && !holder.state;
        return isThroughImport ? this.declared(target) : this.member(holder, expression.name, target);
      }
      case 'item':
        return this.item(this.of(expression.holder, frame), this.of(expression.key, frame));
      case 'joined':
        return later(() => joined(expression.parts.map((part) => this.of(part, frame))));
      case 'choice':
        return this.choice(expression, frame);
      case 'list':
        return { is: 'list', items: this.operands(expression.items, frame).positional };
      case 'record':
        return { is: 'record', fields: this.fields(expression.fields, frame) };
      case 'import':
        return this.imported(expression, file);
      case 'call':
        return this.calls.evaluate(expression, frame);
      case 'function':
        return { is: 'function', syntax: expression, frame, node: file.declaredAt(expression.at) };
      case 'class':
        return { is: 'class', syntax: expression, frame, node: file.declaredAt(expression.at) };
      default:
        return UNKNOWN;
    }
  }

  /** Asks for the file of a declaration. Its value is known in the next round. */
  private wanted({ file }: GraphNode): Value {
    this.knowledge.files.want(file as string);
    return UNKNOWN;
  }

  private fields(operands: readonly Operand[], frame: Frame): Field[] {
    return operands.map((operand) => ({ ...operand, value: this.of(operand.value, frame) }));
  }

  private name(name: string, at: number, from: Frame): Value {
    const { file } = from;
    for (const frame of from.chain()) {
      const { body } = frame;
      if (name === LOOP_ITEM && body.kind === 'loop') return frame.entry?.operands.at(0) ?? UNKNOWN;
      const self = this.classes.selfIn(frame, name);
      if (self) return self;
      // Whether a name alone can mean a member, or which of several namesakes in a file it means, is the graph's to say.
      if (body.kind === 'class' && frame !== from) continue;
      const target = body.kind === 'file' ? ownTargetAt(file, at) : undefined;
      const isOwnVariable = target?.file === file.path && target.kind === 'Const' && target.parent === file.node.id;
      if (target && !isOwnVariable) return this.declared(target);
      const value = this.variable(name, frame, frame === from || body.kind !== 'file' ? at : undefined);
      if (value) return value;
    }
    const paths = file.sketch.wildcards.map((module) => `${module}.${name}`);
    return { is: 'library', path: paths.find((path) => this.knowledge.rules.knows(path)) ?? name };
  }

  private parameter(name: string, frame: Frame): Value | undefined {
    const { owner } = frame.body;
    const position = owner?.is === 'function' ? owner.parameters.findIndex((each) => each.name === name) : -1;
    const parameter = owner?.is === 'function' ? owner.parameters[position] : undefined;
    if (!parameter) return undefined;
    return this.once(frame, `parameter ${name}`, () => {
      const { type, fallback, rest, at } = parameter;
      const typed = (): Value | undefined => type && this.ofType(type, frame);
      const operands = frame.entry?.operands;
      if (!operands) {
        // A test's parameter refers to the fixture that fills it.
        const fixture = ownTargetAt(frame.file, at);
        const given = fixture && isCallable(fixture) ? this.fixture(fixture) : undefined;
        return (given && given.is !== 'unknown' ? given : typed()) ?? given ?? OPEN;
      }
      if (rest === 'named') return { is: 'record', fields: operands.all.filter((each) => each.name !== undefined) };
      if (rest) return { is: 'list', items: operands.positional.slice(position) };
      const given = operands.at(position, name);
      if (given === NONE && fallback) return this.of(fallback, frame);
      return (given.is === 'unknown' && !given.force && typed()) || given;
    });
  }

  /** All tests share what a fixture gives. */
  private fixture(node: GraphNode): Value {
    const declared = this.declared(node);
    if (declared.is !== 'function') return declared;
    const frame = this.innerFrame(declared.frame, declared.syntax.body);
    return anyOf(frame.body.results.map((result) => this.of(result, frame)));
  }

  private imported({ path, name, at }: Expression & { is: 'import' }, file: SourceFile): Value {
    const target = ownTargetAt(file, at);
    const library: Value = { is: 'library', path };
    if (!target) return name === undefined ? library : this.member(library, name);
    const take = (module: Value): Value => {
      if (module.is !== 'module') return module;
      const value = this.exported(module.frame, name ?? 'default');
      // `module.exports = router` stands for the whole module.
      return value ?? (name === undefined ? module : UNKNOWN);
    };
    const module = this.declared(target);
    return module.is === 'unknown' && target.kind === 'File' ? later(() => take(forced(module))) : take(module);
  }

  private exported(module: Frame, name: string): Value | undefined {
    const whole = name === 'default' ? undefined : this.variable('default', module);
    const isField = whole?.is === 'record' && whole.fields.some((field) => field.name === name);
    return isField ? this.member(whole, name) : this.variable(name, module);
  }

  item(holder: Value, key: Value): Value {
    const work = (): Value => {
      const [known, name = ''] = [forced(holder), textOf(key)];
      if (known.is === 'list') return /^\d+$/.test(name) ? (known.items[Number(name)] ?? NONE) : anyOf(itemsOf(known));
      if (isKnown(name) || known.is === 'library') return this.member(known, isKnown(name) ? name : ANY_NAME);
      return known.is === 'unknown' ? known : UNKNOWN;
    };
    return holder.is === 'unknown' ? later(work) : work();
  }

  private choice({ options, isFallback }: Expression & { is: 'choice' }, frame: Frame): Value {
    const values = options.map((option) => this.of(option, frame));
    const pick = (known: Value[]): Value => {
      const given = known.filter(({ is }) => is !== 'none');
      const sure = isFallback
        ? given.findIndex((each) => each.is !== 'unknown' && (each.is !== 'library' || each.state))
        : -1;
      return given.length === 0 ? NONE : anyOf(sure < 0 ? given : given.slice(0, sure + 1));
    };
    const waits =
      values.some((value) => value.is === 'unknown' && value.force) && !values.some((value) => isOfFramework(value));
    return waits ? later(() => pick(values.flatMap(optionsOf))) : pick(values);
  }
}

/** Whether it is an object that a framework's rule has made, or holds one. */
export function isOfFramework(value: Value, depth = 0): boolean {
  if (value.is === 'library') return value.state !== undefined;
  const inner = (each: Value): boolean => depth < 2 && isOfFramework(each, depth + 1);
  if (value.is === 'choice') return value.options.some(inner);
  if (value.is === 'list') return value.items.some(inner);
  if (value.is === 'object' && value.base) return true;
  if (value.is === 'object') return value.operands?.all.some((operand) => inner(operand.value)) === true;
  return value.is === 'record' && value.fields.some((field) => inner(field.value));
}

function ownTargetAt(file: SourceFile, at: number): GraphNode | undefined {
  const own = file.targetsAt(at).filter((node) => node.file !== null);
  // A key that only hands a function on refers to both.
  return own.find(({ kind }) => kind === 'Function' || kind === 'Method' || kind === 'Class') ?? own[0];
}

/** A constant that only names a function again is that function. */
function namedBy(value: Value, node: GraphNode): Value {
  const isAlias = value.node && !value.origin && value.node.kind !== 'Property' && value.node.kind !== 'File';
  return isAlias || value === NONE ? value : { ...value, node };
}
