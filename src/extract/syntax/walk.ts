import type { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { GraphNode, Identity, NodeId, Role } from '../../core/graph/model.ts';
import type { AssignForm, Form, FunctionForm, Parameter } from '../languages/syntax.ts';
import { entryFor } from '../languages/syntax.ts';
import type { Node } from '../languages/tree.ts';
import { isCallable } from '../scip/kinds.ts';
import { Calls } from './calls.ts';
import type { Constructions } from './constructions.ts';
import { type Meaning, Names } from './names.ts';
import type { Declaration, Outline } from './outline.ts';
import type { Project } from './project.ts';
import { placeOf, type Source } from './source.ts';
import { SELF, Values, type Variable } from './values.ts';

/** Collects the Values that an expression draws on. Absent where nothing takes the expression's value. */
export type Sink = NodeId[] | undefined;

/** The forms that are one Value already, or hand one through. */
const NAMES_A_VALUE = new Set<Form['is'] | undefined>([
  'name',
  'member',
  'item',
  'call',
  'choice',
  'through',
  'assign',
]);

/**
 * Walks one file, knowing whose code it is in and where each value goes. A form says what to do with some of the nodes
 * under it, and the rest are then walked for what they hold, so that nothing is passed over.
 */
export class FileWalk {
  owner: GraphNode;
  readonly names: Names;
  readonly values: Values;
  /** The Value of each variable and call that has been walked. */
  readonly valuesAt = new Map<Node, NodeId>();
  private returned: Sink;
  private readonly calls = new Calls(this);
  private readonly visited = new Set<Node>();
  /** The nodes between a form's own and one that it took from deep inside. They are no expressions of their own. */
  private readonly between = new Set<Node>();

  constructor(
    readonly graph: FileGraphBuilder,
    readonly source: Source,
    readonly outline: Outline,
    readonly project: Project,
    readonly constructions: Constructions,
  ) {
    this.owner = outline.file;
    this.names = new Names(graph, source, outline, project);
    this.values = new Values(graph, source);
  }

  run(): void {
    const { root } = this.source.tree;
    this.visit(root);
    this.names.recordRemaining(this.owner, root);
  }

  /** The one Value that stands for an expression. `this` has none. */
  valueOf(node: Node): NodeId | undefined {
    const parts: NodeId[] = [];
    this.visited.delete(node);
    this.visit(node, parts);
    const form = this.source.formOf(node);
    if (NAMES_A_VALUE.has(form?.is) && parts.length === 1) return parts[0];
    const isSelf = form?.is === 'name' && this.variableOf(node, this.meaningOf(node)) === SELF;
    const hasNone = form?.is === 'this' || form?.is === 'super' || form?.is === 'return' || form?.is === 'through';
    if (parts.length === 0 && (isSelf || hasNone)) return undefined;
    if (form?.is !== 'function')
      return this.values.literal(this.owner, node, parts.length > 0 ? '(expression)' : '(literal)', parts);
    const head = { start: node.start, end: form.parameters.at(-1)?.node.end ?? node.start };
    return this.values.literal(this.owner, node, '(function)', parts, head);
  }

  meaningOf(name: Node, isForeign = false): Meaning {
    this.claim(name);
    return this.names.meaningOf(name, { isForeign });
  }

  /** An indexer may take a name in code that it finds unreachable for a variable. Nothing declares that, so it is unknown. */
  variableOf(name: Node, meaning: Meaning): Variable | undefined {
    const { variables, isUnknown } = meaning;
    if (variables.length === 0 && !isUnknown) return undefined;
    const known = this.values.find(name, variables);
    const isCertain = this.source.syntax.isResolvedFully && variables.length > 0;
    if (known || isCertain || this.values.isDeclaredElsewhere(name, variables))
      return known ?? this.values.declare(this.owner, name, variables);
    meaning.isUnknown ||= meaning.targets.length === 0;
    return undefined;
  }

  /** Records a name that stands alone, or behind a namespace. */
  refer(meaning: Meaning, name: Node, role: Role, sink: Sink, written?: NodeId): void {
    const { owner, outline, values } = this;
    this.names.use(owner, meaning, name, role);
    for (const target of meaning.targets) {
      if (written && target.file === outline.file.file) values.assign(target.id, [written]);
      if (sink && target.kind !== 'File') sink.push(values.constant(owner, target, name));
    }
  }

  isType({ type, field }: Node): boolean {
    const { types } = this.source.syntax;
    return types.has(type) || types.has(field ?? '');
  }

  visitType(node: Node | undefined, role: Role = 'type'): Identity[] {
    if (node) this.claim(node);
    return node ? this.names.useAllIn(this.owner, node, role) : [];
  }

  private visit(node: Node, sink?: Sink): void {
    if (this.visited.has(node)) return;
    this.claim(node);
    const declared = this.outline.scopes.get(placeOf(node));
    if (!declared) {
      this.visitByForm(node, sink);
      return;
    }
    this.inside(declared, node, () => this.visitByForm(node, undefined));
    // An inline handler is passed on, as a named one is.
    if (declared.node.detail === 'handler')
      this.refer({ targets: [declared.node], variables: [], isNamespace: false, isUnknown: false }, node, 'read', sink);
  }

  private inside(declared: Declaration, node: Node, work: () => void): void {
    const outer = this.owner;
    this.owner = declared.node;
    this.values.scoped(work);
    for (const stretch of [this.source.syntax.docOf?.(node) ?? [], node].flat())
      this.names.recordRemaining(this.owner, stretch);
    this.owner = outer;
  }

  private visitByForm(node: Node, sink: Sink): void {
    const { calls } = this;
    if (this.isType(node)) {
      this.visitType(node);
      return;
    }
    const items = this.source.syntax.itemsIn?.(node);
    const form = items ? undefined : this.source.formOf(node);
    switch (form?.is) {
      case 'nothing':
      case 'this':
      case 'super':
        return;
      case 'type':
        this.visitType(node);
        return;
      case 'import':
        this.claim(node);
        this.names.useImport(this.owner, node, form.isErased ? 'import_type' : 'import');
        return;
      case 'name':
        this.name(node, sink);
        break;
      case 'member':
        calls.access(node, form, sink);
        break;
      case 'item':
        calls.item(node, form.holder, sink);
        break;
      case 'call':
        if (form.callee !== node) this.claim(form.callee);
        if (form.tokens) this.claim(form.tokens);
        this.names.useComputedImport(this.owner, node);
        calls.invoke(node, form, sink);
        break;
      case 'choice':
        calls.choice(node, form.detail, form.operands, sink);
        break;
      case 'assign':
        this.assignment(node, form, sink);
        break;
      case 'through':
        this.through(node, form.values, sink);
        break;
      case 'return':
        this.through(node, form.values, this.returned);
        break;
      case 'function':
        this.callable(node, form, sink);
        break;
      default:
        for (const tokens of items ? node.children.slice(1) : []) this.claim(tokens);
        for (const child of [...node.children, ...(items ?? [])]) this.visit(child, sink);
    }
    this.visitRest(node);
    this.callImplied(node);
  }

  /** `with`, `for` and operators call methods of their operands, where the class of those is known. */
  private callImplied(node: Node): void {
    const { implied } = this.source.syntax;
    const { operand, methods = [] } = (implied && entryFor(implied, node)) ?? {};
    for (const type of this.values.typesOf(operand && this.valuesAt.get(operand)))
      for (const method of methods.flatMap((name) => this.project.memberOf(type, name) ?? []))
        this.names.useImplied(this.owner, method.node, operand as Node);
  }

  private visitRest(node: Node): void {
    for (const child of node.children) {
      if (!this.between.has(child)) this.visit(child);
      else if (!this.visited.has(child)) {
        // An anonymous class may hold the operands of its own construction.
        const declared = this.outline.scopes.get(placeOf(child));
        if (declared?.node.kind === 'Class') this.inside(declared, child, () => this.visitRest(child));
        else this.visitRest(child);
      }
    }
  }

  /** Keeps a node from being walked as one of the rest. */
  private claim(node: Node): void {
    const { visited, between } = this;
    visited.add(node);
    for (let outer = node.parent; outer && !visited.has(outer) && !between.has(outer); outer = outer.parent)
      between.add(outer);
  }

  private name(node: Node, sink: Sink): void {
    const meaning = this.meaningOf(node);
    const variable = this.variableOf(node, meaning);
    if (variable) {
      if (variable === SELF) return;
      this.valuesAt.set(node, variable);
      sink?.push(variable);
      this.names.use(this.owner, this.names.besidesVariable(meaning), node, 'read');
    } else if (meaning.targets.some(({ kind }) => kind === 'Property')) this.calls.field(node, node, meaning, {}, sink);
    else if (!this.outline.byName.has(node.start)) this.refer(meaning, node, this.names.roleOf(node, meaning), sink);
  }

  /** The values come last, as the rest may declare what they use. */
  private through(node: Node, values: readonly Node[], sink: Sink): void {
    for (const value of values) this.claim(value);
    this.visitRest(node);
    for (const value of values) {
      this.visited.delete(value);
      const one = sink ? this.valueOf(value) : void this.visit(value);
      if (one) sink?.push(one);
    }
  }

  private assignment(node: Node, form: AssignForm, sink: Sink): void {
    const { targets, sources } = form;
    const values = sources.map((source) => this.valueOf(source));
    const types = this.visitType(form.type);
    const isPaired = targets.length === values.length;
    const given = values.filter((value) => value !== undefined);
    const all = isPaired || given.length < 2 ? given[0] : this.values.literal(this.owner, node, '(expression)', given);
    const isShort =
      targets.length === 1 && targets[0]?.children.length === 0 && node.children.length < 5 && !node.get('body');
    for (const [at, target] of targets.entries())
      this.store(target, isPaired ? values[at] : all, {
        isPattern: form.isPattern,
        types,
        whole: isShort ? node : target,
      });
    if (form.values) this.through(node, form.values, sink);
    else for (const value of values) if (value) sink?.push(value);
  }

  /** Gives a value to a name, a member, an item or all that a pattern holds. */
  private store(
    place: Node,
    value: NodeId | undefined,
    how: { isPattern?: boolean; types: Identity[]; whole: Node },
  ): void {
    const form = this.source.formOf(place);
    const inner = { ...how, types: [] };
    this.claim(place);
    if (form?.is === 'name') this.storeInName(place, value, how);
    else if (form?.is === 'member' && !how.isPattern) this.calls.access(place, form, undefined, { value });
    else if (form?.is === 'item') this.calls.item(place, form.holder, undefined, { value });
    else if (form?.is === 'take') {
      const taken: NodeId[] = [];
      this.calls.field(place, form.name, this.meaningOf(form.name), { receiver: value }, taken);
      this.store(form.pattern, taken[0], inner);
    } else if (form && form.is !== 'through' && form.is !== 'assign') this.visitByForm(place, undefined);
    else
      for (const child of place.children)
        if (child.field === 'condition' || this.isType(child)) this.visit(child);
        else this.store(child, value, inner);
    this.visitRest(place);
  }

  private storeInName(
    name: Node,
    value: NodeId | undefined,
    how: { isPattern?: boolean; types: Identity[]; whole: Node },
  ): void {
    const { values, owner } = this;
    const meaning = this.meaningOf(name);
    const declared = this.outline.byName.get(name.start)?.node;
    if (declared) values.assign(declared.id, [value]);
    else if (meaning.variables.length > 0 || (meaning.isUnknown && (!how.isPattern || !/^\p{Lu}/u.test(name.text)))) {
      const description = { detail: 'local', span: this.source.rangeOf(how.whole) };
      const variable =
        values.find(name, meaning.variables) ?? values.declare(owner, name, meaning.variables, description);
      if (variable === SELF) return;
      values.assign(variable, [value]);
      if (how.types.length > 0) values.type(variable, how.types);
      else if (how.whole !== name) values.infer(variable, value);
    } else if (how.isPattern) this.refer(meaning, name, 'read', undefined);
    else if (meaning.targets.some(({ kind }) => kind === 'Property'))
      this.calls.field(name, name, meaning, {}, undefined, { value });
    else this.refer(meaning, name, 'write', undefined, value);
  }

  /** What a named function returns is assigned to it; what a closure returns goes where the closure does. */
  private callable(node: Node, form: FunctionForm, sink: Sink): void {
    const { parameters, self, body, isExpression, results = [] } = form;
    const { values } = this;
    const name = node.get('name');
    const declared = name ? this.outline.byName.get(name.start) : this.outline.scopes.get(placeOf(node));
    const own = declared && isCallable(declared.node.kind) ? declared : undefined;
    const outer = this.returned;
    const returned = own ? [] : sink;
    values.scoped(() => {
      if (self) values.name(self, this.meaningOf(self).variables, SELF);
      // Several names may share a node, as in `a, b int`.
      for (const { name } of parameters) if (name) this.claim(name);
      const isMain = own !== undefined && (!name || `${own.node.range}` === `${this.source.rangeOf(name)}`);
      for (const [at, parameter] of parameters.entries()) {
        const argument = isMain ? own.parameters[at] : undefined;
        // Overloads have parameters, and no use for them.
        const isShared = [at - 1, at + 1].some((other) => parameters[other]?.node === parameter.node);
        this.parameter(
          isShared ? { ...parameter, node: parameter.name ?? parameter.node } : parameter,
          argument,
          body !== undefined && (isMain || !own),
        );
      }
      if (own && name) this.useUnwritten(own, form, name);
      for (const each of new Set(parameters.map(({ node }) => node))) {
        this.claim(each);
        this.visitRest(each);
      }
      for (const result of results) {
        const value = values.declare(this.owner, result, this.meaningOf(result).variables);
        returned?.push(value);
      }
      this.returned = returned;
      this.through(node, body ? [body] : [], isExpression ? returned : undefined);
    });
    this.returned = outer;
    if (own) values.assign(own.node.id, returned ?? []);
  }

  /** What a constructor calls without naming it: that of its class's parent. */
  private useUnwritten(own: Declaration, { body }: FunctionForm, name: Node): void {
    const { project, names, constructions } = this;
    const [first] = body?.children ?? [];
    const firstForm = first && this.source.formOf(first);
    const callsOne = firstForm?.is === 'call' && /^(this|super)$/.test(firstForm.callee.text);
    if (!this.source.syntax.callsParentConstructor || own.node.detail !== 'constructor' || callsOne || !own.parent)
      return;
    const parents = project.parentsOf(own.parent).filter(({ link }) => link === 'extends');
    for (const parent of parents.flatMap(({ node }) => project.declarationOf(node) ?? []))
      for (const implied of constructions.constructorsOf(parent, 0)) names.useImplied(own.node, implied, name);
  }

  private parameter(
    { node, name, type, fallback, isField }: Parameter,
    own: Declaration['parameters'][number] | undefined,
    isUsed: boolean,
  ): void {
    const { values, source, graph, project, outline } = this;
    const argument = own?.node;
    const types = [
      ...this.visitType(type),
      ...(own?.types ?? []).flatMap((symbol) => project.targetOf(symbol, outline) ?? []),
    ];
    if (argument) for (const each of types) graph.link('type_hint', argument.id, each);
    const given = fallback && this.valueOf(fallback);
    if (!name || !isUsed) return;
    const isPattern = name.children.length > 0;
    const symbols = isPattern ? [] : this.meaningOf(name).variables;
    const description = { detail: 'parameter', span: source.rangeOf(node), position: argument?.position };
    const value = values.declare(
      this.owner,
      name,
      symbols,
      description,
      argument?.name ?? (isPattern ? '(pattern)' : name.text),
    );
    values.assign(value, [given]);
    values.type(value, types);
    const field = isField ? outline.byName.get(name.start)?.node : undefined;
    if (field) values.assign(field.id, [value]);
    if (isPattern) this.store(name, value, { isPattern, types: [], whole: node });
  }
}
