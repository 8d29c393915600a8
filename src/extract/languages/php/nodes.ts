import { countLeading } from '../../../core/collections.ts';
import { Node } from '../tree.ts';

/* What the tables and the resolver share in reading the grammar's nodes. */

const NAMES = new Set(['name', 'qualified_name', 'relative_name']);
const NO_DECLARATION =
  /^(__(LINE|FILE|DIR|FUNCTION|CLASS|TRAIT|METHOD|NAMESPACE|PROPERTY)__|isset|empty|eval|die|exit|__halt_compiler)$/i;

export const CLASS_KINDS = {
  class_declaration: 'Class',
  anonymous_class: 'Class',
  interface_declaration: 'Interface',
  trait_declaration: 'Trait',
  enum_declaration: 'Enum',
} as const;
export type ClassKind = (typeof CLASS_KINDS)[keyof typeof CLASS_KINDS];

export const CLOSURES = ['anonymous_function', 'arrow_function'];

export function classKindOf({ type }: Node): ClassKind | undefined {
  return Object.hasOwn(CLASS_KINDS, type) ? CLASS_KINDS[type as keyof typeof CLASS_KINDS] : undefined;
}

/** Whether it names a class, a function or a constant, with or without a namespace. */
export function isName(node: Node | undefined): boolean {
  return node !== undefined && NAMES.has(node.type) && (node.type !== 'name' || node.children.length === 0);
}

/** The last part of a name, which is where its reference stands. */
export function lastName(name: Node): Node {
  return name.children.at(-1) ?? name;
}

/** Whether a name is a part of the language, though it is written like a constant or a function. */
export function isKeyword(name: Node): boolean {
  return name.type === 'name' && NO_DECLARATION.test(name.text);
}

export function has(node: Node, modifier: string): boolean {
  return node.children.some(({ type, text }) => type.endsWith('_modifier') && text.toLowerCase() === modifier);
}

/** The docblock that belongs to a declaration. It may stand on either side of the attributes. */
export function docOf(node: Node): Node | undefined {
  const { comments, text } = node.tree;
  const anchor = node.children.find(({ field }) => field !== 'attributes' && node.get('attributes')) ?? node;
  let next = node.start;
  for (let at = countLeading(comments, ({ start }) => start < anchor.start) - 1; at >= 0; at--) {
    const comment = comments[at] as Node;
    let gap = comment.end;
    while (gap < next && /\s/.test(text[gap] as string)) gap++;
    if (gap < next) return undefined;
    if (text.startsWith('/**', comment.start)) return comment;
    next = Math.min(next, comment.start);
  }
  return undefined;
}

/** The names of the traits, the parent and the interfaces of a class, in the order in which they give it members. */
export function parentsOf(type: Node): { name: Node; link: 'extends' | 'implements' | 'uses_trait' }[] {
  const named = <Link>(lists: Node[], link: Link) =>
    lists.flatMap(({ children }) => children.filter(isName).map((name) => ({ name, link })));
  return [
    ...named(type.get('body')?.ofType('use_declaration') ?? [], 'uses_trait' as const),
    ...named(type.ofType('base_clause'), 'extends' as const),
    ...named(type.ofType('class_interface_clause'), 'implements' as const),
  ];
}

/** An anonymous class is declared at its opening brace. */
export function nameOfClass(type: Node): Node | undefined {
  const body = type.get('body');
  return type.type === 'anonymous_class' && body
    ? new Node(type.tree, 'name', body.start, body.start + 1)
    : type.get('name');
}

/** The word `class` of an anonymous one, which stands for it in `new`. */
export function keywordOf(type: Node): Node {
  const from = type.get('attributes')?.end ?? type.start;
  const start = from + Math.max(0, type.tree.text.slice(from, from + 200).search(/\bclass\b/i));
  return new Node(type.tree, 'name', start, start + 'class'.length);
}

export function parametersOf(callable: Node): Node[] {
  return callable.get('parameters')?.children.filter((each) => variableOf(each) !== undefined) ?? [];
}

/** The variable that a parameter declares. */
export function variableOf(parameter: Node): Node | undefined {
  const name = parameter.get('name');
  return name && withoutReference(name);
}

export function withoutReference(node: Node): Node {
  return node.type === 'by_ref' ? (node.children[0] ?? node) : node;
}

export function withoutParentheses(node: Node): Node {
  let inner = node;
  while (inner.type === 'parenthesized_expression' && inner.children[0]) inner = inner.children[0];
  return inner;
}

export interface Argument {
  value: Node;
  name?: Node;
  isSpread: boolean;
}

/** Those of a call, a construction or an attribute. */
export function argumentsOf(call: Node): Argument[] {
  return (call.ofType('arguments')[0]?.ofType('argument') ?? []).flatMap((each) => {
    const value = each.children.findLast(({ field }) => field !== 'name');
    return value ? { value, name: each.get('name'), isSpread: value.type === 'variadic_unpacking' } : [];
  });
}

/** Whether a call is written `f(...)`, and so makes a closure. */
export function isCallableOf(call: Node): boolean {
  return call.get('arguments')?.children[0]?.type === 'variadic_placeholder';
}

/** The text between the quotes of a string that has nothing else in it. */
export function contentOf(string: Node | undefined): Node | undefined {
  const isString = string?.type === 'string' || string?.type === 'encapsed_string';
  const [only, other] = isString ? string.children : [];
  return only?.type === 'string_content' && !other ? only : undefined;
}

/** The name in `define('NAME', …)`. */
export function definedBy(call: Node): Node | undefined {
  if (!/^\\?define$/i.test(call.get('function')?.type.endsWith('name') ? (call.get('function')?.text ?? '') : ''))
    return undefined;
  const name = contentOf(argumentsOf(call)[0]?.value);
  return name && /^\w+$/.test(name.text) ? name : undefined;
}

/** The places of `[$a, 'key' => $b]`. One without a key has a position, which skipped places count towards. */
export function slotsOf(list: Node): { target: Node; key?: Node; position: number }[] {
  const { children, tree } = list;
  const slots: ReturnType<typeof slotsOf> = [];
  let position = 0;
  for (const [at, child] of children.entries()) {
    const before = tree.text.slice(child.previous?.end ?? list.start, child.start);
    position += before.split(',').length - 1;
    const isKey = tree.text.slice(child.end, children[at + 1]?.start ?? child.end).includes('=>');
    const key = before.includes('=>') ? child.previous : undefined;
    if (!isKey) slots.push({ target: withoutReference(child), key, position });
  }
  return slots;
}

/** The parts of `foreach ($list as $key => $value)`, and the statements that it runs. */
export function partsOfLoop(loop: Node): { list?: Node; key?: Node; value?: Node; body: Node[] } {
  const [list, target, ...body] = loop.children;
  const [key, value] = target?.type === 'pair' ? target.children : [undefined, target];
  return { list, key, value: value && withoutReference(value), body };
}

/** The name of a function that is called without a namespace, in lower case. */
export function builtInCalled(call: Node): string {
  const name = call.type === 'function_call_expression' ? call.get('function') : undefined;
  return name?.type === 'name' || name?.type === 'qualified_name' ? name.text.replace(/^\\/, '').toLowerCase() : '';
}
