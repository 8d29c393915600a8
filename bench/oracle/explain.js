import { ts } from './project.js';

/**
 * Gives each difference from the oracle the `reason` of the first rule that holds, or none.
 * A rule for an extra site must prove, with the checker, that the site does call the target.
 */
export function explain(project, differences) {
  return differences.map((difference) => {
    const name = project.nodeAt(difference.site);
    const target = project.nodeAt(difference.target).parent;
    const reason = difference.side === 'extra' ? explainExtra(project, name, target) : undefined;
    const text = name.getSourceFile().text.split(/\r?\n/)[difference.site.line - 1].trim();
    return { ...difference, reason, text };
  });
}

function explainExtra(project, name, target) {
  if (isComputedCallOf(project, name, target)) return 'a call by a computed key whose type names it';
  const call = callAround(name);
  if (!call) return undefined;
  const route = routeTo(project, project.declarationsAt(name), target, new Set());
  if (!route) return undefined;
  if (route.length === 0) return call.form;
  return hasTypeOf(project, name, call.node, target)
    ? `a call through ${[...new Set(route)].join(' and ')}`
    : undefined;
}

/** Whether `object[key](…)` starts its key here, and one of the key's possible values picks the target. */
function isComputedCallOf({ checker }, start, target) {
  let key = start;
  while (key.parent && key.parent.argumentExpression !== key && key.parent.getStart() === start.getStart())
    key = key.parent;
  const access = key.parent;
  if (access?.argumentExpression !== key || ts.isStringLiteralLike(key)) return false;
  if (!ts.isCallExpression(access.parent) || access.parent.expression !== access) return false;
  const keyType = checker.getTypeAtLocation(key);
  const names = (keyType.isUnion() ? keyType.types : [keyType]).map(
    (type) => type.escapedName ?? ts.escapeLeadingUnderscores(String(type.value)),
  );
  const members = checker.getApparentType(checker.getTypeAtLocation(access.expression)).getProperties();
  return members.some(({ escapedName, declarations }) => names.includes(escapedName) && declarations?.includes(target));
}

/** The call whose callee is this name, and its `form` if the oracle does not look at such syntax. */
function callAround(name) {
  let callee = name;
  let form;
  if (ts.isPropertyAccessExpression(name.parent) && name.parent.name === name) callee = name.parent;
  else if (ts.isStringLiteralLike(name) && name.parent.argumentExpression === name) {
    callee = name.parent;
    form = 'a call by a string key';
  }
  for (; isWrapper(callee.parent); callee = callee.parent)
    if (isAssertion(callee.parent)) form = 'a call through a type assertion';

  const node = callee.parent;
  if (ts.isDecorator(node)) return { node, form: 'a decorator' };
  if (ts.isJsxOpeningLikeElement(node) && node.tagName === callee) return { node, form: 'a JSX element' };
  if (ts.isNewExpression(node) && node.expression === callee) return { node, form: 'a call with `new`' };
  const isCalled = ts.isCallExpression(node) ? node.expression === callee : node.tag === callee;
  return isCalled ? { node, form } : undefined;
}

/** The steps by which one of these declarations is given the target: none if it is the target, undefined if no way. */
function routeTo(project, declarations, target, seen) {
  if (declarations.includes(target)) return [];
  for (const declaration of declarations.filter((one) => !seen.has(one))) {
    seen.add(declaration);
    const step = stepFrom(project, declaration);
    const rest = step && routeTo(project, project.declarationsOf(step.symbol), target, seen);
    if (rest) return [step.what, ...rest];
  }
  return undefined;
}

function stepFrom({ checker }, declaration) {
  if (ts.isShorthandPropertyAssignment(declaration))
    return { what: 'a shorthand property', symbol: checker.getShorthandAssignmentValueSymbol(declaration) };
  if (ts.isPropertyAssignment(declaration)) {
    let value = declaration.initializer;
    while (isWrapper(value)) value = value.expression;
    return { what: 'a property set to the function', symbol: checker.getSymbolAtLocation(value) };
  }
  if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent)) {
    const key = (declaration.propertyName ?? declaration.name).text;
    const symbol = key && checker.getTypeAtLocation(declaration.parent).getProperty(key);
    return { what: 'a destructured binding', symbol };
  }
  return undefined;
}

/** A second proof, from types and not from names: the callee has the target's type or one of its signatures. */
function hasTypeOf(project, name, call, target) {
  const { checker } = project;
  const type = checker.getTypeAtLocation(target.name);
  const signature = checker.getResolvedSignature(call)?.declaration;
  const signatures = type.getCallSignatures().map(({ declaration }) => declaration);
  return checker.getTypeAtLocation(name) === type || (signature !== undefined && signatures.includes(signature));
}

function isAssertion(node) {
  return ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node);
}

function isWrapper(node) {
  return isAssertion(node) || ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node);
}
