import type { Declared, Parameter, Table } from '../syntax.ts';
import { Node } from '../tree.ts';
import { afterAnnotation, type Token, tokensIn } from './tokens.ts';

export const TYPES = ['user_type', 'nullable_type', 'non_nullable_type', 'function_type', 'parenthesized_type'];
const BODIES = ['class_body', 'enum_class_body'];

export const declarations: Table<Declared> = {
  class_declaration(node) {
    const name = node.get('name');
    const detail = name && ['interface', 'enum', 'annotation'].find((word) => headOf(node, name).words.has(word));
    const kind = detail === 'enum' ? 'Enum' : detail ? 'Interface' : 'Class';
    return name && { ...typeOf(node, name), kind, detail: detail ?? 'class' };
  },
  object_declaration(node) {
    const name = node.get('name');
    return name && { ...typeOf(node, name), detail: 'object' };
  },
  companion_object(node) {
    const name = node.get('name');
    const keyword = (node.ofType('modifiers')[0]?.end ?? node.start) - node.start;
    const own = typeOf(node, name ?? markAt(node, node.start + node.text.indexOf('companion', keyword)));
    return { ...own, detail: 'companion object', label: name ? own.label : 'Companion' };
  },
  object_literal: (node) => ({ ...typeOf(node, markAt(node, node.start)), label: '(anonymous)', exported: false }),
  type_alias(node) {
    const name = node.get('type');
    return name && { ...named(node, name), kind: 'Class', detail: 'type alias' };
  },
  enum_entry(node) {
    const [[name], [body]] = [node.ofType('identifier'), node.ofType('class_body')];
    return name && { ...named(node, name), kind: 'EnumCase', detail: 'constant', body };
  },
  function_declaration(node) {
    const name = node.get('name');
    if (!name) return undefined;
    const [receiver, isMember] = [receiverOf(node, name), isInClass(node)];
    return {
      ...named(node, name),
      kind: isMember ? 'Method' : 'Function',
      detail: `${receiver ? 'extension ' : ''}${isMember ? 'method' : 'function'}`,
      key: keyOf(node, receiver),
      body: node.ofType('function_body')[0],
      type: node.ofType(...TYPES).find(({ start }) => start > name.start),
    };
  },
  primary_constructor: constructorOf,
  secondary_constructor: constructorOf,
  class_parameter(node) {
    const [name] = node.ofType('identifier');
    if (!name || !isProperty(node)) return undefined;
    const [type] = node.ofType(...TYPES);
    return { ...named(node, name), kind: 'Property', detail: 'constructor property', type, whole: null, ofClass: true };
  },
  property_declaration(node) {
    const [variable] = node.ofType('variable_declaration');
    const [name] = variable?.ofType('identifier') ?? [];
    if (!variable || !name || isLocal(node)) return undefined;
    const receiver = receiverOf(node, name);
    return {
      ...named(node, name),
      kind: isInClass(node) && !headOf(node, name).words.has('const') ? 'Property' : 'Const',
      detail: receiver ? 'extension property' : 'property',
      key: receiver?.text,
      body: markAt(node, variable.end),
      type: variable.ofType(...TYPES)[0],
    };
  },
};

export function isLocal(declaration: Node): boolean {
  return declaration.parent?.type !== 'source_file' && !isInClass(declaration);
}

function isInClass({ parent }: Node): boolean {
  return BODIES.includes(parent?.type ?? '');
}

export function parametersOf(callable: Node): Parameter[] {
  const [list] = callable.ofType('function_value_parameters', 'class_parameters', 'lambda_parameters');
  if (!list)
    return callable.type === 'setter' ? callable.ofType('identifier').map((name) => ({ node: name, name })) : [];
  const isParameter = (node: Node): boolean => /parameter$|variable_declaration$/.test(node.type);
  return list.children.flatMap((node, at): Parameter | [] => {
    if (!isParameter(node)) return [];
    const [[name = node], [type], next] = [node.ofType('identifier'), node.ofType(...TYPES), list.children[at + 1]];
    const isOfClass = node.type === 'class_parameter';
    const modifiers = isOfClass ? node.children[0] : node.previous;
    const after = isOfClass ? node.children.at(-1) : next;
    return {
      node,
      name,
      type,
      fallback: after && after !== type && !isParameter(after) && !after.type.endsWith('modifiers') ? after : undefined,
      rest: modifiers?.type.endsWith('modifiers') && /\bvararg\b/.test(modifiers.text) ? 'positional' : undefined,
      isField: isOfClass && isProperty(node),
    };
  });
}

/** The last name of each type that a class inherits from. */
export function parentsOf(type: Node): Node[] {
  return (type.ofType('delegation_specifiers')[0]?.children ?? []).flatMap(({ children }) => {
    const last = children.at(-1);
    const parent = last?.type === 'user_type' ? last : last?.children[0];
    return parent?.ofType('identifier').at(-1) ?? [];
  });
}

/** A place in a node that the grammar has no node for. */
export function markAt({ tree }: Node, start: number): Node {
  return new Node(tree, 'mark', start, start + 1);
}

export function unquoted({ text }: Node): string {
  return text.replaceAll('`', '');
}

function isProperty(parameter: Node): boolean {
  const { words } = headOf(parameter, parameter.ofType('identifier')[0] ?? parameter);
  return words.has('val') || words.has('var');
}

/** The words before a name, but for annotations, and where the first of those stands. */
function headOf({ tree, start }: Node, name: Node): { words: Set<string>; opening: number } {
  const all = [...tokensIn(tree.text.slice(start, name.start))];
  const plain: Token[] = [];
  for (let at = 0; at < all.length; )
    if (all[at]?.text === '@') at = afterAnnotation(all, at);
    else plain.push(all[at++] as Token);
  return { words: new Set(plain.map(({ text }) => text)), opening: plain[0] ? start + plain[0].start : name.start };
}

function named(node: Node, name: Node): Omit<Declared, 'kind' | 'detail'> {
  const { words, opening } = headOf(node, name);
  return { name, label: unquoted(name), opening, exported: !words.has('private') };
}

function typeOf(node: Node, name: Node): Declared {
  const parents = parentsOf(node).map((each) => ({ name: each }));
  return { ...named(node, name), kind: 'Class', detail: 'class', body: node.ofType(...BODIES)[0], parents };
}

function constructorOf(node: Node): Declared | undefined {
  const [list] = node.ofType('function_value_parameters', 'class_parameters');
  if (!list) return undefined;
  const [own, [body]] = [named(node, markAt(node, list.start)), node.ofType('block')];
  return { ...own, kind: 'Method', detail: 'constructor', label: 'constructor', key: keyOf(node), body, isFinal: true };
}

function receiverOf(node: Node, name: Node): Node | undefined {
  return node.ofType(...TYPES).find(({ start }) => start < name.start);
}

function keyOf(callable: Node, receiver?: Node): string {
  return [receiver, ...parametersOf(callable).map(({ type }) => type)]
    .map((type) => type?.text.replace(/\s/g, ''))
    .join();
}
