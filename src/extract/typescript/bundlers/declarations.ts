import * as ts from 'typescript/ast';
import { hasModifier, isAssignment, isCallable, nameText, unwrap } from '../syntax.ts';

/** The declarations at the top of a block, or the parameters of a function, with the parts of their patterns. */
export function declaredIn(scope: ts.Node): Map<string, ts.Node> {
  const { statements = [], parameters = [] } = scope as { statements?: ts.Node[]; parameters?: ts.Node[] };
  return new Map([...statements, ...parameters].flatMap(boundBy));
}

/** The names that a module exports, each with the syntax that says what it is. Those of `export *` are not among them. */
export function exportsOf(source: ts.SourceFile): Map<string, ts.Node> {
  return new Map(
    source.statements.flatMap((statement): [string, ts.Node][] => {
      if (ts.isExportAssignment(statement)) return [['default', statement.expression]];
      if (hasModifier(statement, ts.ModifierFlags.Default)) return [['default', statement]];
      if (hasModifier(statement, ts.ModifierFlags.Export)) return boundBy(statement);
      const list = ts.isExportDeclaration(statement) ? statement.exportClause : undefined;
      const parts = !list ? [] : ts.isNamespaceExport(list) ? [list] : [...list.elements];
      return parts.map((part) => [nameText(part.name), part]);
    }),
  );
}

/** The specifiers of a module's `export *`. */
export function starsOf(source: ts.SourceFile): string[] {
  return source.statements.flatMap((each) =>
    ts.isExportDeclaration(each) && !each.exportClause && each.moduleSpecifier ? nameText(each.moduleSpecifier) : [],
  );
}

/** A later change of a variable or of something in it: `a.b = c`, `a.b.push(c)` or `a.set(b, c)`. */
export interface Change {
  /** From the variable inwards. */
  keys: ts.Node[];
  values: readonly ts.Node[];
  isPushed?: boolean;
}

/** The changes under a node, by the name of the variable. */
export function changesIn(scope: ts.Node): [name: string, Change][] {
  const changes: [string, Change][] = [];
  function add(place: ts.Node, change: Change): void {
    const node = unwrap(place);
    const [key] = ts.isPropertyAccessExpression(node)
      ? [node.name]
      : [(node as ts.ElementAccessExpression).argumentExpression];
    if (ts.isIdentifier(node)) changes.push([node.text, change]);
    else if (key) add((node as ts.ElementAccessExpression).expression, { ...change, keys: [key, ...change.keys] });
    // `set` gives its object back.
    else if (methodOf(node) === 'set') add(receiverOf(node), change);
  }
  function visit(node: ts.Node): void {
    const method = methodOf(node);
    const operands = method ? [...(node as ts.CallExpression).arguments] : [];
    if (isAssignment(node)) add(node.left, { keys: [], values: [node.right] });
    else if (method === 'set') add(receiverOf(node), { keys: operands.slice(0, 1), values: operands.slice(1) });
    else if (method === 'push' || method === 'unshift')
      add(receiverOf(node), { keys: [], values: operands, isPushed: true });
    node.forEachChild(visit);
  }
  scope.forEachChild(visit);
  return changes;
}

/** What the `return`s of a body give. */
export function resultsIn(body: ts.Node): ts.Node[] {
  if (!ts.isBlock(body)) return [body];
  const results: ts.Node[] = [];
  function visit(node: ts.Node): void {
    if (ts.isReturnStatement(node) && node.expression) results.push(node.expression);
    else if (!isCallable(node)) node.forEachChild(visit);
  }
  body.forEachChild(visit);
  return results;
}

function boundBy(node: ts.Node): [string, ts.Node][] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(boundBy);
  if (ts.isImportDeclaration(node)) {
    const list = node.importClause?.namedBindings;
    const parts = [node.importClause, ...(list && ts.isNamedImports(list) ? list.elements : [list])];
    return parts.flatMap((part) => (part ? boundBy(part) : []));
  }
  const { name } = node as { name?: ts.Node };
  if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name)))
    return name.elements.flatMap(boundBy);
  return name && ts.isIdentifier(name) ? [[name.text, node]] : [];
}

function methodOf(node: ts.Node): string | undefined {
  return ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)
    ? node.expression.name.text
    : undefined;
}

function receiverOf(call: ts.Node): ts.Node {
  return ((call as ts.CallExpression).expression as ts.PropertyAccessExpression).expression;
}
