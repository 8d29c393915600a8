import * as ts from 'typescript/ast';
import type { Description, GraphNode, NodeId } from '../../core/graph/model.ts';
import type { FileContext } from './context.ts';
import { type Passing, recordFits } from './fits.ts';
import { indexOf, nameText } from './syntax.ts';
import type { Declared } from './targets.ts';

/** Makes the Calls and Values of one file, and gives the Values their types. */
export class Values {
  private readonly variables = new Map<ts.Node, NodeId>();
  private readonly constants = new Map<string, NodeId>();
  private readonly typed: { value: NodeId; node: ts.Node }[] = [];
  private readonly handed: (Passing & { value?: NodeId })[] = [];
  /** The Values that may be objects with methods of the project's own. */
  private readonly ownObjects = new Set<NodeId>();

  constructor(private readonly context: FileContext) {}

  /** A parameter or local variable has one Value, which every assignment to it feeds. */
  variable(declaration: ts.Node): NodeId {
    const known = this.variables.get(declaration);
    if (known) return known;
    const { context } = this;
    const { name } = declaration as ts.VariableDeclaration;
    const argument = context.outline.arguments.get(indexOf(declaration));
    const range = context.rangeOf(name);
    const label = argument?.name ?? (ts.isIdentifier(name) ? nameText(name) : '(pattern)');
    const detail = ts.isParameterDeclaration(declaration) ? 'parameter' : 'local';
    const value = context.graph.addBodyNode(this.ownerOf(declaration).id, 'Value', label, {
      detail,
      range,
      span: context.rangeOf(declaration),
      position: argument?.position,
    });
    this.variables.set(declaration, value);
    const { initializer } = declaration as ts.VariableDeclaration;
    if (initializer && ts.isObjectLiteralExpression(initializer)) this.ownObjects.add(value);
    this.typed.push({ value, node: declaration });
    return value;
  }

  /** A declaration that is read as a value has one Value in each owner that reads it. */
  constant(owner: GraphNode, declaration: Declared, name: ts.Node): NodeId {
    const known = this.constants.get(owner.id + declaration.id);
    if (known) return known;
    const range = this.context.rangeOf(name);
    const value = this.context.graph.addBodyNode(owner.id, 'Value', declaration.name, {
      detail: 'constant',
      range,
      span: range,
    });
    this.context.graph.link('assigned_from', value, declaration);
    if (declaration.file !== null && (declaration.kind === 'Const' || declaration.kind === 'Class'))
      this.ownObjects.add(value);
    this.constants.set(owner.id + declaration.id, value);
    return value;
  }

  /** A value that is written out in place, from the values inside it. */
  literal(owner: GraphNode, node: ts.Node, name: string, parts: readonly NodeId[]): NodeId {
    const span = this.context.rangeOf(node);
    const value = this.context.graph.addBodyNode(owner.id, 'Value', name, { detail: 'literal', range: span, span });
    this.assign(value, parts);
    return value;
  }

  call(owner: GraphNode, node: ts.Node, name: string, description: Description): { call: NodeId; result: NodeId } {
    const { graph } = this.context;
    const call = graph.addBodyNode(owner.id, 'Call', name, description);
    const result = graph.addResult(owner.id, call, description);
    if (node.kind !== ts.SyntaxKind.Decorator && !this.context.names.isUnknown(node))
      this.typed.push({ value: result, node });
    return { call, result };
  }

  assign(to: NodeId, from: readonly NodeId[]): void {
    for (const value of from) this.context.graph.link('assigned_from', to, value);
  }

  /** Notes that an expression with this Value goes to a place that may have a type. `this` has no Value. */
  handOver(owner: GraphNode, node: ts.Node, value: NodeId | undefined): void {
    this.handed.push({ owner, node, value });
  }

  recordTypes(): void {
    const { program, targets, graph } = this.context;
    const nodes = this.typed.map(({ node }) => node);
    const types = nodes.length > 0 ? targets.ofTypes(program.checker.getTypeAtLocation(nodes)) : [];
    for (const [at, { value }] of this.typed.entries())
      for (const node of types[at] ?? []) {
        graph.link('type_of', value, node);
        if (node.kind === 'Class' && node.file !== null) this.ownObjects.add(value);
      }
    recordFits(
      this.context,
      this.handed.filter(({ value }) => !value || this.ownObjects.has(value)),
    );
  }

  private ownerOf(declaration: ts.Node): GraphNode {
    const { scopes, file } = this.context.outline;
    for (let node = declaration.parent; node; node = node.parent) {
      const owner = scopes.get(indexOf(node));
      if (owner) return owner;
    }
    return file;
  }
}
