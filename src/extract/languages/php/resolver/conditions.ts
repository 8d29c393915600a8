import type { Node } from '../../tree.ts';
import { argumentsOf, builtInCalled, withoutParentheses } from '../nodes.ts';
import type { Body } from './body.ts';
import { Flow } from './flow.ts';
import { ANY_ARRAY, NEVER, SCALAR, STRING, type Type, UNKNOWN, union } from './types.ts';
import { placeOf } from './variables.ts';

/** What is known if a condition holds, and if it does not. */
export type Branches = [yes: Flow, no: Flow];

interface Outcome {
  type: Type;
  branches?: Branches;
}

/** The tree has `a && b || c` as one node, so it is taken apart here. The loosest operators come first. */
const LEVELS = [
  /^or$/i,
  /^xor$/i,
  /^and$/i,
  /^\?\?$/,
  /^\|\|$/,
  /^&&$/,
  /^[|^&]$/,
  /^([=!]==?|<>|<=>)$/,
  /^(?!instanceof)/i,
];
const TESTS: Record<string, Type> = { is_array: ANY_ARRAY, is_string: STRING };

/** Reads operators, and what a test shows of a value's class in each of its branches. */
export class Conditions {
  constructor(private readonly body: Body) {}

  test(written: Node): Branches {
    return this.branchesOf(this.outcomeOf(written));
  }

  /** For a `case`, or an arm of `match`. */
  matches(subject: Node | undefined, value: Node): Branches {
    const inner = subject && withoutParentheses(subject);
    if (inner?.type === 'boolean' && inner.text.toLowerCase() === 'true') return this.test(value);
    const type = this.body.expressions.of(value);
    return this.ofSameClass(inner, type) ?? [this.body.flow, this.body.flow];
  }

  /** The type of an expression with operators, outside a condition. */
  typeOf(node: Node): Type {
    return this.settled(this.ofParts(node.children));
  }

  /** The flow in which the value of an expression that has been read is of some type. */
  narrowed(value: Node | undefined, to: Type, isNot = false): Flow {
    const { body } = this;
    const { relations } = body.tools;
    const place = placeOf(value);
    const type = value && place !== undefined && (body.flow.get(place) ?? body.expressions.lastTypeOf(value));
    if (!type || place === undefined) return body.flow;
    const left = isNot ? relations.without(type, to) : relations.narrowed(type, to);
    return isNot && left.length === type.length && type.length > 1 ? body.flow : body.flow.with(place, left);
  }

  private outcomeOf(written: Node): Outcome {
    const { body } = this;
    const node = withoutParentheses(written);
    const negated = node.type === 'unary_op_expression' && node.get('operator')?.text === '!' && node.get('argument');
    if (negated) return { type: SCALAR, branches: this.test(negated).reverse() as Branches };
    if (node.type === 'binary_expression') return this.ofParts(node.children);
    const type = body.expressions.of(node);
    return { type, branches: node.type.endsWith('call_expression') ? this.ofCall(node) : undefined };
  }

  private ofCall(call: Node): Branches | undefined {
    const { body } = this;
    const [subject, second] = argumentsOf(call).map(({ value }) => value);
    const name = builtInCalled(call);
    const tested = Object.hasOwn(TESTS, name) ? TESTS[name] : undefined;
    if (tested) return [this.narrowed(subject, tested), this.narrowed(subject, tested, true)];
    const named = /^is_(a|subclass_of)$/.test(name) && second ? body.expressions.lastTypeOf(second) : undefined;
    const isOfObject =
      subject && !body.expressions.lastTypeOf(subject)?.some(({ is }) => is === 'string' || is === 'class');
    if (named?.[0]?.is === 'class' && isOfObject && name === 'is_a')
      return [this.narrowed(subject, named[0].of), body.flow];
    const asserted = body.calls.assertionsOf(call);
    const assuming = (result: boolean): Flow => {
      const start = body.flow;
      for (const { value, type, when } of asserted) if (when === result) body.flow = this.narrowed(value, type);
      const { flow } = body;
      body.flow = start;
      return flow;
    };
    return asserted.length > 0 ? [assuming(true), assuming(false)] : undefined;
  }

  private ofParts(parts: readonly Node[]): Outcome {
    const { body } = this;
    const [first, , last] = parts;
    if (!first) return { type: UNKNOWN };
    const level = LEVELS.find((pattern) => parts.some(({ field, text }) => field === 'operator' && pattern.test(text)));
    if (!level && !last) return this.outcomeOf(first);
    if (!level) {
      body.expressions.of(first);
      const type = body.expressions.className(last as Node);
      // An object that is not of the class in a variable may still be of the class that this is known to extend.
      const isExact =
        (last as Node).type.endsWith('name') &&
        (last as Node).type !== 'variable_name' &&
        (last as Node).text !== 'static';
      return {
        type: SCALAR,
        branches: [this.narrowed(first, type), isExact ? this.narrowed(first, type, true) : body.flow],
      };
    }
    const groups: Node[][] = [[]];
    let operator = '';
    for (const part of parts) {
      const splits = part.field === 'operator' && level.test(part.text);
      if (splits) operator = part.text.toLowerCase();
      if (splits) groups.push([]);
      else groups.at(-1)?.push(part);
    }
    if (/^(&&|and|\|\||or)$/.test(operator)) return this.logical(groups, operator === '&&' || operator === 'and');
    if (operator === '??') return this.fallback(groups);
    if (/^[=!]==?$/.test(operator) && groups.length === 2) return this.comparison(groups, operator.startsWith('='));
    const types = groups.map((group) => this.settled(this.ofParts(group)));
    if (operator === '+' && types.some((type) => type.some(({ is }) => is === 'array'))) return { type: union(types) };
    return {
      type:
        operator === '.'
          ? STRING
          : operator === '|>' || (operator === '+' && types.every((type) => type === UNKNOWN))
            ? UNKNOWN
            : SCALAR,
    };
  }

  private logical(groups: readonly Node[][], needsAll: boolean): Outcome {
    const { body } = this;
    let decided = body.flow.ended();
    for (const group of groups) {
      const [yes, no] = this.branchesOf(this.ofParts(group));
      decided = Flow.join([needsAll ? no : yes, decided]);
      body.flow = needsAll ? yes : no;
    }
    return { type: SCALAR, branches: needsAll ? [body.flow, decided] : [decided, body.flow] };
  }

  private fallback(groups: readonly Node[][]): Outcome {
    const { body } = this;
    let [ends, all] = [body.flow.ended(), NEVER];
    for (const [at, group] of groups.entries()) {
      const type = this.settled(this.ofParts(group));
      ends = Flow.join([body.flow, ends]);
      all = union([all, at < groups.length - 1 ? type.filter(({ is }) => is !== 'null') : type]);
    }
    body.flow = ends;
    return { type: all };
  }

  /** `false === $a instanceof B`, or `$a::class === B::class`. */
  private comparison(groups: readonly Node[][], isEqual: boolean): Outcome {
    const sides = groups.map((group) => (group.length === 1 ? group[0] : undefined));
    const literal = sides.findIndex((side) => side?.type === 'boolean');
    if (literal >= 0) {
      const outcome = this.ofParts(groups[1 - literal] as Node[]);
      const isSame = (sides[literal]?.text.toLowerCase() === 'true') === isEqual;
      return { type: SCALAR, branches: isSame ? outcome.branches : (outcome.branches?.toReversed() as Branches) };
    }
    const [left = UNKNOWN, right = UNKNOWN] = groups.map((group) => this.settled(this.ofParts(group)));
    const branches = this.ofSameClass(sides[0], right) ?? this.ofSameClass(sides[1], left);
    return { type: SCALAR, branches: isEqual ? branches : (branches?.toReversed() as Branches) };
  }

  private ofSameClass(side: Node | undefined, [other, more]: Type): Branches | undefined {
    if (!side || other?.is !== 'class' || more) return undefined;
    const [holder, name] = side.type === 'class_constant_access_expression' ? side.children : [];
    const value =
      name?.text === 'class' ? holder : builtInCalled(side) === 'get_class' ? argumentsOf(side)[0]?.value : undefined;
    return placeOf(value) === undefined ? undefined : [this.narrowed(value, other.of), this.body.flow];
  }

  private branchesOf({ branches }: Outcome): Branches {
    return branches ?? [this.body.flow, this.body.flow];
  }

  private settled({ type, branches }: Outcome): Type {
    if (branches) this.body.flow = Flow.join(branches);
    return type;
  }
}
