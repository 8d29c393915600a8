import * as ts from 'typescript/ast';
import {
  type Callable,
  hasModifier,
  isCallable,
  isInJavaScript,
  isLiteralKey,
  isMemberName,
  isModule,
  loadedSpecifier,
  nameText,
  wrapped,
} from '../syntax.ts';
import { EXPORTS, member, moduleName, type Name } from './names.ts';

const K = ts.SyntaxKind;
const JSX = new Set([K.JsxOpeningElement, K.JsxSelfClosingElement, K.JsxOpeningFragment]);

/** What types an element, although that does not name it. */
export const JSX_FACTORY: Name = 'React';

/** What a statement at the top of a file defines, and from what. */
export interface Definition {
  /** The names whose meaning it has a say in. */
  defines: Name[];
  /** The names that their types can depend on. */
  needs: Set<Name>;
  /** It runs or assigns, and so can narrow the types in every statement after it. */
  runs: boolean;
  /** Files can see it without an import. */
  isGlobal: boolean;
}

export function isOnlyAliases({ kind }: ts.Statement): boolean {
  return kind === K.ImportDeclaration || kind === K.JSImportDeclaration || kind === K.ExportDeclaration;
}

/** `mention` hears every name in it, those in sealed bodies included. */
export function definitionOf(statement: ts.Statement, mention: (name: Name) => void = () => {}): Definition {
  const declared = declaredBy(statement);
  let runs = declared.length === 0 && statement.kind !== K.EmptyStatement;
  const inFlow = new Set<Name>();
  const defines = new Set(declared);
  const needs = new Set<Name>();
  // The body of `declare module 'x'` sees the exports of `x`.
  const augmented =
    ts.isModuleDeclaration(statement) && isLiteralKey(statement.name) ? moduleName(statement.name.text) : undefined;

  function visit(node: ts.Node, inBody: boolean, isSealed: boolean): void {
    const name =
      node.kind === K.Identifier
        ? referenceAt(node as ts.Identifier)
        : JSX.has(node.kind)
          ? JSX_FACTORY
          : loadedBy(node);
    if (name !== undefined) {
      for (const each of augmented ? [name, member(augmented, name)] : [name]) {
        mention(each);
        if (!isSealed) needs.add(each);
      }
    }
    if (node.kind === K.Identifier) {
      const { text } = node as ts.Identifier;
      if (!inBody && !isMemberName(node)) inFlow.add(text);
      if ((text === 'exports' || text === 'module') && isInJavaScript(node)) defines.add(EXPORTS);
      return;
    }
    runs ||= !inBody && narrows(node);
    const body = isCalledLater(node) ? node.body : undefined;
    node.forEachChild((child) =>
      child === body ? visit(child, true, isSealed || hasSealedBody(node as Callable)) : visit(child, inBody, isSealed),
    );
  }
  visit(statement, false, false);
  // `f.cache = …` and `assertIsA(x)` change what `f` and `x` are, and a `var` in a block is hoisted out of it.
  if (runs) for (const name of inFlow) defines.add(name);
  return { defines: [...defines], needs, runs, isGlobal: isGlobal(statement, declared) };
}

/** Whether a node is a function, other than one that is run on the spot as part of the code around it. */
export function isCalledLater(node: ts.Node): node is Callable {
  if (!isCallable(node)) return false;
  const whole = wrapped(node);
  const isRunNow = ts.isCallExpression(whole.parent) && whole.parent.expression === whole;
  return !isRunNow || hasModifier(node, ts.ModifierFlags.Async);
}

/** Whether part of a declaration can change the type that another name has from there on. */
function narrows(node: ts.Node): boolean {
  if (ts.isBinaryExpression(node))
    return ts.isAssignmentOperator(node.operatorToken.kind) || node.operatorToken.kind === K.CommaToken;
  // An empty array takes its type from what is put in it, and a statement may be an assertion.
  if (ts.isPropertyAccessExpression(node)) return node.name.text === 'push' || node.name.text === 'unshift';
  return node.kind === K.ExpressionStatement || node.kind === K.ThrowStatement;
}

/** Whether no type outside a function is inferred from its body. JavaScript declares things by assigning in any body. */
export function hasSealedBody(node: Callable): boolean {
  if (isInJavaScript(node)) return false;
  // Nothing can call one that is a statement, as a Svelte template's is.
  if (ts.isExpressionStatement(node.parent)) return true;
  if (node.kind !== K.Constructor) return node.type !== undefined || node.kind === K.SetAccessor;
  const isInferred = (part: ts.Node): boolean => ts.isPropertyDeclaration(part) && !part.type && !part.initializer;
  return !(node.parent as ts.ClassDeclaration).members.some(isInferred);
}

/** Those of `names` that may be assigned in a node, once for each time. */
export function assignedIn(node: ts.Node, names: ReadonlySet<Name>): Name[] {
  const found: Name[] = [];
  function visit(part: ts.Node, isTarget: boolean): void {
    if (ts.isIdentifier(part) && isTarget && names.has(part.text)) found.push(part.text);
    const target = ts.isBinaryExpression(part)
      ? ts.isAssignmentOperator(part.operatorToken.kind) && part.left
      : ts.isPrefixUnaryExpression(part) || ts.isPostfixUnaryExpression(part)
        ? part.operand
        : (ts.isForInStatement(part) || ts.isForOfStatement(part)) && part.initializer;
    part.forEachChild((child) => visit(child, isTarget || child === target));
  }
  if (names.size > 0) visit(node, false);
  return found;
}

/** Whether any of a file can be seen without an import. */
export function hasGlobals(source: ts.SourceFile): boolean {
  return (
    !isModule(source) ||
    directivesOf(source).length > 0 ||
    source.statements.some((statement) => isGlobal(statement, declaredBy(statement)))
  );
}

/** The `/// <reference>` lines. */
export function directivesOf({
  referencedFiles,
  typeReferenceDirectives,
  libReferenceDirectives,
}: ts.SourceFile): string[] {
  return [...referencedFiles, ...typeReferenceDirectives, ...libReferenceDirectives].map(({ fileName }) => fileName);
}

/** The names that a statement binds. */
export function declaredBy(statement: ts.Statement): Name[] {
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.flatMap(({ name }) => boundBy(name));
  if (ts.isExportAssignment(statement)) return [statement.isExportEquals ? EXPORTS : member(EXPORTS, 'default')];
  if (isOnlyAliases(statement)) return [];
  const { name } = statement as { name?: ts.Node };
  return name ? [nameText(name)] : hasModifier(statement, ts.ModifierFlags.Default) ? ['default'] : [];
}

function boundBy(name: ts.BindingName | undefined): Name[] {
  return !name ? [] : ts.isIdentifier(name) ? [name.text] : name.elements.flatMap((element) => boundBy(element.name));
}

function isGlobal(statement: ts.Statement, declared: Name[]): boolean {
  if (!isModule(statement.parent as ts.SourceFile) || statement.kind === K.NamespaceExportDeclaration) return true;
  return ts.isModuleDeclaration(statement) && (isLiteralKey(statement.name) || declared[0] === 'global');
}

/** The name that an identifier looks up, with the members that follow it. */
function referenceAt(identifier: ts.Identifier): Name | undefined {
  const { parent } = identifier;
  const isNaming = (parent as { name?: ts.Node }).name === identifier;
  if (
    isMemberName(identifier) ||
    (isNaming && parent.kind !== K.ShorthandPropertyAssignment && parent.kind !== K.ExportSpecifier)
  )
    return undefined;
  let name = identifier.text;
  for (let left: ts.Node = identifier; ; left = left.parent) {
    const outer = left.parent;
    const right = ts.isQualifiedName(outer)
      ? outer.right
      : ts.isPropertyAccessExpression(outer)
        ? outer.name
        : undefined;
    if (!right || right === left) return name;
    name = member(name, right.text);
  }
}

/** The module that `require('x')`, `import('x')` or `import x = require('x')` loads. */
function loadedBy(node: ts.Node): Name | undefined {
  if (!isLiteralKey(node)) return undefined;
  const { parent } = node;
  const isSpecifier =
    loadedSpecifier(parent) === node ||
    parent.kind === K.ExternalModuleReference ||
    parent.parent?.kind === K.ImportType;
  return isSpecifier ? moduleName(node.text) : undefined;
}
