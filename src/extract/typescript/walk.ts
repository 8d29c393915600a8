import * as ts from 'typescript/ast';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import { THROWN } from '../../core/graph/model.ts';
import type { FileContext } from './context.ts';
import { type Access, Expressions, type Sink, type Walk } from './expressions.ts';
import { isHandedOver } from './fits.ts';
import { recordHeritage } from './heritage.ts';
import { type ImportStatement, recordImport } from './imports.ts';
import { Effects } from './incremental/reuse.ts';
import { recordKeys, recordTypeKeys } from './keys.ts';
import {
  type Callable,
  indexOf,
  isAssignment,
  isCallable,
  isFunctionValue,
  isWrapper,
  referringName,
  requiredSpecifier,
  takenKey,
  unwrap,
} from './syntax.ts';
import { recordHints, recordTypeName } from './types.ts';
import { Values } from './values.ts';

const K = ts.SyntaxKind;

/** The expressions that are one Value already, or hand one through. */
const NAMES_A_VALUE = new Set([
  K.Identifier,
  K.PropertyAccessExpression,
  K.ElementAccessExpression,
  K.CallExpression,
  K.NewExpression,
  K.TaggedTemplateExpression,
  K.ConditionalExpression,
  K.AwaitExpression,
  K.SpreadElement,
  K.JsxElement,
  K.JsxSelfClosingElement,
  K.ThisKeyword,
  K.SuperKeyword,
]);
const MAY_BE_OBJECT = new Set([
  K.Identifier,
  K.PropertyAccessExpression,
  K.NewExpression,
  K.CallExpression,
  K.ThisKeyword,
]);
const OPERATORS = new Map([
  [K.QuestionQuestionToken, 'coalesce'],
  [K.BarBarToken, 'or'],
]);
const LITERAL_NAMES = new Map([
  [K.ArrowFunction, '(function)'],
  [K.FunctionExpression, '(function)'],
  [K.ObjectLiteralExpression, '(object)'],
  [K.JsxAttributes, '(object)'],
  [K.ArrayLiteralExpression, '(array)'],
]);

/** Walks one file in order of evaluation, knowing whose code it is in and where each value goes. */
export class FileWalk implements Walk {
  owner: GraphNode;
  private returned: Sink;
  private readonly imports: [GraphNode, ImportStatement][] = [];
  protected readonly values: Values;
  protected readonly expressions: Expressions;

  constructor(protected readonly context: FileContext) {
    this.owner = context.outline.file;
    this.values = new Values(context);
    this.expressions = new Expressions(context, this.values, this);
  }

  /** Gives the effects of each statement that it walks, then those of the whole file. `reused` are those of the other statements. */
  run(reused: readonly Effects[]): Effects[] {
    const { context } = this;
    const { graph, outline } = context;
    const allEffects = context.statements.map((statement) => {
      graph.effects = new Effects();
      for (const { id } of outline.byStatement.get(indexOf(statement)) ?? []) graph.effects.owners.add(id);
      this.visit(statement);
      return graph.effects;
    });
    const whole = Effects.merged([...allEffects, ...reused]);
    graph.effects = whole;
    whole.owners.add(outline.file.id);
    // `export { a }` is a use of the import of `a`, so exports go first.
    const exportsFirst = this.imports.sort(
      ([, a], [, b]) => Number(ts.isExportDeclaration(b)) - Number(ts.isExportDeclaration(a)),
    );
    for (const [owner, statement] of exportsFirst) recordImport(context, owner, statement);
    // The questions that were put off add facts only to owners that their statements have recorded already.
    graph.effects = new Effects();
    context.settle(context.later);
    this.values.recordTypes();
    return [...allEffects, whole];
  }

  visit(node: ts.Node | undefined, sink?: Sink): void {
    if (!node) return;
    const outer = this.owner;
    const declared = this.context.outline.scopes.get(indexOf(node));
    if (declared) this.owner = declared;
    const before = sink?.length;
    this.visitByKind(node, declared ? undefined : sink, declared);
    if (sink && MAY_BE_OBJECT.has(node.kind) && isHandedOver(node)) this.handOver(node, sink.slice(before));
    this.owner = outer;
    // An inline handler is passed on, as a named one is.
    if (declared?.detail === 'handler') this.context.use(outer, { nodes: [declared] }, node, 'read');
    if (declared && sink) sink.push(this.values.constant(outer, declared, (node as { name?: ts.Node }).name ?? node));
  }

  valueOf(node: ts.Node): NodeId | undefined {
    const inner = unwrap(node);
    const parts: NodeId[] = [];
    this.visit(node, parts);
    const isOne =
      NAMES_A_VALUE.has(inner.kind) || (ts.isBinaryExpression(inner) && OPERATORS.has(inner.operatorToken.kind));
    if (isOne && parts.length === 1) return parts[0];
    if (inner.kind === K.ThisKeyword || inner.kind === K.SuperKeyword) return undefined;
    return this.values.literal(
      this.owner,
      inner,
      LITERAL_NAMES.get(inner.kind) ?? (parts.length > 0 ? '(expression)' : '(literal)'),
      parts,
    );
  }

  private handOver(node: ts.Node, [value]: NodeId[]): void {
    if (value || node.kind === K.ThisKeyword) this.values.handOver(this.owner, node, value);
  }

  private visitByKind(node: ts.Node, sink: Sink, declared: GraphNode | undefined): void {
    const { context, expressions } = this;
    switch (node.kind) {
      case K.Identifier:
        expressions.name(node, 'read', sink);
        break;
      case K.PrivateIdentifier:
        expressions.name(node, 'read', undefined);
        break;
      case K.PropertyAccessExpression:
      case K.ElementAccessExpression:
        expressions.access(node as Access, sink);
        break;
      case K.CallExpression:
      case K.NewExpression:
      case K.TaggedTemplateExpression:
      case K.Decorator:
      case K.JsxOpeningElement:
      case K.JsxSelfClosingElement:
      case K.JsxElement:
        this.invocation(node, sink);
        break;
      case K.ConditionalExpression: {
        const { condition, questionToken, whenTrue, whenFalse } = node as ts.ConditionalExpression;
        expressions.operator(node, 'ternary_full', questionToken, [condition, whenTrue, whenFalse], sink);
        break;
      }
      case K.BinaryExpression:
        this.binary(node as ts.BinaryExpression, sink, declared);
        break;
      case K.PrefixUnaryExpression:
      case K.PostfixUnaryExpression: {
        const { operator, operand } = node as ts.PrefixUnaryExpression;
        if (operator === K.PlusPlusToken || operator === K.MinusMinusToken) this.store(operand, undefined);
        else this.visit(operand, sink);
        break;
      }
      case K.ShorthandPropertyAssignment:
        this.visit((node as ts.ShorthandPropertyAssignment).name, sink);
        break;
      case K.IndexedAccessType:
        recordTypeKeys(context, this.owner, node as ts.IndexedAccessTypeNode);
        this.visitChildren(node);
        break;
      case K.JsxAttributes:
        // A lower-case tag is an element of the platform, whose attributes are a library's.
        if (!/^[a-z][\w-]*$/.test((node.parent as ts.JsxOpeningElement).tagName.getText()))
          recordKeys(context, this.owner, node as ts.JsxAttributes);
        this.visitChildren(node, sink);
        break;
      case K.ObjectLiteralExpression:
        recordKeys(context, this.owner, node as ts.ObjectLiteralExpression);
        this.visitChildren(node, sink);
        break;
      case K.VariableDeclaration:
        this.variable(node as ts.VariableDeclaration, declared);
        break;
      case K.PropertyDeclaration:
      case K.PropertySignature:
      case K.PropertyAssignment:
        if (declared) this.initialized(node as ts.PropertyDeclaration, declared);
        else this.visitChildren(node, sink);
        break;
      case K.ExportAssignment:
        this.exportAssignment(node as ts.ExportAssignment, declared);
        break;
      case K.ForOfStatement:
      case K.ForInStatement:
        this.loop(node as ts.ForOfStatement);
        break;
      case K.ReturnStatement:
        this.returns((node as ts.ReturnStatement).expression);
        break;
      case K.YieldExpression: {
        const { expression, asteriskToken } = node as ts.YieldExpression;
        const value = expression && this.valueOf(expression);
        // `yield*` has the result of what it runs. A plain `yield` hands its value to whoever runs the generator.
        if (value) sink?.push(value);
        if (value && !(asteriskToken && sink)) this.returned?.push(value);
        break;
      }
      case K.ThrowStatement: {
        const value = this.valueOf((node as ts.ThrowStatement).expression);
        if (value) this.values.literal(this.owner, node, THROWN, [value]);
        break;
      }
      case K.CatchClause: {
        const { variableDeclaration: caught, block } = node as ts.CatchClause;
        if (caught) this.visit(caught.type);
        if (caught) this.bind(caught, this.values.literal(this.owner, caught, THROWN, []));
        this.visit(block);
        break;
      }
      case K.HeritageClause:
        recordHeritage(context, this.owner, node as ts.HeritageClause);
        this.visitChildren(node);
        break;
      case K.TypeReference:
      case K.TypeQuery:
      case K.ImportType:
        recordTypeName(context, this.owner, node as ts.TypeReferenceNode);
        if (ts.isTypeReferenceNode(node)) recordTypeKeys(context, this.owner, node);
        this.visitAll((node as ts.TypeReferenceNode).typeArguments);
        break;
      case K.ImportDeclaration:
      case K.JSImportDeclaration:
      case K.ExportDeclaration:
      case K.ImportEqualsDeclaration:
        this.imports.push([this.owner, node as ImportStatement]);
        break;
      case K.Parameter:
        this.visit((node as ts.ParameterDeclaration).type);
        break;
      case K.TypePredicate:
        this.visit((node as ts.TypePredicateNode).type);
        break;
      case K.LabeledStatement:
        this.visit((node as ts.LabeledStatement).statement);
        break;
      case K.BreakStatement:
      case K.ContinueStatement:
      case K.MetaProperty:
      case K.JsxNamespacedName:
      case K.QualifiedName:
        break;
      default:
        if (isCallable(node)) this.callable(node, sink);
        else this.visitChildren(node, ts.isStatement(node) ? undefined : sink);
        break;
    }
  }

  /** Visits all but the name that a node declares. */
  private visitChildren(node: ts.Node, sink?: Sink): void {
    const name = isWrapper(node) ? undefined : (node as { name?: ts.Node }).name;
    node.forEachChild((child) => {
      if (child !== name)
        this.visit(child, ts.isTypeNode(child) && child.kind !== K.ExpressionWithTypeArguments ? undefined : sink);
      else this.visitKey(child);
    });
  }

  private visitKey(name: ts.Node | undefined): void {
    if (!name || !ts.isComputedPropertyName(name)) return;
    const key =
      ts.isTypeElement(name.parent) && !ts.isClassElement(name.parent) ? referringName(name.expression) : undefined;
    // The key of an interface's member is gone at run time.
    if (key) this.context.use(this.owner, this.context.names.targetOf(key, 'value'), key, 'type');
    else this.visit(name.expression);
  }

  private visitAll(nodes: Iterable<ts.Node> | undefined): void {
    for (const node of nodes ?? []) this.visit(node);
  }

  private invocation(node: ts.Node, sink: Sink): void {
    const isDecorator = ts.isDecorator(node);
    if (isDecorator) this.expressions.visitWrappers(node.expression);
    const call = isDecorator ? unwrap(node.expression) : ts.isJsxElement(node) ? node.openingElement : node;
    const invoke = (callee: ts.Node, operands: readonly ts.Node[], style?: string): void => {
      this.visitAll((call as ts.CallExpression).typeArguments);
      this.expressions.invoke(node, callee, operands, sink, isDecorator ? 'decorator' : style);
    };
    if (ts.isCallExpression(call)) invoke(call.expression, call.arguments);
    else if (ts.isNewExpression(call)) invoke(call.expression, call.arguments ?? [], 'constructor');
    else if (ts.isTaggedTemplateExpression(call)) invoke(call.tag, [call.template]);
    else if (ts.isJsxOpeningElement(call) || ts.isJsxSelfClosingElement(call)) {
      const children = ts.isJsxElement(node) ? node.children.filter(({ kind }) => kind !== K.JsxText) : [];
      invoke(call.tagName, [call.attributes, ...children], 'jsx');
    } else invoke(call, []);
  }

  private binary(node: ts.BinaryExpression, sink: Sink, declared: GraphNode | undefined): void {
    const { left, operatorToken, right } = node;
    const operator = OPERATORS.get(operatorToken.kind);
    if (operator) this.expressions.operator(node, operator, operatorToken, [left, right], sink);
    else if (declared) {
      // `Queue.prototype.add = …` declares a method, and names what gets it.
      let holder: ts.Node = left;
      while (ts.isPropertyAccessExpression(holder)) holder = holder.expression;
      if (declared.kind === 'Method' && holder !== left && ts.isIdentifier(holder))
        this.expressions.name(holder, 'qualifier', undefined);
      this.initialize(declared, right);
    } else if (ts.isAssignmentOperator(operatorToken.kind)) {
      const value = this.valueOf(right);
      this.store(left, value);
      if (value) sink?.push(value);
    } else {
      this.visit(left, operatorToken.kind === K.CommaToken ? undefined : sink);
      this.visit(right, sink);
    }
  }

  /** The left side of an assignment, which may be a pattern. `fallback` is the default of a part of one. */
  protected store(place: ts.Node, value: NodeId | undefined, fallback?: ts.Node): void {
    const node = unwrap(place);
    this.expressions.visitWrappers(place);
    const given = [value, fallback && this.valueOf(fallback)].filter((from) => from !== undefined);
    if (ts.isIdentifier(node)) {
      const { local, nodes } = this.expressions.name(node, 'write', undefined);
      const variables = local
        ? [this.values.variable(local)]
        : nodes.filter(({ file }) => file === this.context.graph.path).map(({ id }) => id);
      for (const variable of variables) this.values.assign(variable, given);
    } else if (ts.isShorthandPropertyAssignment(node)) this.store(node.name, value, node.objectAssignmentInitializer);
    else if (isAssignment(node)) this.store(node.left, value, node.right);
    else if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node))
      this.expressions.access(node, undefined, { value });
    else if (ts.isArrayLiteralExpression(node)) node.forEachChild((part) => this.store(part, value));
    else if (ts.isObjectLiteralExpression(node)) this.storeProperties(node, value);
    else if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node)) this.store(node.expression, value);
    else if (ts.isPropertyAssignment(node)) {
      this.visitKey(node.name);
      this.store(node.initializer, value);
    } else this.visit(node);
  }

  private storeProperties(pattern: ts.ObjectLiteralExpression, value: NodeId | undefined): void {
    for (const part of pattern.properties) {
      const key = ts.isSpreadAssignment(part) || ts.isComputedPropertyName(part.name) ? undefined : part.name;
      const taken: NodeId[] = value ? [value] : [];
      if (key) this.expressions.take(part, key, this.context.names.assignedFrom(pattern, key), value, taken);
      this.store(part, taken.at(-1));
    }
  }

  private variable(node: ts.VariableDeclaration, declared: GraphNode | undefined): void {
    if (declared) this.initialized(node, declared);
    else {
      this.visit(node.type);
      if (requiredSpecifier(node)) this.required(node);
      else this.bind(node, node.initializer && this.valueOf(node.initializer));
    }
  }

  /** `const { a } = require('x')` imports, and makes no Value. */
  private required(node: ts.VariableDeclaration): void {
    const { context } = this;
    const value = unwrap(node.initializer as ts.Node);
    this.expressions.visitWrappers(node.initializer as ts.Node);
    const picks = ts.isPropertyAccessExpression(value);
    this.visit(picks ? value.expression : value);
    if (picks) context.use(this.owner, context.names.targetOf(value.name, 'value'), value.name, 'import');
    if (!ts.isIdentifier(node.name)) this.destructure(node.name, undefined);
  }

  /** Gives a value to a variable, parameter or element of a pattern. */
  private bind(
    node: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
    value: NodeId | undefined,
  ): void {
    const { name } = node;
    if (!name || (ts.isIdentifier(name) && requiredSpecifier(node))) return;
    const isParameter = ts.isParameterDeclaration(node);
    const constant = isParameter ? undefined : this.context.outline.declared.get(indexOf(node));
    const variable = constant?.id ?? (isParameter || ts.isIdentifier(name) ? this.values.variable(node) : undefined);
    const fallback = ts.isVariableDeclaration(node) ? undefined : node.initializer && this.valueOf(node.initializer);
    if (variable)
      this.values.assign(
        variable,
        [value, fallback].filter((from) => from !== undefined),
      );
    if (!ts.isIdentifier(name)) this.destructure(name, variable ?? value);
  }

  private destructure(pattern: ts.BindingPattern, value: NodeId | undefined): void {
    const { context, owner } = this;
    for (const element of pattern.elements) {
      const key = takenKey(element);
      const taken: NodeId[] = value ? [value] : [];
      if (key) {
        const target = context.targets.ofBinding(element);
        const isImport = requiredSpecifier(element) !== undefined;
        if (isImport) context.use(owner, target, key, 'import');
        else this.expressions.take(element, key, target, value, taken);
      } else this.visitKey(element.propertyName);
      this.bind(element, taken.at(-1));
    }
  }

  private initialized(node: ts.VariableDeclaration | ts.PropertyDeclaration, declared: GraphNode): void {
    this.visitAll((node as ts.PropertyDeclaration).modifiers);
    this.visitKey(node.name);
    this.visit(node.type);
    recordHints(this.context, declared, node.type);
    if (node.initializer) this.initialize(declared, node.initializer);
  }

  private initialize(declared: GraphNode, initializer: ts.Node): void {
    const isItself = this.context.outline.declared.get(indexOf(unwrap(initializer))) === declared;
    const value = isItself ? void this.visit(initializer) : this.valueOf(initializer);
    if (value) this.values.assign(declared.id, [value]);
  }

  private exportAssignment({ expression }: ts.ExportAssignment, declared: GraphNode | undefined): void {
    if (declared) this.initialize(declared, expression);
    else if (!ts.isIdentifier(expression)) this.visit(expression);
    else {
      const target = this.context.names.targetOf(expression, 'any');
      const isType = target.nodes.length > 0 && target.nodes.every(({ kind }) => kind === 'Interface');
      if (!isType) this.context.effects.valueNames.add(expression.text);
      this.context.use(this.owner, target, expression, isType ? 'import_type' : 'import');
    }
  }

  private loop({ initializer, expression, statement }: ts.ForOfStatement): void {
    const items = this.valueOf(expression);
    if (ts.isVariableDeclarationList(initializer))
      for (const variable of initializer.declarations) this.bind(variable, items);
    else this.store(initializer, items);
    this.visit(statement);
  }

  /** What a named function returns is assigned to it; what a closure returns goes where the closure does. */
  private callable(node: Callable, sink: Sink): void {
    const { context } = this;
    const declared = context.outline.declared.get(indexOf(node));
    this.visitAll((node as ts.FunctionDeclaration).modifiers);
    this.visitKey((node as ts.MethodDeclaration).name);
    this.visitAll(node.typeParameters);
    for (const parameter of node.parameters) this.parameter(parameter, node.body !== undefined);
    this.visit(node.type);
    if (declared) recordHints(context, declared, node.type);
    const outer = this.returned;
    const returned = declared ? [] : sink;
    this.returned = returned;
    if (isFunctionValue(node) && node.body.kind !== K.Block) this.returns(node.body);
    else this.visit(node.body);
    this.returned = outer;
    if (declared) this.values.assign(declared.id, returned ?? []);
  }

  private parameter(node: ts.ParameterDeclaration, hasBody: boolean): void {
    const { context } = this;
    const { declared, arguments: parameters } = context.outline;
    const property = declared.get(indexOf(node));
    this.visitAll(node.modifiers);
    this.visit(node.type);
    for (const source of [parameters.get(indexOf(node)), property]) if (source) recordHints(context, source, node.type);
    if (!hasBody || (ts.isIdentifier(node.name) && node.name.text === 'this')) return;
    this.bind(node, undefined);
    if (property) this.values.assign(property.id, [this.values.variable(node)]);
  }

  private returns(expression: ts.Node | undefined): void {
    const value = expression && (this.returned ? this.valueOf(expression) : void this.visit(expression));
    if (value) this.returned?.push(value);
  }
}
