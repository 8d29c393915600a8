import { countLeading } from '../../../../core/collections.ts';
import type { Node } from '../../tree.ts';
import { tagsIn } from '../docblock.ts';
import { partsOfLoop } from '../nodes.ts';
import type { Body } from './body.ts';
import { Flow } from './flow.ts';
import { referencedBy } from './references.ts';
import { variableIn } from './signatures.ts';
import { NEVER, type Type, UNKNOWN, union } from './types.ts';
import { placeOf } from './variables.ts';

/** How often a loop is read until its types stay, and how many such loops may lie in each other. */
const MAX_TURNS = 3;
const MAX_NESTING = 3;

/** Where the runs go that leave a loop or a `switch` early. */
interface Exits {
  breaks: Flow[];
  continues: Flow[];
}

/** Takes a body's flow through its statements. */
export class Statements {
  private readonly exits: Exits[] = [];
  private nesting = 0;

  constructor(private readonly body: Body) {}

  all(nodes: readonly Node[]): void {
    for (const node of nodes) this.one(node);
  }

  private one(node: Node): void {
    const { body } = this;
    const { expressions, file } = body;
    const { type, children } = node;
    this.takeHints(node);
    switch (type) {
      case 'compound_statement':
      case 'colon_block':
      case 'declare_statement':
      case 'ERROR':
        this.all(children);
        return;
      case 'namespace_definition':
        this.all(node.all('body'));
        return;
      case 'namespace_use_declaration':
        file.import(node);
        return;
      case 'function_definition':
        file.function(node);
        return;
      case 'const_declaration':
        for (const element of node.ofType('const_element')) {
          file.define(element.children[0]);
          expressions.all(element.children.slice(1));
        }
        return;
      case 'if_statement':
        this.branches([node, ...node.all('alternative')]);
        return;
      case 'switch_statement':
        this.switch(node);
        return;
      case 'while_statement':
      case 'do_statement':
      case 'for_statement':
        this.conditionalLoop(node);
        return;
      case 'foreach_statement':
        this.foreach(node);
        return;
      case 'try_statement':
        this.try(node);
        return;
      case 'break_statement':
      case 'continue_statement':
      case 'return_statement':
      case 'exit_statement':
      case 'goto_statement':
        this.jump(node);
        return;
      case 'named_label_statement':
        body.flow = body.flow.ended(false).doubting();
        return;
      case 'global_declaration':
        for (const variable of children) this.declareShared(variable);
        return;
      case 'function_static_declaration':
        for (const {
          children: [variable, ...value],
        } of children) {
          expressions.all(value);
          if (variable) this.declareShared(variable);
        }
        return;
      default:
        expressions.of(node);
    }
  }

  /** Any call may change a global or static variable, unless a `@var` says what it holds. */
  private declareShared(variable: Node): void {
    const { variables } = this.body;
    variables.assign(variable, UNKNOWN);
    variables.alias(variable, this.body.flow.get(variable.text));
  }

  private jump({ type, children }: Node): void {
    const { body } = this;
    const hint = body.variables.hints.get('');
    const values = type === 'goto_statement' ? [] : body.expressions.all(children);
    const exits = this.exits.at(-Number(children[0]?.text ?? 1));
    if (type === 'return_statement') body.results.push(...values.map((value) => hint ?? value));
    else if (type === 'break_statement') exits?.breaks.push(body.flow);
    else if (type === 'continue_statement') exits?.continues.push(body.flow);
    body.flow = body.flow.ended();
  }

  /** A `@var` holds from here on, or else is for what the statement assigns. */
  private takeHints(statement: Node): void {
    const { body } = this;
    const { comments } = statement.tree;
    const from = statement.previous?.end ?? statement.parent?.start ?? 0;
    const hints = new Map<string, Type>();
    for (
      let at = countLeading(comments, ({ start }) => start < from);
      (comments[at]?.start ?? statement.start) < statement.start;
      at++
    )
      for (const tag of tagsIn(comments[at]))
        for (const [name, doc] of tag.name === 'var' ? variableIn(tag, body.scopeAt(statement)) : [])
          hints.set(name, body.declared({ doc }));
    body.variables.hints = hints;
    if (hints.size === 0) return;
    const [expression] = statement.type === 'expression_statement' ? statement.children : [];
    const assigned = expression?.type === 'assignment_expression' ? placeOf(expression) : undefined;
    if (!assigned && statement.type !== 'return_statement' && statement.type !== 'foreach_statement') hints.delete('');
    for (const [name, type] of hints) if (name !== '' && name !== assigned) body.variables.set(name, type);
  }

  private branches(clauses: readonly Node[]): void {
    const { body } = this;
    const ends: Flow[] = [];
    for (const clause of clauses) {
      const condition = clause.get('condition');
      const [yes, no] = condition ? body.conditions.test(condition) : [body.flow, body.flow.ended()];
      body.flow = yes;
      this.all(clause.all('body'));
      ends.push(body.flow);
      body.flow = no;
    }
    body.flow = Flow.join([...ends, body.flow]);
  }

  private switch(node: Node): void {
    const { body } = this;
    const subject = node.get('condition');
    body.expressions.all(node.all('condition'));
    const cases = node.get('body')?.children ?? [];
    const entries = cases.map((each) => {
      const value = each.get('value');
      const [yes, no] = value ? body.conditions.matches(subject, value) : [undefined, body.flow];
      body.flow = no;
      return yes;
    });
    const unmatched = body.flow;
    const exits: Exits = { breaks: entries.includes(undefined) ? [] : [unmatched], continues: [] };
    this.exits.push(exits);
    body.flow = unmatched.ended();
    for (const [at, each] of cases.entries()) {
      body.flow = Flow.join([entries[at] ?? unmatched, body.flow]);
      this.all(each.children.filter(({ field }) => field !== 'value'));
    }
    this.exits.pop();
    body.flow = Flow.join([body.flow, ...exits.breaks, ...exits.continues]);
  }

  private conditionalLoop(node: Node): void {
    const { body } = this;
    const condition = node.get('condition');
    const statements = node.children.filter(({ field }) => field === 'body' || !field);
    const test = (): Flow => {
      const isEndless = !condition || /^\(?\s*(true|1)\s*\)?$/i.test(condition.text);
      const [yes, no] = isEndless ? [body.flow, body.flow.ended()] : body.conditions.test(condition);
      body.flow = yes;
      return no;
    };
    body.expressions.all(node.all('initialize'));
    this.loop(node, ({ breaks, continues }) => {
      if (node.type !== 'do_statement') breaks.push(test());
      this.all(statements);
      body.flow = Flow.join([body.flow, ...continues]);
      body.expressions.all(node.all('update'));
      if (node.type === 'do_statement') breaks.push(test());
    });
  }

  private foreach(node: Node): void {
    const { body } = this;
    const { list, key, value, body: statements } = partsOfLoop(node);
    const { hints } = body.variables;
    const items = body.tools.relations.itemsOf(list ? body.expressions.of(list) : UNKNOWN);
    for (const each of referencedBy(node)) body.variables.alias(each);
    this.loop(node, ({ breaks, continues }) => {
      breaks.push(body.flow);
      body.variables.hints = new Map(hints);
      if (value) body.variables.assign(value, items.value);
      if (key) body.variables.assign(key, items.key);
      this.all(statements);
      body.flow = Flow.join([body.flow, ...continues]);
      breaks.push(body.flow);
    });
  }

  /** Reads a loop until what a turn starts with takes in what it ends with. Failing that, what it assigns may be anything. */
  private loop(node: Node, turn: (exits: Exits) => void): void {
    const { body } = this;
    let depth = 0;
    for (let outer: Body | undefined = body; outer; outer = outer.outer) depth += outer.statements.nesting;
    this.nesting++;
    for (let turns = depth < MAX_NESTING ? 0 : MAX_TURNS; ; turns++) {
      if (turns === MAX_TURNS) body.flow = body.flow.doubting(variablesSetIn(node));
      const [start, exits]: [Flow, Exits] = [body.flow, { breaks: [], continues: [] }];
      this.exits.push(exits);
      turn(exits);
      this.exits.pop();
      body.flow = Flow.join([start, body.flow]);
      const { names, hasLostFacts } = body.flow.changesFrom(start);
      const matters = (name: string): boolean => start.get(name) !== undefined || body.variables.missed.has(name);
      if (turns < MAX_TURNS && (hasLostFacts || names.some(matters))) continue;
      body.flow = Flow.join(exits.breaks);
      break;
    }
    this.nesting--;
  }

  private try(node: Node): void {
    const { body } = this;
    const { variables } = body;
    const [start, assigned] = [body.flow, new Map<string, Type>()];
    // An exception can come after any of the assignments.
    const interrupted = (): Flow =>
      [...assigned].reduce(
        (flow, [name, type]) =>
          flow.forgetting(name).with(name, union([start.get(name) ?? (start.isOpen ? UNKNOWN : NEVER), type])),
        start,
      );
    variables.watchers.push(assigned);
    this.all(node.all('body'));
    const [ends, thrown] = [[body.flow], interrupted()];
    for (const clause of node.ofType('catch_clause')) {
      body.flow = thrown;
      const caught = clause
        .get('type')
        ?.children.map(({ children: [name] }) => (name ? body.expressions.className(name) : UNKNOWN));
      for (const variable of clause.all('name')) variables.assign(variable, union(caught ?? [UNKNOWN]));
      this.all(clause.all('body'));
      ends.push(body.flow);
    }
    variables.watchers.pop();
    body.flow = Flow.join(ends);
    const [last] = node.ofType('finally_clause');
    if (!last) return;
    const { isDead } = body.flow;
    body.flow = Flow.join([body.flow, interrupted()]);
    this.all(last.all('body'));
    if (isDead) body.flow = body.flow.ended();
  }
}

/** It may give more. */
function variablesSetIn(loop: Node): Set<string> {
  const names = new Set<string>();
  loop.each((node) => {
    const isSet = node.field === 'left' && node.parent?.type !== 'binary_expression';
    const isTarget =
      isSet ||
      node.type === 'by_ref' ||
      (node.parent?.type === 'foreach_statement' && node === node.parent.children[1]);
    if (isTarget)
      node.each((each) => {
        if (each.type === 'variable_name') names.add(each.text);
        return !each.type.endsWith('access_expression');
      });
    return !isTarget;
  });
  return names;
}
