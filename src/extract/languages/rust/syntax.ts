import { handlerName, isVerb } from '../handlers.ts';
import {
  assign,
  type Declared,
  type Form,
  handler,
  IMPORT,
  item,
  member,
  NAME,
  NOTHING,
  nameOfType,
  type Operand,
  type Parameter,
  type Syntax,
  through,
  words,
  writtenOf,
} from '../syntax.ts';
import { Node } from '../tree.ts';
import { itemsInMacro, macroCall, namesInMacros } from './macros.ts';

const OF_TESTS = /^#!?\[\s*((\w+::)*test\b|cfg\(\s*(all\(\s*)?test\b)/;

export const syntax: Syntax = {
  grammar: 'rust',
  separator: '::',
  prefix(path, crate) {
    const modules = path.replace(/^src\/(lib|main)\.rs$|^(tests|benches|examples)\/[^/]*$|^\w+\/|(\/mod)?\.rs$/g, '');
    return [crate, ...modules.split('/')].map((name) => name && `${name}::`).join('');
  },
  types: words(
    'type return_type type_identifier scoped_type_identifier generic_type type_arguments type_parameters where_clause trait_bounds',
  ),
  contract: 'Trait',
  builtins: words('bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize'),
  unindexedNames: namesInMacros,
  itemsIn: itemsInMacro,
  twins: 'file',
  implied: {
    for_expression: (node) => ({ operand: node.get('value'), methods: ['into_iter', 'next'] }),
  },

  impls: {
    impl_item(node) {
      const [type, trait] = [nameOfType(node.get('type')), nameOfType(node.get('trait'))];
      return type && trait && { type, trait };
    },
  },

  declarations: {
    function_item: functionOf,
    function_signature_item: functionOf,
    closure_expression: (node) => handler(node, registeredAs(node)),
    macro_definition: (node) => ({ ...declared(node), kind: 'Function', detail: 'macro', body: node.children[1] }),
    struct_item: (node) => ({ ...declared(node), kind: 'Class', detail: 'struct', takesFields: 'own' }),
    union_item: (node) => ({ ...declared(node), kind: 'Class', detail: 'union' }),
    enum_item: (node) => ({ ...declared(node), kind: 'Enum', detail: 'enum' }),
    enum_variant: (node) => ({ ...declared(node), kind: 'EnumCase', detail: 'variant', exported: true }),
    trait_item(node) {
      const bounds =
        node.get('bounds')?.children.filter(({ type }) => type.includes('type') && type !== 'lifetime') ?? [];
      return {
        ...declared(node),
        kind: 'Trait',
        detail: 'trait',
        parents: bounds.map((bound) => ({ name: nameOfType(bound) as Node, link: 'extends' })),
      };
    },
    type_item: (node) => ({ ...declared(node), ...inImpl(node), kind: 'Interface', detail: 'type' }),
    associated_type: (node) => ({ ...declared(node), kind: 'Interface', detail: 'type' }),
    const_item: (node) => ({
      ...declared(node),
      ...inImpl(node),
      kind: 'Const',
      detail: 'const',
      body: node.get('value'),
    }),
    static_item: (node) => ({ ...declared(node), kind: 'Const', detail: 'static', body: node.get('value') }),
    field_declaration: (node) => ({ ...declared(node), kind: 'Property', detail: 'field' }),
    ordered_field_declaration_list: (node) =>
      node.parent?.type !== 'struct_item'
        ? undefined
        : node.all('type').map((type, at) => ({
            kind: 'Property',
            detail: 'field',
            name: new Node(node.tree, 'integer_literal', type.start, type.start),
            label: String(at),
            whole: type,
            type,
            exported: type.previous?.type === 'visibility_modifier',
          })),
    mod_item: (node) => node.get('body') && { ...declared(node), kind: 'Class', detail: 'namespace' },
  },

  forms: {
    identifier: NAME,
    type_identifier: NAME,
    shorthand_field_identifier: NAME,
    self: () => ({ is: 'this' }),
    field_expression: member('value', 'field'),
    scoped_identifier: member('path', 'name', true),
    scoped_type_identifier: member('path', 'name', true),
    index_expression: item('value'),
    call_expression(node) {
      const callee = node.get('function') as Node;
      return {
        is: 'call',
        callee: callee.type === 'generic_function' ? (callee.get('function') as Node) : callee,
        operands: operandsIn(node.get('arguments')),
      };
    },
    struct_expression(node) {
      const operands = (node.get('body')?.children ?? []).map((each): Operand => {
        const name = each.type === 'shorthand_field_initializer' ? each.children.at(-1) : each.get('field');
        return name ? { name, value: each.get('value') ?? name } : { value: each, isSpread: true };
      });
      const type = node.get('name') as Node;
      return { is: 'call', callee: type.get('type') ?? type, operands, style: 'constructor', setsFields: true };
    },
    macro_invocation: macroCall,
    parenthesized_expression: through(),
    try_expression: through(),
    await_expression: through(),
    unsafe_block: through(),
    async_block: through(),
    else_clause: through(),
    reference_expression: through('value'),
    type_cast_expression: through('value'),
    unary_expression: (node) => (node.text.startsWith('*') ? through()(node) : undefined),
    block: (node) => ({ is: 'through', values: tailOf(node) }),
    if_expression: (node) => ({ is: 'through', values: [...node.all('consequence'), ...node.all('alternative')] }),
    match_expression(node) {
      const arms = node.get('body')?.children ?? [];
      const [targets, values] = ['pattern', 'value'].map((field) => arms.flatMap((arm) => arm.all(field))) as [
        Node[],
        Node[],
      ];
      return { is: 'assign', targets, sources: node.all('value'), isPattern: true, values };
    },
    let_declaration: assign('pattern', 'value', true),
    let_condition: assign('pattern', 'value', true),
    for_expression: (node) => ({ ...assign('pattern', 'value', true)(node), values: [] }),
    const_item: assign('name', 'value', true),
    static_item: assign('name', 'value', true),
    assignment_expression: assign('left', 'right'),
    compound_assignment_expr: assign('left', 'right'),
    field_pattern(node) {
      const name = node.get('name') as Node;
      return { is: 'take', name, pattern: node.get('pattern') ?? name };
    },
    return_expression: ({ children }) => ({ is: 'return', values: children }),
    function_item: callableOf,
    function_signature_item: callableOf,
    closure_expression: callableOf,
    use_declaration: IMPORT,
    extern_crate_declaration: IMPORT,
    mod_item: (node) => (node.get('body') ? undefined : NOTHING()),
    attribute_item: NOTHING,
    inner_attribute_item: NOTHING,
    lifetime: NOTHING,
    label: NOTHING,
  },
};

function declared(node: Node): Omit<Declared, 'kind' | 'detail'> {
  const exported = node.ofType('visibility_modifier')[0]?.text === 'pub' || node.parent?.parent?.type === 'trait_item';
  return {
    name: node.get('name') as Node,
    head: attributesOf(node).at(-1),
    opening: node.start,
    body: node.get('body'),
    type: node.get('type') ?? node.get('return_type'),
    exported,
  };
}

/** Nearest first. */
function attributesOf(node: Node): Node[] {
  const attributes: Node[] = [];
  for (let each = node.previous; each?.type === 'attribute_item'; each = each.previous) attributes.push(each);
  return attributes;
}

function isOfTests(node: Node | undefined): boolean {
  if (!node) return false;
  const attributes = [...attributesOf(node), ...node.ofType('inner_attribute_item')];
  return attributes.some(({ text }) => OF_TESTS.test(text)) || isOfTests(node.parent);
}

/** What is in an `impl` is a member of its type. The whole header tells it from a namesake in another. */
function inImpl(node: Node): Partial<Declared> | undefined {
  const impl = node.parent?.parent;
  if (impl?.type !== 'impl_item') return undefined;
  const [type, trait] = [impl.get('type'), impl.get('trait')];
  const key = `${trait?.text ?? ''} ${type?.text}`.replace(/\s+/g, ' ');
  return {
    memberOf: nameOfType(type),
    trait: nameOfType(trait),
    key,
    isFinal: !trait,
    ...(trait && { exported: true }),
  };
}

function functionOf(node: Node): Declared {
  const held = inImpl(node);
  const isMethod = held !== undefined || node.parent?.parent?.type === 'trait_item';
  return {
    ...declared(node),
    ...held,
    kind: isMethod ? 'Method' : 'Function',
    detail: isOfTests(node) ? 'test' : isMethod ? 'method' : 'function',
  };
}

/** The route that a closure is the handler of, as in `.route("/x", get(|| …).post(|| …))`. */
function registeredAs(closure: Node): string | undefined {
  let verb: string | undefined;
  for (let value = closure; value.parent; ) {
    const { parent } = value;
    const call = parent.parent;
    // A block around it clones what it captures.
    if (parent.type === 'block' && value === closure && parent.children.at(-1) === value) value = parent;
    else if (call?.type !== 'call_expression') return undefined;
    else if (value.field === 'value' && parent.field === 'function') value = call;
    else if (parent.type !== 'arguments' || parent.children.at(-1) !== value) return undefined;
    else {
      const callee = call.get('function') as Node;
      const method = (callee.get('field') ?? callee.get('name') ?? callee).text;
      const leading = parent.children.slice(0, -1).map(writtenOf);
      const isRoute = callee.type === 'field_expression' && leading.length > 0;
      if (isRoute)
        return handlerName({
          method,
          receiver: '',
          leading,
          verb,
          takesRequest: method === 'route' && verb !== undefined,
        });
      if (method.endsWith('layer')) return undefined;
      if (isVerb(method)) verb ??= method;
      value = call;
    }
  }
  return undefined;
}

function callableOf(node: Node): Form {
  const all = node.get('parameters')?.children.filter(({ type }) => type !== 'attribute_item') ?? [];
  const self = all.find((each) => each.type === 'self_parameter' || each.get('pattern')?.type === 'self');
  const parameters = all
    .filter((each) => each !== self)
    .map((each): Parameter => ({ node: each, name: each.get('pattern') ?? each, type: each.get('type') }));
  const returnsValue = node.type === 'closure_expression' || node.get('return_type') !== undefined;
  return {
    is: 'function',
    parameters,
    takesSelf: self !== undefined,
    body: node.get('body'),
    isExpression: returnsValue,
  };
}

/** The expression that ends a block without a semicolon. */
function tailOf({ children }: Node): Node[] {
  const last = children.at(-1);
  if (!last || last.text.endsWith(';') || last.type.endsWith('_item')) return [];
  return last.type === 'expression_statement' ? last.children : [last];
}

function operandsIn(list: Node | undefined): Operand[] {
  return (list?.children ?? []).filter(({ type }) => type !== 'attribute_item').map((value) => ({ value }));
}
