import type { Node } from '../../tree.ts';
import { namespaceAt } from '../namespaces.ts';
import { parametersOf, variableOf, withoutReference } from '../nodes.ts';
import { Calls } from './calls.ts';
import type { Codebase } from './codebase.ts';
import { Conditions } from './conditions.ts';
import { Expressions } from './expressions.ts';
import type { FileResolver, Home } from './file.ts';
import { Flow } from './flow.ts';
import type { Members } from './members.ts';
import type { Parameter, Typed } from './model.ts';
import type { Relations } from './relations.ts';
import { signatureOf } from './signatures.ts';
import { Statements } from './statements.ts';
import type { TypeScope } from './type-reader.ts';
import { arrayOf, callableOf, isUnknown, objectOf, STATIC, type Type, UNKNOWN, union } from './types.ts';
import { Variables } from './variables.ts';

/** What is known of all files. */
export interface Tools {
  codebase: Codebase;
  members: Members;
  relations: Relations;
}

/** Follows the code of one function, closure or script in the order in which it runs. */
export class Body {
  flow = new Flow();
  /** Whether its variables are global. */
  isScript = false;
  readonly tools: Tools;
  readonly variables: Variables;
  readonly statements = new Statements(this);
  readonly expressions = new Expressions(this);
  readonly conditions = new Conditions(this);
  readonly calls = new Calls(this);
  /** The types of what it returns. */
  readonly results: Type[] = [];
  /** Those of what it yields. */
  readonly yielded: Type[] = [];

  constructor(
    readonly file: FileResolver,
    private readonly scope: TypeScope,
    readonly home?: Home,
    /** The one that a closure is written in. */
    readonly outer?: Body,
  ) {
    this.tools = file.tools;
    this.variables = new Variables(this);
    if (home) this.flow = this.flow.with('$this', home.self);
  }

  scopeAt(node: Pick<Node, 'tree' | 'start'>): TypeScope {
    return { namespace: namespaceAt(node), named: this.scope.named };
  }

  /** The type that something is declared with here. */
  declared(typed: Typed): Type {
    return this.tools.relations.declared(typed, new Map([[STATIC, this.home?.self ?? UNKNOWN]]), false);
  }

  /** Whoever includes a file can give it any variables. */
  script(root: Node): void {
    this.isScript = true;
    this.flow = this.flow.doubting();
    this.statements.all(root.children);
  }

  /** `given` are the types that its parameters are called with, if that is known. */
  callable(node: Node, parameters: readonly Parameter[], given: readonly Type[] = []): void {
    const { expressions, variables } = this;
    expressions.all([...node.all('attributes'), ...node.all('return_type')]);
    for (const [at, each] of parametersOf(node).entries()) {
      const parameter = parameters[at] as Parameter;
      expressions.all(each.children.filter(({ field }) => field !== 'name'));
      // A class that is written out says more than what a library's docblock passes.
      const isVague = !parameter.doc && !parameter.native?.some(({ is }) => is === 'object');
      const type = this.declared(isVague && given[at] ? { ...parameter, doc: given[at] } : parameter);
      variables.assign(variableOf(each) as Node, parameter.isRest ? arrayOf(type) : type);
    }
    const body = node.get('body');
    if (body?.type === 'compound_statement') this.statements.all(body.children);
    else if (body) this.results.push(expressions.of(body));
  }

  closure(node: Node, given?: readonly Type[]): Type {
    const signature = signatureOf(node, this.scopeAt(node));
    const inner = new Body(this.file, signature.scope, this.home, this);
    const captured = node.ofType('anonymous_function_use_clause')[0]?.children ?? [];
    if (node.type === 'arrow_function') {
      inner.flow = this.flow;
      inner.variables.shareAllBut(signature.parameters.map(({ name }) => name));
    } else if (this.home) inner.flow = inner.flow.with('$this', this.flow.get('$this') ?? this.home.self);
    for (const each of captured) {
      const variable = withoutReference(each);
      const type = this.expressions.of(variable);
      inner.variables.share(variable, each !== variable);
      inner.flow = inner.flow.with(variable.text, type);
    }
    inner.callable(node, signature.parameters, given);
    for (const variable of captured.filter(({ type }) => type === 'by_ref').map(withoutReference))
      this.variables.alias(variable, inner.variables.assignedTo(variable.text));
    this.file.hasClosureWithReference ||= signature.parameters.some(({ isReference }) => isReference);
    const shown =
      inner.yielded.length > 0 ? objectOf('Generator', [UNKNOWN, union(inner.yielded)]) : union(inner.results);
    const { native, doc } = signature;
    const isVague = !native?.some(({ is }) => is === 'object') && !isUnknown(shown) && shown.length > 0;
    return callableOf(this.declared({ native, doc: doc ?? (isVague ? shown : undefined) }));
  }
}
