import { ANY_NAME } from '../../core/graph/mentions.ts';
import type { Body, CallSyntax, Expression } from '../../extract/sketch/expression.ts';
import { builtIn, methodOfText } from './built-ins.ts';
import { Call } from './call.ts';
import { CONSTRUCTOR } from './classes.ts';
import { type Evaluator, isOfFramework } from './evaluator.ts';
import { Frame, type Spot } from './frame.ts';
import {
  anyOf,
  type ClassValue,
  type FunctionValue,
  forced,
  itemsOf,
  later,
  Operands,
  UNKNOWN,
  type Value,
} from './values.ts';

/** How many calls are followed into each other. */
const MAX_DEPTH = 8;
/** How many calls one round may follow, and how many items of a list a loop is run for. */
const MAX_FRAMES = 200_000;
const MAX_TURNS = 500;
/** The methods of a router that give it again, or something that serves its routes. */
const HANDS_ON =
  /\.(with|set|on|add|not|enable|disable|engine|decorate|param|fallback|into|clone|listen|routes|middleware|callback|after|get[A-Z])\w*$|Handler$/;

/** Runs the steps of bodies, and hands the calls that frameworks know to their rules. */
export class Calls {
  /** The frames of the calls that were followed. */
  readonly entered: Frame[] = [];
  private frames = 0;

  constructor(private readonly evaluator: Evaluator) {}

  get isExhausted(): boolean {
    return this.frames >= MAX_FRAMES;
  }

  walk(frame: Frame): void {
    if (frame.isWalked) return;
    frame.isWalked = true;
    const { evaluator } = this;
    for (const step of frame.body.steps) {
      if (step.is === 'loop') this.loop(step.over, step.body, frame);
      else if (step.is === 'call') evaluator.of(step, frame);
      else if (step.is === 'record')
        for (const { name } of step.fields) {
          const key = `record ${name}`;
          if (evaluator.knowledge.rules.get(key))
            this.apply(key, UNKNOWN, evaluator.operands(step.fields, frame), { frame, at: step.at });
        }
      else {
        for (const decorator of step.decorators) this.evaluate(decorator, frame, evaluator.of(step, frame));
        this.walk(evaluator.innerFrame(frame, step.body));
      }
    }
  }

  evaluate(syntax: CallSyntax, frame: Frame, decorated?: Value): Value {
    const { evaluator } = this;
    const spot = { frame, at: syntax.at };
    const operands = evaluator.operands(syntax.operands, frame);
    // A decorator that is applied by hand: `app.get('/items')(read)`.
    if (
      syntax.callee.is === 'call' &&
      operands.all.length === 1 &&
      operands.at(0).is === 'function' &&
      evaluator.of(syntax.callee.callee, frame).is === 'library'
    )
      return this.evaluate(syntax.callee, frame, operands.at(0));
    const named = evaluator.of(syntax.callee, frame);
    // What is handed a path may be a wrapper of requests, and so is worth working out.
    const callee = named.is === 'unknown' && syntax.operands.some(({ value }) => isPath(value)) ? forced(named) : named;
    const isPicked = callee.is === 'library' && callee.path.endsWith(`.${ANY_NAME}`);
    const origin = { callee, operands };
    const name = isPicked ? ANY_NAME : 'name' in syntax.callee ? (syntax.callee.name ?? '') : '';
    const holder =
      syntax.callee.is === 'member' ? evaluator.of(syntax.callee.holder, frame) : isPicked ? callee.holder : undefined;
    const isOwn = callee.is === 'function' || callee.is === 'class' || callee.node !== undefined;
    const hasRule = callee.is === 'library' && evaluator.knowledge.rules.get(callee.path);
    if (!hasRule) {
      // For calls that are known by their looks alone.
      const isUnknown = !isOwn && !(holder?.is === 'library' && evaluator.knowledge.rules.knows(holder.path));
      this.apply('any call', { is: 'library', path: name, holder, isUnknown }, operands, spot, decorated);
    }
    if (holder && name === 'bind') return holder;
    if (holder && (name === 'forEach' || name === 'map') && isWrittenOut(holder))
      return {
        is: 'list',
        items: this.turns(holder).map((item) => this.invoke(operands.at(0), Operands.of(item), spot, true)),
      };
    if (callee.is === 'library' && callee.path === 'getattr') return evaluator.item(operands.at(0), operands.at(1));
    const ofText = holder && !isOwn && !hasRule ? methodOfText(name, holder, operands) : undefined;
    const result = ofText ?? this.invoke(callee, operands, spot, false, decorated);
    return result.is === 'library' && result.state ? result : { ...result, node: undefined, origin };
  }

  /** Calls a value. With `follows`, a function's steps are run whatever its arguments are. */
  invoke(callee: Value, operands: Operands, spot: Spot, follows = false, decorated?: Value): Value {
    const known = follows ? forced(callee) : callee;
    switch (known.is) {
      case 'choice':
        return anyOf(known.options.map((option) => this.invoke(option, operands, spot, follows, decorated)));
      case 'class':
        return this.construct(known, operands, spot);
      case 'function':
        return this.enter(known, operands, spot, follows);
      case 'library': {
        const { path, holder, state } = known;
        const result = this.apply(path, known, operands, spot, decorated) ?? builtIn(path, operands);
        if (result) return result;
        const handsOn = this.evaluator.knowledge.rules.get(path) ?? HANDS_ON.test(path);
        if (holder?.is === 'library' && holder.state?.router) return handsOn ? holder : UNKNOWN;
        if (state || operands.positional.some((each) => each.is === 'library' && each.state?.router))
          return this.evaluator.knowledge.rules.knows(path)
            ? UNKNOWN
            : (operands.positional.find((each) => isOfFramework(each)) ?? UNKNOWN);
        return this.evaluator.knowledge.rules.knows(path) ? { is: 'library', path: `${path}()` } : UNKNOWN;
      }
      case 'unknown':
        if (!known.force) return known.isOpen ? known : UNKNOWN;
        // Whoever is handed a router or a client may use it.
        if (operands.all.some(({ value }) => isOfFramework(value))) return this.invoke(known, operands, spot, true);
        return later(() => this.invoke(forced(known), operands, spot));
      default:
        return UNKNOWN;
    }
  }

  apply(key: string, callee: Value, operands: Operands, spot: Spot, decorated?: Value): Value | undefined {
    const rules = this.evaluator.knowledge.rules.get(key) ?? [];
    const results = rules.map(({ rule, framework }) =>
      rule(new Call(this.evaluator, framework, spot, callee, operands, decorated)),
    );
    return results.find((result) => result !== undefined) as Value | undefined;
  }

  private construct(of: ClassValue, operands: Operands, spot: Spot): Value {
    const { classes } = this.evaluator;
    const object = classes.objectOf(of, operands, spot);
    const run = isOfFramework(object) && [...classes.methodsOf(of)].find(([name]) => CONSTRUCTOR.test(name))?.[1];
    if (run && run.is === 'function') this.enter({ ...run, self: object }, operands, spot, true);
    return object;
  }

  private enter(
    { syntax, frame: outer, self }: FunctionValue,
    operands: Operands,
    from: Spot,
    follows: boolean,
  ): Value {
    const { evaluator } = this;
    const { body } = syntax;
    const run = (walks: boolean): Value => {
      const isRecursive = [...from.frame.stack()].some((frame) => frame.body === body);
      if (isRecursive || from.frame.depth >= MAX_DEPTH || this.isExhausted) return UNKNOWN;
      this.frames++;
      const frame = new Frame(outer.file, body, outer, { operands, self, from });
      if (walks) {
        this.entered.push(frame);
        this.walk(frame);
      }
      const results = body.results.map((result) => evaluator.of(result, frame));
      const made = results.filter((result) => isOfFramework(result));
      return anyOf(made.length > 0 ? made : results);
    };
    const walks =
      follows ||
      evaluator.knowledge.followed.has(body) ||
      (self?.is === 'object' && isOfFramework(self)) ||
      operands.all.some(({ value }) => isOfFramework(value));
    return walks ? run(true) : later(() => run(false));
  }

  private loop(over: Expression, body: Body, outer: Frame): void {
    const list = this.evaluator.of(over, outer);
    const items = isWrittenOut(list) ? this.turns(list) : [];
    if (items.length === 0) this.walk(this.evaluator.innerFrame(outer, body));
    for (const item of items) {
      if (this.isExhausted) return;
      this.frames++;
      const from = { frame: outer, at: 0 };
      this.walk(new Frame(outer.file, body, outer, { operands: Operands.of(item), from }));
    }
  }

  private turns(list: Value): Value[] {
    const items = itemsOf(list);
    return items.length > MAX_TURNS ? [UNKNOWN] : items;
  }
}

/** Whether a list is worth going through item by item: it is written in place, in a constant, or as an object's entries. */
function isWrittenOut({ is, node, origin }: Value): boolean {
  return (
    is === 'list' ||
    node?.kind === 'Const' ||
    (origin?.callee.is === 'library' && origin.callee.path.startsWith('Object.'))
  );
}

function isPath(expression: Expression): boolean {
  const first = expression.is === 'joined' ? expression.parts[0] : expression;
  return first?.is === 'text' && first.text.startsWith('/');
}
