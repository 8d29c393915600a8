import {
  assign,
  type CallForm,
  type Form,
  type FunctionForm,
  IMPORT,
  item,
  NAME,
  NOTHING,
  type Operand,
  type Syntax,
  through,
  words,
} from '../syntax.ts';
import type { Node } from '../tree.ts';
import { baseCallOf, declarations, isPositional, prefixOf } from './declarations.ts';
import { KEYWORDS } from './naming.ts';
import {
  has,
  initializerOf,
  isBinder,
  isLabel,
  isOfNamespace,
  lastName,
  madeUp,
  parametersOf,
  TYPES,
  tokenOf,
} from './nodes.ts';
import { hiddenWords } from './parsable.ts';

const STEP = /^(\+\+|--)|(\+\+|--)$/;

export const syntax: Syntax = {
  grammar: 'c-sharp',
  separator: '.',
  prefix: (_, __, { root }) => prefixOf(root),
  types: words(`type returns predefined_type qualified_name base_list type_argument_list type_parameter_list
    type_parameter_constraints_clause explicit_interface_specifier`),
  builtins: words('nameof dynamic nint nuint unmanaged notnull global'),
  // Overloads and explicit implementations leave only the compiler to say what a member overrides.
  isStructural: true,
  twins: 'file',
  unindexedNames: ({ root, text }) =>
    hiddenWords(text)
      .map(([start, end]) => madeUp('identifier', { start, end }, root))
      .filter((name) => !KEYWORDS.has(name.text) && name.text !== 'extension')
      .map((name) => ({ name, isUnsure: true, role: text[name.end] === '(' ? 'call' : 'read' })),
  declarations,

  forms: {
    identifier: nameOf,
    implicit_parameter: NAME,
    generic_name: ({ children: [name] }) => name && { is: 'member', holder: undefined, name },
    qualified_name: (node) => (isOfNamespace(node) ? NOTHING() : undefined),
    alias_qualified_name: (node) => ({ is: 'member', holder: undefined, name: lastName(node) as Node }),
    this: () => ({ is: 'this' }),
    base: () => ({ is: 'super' }),
    member_access_expression(node) {
      const name = lastName(node.get('name'));
      return name && { is: 'member', holder: node.get('expression'), name };
    },
    element_access_expression: item('expression'),
    conditional_access_expression: item('condition'),
    argument: (node) => (node.text === 'this' ? { is: 'this' } : through()(node)),

    invocation_expression: invocationOf,
    object_creation_expression: (node) => construction(node, lastName(node.get('type'))),
    implicit_object_creation_expression: (node) => construction(node, tokenOf(node, /\bnew\b/)),
    constructor_initializer: (node) =>
      construction(node, tokenOf(node, /\bthis\b/, 'this') ?? tokenOf(node, /\bbase\b/, 'base')),
    initializer_expression: (node) => fieldsOf(node, node.ofType('assignment_expression')),
    with_initializer: ({ children }) => ({ is: 'assign', targets: children.slice(0, 1), sources: children.slice(1) }),
    attribute(node) {
      const callee = lastName(node.get('name'));
      // `Name = value` sets a property, and is walked as the assignment that it looks like.
      const operands = operandsOf(node.ofType('attribute_argument_list')[0]).filter(
        ({ value }) => value.type !== 'assignment_expression',
      );
      return callee && { is: 'call', callee, operands, style: 'decorator' };
    },

    conditional_expression: (node) => ({
      is: 'choice',
      detail: 'ternary_full',
      operands: ['condition', 'consequence', 'alternative'].flatMap((field) => node.all(field)),
    }),
    binary_expression: (node) =>
      node.all('operator').every(({ text }) => text === '??')
        ? { is: 'choice', detail: 'or', operands: node.children.filter(({ field }) => field !== 'operator') }
        : undefined,
    switch_expression: (node) => ({
      is: 'through',
      values: node.ofType('switch_expression_arm').flatMap(({ children }) => children.slice(-1)),
    }),
    parenthesized_expression: through(),
    await_expression: through(),
    arrow_expression_clause: through(),
    cast_expression: through('value'),
    as_expression: typeTest,
    is_expression: typeTest,
    prefix_unary_expression: stepOf,
    postfix_unary_expression: (node) => stepOf(node) ?? through()(node),

    assignment_expression: assign('left', 'right'),
    variable_declarator: (node) => ({
      is: 'assign',
      targets: node.children.slice(0, 1),
      sources: [initializerOf(node) ?? []].flat(),
      type: node.parent?.get('type'),
      isPattern: true,
    }),
    property_declaration(node) {
      const getters = node.get('accessors')?.children.filter((each) => isGetter(each) && each.get('body')) ?? [];
      return { is: 'assign', targets: node.all('name'), sources: [...getters, ...node.all('value')], isPattern: true };
    },
    enum_member_declaration: assign('name', 'value', true),
    foreach_statement: assign('left', 'right', true),
    from_clause: (node) => ({ ...variableOf(node), sources: node.children.slice(-1) }),
    catch_declaration: variableOf,
    declaration_expression: variableOf,
    declaration_pattern: variableOf,
    is_pattern_expression(node) {
      const pattern = node.get('pattern');
      return pattern?.get('name') && { ...variableOf(pattern), sources: node.all('expression') };
    },
    return_statement: ({ children }) => ({ is: 'return', values: children }),
    yield_statement: ({ children }) => ({ is: 'return', values: children }),

    method_declaration: functionOf,
    constructor_declaration: functionOf,
    operator_declaration: functionOf,
    conversion_operator_declaration: functionOf,
    indexer_declaration: functionOf,
    local_function_statement: functionOf,
    lambda_expression: functionOf,
    anonymous_method_expression: functionOf,
    accessor_declaration: (node) => (isGetter(node) ? functionOf(node) : undefined),
    parameter_list: primaryConstructorOf,
    // These two are made up there.
    positional_property: (node) => ({
      is: 'assign',
      targets: [madeUp('implicit_parameter', node, node)],
      sources: [madeUp('implicit_parameter', node, node)],
    }),
    base_call(node) {
      const call = baseCallOf(node.within(...TYPES) as Node);
      return call && { is: 'call', callee: call.name, operands: operandsOf(call.operands), style: 'constructor' };
    },

    using_directive: IMPORT,
    extern_alias_directive: NOTHING,
  },
};

function nameOf(node: Node): Form {
  const parent = node.parent as Node;
  // The name of a type's further part is then recorded as a use of its main part.
  const isOfType = node.field === 'name' && TYPES.includes(parent.type);
  const isUnbound =
    isBinder(node) &&
    !/^(variable_declarator|foreach_statement|tuple_pattern)$/.test(parent.type) &&
    !isAssigned(parent);
  if (node.text === '_' || isOfType || isUnbound || isLabel(node) || isOfNamespace(node)) return NOTHING();
  const isTarget =
    (parent.type === 'assignment_expression' && node.field === 'left') ||
    (parent.type === 'with_initializer' && !node.previous) ||
    (parent.type.endsWith('fix_unary_expression') && STEP.test(parent.text));
  // An assignment declares nothing, so a name that is no variable is a member's even if it is unresolved.
  const isMember = isTarget && (parent.type === 'with_initializer' || !variablesAround(node).has(node.text));
  return isMember ? { is: 'member', holder: undefined, name: node } : NAME();
}

/** Whether a form gives a value to the variable that a node declares. The others are declared where they are first used. */
function isAssigned({ type, parent }: Node): boolean {
  return /^(catch_declaration|from_clause|declaration_\w+)$/.test(type) || parent?.type === 'is_pattern_expression';
}

const variables = new WeakMap<Node, Set<string>>();

/** The names of all variables in the member, or the top-level statements, that a node lies in. */
function variablesAround(node: Node): Set<string> {
  let member = node;
  while (member.parent && member.parent.type !== 'declaration_list') member = member.parent;
  let names = variables.get(member);
  if (names) return names;
  names = new Set(['value', 'field']);
  for (const scope of [member, ...(member.parent?.parent?.ofType('parameter_list') ?? [])])
    scope.each((each) => {
      if (each.type === 'implicit_parameter' || (each.type === 'identifier' && isBinder(each))) names.add(each.text);
      return each.type !== 'declaration_list';
    });
  variables.set(member, names);
  return names;
}

function variableOf(node: Node): Form & { is: 'assign' } {
  return { is: 'assign', targets: node.all('name'), sources: [], type: node.get('type'), isPattern: true };
}

function typeTest(node: Node): Form {
  return { is: 'assign', targets: [], sources: node.all('left'), type: node.get('right') };
}

/** `a++` and the like. */
function stepOf(node: Node): Form | undefined {
  const isStep = tokenOf(node, /\+\+|--/) !== undefined;
  return isStep ? { is: 'assign', targets: node.children, sources: [], values: [] } : undefined;
}

function operandsOf(list: Node | undefined): Operand[] {
  return (list?.children ?? []).map((each) => {
    const name = each.children[0]?.type === 'identifier' && isLabel(each.children[0]) ? each.children[0] : undefined;
    const value = each.children.at(-1);
    return { name, value: value && value !== name ? value : madeUp('this', each, each) };
  });
}

function invocationOf(node: Node): CallForm | undefined {
  const called = node.get('function');
  const isNamed = /^(generic_name|member_access_expression|alias_qualified_name)$/.test(called?.type ?? '');
  const callee = isNamed ? lastName(called) : called;
  const holder = isNamed ? called?.get('expression') : undefined;
  return callee && { is: 'call', callee, holder, operands: operandsOf(node.get('arguments')) };
}

function construction(node: Node, callee: Node | undefined): CallForm | undefined {
  const operands = operandsOf(node.ofType('argument_list')[0]);
  // What a collection starts with goes into it, as its operands would.
  const items = node.ofType('initializer_expression')[0]?.children ?? [];
  const isFilled = operands.length === 0 && items.every(({ type }) => type !== 'assignment_expression');
  return (
    callee && {
      is: 'call',
      callee,
      operands: isFilled ? items.map((value) => ({ value })) : operands,
      style: 'constructor',
    }
  );
}

/** `{ Name = value }` sets the members of a new object. */
function fieldsOf(node: Node, assignments: readonly Node[]): CallForm | undefined {
  const operands = assignments.flatMap((each): Operand | [] => {
    const [name, value] = [each.get('left'), each.get('right')];
    return name?.type === 'identifier' && value ? { name, value } : [];
  });
  return operands.length > 0 ? { is: 'call', callee: node, operands } : undefined;
}

function isGetter(accessor: Node): boolean {
  return accessor.get('name')?.text === 'get' && accessor.parent?.parent?.type === 'property_declaration';
}

function functionOf(node: Node): FunctionForm {
  const all = parametersOf(node);
  const self = all[0] && has(all[0].node, 'this') ? all[0].name : undefined;
  const body = node.get('body') ?? node.get('value') ?? node.get('accessors') ?? node.ofType('block')[0];
  const isExpression = body?.type !== 'block' && body?.type !== 'accessor_list';
  return {
    is: 'function',
    parameters: self ? all.slice(1) : all,
    self,
    takesSelf: self !== undefined,
    body,
    isExpression,
  };
}

/** Its body is made up. That calls the parent's constructor, and gives each of a record's properties its parameter. */
function primaryConstructorOf(list: Node): FunctionForm | undefined {
  const type = list.parent as Node;
  if (!TYPES.includes(type.type)) return undefined;
  const parameters = parametersOf(list);
  const body = madeUp('block', { start: list.end, end: list.end }, list);
  const call = baseCallOf(type);
  if (call) body.children.push(madeUp('base_call', { start: call.name.start, end: call.operands.end }, body));
  for (const { node, name } of parameters)
    if (name && isPositional(node)) body.children.push(madeUp('positional_property', name, body));
  return { is: 'function', parameters, body };
}
