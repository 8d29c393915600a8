import type { OutlineSyntax } from '../outlined/outlining.ts';
import { assign, type Form, IMPORT, NAME, NOTHING, type Operand, type Syntax, through, words } from '../syntax.ts';
import { Node, type Tree } from '../tree.ts';
import { declarations, markAt, parametersOf, TYPES, unquoted } from './declarations.ts';
import { namesIn } from './names.ts';

/** The grammar takes these for names. */
const NO_NAMES = words('null true false break continue');

export const syntax: Syntax & OutlineSyntax = {
  grammar: 'kotlin',
  separator: '.',
  prefix: (_, __, tree) => prefixOf(tree),
  // The members of a companion are named through its class.
  fqnOf({ name: { tree } }, name, { kind, detail, fqn }) {
    if (kind === 'File') return prefixOf(tree) + name;
    return `${detail === 'companion object' ? fqn.slice(0, fqn.lastIndexOf('.')) : fqn}.${name}`;
  },
  declaredName: unquoted,
  namesIn,
  types: new Set([...TYPES, 'type_arguments', 'type_parameters']),
  // An import binds no name for certain, as a member or an overload may come before it.
  importedNames(node) {
    const path = node.children[0]?.children ?? [];
    const name = /\*\s*;?$/.test(node.text) ? undefined : path.at(-1);
    return name ? [{ name, local: '', fqns: [path.map(unquoted).join('.')] }] : [];
  },
  declarations,

  forms: {
    identifier: ({ text }) => (NO_NAMES.has(text) ? undefined : NAME()),
    this_expression: () => ({ is: 'this' }),
    super_expression: () => ({ is: 'super' }),
    navigation_expression: ({ children: [holder, name] }) => name && { is: 'member', holder, name },
    index_expression: ({ children: [holder] }) => holder && { is: 'item', holder },
    call_expression: callOf,
    infix_expression: ({ children: [holder, callee, value] }) =>
      callee && value && { is: 'call', holder, callee, operands: [{ value }] },
    constructor_invocation({ children: [type, list] }) {
      const callee = type?.ofType('identifier').at(-1);
      return callee && { is: 'call', callee, operands: operandsIn(list), style: 'constructor' };
    },
    binary_expression: (node) =>
      node.all('operator').every(({ type }) => type === '?:')
        ? { is: 'choice', detail: 'or', operands: node.children.filter(({ field }) => field !== 'operator') }
        : undefined,
    unary_expression: (node) => (node.get('operator')?.type === '!!' ? through('argument')(node) : undefined),
    parenthesized_expression: through(),
    as_expression: through('left'),
    spread_expression: through(),
    annotated_expression: through(),
    labeled_expression: through(),
    annotated_lambda: through(),
    if_expression: ({ children }) => ({ is: 'through', values: children.slice(1) }),
    when_expression: (node) => ({ is: 'through', values: node.ofType('when_entry') }),
    when_entry: through(),
    try_expression: (node) => ({ is: 'through', values: node.ofType('block', 'catch_block') }),
    catch_block: through(),
    block: through(),
    function_body: through(),
    property_delegate: through(),
    string_content: templateOf,
    assignment: assign('left', 'right'),
    property_declaration: bindingOf,
    when_subject: bindingOf,
    for_statement: bindingOf,
    return_expression: ({ children }) => ({ is: 'return', values: children.filter(({ field }) => field !== 'label') }),
    function_declaration: functionOf,
    anonymous_function: functionOf,
    getter: functionOf,
    setter: functionOf,
    primary_constructor: (node) => ({ is: 'function', parameters: parametersOf(node), body: markAt(node, node.end) }),
    secondary_constructor: (node) => ({ is: 'function', parameters: parametersOf(node), body: statementsOf(node) }),
    lambda_literal: (node) => ({
      is: 'function',
      parameters: parametersOf(node),
      body: statementsOf(node),
      isExpression: true,
    }),
    import: IMPORT,
    package_header: NOTHING,
  },
};

function prefixOf({ root }: Tree): string {
  const path = root.ofType('package_header')[0]?.children[0]?.children ?? [];
  return path.map((name) => `${unquoted(name)}.`).join('');
}

function callOf({ children }: Node): Form | undefined {
  const [first, ...rest] = children;
  // The grammar reads `f(a) { … }` as two calls, and `!f(a)` as a call of `!f`.
  const isRest = first?.type === 'call_expression' && !rest.some(({ type }) => type === 'value_arguments');
  const [head, ...parts] = isRest ? [...first.children, ...rest] : children;
  const callee =
    head?.type === 'unary_expression' && head.children[0]?.field === 'operator' ? head.get('argument') : head;
  const operands = parts.flatMap((part) => (part.type === 'annotated_lambda' ? { value: part } : operandsIn(part)));
  return callee && { is: 'call', callee, operands };
}

function operandsIn(list: Node | undefined): Operand[] {
  return (list?.ofType('value_argument') ?? []).flatMap(({ children: [first, second], text }) =>
    first ? { name: second && first, value: second ?? first, isSpread: text.startsWith('*') } : [],
  );
}

function bindingOf(node: Node): Form | undefined {
  const [variable] = node.ofType('variable_declaration', 'multi_variable_declaration');
  if (!variable) return undefined;
  const variables = variable.type === 'variable_declaration' ? [variable] : variable.children;
  const source = node.children.find(
    ({ start, type }) => start >= variable.end && !/^(setter|type_constraints)$/.test(type),
  );
  return {
    is: 'assign',
    targets: variables.flatMap((each) => each.ofType('identifier')),
    sources: source ? [source] : [],
    type: variable.ofType(...TYPES)[0],
    isPattern: true,
    values: [],
  };
}

function functionOf(node: Node): Form {
  const [body] = node.ofType('function_body');
  return { is: 'function', parameters: parametersOf(node), body, isExpression: body?.children[0]?.type !== 'block' };
}

/** The grammar has no node for all that follows the parameters. */
function statementsOf(node: Node): Node {
  const body = new Node(node.tree, 'block', node.start, node.end, node);
  for (const child of node.children) if (!/(parameters|modifiers)$/.test(child.type)) body.children.push(child);
  return body;
}

/** The grammar takes the name in `"$total"` for text. */
function templateOf(node: Node): Form | undefined {
  const [name] = (node.previous?.text === '$' && /^[\p{L}_][\p{L}\p{N}_]*/u.exec(node.text)) || [];
  if (!name) return undefined;
  return { is: 'through', values: [new Node(node.tree, 'identifier', node.start, node.start + name.length, node)] };
}
