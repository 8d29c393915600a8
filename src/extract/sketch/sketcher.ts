import { append } from '../../core/collections.ts';
import { type CallForm, entryFor, type Form, type FunctionForm, type Table } from '../languages/syntax.ts';
import type { Node } from '../languages/tree.ts';
import {
  type Assignment,
  type Body,
  type CallSyntax,
  type ClassSyntax,
  type Expression,
  type FunctionSyntax,
  LOOP_ITEM,
  type Operand,
  type Sketch,
  UNKNOWN,
} from './expression.ts';

/** What a language adds to its `Syntax.forms`, for a sketch. Each language's is in the `sketch.ts` of its folder. */
export interface SketchRules {
  /** The packages that a text imports, as the tables of frameworks name them. */
  packagesIn(text: string): string[];
  /** By the type of a node. Where one gives nothing, the node's form decides. */
  nodes: Record<string, (node: Node, sketcher: Sketcher) => Expression | undefined>;
  /** The nodes that the code inside may not reach the end of, or whose variables end with them. */
  blocks: ReadonlySet<string>;
  /** The decorators or annotations of a function, class, field or parameter. */
  decoratorsOf?(node: Node): Node[];
  /** Those that are written in a comment. */
  annotationsOf?(node: Node): CallSyntax[];
  /** Whether an assignment in a function makes a variable of its own. */
  assignmentsDeclare?: boolean;
}

const GROWS_LIST = /^(push|append|add|extend|insert)$/;

/** Makes the sketch of one file. */
export class Sketcher {
  readonly sketch: Sketch = {
    body: newBody('file'),
    fields: new Map(),
    declarations: new Map(),
    wildcards: [],
    reexports: [],
  };
  body = this.sketch.body;
  private blockEnd = Number.POSITIVE_INFINITY;

  constructor(
    private readonly rules: SketchRules,
    private readonly forms: Table<Form>,
  ) {}

  of(node: Node | undefined): Expression {
    if (!node) return UNKNOWN;
    const { rules, blockEnd } = this;
    if (rules.blocks.has(node.type) && node.parent?.get('parameters') === undefined) this.blockEnd = node.end;
    const own = Object.hasOwn(rules.nodes, node.type) ? rules.nodes[node.type]?.(node, this) : undefined;
    const expression = own ?? this.ofForm(node, entryFor(this.forms, node));
    this.blockEnd = blockEnd;
    return expression;
  }

  /** Sketches what the nodes do, for one that has no value of interest itself. */
  all(nodes: readonly Node[]): Expression {
    for (const node of nodes) this.of(node);
    return UNKNOWN;
  }

  list(nodes: readonly Node[], spread?: string): Expression {
    return { is: 'list', items: nodes.map((node) => this.operand(node, spread)) };
  }

  /** `spread` is the type of the node that spreads its child. */
  operand(node: Node, spread?: string): Operand {
    return node.type === spread ? { value: this.of(node.children[0]), isSpread: true } : { value: this.of(node) };
  }

  record(node: Node, fields: Operand[]): Expression {
    return this.step({ is: 'record', fields, at: node.start });
  }

  /** `a + b`, or whatever else has these children. */
  sum({ children }: Node): Expression {
    const [operators, parts] = [true, false].map((is) => children.filter(({ field }) => (field === 'operator') === is));
    const values = (parts as Node[]).map((part) => this.of(part));
    const isAll = (pattern: RegExp): boolean => (operators as Node[]).every(({ text }) => pattern.test(text));
    if (isAll(/^\+$/)) return { is: 'joined', parts: values };
    return isAll(/^(\|\||\?\?|or)$/) ? { is: 'choice', options: values, isFallback: true } : UNKNOWN;
  }

  call(callee: Expression, operands: Operand[], node: Node): CallSyntax {
    return { is: 'call', callee, operands, at: 'at' in callee ? callee.at : node.start };
  }

  step<Step extends Body['steps'][number]>(step: Step): Step {
    this.body.steps.push(step);
    return step;
  }

  /** Gives a value to a variable. `whole` is the assignment. */
  bind(name: Pick<Node, 'text' | 'start'>, value: Expression, whole: Node, more: Partial<Assignment> = {}): void {
    this.assign(this.body, { ...this.assignment(name, value, whole), ...more });
  }

  /** The same for one that may be declared further out. */
  rebind(name: Node, value: Expression, whole: Node): void {
    let home: Body | undefined = this.body;
    while (home && !home.variables.has(name.text))
      home = home.kind === 'loop' || !this.rules.assignmentsDeclare ? home.outer : undefined;
    const assignment = this.assignment(name, value, whole);
    this.assign(home ?? this.body, home && home !== this.body ? { ...assignment, until: whole.end } : assignment);
  }

  field(name: Node, value: Expression, whole: Node, type?: Expression): void {
    append(this.sketch.fields, name.text, { ...this.assignment(name, value, whole), type });
  }

  /** Gives a value to a name, a member or the parts of a pattern. */
  store(target: Node, value: Expression, whole: Node, declares: boolean, type?: Node): void {
    const form = entryFor(this.forms, target);
    if (form?.is === 'name' && declares) this.bind(target, value, whole, { type: type && this.of(type) });
    else if (form?.is === 'name') this.rebind(target, value, whole);
    else if (form?.is === 'member') {
      const { name } = form;
      this.field(name, value, whole, type && this.of(type));
      const holder = this.of(form.holder);
      if (holder.is === 'name') this.change(form.holder as Node, holder, name.text, value, whole);
      const callee: Expression = { is: 'member', holder, name: `${name.text}=`, at: name.start };
      this.step(this.call(callee, [{ value }], whole));
    } else if (form?.is === 'take') {
      const taken: Expression = { is: 'member', holder: value, name: form.name.text, at: form.name.start };
      if (form.pattern.children.length > 0) this.store(form.pattern, taken, whole, declares);
      else this.bind(form.pattern, taken, whole);
    } else if (form?.is === 'through') for (const part of form.values) this.store(part, value, whole, declares);
    else if (!form)
      for (const [at, part] of target.children.entries()) {
        const key: Expression = { is: 'text', text: `${at}` };
        this.store(part, { is: 'item', holder: value, key }, whole, declares);
      }
  }

  loop(target: Node | undefined, over: Node | undefined, work: () => void): Expression {
    const items = this.of(over);
    const body = this.inside('loop', undefined, () => {
      if (target) this.store(target, { is: 'name', name: LOOP_ITEM, at: target.start }, target, true);
      work();
    });
    this.step({ is: 'loop', over: items, body });
    return UNKNOWN;
  }

  /** `name` is that of a class or function that is declared, and so is a variable too. */
  class(node: Node, name: Node | undefined, bases: readonly Node[], members: readonly Node[]): Expression {
    const syntax = {
      is: 'class',
      at: (name ?? node).start,
      name: name?.text,
      bases: bases.map((base) => this.of(base)),
      decorators: this.decorators(node),
    } as ClassSyntax;
    syntax.body = this.inside('class', syntax, () => this.all(members));
    return this.declare(syntax, name);
  }

  decorators(node: Node): CallSyntax[] {
    const written = (this.rules.decoratorsOf?.(node) ?? []).map((decorator) => {
      const value = this.of(decorator);
      // It is run with what it decorates.
      if (this.body.steps.at(-1) === value) this.body.steps.pop();
      return value.is === 'call' ? value : this.call(value, [], decorator);
    });
    return [...(this.rules.annotationsOf?.(node) ?? []), ...written];
  }

  /** After an assignment to a member, a variable that holds an object literal or an address has another value. */
  private change(variable: Node, old: Expression, name: string, value: Expression, whole: Node): void {
    const [first] = this.body.variables.get(variable.text) ?? [];
    const fields = [
      { value: old, isSpread: true },
      { name, value },
    ];
    if (first?.value.is === 'record') this.bind(variable, { is: 'record', fields, at: whole.start }, whole);
    else if (first && name === 'pathname') this.bind(variable, value, whole);
  }

  private ofForm(node: Node, form: Form | undefined): Expression {
    switch (form?.is) {
      case 'name':
        return { is: 'name', name: node.text, at: node.start };
      case 'this':
      case 'super':
        return { is: 'name', name: form.is, at: node.start };
      case 'member':
        return { is: 'member', holder: this.of(form.holder), name: form.name.text, at: form.name.start };
      case 'item':
        return { is: 'item', holder: this.of(form.holder), key: this.of(node.children.at(-1)) };
      case 'call':
        return form.callee === node ? this.all(node.children) : this.ofCall(node, form);
      case 'choice': {
        const options = form.operands.map((operand) => this.of(operand));
        return form.detail === 'or'
          ? { is: 'choice', options, isFallback: true }
          : { is: 'choice', options: options.slice(1) };
      }
      case 'assign': {
        const { targets, sources, type, isPattern } = form;
        const values = sources.map((source) => this.of(source));
        const declares = isPattern === true || (this.rules.assignmentsDeclare === true && this.body.kind !== 'loop');
        const whole = node.get('body') ? (sources.at(-1) ?? node) : node;
        for (const [at, target] of targets.entries()) this.store(target, values[at] ?? UNKNOWN, whole, declares, type);
        this.all(node.all('body'));
        return values[0] ?? UNKNOWN;
      }
      case 'through': {
        const values = node.children.flatMap((child) => {
          const value = this.of(child);
          return form.values.includes(child) ? value : [];
        });
        return values.length > 1 ? { is: 'choice', options: values } : (values[0] ?? UNKNOWN);
      }
      case 'return': {
        let home = this.body;
        while (home.kind === 'loop') home = home.outer as Body;
        home.results.push(...form.values.map((value) => this.of(value)).slice(0, 1));
        return UNKNOWN;
      }
      case 'function':
        return this.function(node, form);
      case 'nothing':
      case 'import':
        return UNKNOWN;
      default:
        return this.all(node.children);
    }
  }

  private ofCall(node: Node, form: CallForm): Expression {
    const { holder, callee: name } = form;
    const callee: Expression = holder
      ? { is: 'member', holder: this.of(holder), name: name.text, at: name.start }
      : this.of(name);
    const operands = form.operands.map(({ value, name, isSpread }): Operand => {
      const inner = isSpread ? (value.children.at(-1) ?? value) : value;
      const operand = { value: this.of(inner), name: name?.text, isSpread };
      if (name && form.setsFields) this.field(name, operand.value, node);
      return operand;
    });
    if (callee.is === 'member' && callee.holder.is === 'name' && GROWS_LIST.test(callee.name)) {
      const { holder: list } = callee;
      const [first] = this.body.variables.get(list.name) ?? [];
      const items = operands
        .slice(callee.name === 'insert' ? 1 : 0)
        .map((each) => ({ ...each, isSpread: each.isSpread || callee.name === 'extend' }));
      if (first?.value.is === 'list' || first?.value.is === 'joined')
        this.bind({ text: list.name, start: list.at }, { is: 'joined', parts: [list, { is: 'list', items }] }, node);
    }
    return this.step(this.call(callee, operands, node));
  }

  private function(node: Node, { parameters, self, body, isExpression }: FunctionForm): Expression {
    const name = node.get('name');
    const syntax = {
      is: 'function',
      at: (name ?? node).start,
      name: name?.text,
      self: self?.text,
      type: node.get('type') && this.of(node.get('type')),
      decorators: this.decorators(node),
    } as FunctionSyntax;
    syntax.body = this.inside('function', syntax, () => {
      syntax.parameters = parameters.map(({ node: whole, name: pattern = whole, type, fallback, rest }, at) => {
        const isPattern = pattern.children.length > 0;
        const own = isPattern ? `(parameter ${at})` : pattern.text;
        if (isPattern) this.store(pattern, { is: 'name', name: own, at: pattern.start }, pattern, true);
        return {
          name: own,
          at: pattern.start,
          type: type && this.of(type),
          fallback: fallback && this.of(fallback),
          rest,
          decorators: this.decorators(whole),
        };
      });
      const value = this.of(body);
      if (isExpression) this.body.results.push(value);
    });
    return this.declare(syntax, name);
  }

  private declare(syntax: FunctionSyntax | ClassSyntax, name: Node | undefined): Expression {
    this.sketch.declarations.set(syntax.at, syntax);
    if (name) this.bind(name, syntax, name);
    return this.step(syntax);
  }

  private inside(kind: Body['kind'], owner: Body['owner'], work: () => void): Body {
    const { body: outer, blockEnd } = this;
    const body = { ...newBody(kind), outer, owner };
    [this.body, this.blockEnd] = [body, Number.POSITIVE_INFINITY];
    work();
    [this.body, this.blockEnd] = [outer, blockEnd];
    return body;
  }

  private assignment({ text, start }: Pick<Node, 'text' | 'start'>, value: Expression, whole: Node): Assignment {
    return { name: text, at: start, value, from: whole.end, until: this.blockEnd, body: this.body };
  }

  private assign(home: Body, assignment: Assignment): void {
    append(home.variables, assignment.name, assignment);
    if (home.kind === 'class') append(this.sketch.fields, assignment.name, assignment);
  }
}

/** A string, with the nodes of one type in it as parts. `quote` is the length of what opens and closes it. */
export function quoted(node: Node, sketcher: Sketcher, inserted = '', [open, close] = [1, 1]): Expression {
  const parts: Expression[] = [];
  let from = node.start + open;
  const textUpTo = (end: number): Expression => ({ is: 'text', text: node.tree.text.slice(from, end) });
  for (const inner of node.ofType(inserted)) {
    parts.push(textUpTo(inner.start), sketcher.of(inner.children[0]));
    from = inner.end;
  }
  const last = textUpTo(node.end - close);
  return parts.length > 0 ? { is: 'joined', parts: [...parts, last] } : last;
}

export function asWritten({ text }: Node): Expression {
  return { is: 'text', text };
}

function newBody(kind: Body['kind']): Body {
  return { kind, variables: new Map(), steps: [], results: [] };
}
