import type { FileGraphBuilder } from '../../core/graph/builder.ts';
import type { Description, GraphNode, Identity, NodeId } from '../../core/graph/model.ts';
import type { Node } from '../languages/tree.ts';
import type { Stretch } from './mentions.ts';
import type { Source } from './source.ts';

/** What the parameter that stands for the object has in place of a Value. */
export const SELF = Symbol('self');
export type Variable = NodeId | typeof SELF;

/** Makes the Values of one file, and knows its variables. */
export class Values {
  private readonly bySymbol = new Map<string, Variable>();
  /** For names that the index has no symbol for. The innermost declaration's come last. */
  private readonly scopes: Map<string, Variable>[] = [new Map()];
  private readonly constants = new Map<string, NodeId>();
  private readonly types = new Map<NodeId, readonly Identity[]>();
  private readonly definitions = new Map<string, Stretch>();

  constructor(
    private readonly graph: FileGraphBuilder,
    private readonly source: Source,
  ) {
    for (const mention of source.mentions.all.toReversed())
      if (mention.isDefinition) this.definitions.set(mention.symbol, mention);
  }

  scoped(work: () => void): void {
    this.scopes.push(new Map());
    work();
    this.scopes.pop();
  }

  /** The variable that a name with these symbols means, if it has been met. */
  find(name: Node, symbols: readonly string[]): Variable | undefined {
    const known = symbols.flatMap((symbol) => this.bySymbol.get(symbol) ?? [])[0];
    const isPlaced = symbols.some((symbol) => this.definitions.has(symbol));
    return known ?? (isPlaced ? undefined : this.scopes.findLast((scope) => scope.has(name.text))?.get(name.text));
  }

  isDeclaredElsewhere(name: Node, symbols: readonly string[]): boolean {
    return symbols.some((symbol) => (this.definitions.get(symbol) ?? name).start !== name.start);
  }

  /** Gives a variable or a result the types that its annotation names. */
  type(variable: NodeId, types: readonly Identity[]): void {
    for (const type of types) this.graph.link('type_of', variable, type);
    if (types.length > 0) this.types.set(variable, types);
  }

  /** A variable without an annotation may be of any class that it is given an object of. */
  infer(variable: NodeId, value: NodeId | undefined): void {
    const given = this.typesOf(value);
    if (given.length > 0) this.types.set(variable, [...new Set([...this.typesOf(variable), ...given])]);
  }

  typesOf(variable: NodeId | undefined): readonly Identity[] {
    return (variable && this.types.get(variable)) ?? [];
  }

  /** A parameter or local has one Value, which every assignment to it feeds. It may be met before its declaration. */
  declare(
    owner: GraphNode,
    name: Node,
    symbols: readonly string[],
    description: Description = {},
    label = name.text,
  ): NodeId {
    const range = this.source.rangeOf(
      (description.detail ? undefined : this.definitions.get(symbols[0] ?? '')) ?? name,
    );
    const value = this.graph.addBodyNode(owner.id, 'Value', label, {
      detail: 'local',
      range,
      span: range,
      ...description,
    });
    this.name(name, symbols, value);
    return value;
  }

  name(name: Node, symbols: readonly string[], variable: Variable): void {
    for (const symbol of symbols) this.bySymbol.set(symbol, variable);
    this.scopes.at(-1)?.set(name.text, variable);
  }

  /** A declaration that is read as a value has one Value in each owner that reads it. */
  constant(owner: GraphNode, declaration: Identity, name: Node): NodeId {
    const known = this.constants.get(owner.id + declaration.id);
    if (known) return known;
    const range = this.source.rangeOf(name);
    const value = this.graph.addBodyNode(owner.id, 'Value', declaration.name, {
      detail: 'constant',
      range,
      span: range,
    });
    this.graph.link('assigned_from', value, declaration);
    this.constants.set(owner.id + declaration.id, value);
    return value;
  }

  /** A value that is written out in place, from the values inside it. A closure's `head` holds its parameters. */
  literal(owner: GraphNode, node: Node, name: string, parts: readonly NodeId[], head: Stretch = node): NodeId {
    const span = this.source.rangeOf(node);
    const value = this.graph.addBodyNode(owner.id, 'Value', name, {
      detail: 'literal',
      range: this.source.rangeOf(head),
      span,
    });
    this.assign(value, parts);
    return value;
  }

  assign(to: NodeId, from: readonly (NodeId | undefined)[]): void {
    for (const value of from) if (value) this.graph.link('assigned_from', to, value);
  }
}
