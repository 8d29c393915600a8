import * as ts from 'typescript/ast';
import { handlerName, isVerb, mayRegister, type Written } from '../languages/handlers.ts';
import { excerpt, MAX_SIGNATURE } from '../text.ts';
import type { Shape } from './shapes.ts';
import { type Callable, isFunctionValue, isLiteralKey, nameText, referringName, unwrap, wrapped } from './syntax.ts';

/* The callbacks that are declarations, though no name is bound to them: a route's handler, a test and a suite. */

/** These run a callback and give its results, so they wrap no handler. */
const ITERATES = /^(map|flatMap|filter|reduce|forEach|find|some|every|sort|from|then|catch)$/;
const RUNNER = /^(?:[xf]?(?:it|test)|specify|Deno\.test|(?<suite>[xf]?describe|suite|x?context))(?=\.|$)/;
const MODIFIERS =
  /^(\.(each|for|only|skip|todo|(skip|run|todo)If|if|ignore|fixme|fail(s|ing)?|slow|concurrent|sequential|serial|parallel|shuffle|describe|suite))*$/;
/** Other code uses these words too, so they count only with a title that is written out. */
const COMMON_WORD = /^(fit|specify|suite|context)\b/;

/** A function literal that a call such as `router.get('/:id', …)` registers. */
export function inlineHandler(literal: Callable): Shape | undefined {
  const name = registeredAs(literal);
  return name ? { kind: 'Function', detail: 'handler', name, nameNode: literal, body: literal } : undefined;
}

/** A call such as `it('adds', …)` or `describe.each(rows)('%s', …)`. The whole call is the declaration, with its rows. */
export function testOrSuite(call: ts.CallExpression): Shape | undefined {
  const callee = call.arguments.length > 0 ? chainOf(call.expression) : undefined;
  const runner = callee && RUNNER.exec(callee);
  if (!runner || !MODIFIERS.test(callee.slice(runner[0].length))) return undefined;
  const [first, ...rest] = call.arguments.map(unwrap) as [ts.Node, ...ts.Node[]];
  const isDeno = runner[0] === 'Deno.test';
  const title = isDeno ? denoTitleOf(first) : first;
  // Options may stand before the function, and a timeout after it.
  const code = rest.find((argument) => !ts.isObjectLiteralExpression(argument)) ?? (isDeno ? first : undefined);
  if (!title || !code || isFunctionValue(title) || ts.isObjectLiteralExpression(title)) return undefined;
  const body = literalIn(code);
  const isWritten = writtenOf(title).isString;
  if (body ? !isWritten && COMMON_WORD.test(callee) : !isDeno && !(isWritten && referringName(code))) return undefined;
  const detail = runner.groups?.suite || /\.(describe|suite)\b/.test(callee) ? 'suite' : 'test';
  const name = writtenOf(title).text.replace(/\s+/g, ' ').trim() || '(untitled)';
  return { kind: 'Function', detail, name, nameNode: title, body };
}

function registeredAs(literal: ts.Node): string | undefined {
  for (let value = wrapped(literal); ; value = wrapped(value.parent)) {
    const { parent } = value;
    if (ts.isPropertyAssignment(parent)) return nameText(parent.name) === 'handler' ? inOptions(parent) : undefined;
    if (!ts.isCallExpression(parent) || parent.expression === value) return undefined;
    const { expression: callee, arguments: operands } = parent;
    const method = ts.isPropertyAccessExpression(callee) ? callee.name.text : '';
    if (mayRegister(method)) return operands.at(-1) === value ? nameAt(parent, operands.slice(0, -1)) : undefined;
    // Of two functions that a wrapper takes, neither is known to be the handler.
    const hasOther = operands.some((operand) => operand !== value && isFunctionValue(unwrap(operand)));
    if (hasOther || ITERATES.test(method)) return undefined;
  }
}

/** `get('/x', { handler })` and `route({ method, url, handler })` */
function inOptions({ parent: options }: ts.PropertyAssignment): string | undefined {
  const { parent: call } = wrapped(options);
  if (!ts.isCallExpression(call) || call.arguments.at(-1) !== wrapped(options)) return undefined;
  const path = optionOf(options, 'url') ?? optionOf(options, 'path');
  const verb = optionOf(options, 'method');
  return nameAt(call, path ? [path] : call.arguments.slice(0, -1), verb && isLiteralKey(verb) ? verb.text : undefined);
}

function nameAt(
  { expression: callee }: ts.CallExpression,
  leading: readonly ts.Node[],
  verb?: string,
): string | undefined {
  if (!ts.isPropertyAccessExpression(callee) || !mayRegister(callee.name.text)) return undefined;
  const route = routeBefore(callee.expression);
  const { expression: holder } = (route?.expression ?? callee) as ts.PropertyAccessExpression;
  const receiver = referringName(holder);
  return handlerName({
    method: callee.name.text,
    receiver: receiver ? nameText(receiver) : '',
    leading: (route?.arguments ?? leading).slice(0, 2).map(writtenOf),
    verb,
  });
}

/** The `route('/x')` that a chain of verbs starts with. */
function routeBefore(receiver: ts.Node): ts.CallExpression | undefined {
  for (let call = receiver; ts.isCallExpression(call) && ts.isPropertyAccessExpression(call.expression); ) {
    const { name, expression } = call.expression;
    if (name.text === 'route' && call.arguments.length === 1) return call;
    if (!isVerb(name.text)) return undefined;
    call = expression;
  }
  return undefined;
}

function writtenOf(argument: ts.Node): Written {
  const node = unwrap(argument);
  if (isLiteralKey(node)) return { text: node.text, isString: true };
  const quote = Number(ts.isTemplateExpression(node));
  const text = excerpt(node.getSourceFile().text, node.getStart() + quote, node.end - quote, MAX_SIGNATURE);
  return { text, isString: quote > 0 };
}

/** The names in a callee, without the calls between them: `it.each` for `it.each(rows)`. */
function chainOf(callee: ts.Node, room = 6): string | undefined {
  if (ts.isIdentifier(callee)) return callee.text;
  if (room === 0) return undefined;
  if (ts.isCallExpression(callee) || ts.isTaggedTemplateExpression(callee)) {
    const inner = ts.isCallExpression(callee) ? callee.expression : callee.tag;
    return ts.isIdentifier(inner) ? undefined : chainOf(inner, room - 1);
  }
  const left = ts.isPropertyAccessExpression(callee) && chainOf(callee.expression, room - 1);
  return left ? `${left}.${callee.name.text}` : undefined;
}

/** A function literal, or the one in wrappers such as `fakeAsync(…)`. */
function literalIn(argument: ts.Node | undefined): Callable | undefined {
  const node = argument && unwrap(argument);
  return isFunctionValue(node)
    ? node
    : node && ts.isCallExpression(node)
      ? literalIn(node.arguments.at(-1))
      : undefined;
}

/** Deno also takes a test's title from its options, or from its function's name. */
function denoTitleOf(first: ts.Node): ts.Node | undefined {
  return ts.isObjectLiteralExpression(first)
    ? optionOf(first, 'name')
    : ts.isFunctionExpression(first)
      ? first.name
      : first;
}

function optionOf(options: ts.Node, key: string): ts.Node | undefined {
  const all = (options as ts.ObjectLiteralExpression).properties.filter(ts.isPropertyAssignment);
  return all.find(({ name }) => nameText(name) === key)?.initializer;
}
