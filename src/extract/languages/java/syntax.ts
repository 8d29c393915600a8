import {
  assign,
  type Declared,
  type Form,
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
} from '../syntax.ts';
import { Node, type Tree } from '../tree.ts';

const TAB = 8;

export const syntax: Syntax = {
  grammar: 'java',
  separator: '.',
  prefix(_, __, { root }) {
    const name = root.ofType('package_declaration')[0]?.children.at(-1)?.text;
    return name ? `${name}.` : '';
  },
  types: words(
    'type_identifier scoped_type_identifier generic_type array_type type_arguments type_parameters annotated_type',
  ),
  builtins: words('var'),
  callsParentConstructor: true,
  // scip-java defines a method that Lombok makes wherever its file first spells the name.
  falseDefinitions({ root, text }) {
    const starts = new Set<number>();
    if (text.includes('lombok'))
      root.each((node) => {
        const name =
          node.type === 'method_reference'
            ? node.children.at(-1)
            : node.type === 'method_invocation' && node.get('name');
        if (name) starts.add(name.start);
        return true;
      });
    return starts;
  },
  // As Lombok names them. `isOpen()` reads a field called `open` or `isOpen`.
  misplacedName,
  fieldOfAccessor(name) {
    const [, first, rest] = /^(?:get|set|is|with)([A-Z])(.*)$/.exec(name) ?? [];
    return first ? [first.toLowerCase() + rest, `is${first}${rest}`] : [];
  },
  implied: {
    resource: (node) => ({ operand: node.get('value') ?? node.children[0], methods: ['close'] }),
    enhanced_for_statement: (node) => ({ operand: node.get('value'), methods: ['iterator'] }),
  },
  keywords: /#(super|this|class)\.$/,

  // The compiler counts a tab up to the next stop, and the indexer takes that back only for those that open the line.
  columns(line) {
    if (!/[^\t]\t/.test(line)) return undefined;
    const leading = line.search(/[^\t]/);
    let width = 0;
    return line.split('').map((character, at) => {
      const column = width - Math.min(at, leading) * (TAB - 1);
      width += character === '\t' ? TAB - (width % TAB) : 1;
      return column;
    });
  },

  // The last name of a static import has no occurrence.
  unindexedNames: ({ root }) =>
    root
      .ofType('import_declaration')
      .flatMap(({ children: [path] }) => path?.all('name') ?? [])
      .map((name) => ({ name, isBare: true })),

  declarations: {
    class_declaration: (node) => typeOf(node, 'Class', 'class'),
    record_declaration: (node) => ({ ...typeOf(node, 'Class', 'record'), takesFields: 'own' }),
    interface_declaration: (node) => typeOf(node, 'Interface', 'interface'),
    annotation_type_declaration: (node) => typeOf(node, 'Interface', 'annotation'),
    enum_declaration: (node) => typeOf(node, 'Enum', 'enum'),
    class_body(node) {
      const { parent } = node;
      const isOfCase = parent?.type === 'enum_constant';
      if (!isOfCase && parent?.type !== 'object_creation_expression') return undefined;
      const base = isOfCase ? parent.within('enum_declaration')?.get('name') : nameOfType(parent.get('type'));
      const name = new Node(node.tree, 'identifier', node.start, node.start + 1);
      return {
        kind: 'Class',
        detail: 'class',
        name,
        label: '(anonymous)',
        body: name,
        exported: false,
        parents: base ? [{ name: base }] : [],
      };
    },
    enum_constant: (node) => ({ ...declared(node), kind: 'EnumCase', detail: 'constant', exported: true }),
    method_declaration: (node) => ({
      ...callable(node),
      detail: 'method',
      isFinal: has(node, 'private') || has(node, 'static'),
    }),
    annotation_type_element_declaration: (node) => ({ ...callable(node), detail: 'element' }),
    constructor_declaration: constructorOf,
    compact_constructor_declaration: constructorOf,
    variable_declarator(node) {
      const field = node.parent as Node;
      if (field.type !== 'field_declaration' && field.type !== 'constant_declaration') return undefined;
      const isConstant = field.type === 'constant_declaration' || (has(field, 'static') && has(field, 'final'));
      const whole = field.all('declarator').length === 1 ? field : node;
      return {
        ...declared(field),
        name: node.get('name') as Node,
        kind: isConstant ? 'Const' : 'Property',
        detail: 'field',
        whole,
        body: node.get('value'),
        isFinal: true,
      };
    },
    formal_parameter: (node) =>
      node.parent?.parent?.type === 'record_declaration'
        ? { ...declared(node), kind: 'Property', detail: 'component', exported: true, hasAccessor: true }
        : undefined,
  },

  forms: {
    identifier: (node) => (node.parent?.type === 'labeled_statement' ? NOTHING() : NAME()),
    type_identifier: NAME,
    this: () => ({ is: 'this' }),
    super: () => ({ is: 'super' }),
    field_access: (node) => (node.get('field')?.type === 'this' ? { is: 'this' } : member('object', 'field')(node)),
    scoped_identifier: member('scope', 'name'),
    method_reference: ({ children }) =>
      children.length > 1 ? { is: 'member', holder: children[0], name: children.at(-1) as Node } : undefined,
    array_access: item('array'),
    method_invocation: (node) => ({
      is: 'call',
      holder: node.get('object'),
      callee: node.get('name') as Node,
      operands: operandsOf(node),
    }),
    object_creation_expression: (node) => construction(node, nameOfType(node.get('type'))),
    explicit_constructor_invocation: (node) => construction(node, node.get('constructor')),
    enum_constant: (node) => node.get('arguments') && construction(node, node.get('name')),
    annotation: annotationOf,
    marker_annotation: annotationOf,
    ternary_expression: (node) => ({
      is: 'choice',
      detail: 'ternary_full',
      operands: ['condition', 'consequence', 'alternative'].flatMap((field) => node.all(field)),
    }),
    parenthesized_expression: through(),
    cast_expression: through('value'),
    switch_expression: (node) => ({ is: 'through', values: node.parent?.type === 'block' ? [] : resultsOf(node) }),
    assignment_expression: assign('left', 'right'),
    update_expression: ({ children }) => ({ is: 'assign', targets: children, sources: [] }),
    variable_declarator: (node) => ({ ...assign('name', 'value', true)(node), type: node.parent?.get('type') }),
    enhanced_for_statement: assign('name', 'value', true),
    resource: (node) => node.get('name') && assign('name', 'value', true)(node),
    catch_formal_parameter: assign('name', 'value', true),
    instanceof_expression: (node) => ({ ...assign('name', 'left', true)(node), type: node.get('right') }),
    type_pattern: ({ children }) => ({ is: 'assign', targets: children.slice(-1), sources: [], isPattern: true }),
    return_statement: ({ children }) => ({ is: 'return', values: children }),
    method_declaration: functionOf,
    constructor_declaration: functionOf,
    compact_constructor_declaration: functionOf,
    lambda_expression: (node) => ({ ...functionOf(node), isExpression: node.get('body')?.type !== 'block' }),
    import_declaration: IMPORT,
    package_declaration: NOTHING,
    module_declaration: IMPORT,
    break_statement: NOTHING,
    continue_statement: NOTHING,
  },
};

function has(node: Node, modifier: string): boolean {
  const [modifiers] = node.ofType('modifiers');
  if (!modifiers) return false;
  // The keywords are no nodes. They stand between the annotations, whose text may hold the same words, as may comments.
  const { tree, start, end, children } = modifiers;
  return [start, ...children.map((annotation) => annotation.end)].some((from, at) =>
    tree.text
      .slice(from, children[at]?.start ?? end)
      .split(/\s+|\/\/.*|\/\*[\s\S]*?\*\//)
      .includes(modifier),
  );
}

function declared(node: Node): Omit<Declared, 'kind' | 'detail'> {
  const annotation = node.ofType('modifiers')[0]?.children.at(-1);
  const isLeading = annotation !== undefined && node.text.startsWith('@');
  const exported =
    has(node, 'public') || has(node, 'protected') || (node.parent?.type === 'interface_body' && !has(node, 'private'));
  return {
    name: node.get('name') as Node,
    body: node.get('body'),
    type: node.get('type'),
    opening: isLeading ? annotation.end : undefined,
    exported,
    isStatic: has(node, 'static'),
  };
}

function typeOf(node: Node, kind: Declared['kind'], detail: string): Declared {
  const named = (link: 'extends' | 'implements', ...lists: string[]) =>
    node
      .ofType(...lists)
      .flatMap(({ children }) => (children[0]?.type === 'type_list' ? children[0].children : children))
      .map((type) => ({ name: nameOfType(type) as Node, link }));
  const parents = [...named('extends', 'superclass', 'extends_interfaces'), ...named('implements', 'super_interfaces')];
  return { ...declared(node), kind, detail, parents };
}

/** The indexer numbers overloads in their order, so that a new one would rename the rest. */
function callable(node: Node): Omit<Declared, 'detail'> {
  const key = parametersOf(node).map(({ type, rest }) => `${type?.text.replace(/<.*>|\s/gs, '')}${rest ? '[]' : ''}`);
  return { ...declared(node), kind: 'Method', key: key.join() };
}

function constructorOf(node: Node): Declared {
  return { ...callable(node), detail: 'constructor', label: 'constructor', isFinal: true };
}

function parametersOf(node: Node): Parameter[] {
  const list = node.get('parameters');
  const nodes = list?.type === 'identifier' ? [list] : (list?.children ?? []);
  return nodes
    .filter(({ type }) => type !== 'receiver_parameter')
    .map((each): Parameter => {
      if (each.type !== 'spread_parameter')
        return { node: each, name: each.get('name') ?? each, type: each.get('type') };
      return { node: each, name: each.children.at(-1)?.get('name'), type: each.children.at(-2), rest: 'positional' };
    });
}

function functionOf(node: Node): Form & { is: 'function' } {
  return { is: 'function', parameters: parametersOf(node), body: node.get('body') };
}

/** The values that a `switch` can have. */
function resultsOf(choice: Node): Node[] {
  const results: Node[] = [];
  choice.get('body')?.each(({ type, parent, children }) => {
    const isResult = type === 'yield_statement' || (type === 'expression_statement' && parent?.type === 'switch_rule');
    if (isResult) results.push(...children);
    return !isResult && type !== 'switch_expression';
  });
  return results;
}

function operandsOf(node: Node): Operand[] {
  return (node.get('arguments')?.children ?? []).map((each) => ({
    name: each.get('key'),
    value: (each.get('key') && each.get('value')) ?? each,
  }));
}

function construction(node: Node, callee: Node | undefined): Form | undefined {
  return callee && { is: 'call', callee, operands: operandsOf(node), style: 'constructor' };
}

/** scip-java looks for a name in the text, and finds it first in an annotation, as in `@Value("${server.port}") int port`. */
function misplacedName({ root, text }: Tree, start: number, end: number): Node | undefined {
  const declaration = root.leafAt(start).within('modifiers')?.parent;
  const named = declaration
    ? [declaration, ...declaration.all('declarator'), ...declaration.ofType('variable_declarator')]
    : [];
  return named.map((each) => each.get('name')).find((name) => name?.text === text.slice(start, end));
}

function annotationOf(node: Node): Form {
  return { is: 'call', callee: node.get('name') as Node, operands: operandsOf(node), style: 'decorator' };
}
