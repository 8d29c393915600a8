import * as ts from 'typescript/ast';

const K = ts.SyntaxKind;
const ASSET =
  /\.(css|s[ac]ss|less|json|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|wasm|html|txt|mdx?|ya?ml|graphql|node|vue|svelte|astro)$|\?/;

/** A node's number within its file, by which the checker names declarations. */
export function indexOf(node: ts.Node): number {
  return (node as ts.Node & { index: number }).index;
}

type Wrapper = ts.Node & { expression: ts.Node };

/** Parentheses and type assertions, which change nothing at run time. */
export function isWrapper(node: ts.Node): node is Wrapper {
  switch (node.kind) {
    case K.ParenthesizedExpression:
    case K.AsExpression:
    case K.SatisfiesExpression:
    case K.NonNullExpression:
    case K.TypeAssertionExpression:
      return true;
    default:
      return false;
  }
}

export function unwrap(node: ts.Node): ts.Node {
  let inner = node;
  while (isWrapper(inner)) inner = inner.expression;
  return inner;
}

/** The outermost wrapper around a node, else the node. */
export function wrapped(node: ts.Node): ts.Node {
  let outer = node;
  while (isWrapper(outer.parent)) outer = outer.parent;
  return outer;
}

export type Callable = ts.Node & ts.FunctionLikeBase & { body?: ts.Node };

export function isFunctionValue(node: ts.Node | undefined): node is ts.ArrowFunction | ts.FunctionExpression {
  return node?.kind === K.ArrowFunction || node?.kind === K.FunctionExpression;
}

export function isCallable(node: ts.Node): node is Callable {
  switch (node.kind) {
    case K.FunctionDeclaration:
    case K.FunctionExpression:
    case K.ArrowFunction:
    case K.MethodDeclaration:
    case K.MethodSignature:
    case K.Constructor:
    case K.GetAccessor:
    case K.SetAccessor:
      return true;
    default:
      return false;
  }
}

export function hasModifier(node: ts.Node, flags: ts.ModifierFlags): boolean {
  return (((node as ts.ModifiersBase).modifierFlags ?? 0) & flags) !== 0;
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === K.EqualsToken;
}

export function isInJavaScript(node: ts.Node): boolean {
  return (node.flags & ts.NodeFlags.JavaScriptFile) !== 0;
}

export function isLiteralKey(node: ts.Node): node is ts.StringLiteral | ts.NoSubstitutionTemplateLiteral {
  return node.kind === K.StringLiteral || node.kind === K.NoSubstitutionTemplateLiteral;
}

/** The node that names what an expression refers to: `save` in `save`, `cache.save` and `cache['save']`. */
export function referringName(expression: ts.Node): ts.Node | undefined {
  const node = unwrap(expression);
  if (ts.isIdentifier(node)) return node;
  if (ts.isPropertyAccessExpression(node)) return node.name;
  if (ts.isQualifiedName(node)) return node.right;
  if (ts.isElementAccessExpression(node) && isLiteralKey(node.argumentExpression)) return node.argumentExpression;
  return undefined;
}

/** The text of a name. A computed one keeps its brackets: `[Symbol.iterator]`. */
export function nameText(name: ts.Node): string {
  if (!ts.isComputedPropertyName(name)) return (name as ts.Identifier).text ?? name.getText();
  return isLiteralKey(name.expression) ? name.expression.text : name.getText().replace(/\s+/g, '');
}

/** The parts of `a.b.c`, or undefined for any other expression. */
export function dottedPath(node: ts.Node): string[] | undefined {
  if (ts.isIdentifier(node)) return [node.text];
  if (node.kind === K.ThisKeyword) return ['this'];
  const left = ts.isPropertyAccessExpression(node) && dottedPath(node.expression);
  return left ? [...left, node.name.text] : undefined;
}

/** The specifier of `require('x')` or `import('x')`. */
export function loadedSpecifier(node: ts.Node): ts.StringLiteral | ts.NoSubstitutionTemplateLiteral | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression;
  if (callee.kind !== K.ImportKeyword && !(ts.isIdentifier(callee) && callee.text === 'require')) return undefined;
  const specifier = node.arguments[0];
  return specifier && isLiteralKey(specifier) ? specifier : undefined;
}

/** Whether a specifier names something that a bundler loads, such as a style sheet. */
export function isAsset(specifier: string): boolean {
  return ASSET.test(specifier);
}

/** The script that a specifier has a bundler start as a worker, as `./sum?worker` and `worker-loader!./sum` do. */
export function workerIn(specifier: string): string | undefined {
  const [, before, after] =
    /^([^?]+)\?(?:.*&)?(?:shared|node)?worker\b|worker\w*-loader\b.*!(.+)/i.exec(specifier) ?? [];
  return before ?? after;
}

/** For a variable that is an import in all but syntax, as in `const { a } = require('x')`, the specifier. */
export function requiredSpecifier(binding: ts.Node): ReturnType<typeof loadedSpecifier> {
  const variable = ts.isBindingElement(binding) ? binding.parent.parent : binding;
  if (!ts.isVariableDeclaration(variable) || !variable.initializer) return undefined;
  let value = unwrap(variable.initializer);
  if (ts.isPropertyAccessExpression(value)) value = unwrap(value.expression);
  if (ts.isAwaitExpression(value)) return loadedSpecifier(unwrap(value.expression));
  return ts.isCallExpression(value) && value.expression.kind !== K.ImportKeyword ? loadedSpecifier(value) : undefined;
}

/** The name of the property that an element of a pattern takes, unless that is computed, the rest, or an array's item. */
export function takenKey({ propertyName, name, dotDotDotToken, parent }: ts.BindingElement): ts.Node | undefined {
  const key = propertyName ?? name;
  return key && !dotDotDotToken && ts.isObjectBindingPattern(parent) && !ts.isComputedPropertyName(key)
    ? key
    : undefined;
}

export function isModule(source: ts.SourceFile): boolean {
  return source.externalModuleIndicator !== undefined || source.commonJsModuleIndicator !== undefined;
}

/** Whether a name follows a dot. */
export function isMemberName(name: ts.Node): boolean {
  const { parent } = name;
  return (parent.kind === K.PropertyAccessExpression || parent.kind === K.QualifiedName) && parent.pos !== name.pos;
}

/** The expressions of which a variable without a declared type, or an expression, takes one. Empty if there is no choice. */
export function choicesIn(node: ts.Node): ts.Node[] {
  const value = ts.isVariableDeclaration(node) ? !node.type && node.initializer : node;
  const arms = (expression: ts.Node): ts.Node[] => {
    const inner = unwrap(expression);
    if (ts.isConditionalExpression(inner)) return [inner.whenTrue, inner.whenFalse].flatMap(arms);
    const operator = ts.isBinaryExpression(inner) && inner.operatorToken.kind;
    const isChoice = operator === K.QuestionQuestionToken || operator === K.BarBarToken;
    return isChoice
      ? [(inner as ts.BinaryExpression).left, (inner as ts.BinaryExpression).right].flatMap(arms)
      : [inner];
  };
  const found = value ? arms(value) : [];
  return found.length > 1 ? found : [];
}
