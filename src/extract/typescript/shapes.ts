import * as ts from 'typescript/ast';
import type { NodeKind } from '../../core/graph/model.ts';
import { inlineHandler, testOrSuite } from './callbacks.ts';
import {
  type Callable,
  dottedPath,
  isAssignment,
  isCallable,
  isFunctionValue,
  isInJavaScript,
  isWrapper,
  loadedSpecifier,
  nameText,
  referringName,
  requiredSpecifier,
  unwrap,
  wrapped,
} from './syntax.ts';

const K = ts.SyntaxKind;

/** What a piece of syntax declares, judged by syntax alone. */
export interface Shape {
  kind: NodeKind;
  name: string;
  detail: string;
  nameNode: ts.Node;
  /** The function or class that is bound to the name, or the declaration itself. */
  body?: Callable | ts.ClassExpression;
  /** An owner that is no node of its own: the local variable that holds an object, or a prototype's constructor. */
  qualifier?: string;
  /** It is a member of the class around it, although it is written in a method. */
  ofClass?: boolean;
}

/** The declaration that a node is, if it is one in the graph. Parameters and local variables are not. */
export function shapeOf(node: ts.Node): Shape | undefined {
  switch (node.kind) {
    case K.FunctionDeclaration:
      return callable(node, 'Function', 'function');
    case K.ClassDeclaration:
      return named(node, 'Class', 'class');
    case K.ClassExpression:
      return isBound(node) ? undefined : named(node, 'Class', 'class', '(anonymous)');
    case K.InterfaceDeclaration:
      return named(node, 'Interface', 'interface');
    case K.TypeAliasDeclaration:
    case K.JSTypeAliasDeclaration:
      return named(node, 'Interface', 'type');
    case K.EnumDeclaration:
      return named(node, 'Enum', 'enum');
    case K.EnumMember:
      return named(node, 'EnumCase', 'member');
    case K.ModuleDeclaration:
      return named(node, 'Class', 'namespace');
    case K.Constructor:
      return callable(node, 'Method', 'constructor', 'constructor');
    case K.MethodDeclaration:
    case K.MethodSignature:
      return member(node, callable(node, 'Method', 'method'));
    case K.GetAccessor:
    case K.SetAccessor:
      return member(node, callable(node, 'Method', 'accessor'));
    case K.PropertySignature:
      return member(node, named(node, 'Property', 'property'));
    case K.PropertyDeclaration:
      return bound(named(node, 'Property', 'property'), (node as ts.PropertyDeclaration).initializer, 'Method');
    case K.PropertyAssignment:
      return objectProperty(node as ts.PropertyAssignment);
    case K.VariableDeclaration:
    case K.BindingElement:
      return variable(node as ts.VariableDeclaration | ts.BindingElement);
    case K.ExportAssignment: {
      const { expression } = node as ts.ExportAssignment;
      return referringName(expression) ? undefined : bound(named(node, 'Const', 'export'), expression, 'Function');
    }
    case K.BinaryExpression:
      return isAssignment(node) ? assignment(node) : undefined;
    case K.ArrowFunction:
    case K.FunctionExpression:
      return inlineHandler(node as Callable);
    case K.CallExpression:
      return testOrSuite(node as ts.CallExpression);
    default:
      return undefined;
  }
}

/** Whether this is the object in `module.exports = { … }`, which stands for the module. */
export function isExportsObject(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  return (
    ts.isObjectLiteralExpression(node) &&
    isAssignment(parent) &&
    dottedPath(parent.left)?.join('.') === 'module.exports'
  );
}

function named(node: ts.Node, kind: NodeKind, detail: string, fallback = 'default'): Shape {
  const { name } = node as { name?: ts.Node };
  return { kind, detail, name: name ? nameText(name) : fallback, nameNode: name ?? node, body: undefined };
}

function callable(node: ts.Node, kind: NodeKind, detail: string, fallback?: string): Shape {
  const shape = named(node, kind, detail, fallback);
  shape.body = node as Callable;
  return shape;
}

/** A name takes the kind of the function or class that is bound to it. */
function bound(shape: Shape, initializer: ts.Node | undefined, functionKind: NodeKind): Shape {
  const value = initializer && unwrap(initializer);
  if (isFunctionValue(value)) return { ...shape, kind: functionKind, body: value };
  if (value && ts.isClassExpression(value)) return { ...shape, kind: 'Class', detail: 'class', body: value };
  return shape;
}

function isBound(value: ts.Node): boolean {
  return shapeOf(wrapped(value).parent)?.body === value;
}

function variable(node: ts.VariableDeclaration | ts.BindingElement): Shape | undefined {
  if (node.name?.kind !== K.Identifier || requiredSpecifier(node)) return undefined;
  let root: ts.Node = node;
  while (ts.isBindingElement(root)) root = root.parent.parent;
  if (!ts.isVariableDeclaration(root) || !ts.isVariableDeclarationList(root.parent)) return undefined;
  const { flags } = root.parent;
  const detail = flags & ts.NodeFlags.Const ? 'const' : flags & ts.NodeFlags.Let ? 'let' : 'var';
  const shape = bound(named(node, 'Const', detail), node === root ? node.initializer : undefined, 'Function');
  return shape.body || isTopLevel(root.parent.parent) ? shape : undefined;
}

function isTopLevel(statement: ts.Node): boolean {
  return (
    ts.isVariableStatement(statement) &&
    (statement.parent.kind === K.SourceFile || statement.parent.kind === K.ModuleBlock)
  );
}

function member(node: ts.Node, shape: Shape): Shape | undefined {
  const { parent } = node;
  if (ts.isObjectLiteralExpression(parent)) return inObject(parent, shape);
  if (!ts.isTypeLiteralNode(parent)) return shape;
  // The members of an inline type are declarations only where the type has a name.
  let holder: ts.Node = parent;
  while (ts.isTypeNode(holder) && holder.kind !== K.FunctionType && holder.kind !== K.ConstructorType)
    holder = holder.parent;
  const kind =
    ts.isTypeNode(holder) || isCallable(holder) || ts.isCallExpression(holder) ? undefined : shapeOf(holder)?.kind;
  return kind === undefined ? undefined : shape;
}

function objectProperty(node: ts.PropertyAssignment): Shape | undefined {
  const shape = bound(named(node, 'Property', 'property'), node.initializer, 'Method');
  if (isFunctionValue(shape.body) && inlineHandler(shape.body)) return undefined;
  const { inFunction, inArray, isArgument, declared } = surroundings(node.parent);
  // `{ onError: () => … }` handed to a call is a callback, and what it calls is called by the function around it.
  if (shape.body) return inFunction && isArgument ? undefined : inObject(node.parent, shape);
  if (inFunction || inArray || !declared) return undefined;
  // `{ save: save }` only passes a name on, as does any name in `module.exports`.
  const source = referringName(node.initializer);
  return source && (nameText(source) === shape.name || isExportsObject(node.parent))
    ? undefined
    : inObject(node.parent, shape);
}

function inObject(object: ts.Node, shape: Shape): Shape {
  if (isExportsObject(object))
    return {
      ...shape,
      kind: { Method: 'Function' as const, Property: 'Const' as const }[shape.kind as string] ?? shape.kind,
    };
  const path: string[] = [];
  let holder = wrapped(object).parent;
  for (; ts.isPropertyAssignment(holder) && !shapeOf(holder); holder = wrapped(holder.parent).parent)
    path.unshift(nameText(holder.name));
  if (ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name) && !shapeOf(holder))
    path.unshift(holder.name.text);
  if (isAssignment(holder) && !shapeOf(holder))
    path.unshift(...(dottedPath(holder.left) ?? []).filter((part) => part !== 'prototype' && part !== 'this'));
  return path.length > 0 ? { ...shape, qualifier: path.join('.') } : shape;
}

function surroundings(object: ts.Node): {
  inFunction: boolean;
  inArray: boolean;
  isArgument: boolean;
  declared: boolean;
} {
  const found = { inFunction: false, inArray: false, isArgument: false, declared: false };
  let direct = true;
  for (let node = object; node.kind !== K.SourceFile; node = node.parent) {
    if (isCallable(node) || node.kind === K.ClassStaticBlockDeclaration) return { ...found, inFunction: true };
    if (node.kind === K.ArrayLiteralExpression) found.inArray = true;
    else if (node.kind === K.CallExpression || node.kind === K.NewExpression || node.kind === K.JsxExpression)
      found.isArgument ||= direct;
    else if (!isWrapper(node) && node.kind !== K.ObjectLiteralExpression && node.kind !== K.PropertyAssignment)
      direct = false;
    if (node.kind === K.Decorator) return found;
    // A test's options are no members of it.
    if (node.kind !== K.PropertyAssignment && node.kind !== K.CallExpression)
      found.declared ||= isExportsObject(node) || shapeOf(node) !== undefined;
  }
  return found;
}

/** Declarations by assignment: CommonJS exports, prototypes, `this.x` in a class, and properties put on a function. */
function assignment(node: ts.BinaryExpression): Shape | undefined {
  const { left, right } = node;
  const path = ts.isPropertyAccessExpression(left) ? dottedPath(left) : undefined;
  if (!path) return undefined;
  const shape: Shape = {
    kind: 'Property',
    name: path.at(-1) as string,
    detail: 'assignment',
    nameNode: (left as ts.PropertyAccessExpression).name,
  };
  const owner = path.slice(0, -1).join('.');
  if (isInJavaScript(node)) {
    const isModule = owner === 'module' && shape.name === 'exports';
    if (isModule || owner === 'exports' || owner === 'module.exports') {
      const value = unwrap(right);
      if (
        referringName(value) ||
        loadedSpecifier(value) ||
        isAssignment(value) ||
        ts.isVoidExpression(value) ||
        isExportsObject(value)
      )
        return undefined;
      const own = isModule && (isFunctionValue(value) || ts.isClassExpression(value)) ? value : undefined;
      const base = isModule
        ? { ...named(own ?? node, 'Const', 'export'), nameNode: (own as ts.FunctionExpression)?.name ?? shape.nameNode }
        : shape;
      return bound({ ...base, kind: 'Const', detail: 'export' }, value, 'Function');
    }
    if (owner === 'this')
      return isInClassMethod(node) ? { ...bound(shape, right, 'Method'), ofClass: true } : undefined;
  }
  const method = bound({ ...shape, qualifier: owner.replace(/\.prototype$/, '') }, right, 'Method');
  const isDeclaring = owner.endsWith('.prototype') || (path[0] !== 'this' && node.parent.parent?.kind === K.SourceFile);
  return method.body && isDeclaring ? method : undefined;
}

function isInClassMethod(node: ts.Node): boolean {
  let method = node.parent;
  while (method.kind !== K.SourceFile && (!isCallable(method) || ts.isArrowFunction(method))) method = method.parent;
  return method.kind !== K.SourceFile && ts.isClassLikeDeclaration(method.parent);
}
