import * as ts from 'typescript/ast';
import type { APIRequestGenerator } from 'typescript/sync';
import { distinctById } from '../../core/collections.ts';
import type { GraphNode, NodeId, Role } from '../../core/graph/model.ts';
import { MAX_EXPRESSION } from '../text.ts';
import { PatternImports } from './bundlers/pattern-imports.ts';
import { recordComputed } from './computed.ts';
import type { FileContext } from './context.ts';
import { untypedExternal } from './externals.ts';
import { recordModule } from './imports.ts';
import { choicesIn, isLiteralKey, isWrapper, loadedSpecifier, nameText, referringName, wrapped } from './syntax.ts';
import { isInvocable, NOTHING, type Target, withNodes } from './targets.ts';
import type { Values } from './values.ts';

const K = ts.SyntaxKind;

/** Collects the Values that an expression draws on. Absent where nothing takes the expression's value. */
export type Sink = NodeId[] | undefined;

export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;

/** The walk that expressions are part of. */
export interface Walk {
  readonly owner: GraphNode;
  visit(node: ts.Node | undefined, sink?: Sink): void;
  /** The one Value that stands for an expression. `this` has none. */
  valueOf(node: ts.Node): NodeId | undefined;
}

/** What stands before the dot, where that is no value. */
type Holder = 'namespace' | 'class' | 'super';

const STYLES: Partial<Record<Holder, string>> = { class: '_static', super: '_super' };

interface CallParts {
  detail: string;
  name: string;
  /** Where the call is said to be. */
  at: ts.Node;
  target?: Target;
  receiver?: NodeId;
  operands?: readonly ts.Node[];
  /** The value that a write stores. */
  stored?: NodeId;
}

/** Records names, property accesses and calls: what they use, and the Calls and Values that they make. */
export class Expressions {
  private readonly patterns: PatternImports;

  constructor(
    private readonly context: FileContext,
    private readonly values: Values,
    private readonly walk: Walk,
  ) {
    this.patterns = new PatternImports(context);
  }

  name(node: ts.Node, role: Role, sink: Sink): Target {
    const target = this.context.names.targetOf(node, 'value');
    this.context.effects.valueNames.add(nameText(node));
    // What is taken out of a module by name is a reference of its own, and the module goes no further.
    const isTakenApart =
      target.isNamespace && ts.isVariableDeclaration(node.parent) && ts.isObjectBindingPattern(node.parent.name);
    this.refer(target, node, isTakenApart ? 'qualifier' : role, sink);
    return target;
  }

  access(node: Access, sink: Sink, write?: { value: NodeId | undefined }): void {
    const name = referringName(node);
    const { target, receiver, holder } = this.member(node, name);
    const role = write ? 'write' : 'read';
    if (holder === 'namespace' && name) {
      this.refer(target, name, role, sink);
      return;
    }
    if (name) this.context.use(this.walk.owner, target, name, role);
    const detail = !name ? 'access_array' : `access${(holder && STYLES[holder]) ?? ''}`;
    const call = this.call(
      node,
      { detail, name: name ? nameText(name) : '[]', at: name ?? node, target, receiver, stored: write?.value },
      sink,
    );
    if (!name && ts.isElementAccessExpression(node)) recordComputed(this.context, this.walk.owner, node, role, call);
  }

  /** An element of an object pattern, which reads a property as an access does. */
  take(element: ts.Node, key: ts.Node, typed: Target, receiver: NodeId | undefined, sink: Sink): void {
    const target = this.patterns.added(key, typed);
    this.context.use(this.walk.owner, target, key, 'read');
    this.call(element, { detail: 'access', name: nameText(key), at: key, target, receiver }, sink);
  }

  /** A call, `new`, tagged template, decorator or JSX element. */
  invoke(node: ts.Node, callee: ts.Node, operands: readonly ts.Node[], sink: Sink, style?: string): void {
    const { context, walk } = this;
    const specifier = loadedSpecifier(node);
    if (specifier) {
      recordModule(context, walk.owner, specifier, 'import');
      // Whoever is handed the module, as by `lazy(() => import('./Page'))`, uses its default export.
      const isHandedOn =
        callee.kind === K.ImportKeyword &&
        (ts.isArrowFunction(node.parent) || ts.isReturnStatement(node.parent) || ts.isCallExpression(node.parent));
      const module = isHandedOn ? context.names.symbolAt(specifier) : undefined;
      const exported = module && context.program.checker.getMemberInModuleExports(module, 'default');
      if (exported) context.use(walk.owner, context.targets.of(exported, 'value'), specifier, 'read');
      if (isPassedWhole(node)) recordModule(context, walk.owner, specifier, 'read');
      return;
    }
    this.patterns.record(walk.owner, node);
    const head = context.unwrap(callee);
    const name = referringName(head);
    const parts: CallParts = { detail: 'function', name: name ? nameText(name) : '(call)', at: name ?? head, operands };
    if (head.kind === K.SuperKeyword) {
      Object.assign(parts, { detail: 'constructor', name: 'super', target: context.names.targetOf(head, 'value') });
    } else if (ts.isPropertyAccessExpression(head) || ts.isElementAccessExpression(head)) {
      this.visitWrappers(callee);
      const { target: member, receiver, holder } = this.member(head, name);
      // A key of `Record<'a' | 'b', …>` is declared nowhere, so which function it holds is unknown.
      const target =
        name && member.nodes.length === 0 && context.names.symbolAt(name)?.declarations.length === 0
          ? { nodes: [], unknown: parts.name }
          : member;
      parts.target = target;
      parts.receiver = receiver;
      parts.detail = holder === 'namespace' ? 'function' : `method${(holder && STYLES[holder]) ?? ''}`;
    } else if (name && style === 'jsx' && /^[a-z]/.test(parts.name)) {
      // A lower-case tag is an element of the platform, whatever variable shares its name.
    } else if (name) {
      this.visitWrappers(callee);
      parts.target = this.patterns.added(name, context.names.targetOf(name, 'value'));
      context.effects.valueNames.add(parts.name);
      // Which function a variable holds is a matter of flow, so the variable is the receiver.
      if (parts.target.local) parts.receiver = this.values.variable(parts.target.local);
    } else if (head.kind !== K.JsxNamespacedName) parts.receiver = walk.valueOf(callee);
    parts.detail = style ?? parts.detail;
    if (parts.target) context.use(walk.owner, parts.target, parts.at, 'call');
    const call = parts.detail === 'constructor' ? this.construct(node, parts, sink) : this.call(node, parts, sink);
    if (!name && ts.isElementAccessExpression(head)) recordComputed(context, walk.owner, head, 'call', call);
  }

  /** `??`, `||` or `?:`, which pass one of their operands on. */
  operator(node: ts.Node, detail: string, token: ts.Node, operands: readonly ts.Node[], sink: Sink): void {
    this.call(node, { detail, name: detail === 'ternary_full' ? '?:' : token.getText(), at: token, operands }, sink);
  }

  /** The types in `(x as Cache).save()`, which unwrapping steps over. */
  visitWrappers(node: ts.Node): void {
    for (let outer = node; isWrapper(outer); outer = outer.expression) this.walk.visit((outer as ts.AsExpression).type);
  }

  private refer(target: Target, name: ts.Node, role: Role, sink: Sink): void {
    // A local that was taken out of an object used the property there, and only a call reaches through it.
    if (target.local) sink?.push(this.values.variable(target.local));
    else {
      this.context.use(this.walk.owner, target, name, role);
      if (sink) for (const node of target.nodes) sink.push(this.values.constant(this.walk.owner, node, name));
    }
  }

  /** Visits what stands before the dot, and resolves what follows it. */
  private member(node: Access, name: ts.Node | undefined): { target: Target; receiver?: NodeId; holder?: Holder } {
    const { context, walk } = this;
    if (ts.isElementAccessExpression(node) && !isLiteralKey(node.argumentExpression)) {
      const receiver = walk.valueOf(node.expression);
      walk.visit(node.argumentExpression);
      return { target: NOTHING, receiver };
    }
    const left = context.unwrap(node.expression);
    const leftName = referringName(left);
    const holder = leftName ? context.names.targetOf(leftName, 'value') : NOTHING;
    const target = name ? this.patterns.added(name, context.names.targetOf(name, 'value')) : NOTHING;
    if (holder.untyped?.names.length === 0 && target.unknown !== undefined) {
      this.visitWrappers(node.expression);
      const { library, specifier } = holder.untyped;
      context.effects.valueNames.add(nameText(leftName as ts.Node));
      return { target: { nodes: [untypedExternal(library, specifier, [target.unknown])] }, holder: 'namespace' };
    }
    if (
      isCommonJsObject(left) &&
      !holder.local &&
      holder.nodes.every(({ kind, file }) => kind === 'File' || file === null)
    ) {
      this.visitWrappers(node.expression);
      return { target: target.unknown === 'exports' ? NOTHING : target, holder: 'namespace' };
    }
    if (ts.isCallExpression(left) && left.expression.kind !== K.ImportKeyword && loadedSpecifier(left)) {
      walk.visit(node.expression);
      return { target, holder: 'namespace' };
    }
    if (left.kind === K.SuperKeyword) return { target, holder: 'super' };
    const isClass = !holder.local && holder.nodes.length > 0 && holder.nodes.every(({ kind }) => kind === 'Class');
    if (!leftName || !(holder.isNamespace || isClass))
      return { target: this.withChoices(target, left, holder, name), receiver: walk.valueOf(node.expression) };
    this.visitWrappers(node.expression);
    if (left === leftName) context.effects.valueNames.add(nameText(left));
    else this.member(left as Access, leftName);
    context.use(walk.owner, { nodes: holder.nodes.filter(({ kind }) => kind !== 'File') }, leftName, 'qualifier');
    return { target, holder: holder.isNamespace ? 'namespace' : 'class' };
  }

  /** The checker gives `a ? live : fake` one type if the two look alike, and so only one of their functions. */
  private withChoices(target: Target, left: ts.Node, holder: Target, name: ts.Node | undefined): Target {
    const { program, names, targets } = this.context;
    if (!name || !target.nodes.some((node) => node.file !== null && isInvocable(node))) return target;
    const symbol = ts.isIdentifier(left) && holder.nodes[0]?.kind === 'Const' ? names.symbolAt(left) : undefined;
    const choices = symbol ? targets.choicesOf(symbol) : choicesIn(holder.local ?? left);
    const others = choices.flatMap((choice) => {
      const property = program.checker.getPropertyOfType(program.checker.getTypeAtLocation(choice), nameText(name));
      return property ? targets.of(property, 'value').nodes : [];
    });
    return others.length > 0 ? withNodes(target, distinctById([...target.nodes, ...others])) : target;
  }

  /** `new X()` and `super()` call the constructor that really runs, which may be an ancestor's. */
  private construct(node: ts.Node, parts: CallParts, sink: Sink): NodeId {
    const { program, targets, graph, later } = this.context;
    const { owner } = this.walk;
    const site = this.context.siteOf(parts.at, 'call');
    const call = this.call(node, { ...parts, target: undefined }, sink);
    later.push(
      (function* (): APIRequestGenerator<void> {
        const { declaration } = yield* program.checker.getResolvedSignature.gen(node);
        const runs = declaration?.kind === K.Constructor ? targets.at(declaration) : undefined;
        if (runs) graph.use(owner.id, runs, site);
        for (const callee of runs ? [runs] : (parts.target?.nodes ?? [])) graph.link('calls', call, callee);
      })(),
    );
    return call;
  }

  private call(
    node: ts.Node,
    { detail, name, at, target, receiver, operands = [], stored }: CallParts,
    sink: Sink,
  ): NodeId {
    const { context, walk } = this;
    const { graph } = context;
    const passed = stored ? [stored] : operands.map((operand) => walk.valueOf(operand));
    const texts = operands.map((operand) => context.text.excerpt(operand.getStart(), operand.end, MAX_EXPRESSION));
    const { call, result } = this.values.call(walk.owner, node, name, {
      detail,
      range: context.rangeOf(at),
      span: context.rangeOf(node),
      arguments: texts.length > 0 ? texts : undefined,
    });
    for (const callee of target?.nodes ?? []) graph.link('calls', call, callee);
    if (receiver) graph.link('receiver', call, receiver);
    for (const [position, value] of passed.entries()) if (value) graph.link('argument', call, value, position);
    sink?.push(result);
    return call;
  }
}

/** `module`, `exports` or `module.exports`. */
function isCommonJsObject(node: ts.Node): boolean {
  if (ts.isIdentifier(node)) return node.text === 'module' || node.text === 'exports';
  return ts.isPropertyAccessExpression(node) && node.name.text === 'exports' && isCommonJsObject(node.expression);
}

/** Whether the module that `import()` or `require()` loads goes on as a value, to code that may take any of its exports. */
function isPassedWhole(load: ts.Node): boolean {
  let outer = wrapped(load);
  while (ts.isAwaitExpression(outer.parent)) outer = wrapped(outer.parent);
  const { parent } = outer;
  if (ts.isArrowFunction(parent) || ts.isReturnStatement(parent)) {
    const taker = ts.isArrowFunction(parent) ? parent.parent : undefined;
    const name = taker && ts.isCallExpression(taker) ? referringName(taker.expression) : undefined;
    // These take only the default export.
    return !/^(lazy|dynamic|loadable|defineAsyncComponent)$/.test(name ? nameText(name) : '');
  }
  const isArgument = ts.isCallExpression(parent) && parent.expression !== outer;
  return (
    isArgument ||
    ts.isPropertyAssignment(parent) ||
    ts.isSpreadAssignment(parent) ||
    ts.isArrayLiteralExpression(parent)
  );
}
