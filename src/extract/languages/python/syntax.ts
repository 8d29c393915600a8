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
import type { Node } from '../tree.ts';
import { fixturesIn } from './fixtures.ts';
import { computedImport, importedNames, moduleNames } from './imports.ts';
import { quotedNames } from './quoted.ts';

const ACCESSOR = /^\w+\.(getter|setter|deleter)$/;
const OPERATORS = new Map(
  '+ add,- sub,* mul,/ truediv,// floordiv,% mod,** pow,@ matmul,& and,| or,^ xor,<< lshift,>> rshift,== eq,!= ne,< lt,<= le,> gt,>= ge'
    .split(',')
    .map((pair) => pair.split(' ') as [string, string]),
);
const SCOPES = ['function_definition', 'class_definition', 'lambda'];

export const syntax: Syntax = {
  grammar: 'python',
  separator: '.',
  prefix: (path) => `${path.replace(/^src\/|(\/__init__)?\.pyi?$/g, '').replaceAll('/', '.')}.`,
  types: words('type return_type type_parameters'),
  importsFiles: true,
  unindexedNames: quotedNames,
  importedNames,
  moduleNames,
  afterFields: '__post_init__',
  fixturesIn,
  computedImport,
  rebindsNames: true,

  implied: {
    with_item({ children: [value] }) {
      const operand = value?.type === 'as_pattern' ? value.children[0] : value;
      return { operand, methods: ['__enter__', '__exit__', '__aenter__', '__aexit__'] };
    },
    for_statement: iterated,
    for_in_clause: iterated,
    call: (node) =>
      node.get('function')?.type === 'attribute' ? undefined : { operand: node.get('function'), methods: ['__call__'] },
    subscript: (node) => ({
      operand: node.get('value'),
      methods: [node.field === 'left' && node.parent?.type === 'assignment' ? '__setitem__' : '__getitem__'],
    }),
    binary_operator: operated,
    comparison_operator: operated,
  },

  declarations: {
    function_definition(node) {
      const name = node.get('name') as Node;
      const isAccessor = hasDecorator(node, /property$/) || hasDecorator(node, ACCESSOR);
      const method = name.text === '__init__' ? 'constructor' : isAccessor ? 'accessor' : 'method';
      return {
        ...definition(node),
        ...(isInClass(node) ? { kind: 'Method', detail: method } : { kind: 'Function', detail: 'function' }),
        type: node.get('return_type'),
        isFinal: /^__(init__|new__|.*[^_])$/.test(name.text),
      };
    },
    class_definition(node) {
      const bases = basesOf(node);
      const has = (pattern: RegExp): boolean => bases.some(({ text }) => pattern.test(text));
      const [kind, detail] = has(/^Protocol$/)
        ? (['Interface', 'protocol'] as const)
        : isEnum(node)
          ? (['Enum', 'enum'] as const)
          : (['Class', 'class'] as const);
      const takesFields = has(/^NamedTuple$/) || hasDecorator(node, /dataclass\b/) ? 'inherited' : undefined;
      return {
        ...definition(node),
        kind,
        detail,
        parents: bases.map((name) => ({ name })),
        takesFields,
        isImplementedImplicitly: kind === 'Interface',
      };
    },
    type_alias_statement(node) {
      const name = nameOfType(node.children[0]) as Node;
      return { kind: 'Interface', detail: 'type', name, exported: isPublic(name) };
    },
    assignment(node) {
      const scope = node.within(...SCOPES);
      const targets = targetsOf(node.get('left'));
      const common = { type: node.get('type'), body: node.get('right'), merges: true };
      return targets.flatMap((target): Declared | [] => {
        if (scope && scope.type !== 'class_definition') {
          const name = target.get('attribute');
          if (!name || target.get('object')?.text !== 'self') return [];
          return {
            ...common,
            kind: 'Property',
            detail: 'attribute',
            name,
            exported: isPublic(name),
            whole: null,
            ofClass: true,
            isUnfilled: true,
            isTentative: true,
          };
        }
        if (target.type !== 'identifier') return [];
        const isCase = scope && isEnum(scope) && isPublic(target) && common.body;
        const [kind, detail] = !scope
          ? (['Const', 'variable'] as const)
          : isCase
            ? (['EnumCase', 'member'] as const)
            : (['Property', 'attribute'] as const);
        const isUnfilled =
          !common.type ||
          /^(\w+\.)?(ClassVar|KW_ONLY)\b/.test(common.type.text) ||
          /^[\w.]*field\(.*\b(init=False|kw_only=True)/s.test(common.body?.text ?? '');
        return { ...common, kind, detail, name: target, exported: isPublic(target), isTentative: !scope, isUnfilled };
      });
    },
  },

  forms: {
    identifier: NAME,
    attribute: member('object', 'attribute'),
    subscript: item('value'),
    call: (node) => (node.get('function')?.text === 'super' ? { is: 'super' } : callOf(node)),
    decorator(node) {
      const [inner] = node.children;
      if (!inner || ACCESSOR.test(inner.text)) return NOTHING();
      return {
        ...(inner.type === 'call' ? callOf(inner) : { is: 'call', callee: inner, operands: [] }),
        style: 'decorator',
      };
    },
    keyword_argument: through('value'),
    boolean_operator: (node) => ({ is: 'choice', detail: 'or', operands: [...node.all('left'), ...node.all('right')] }),
    conditional_expression({ children: [chosen, condition, other] }) {
      return (
        chosen && condition && other && { is: 'choice', detail: 'ternary_full', operands: [condition, chosen, other] }
      );
    },
    assignment(node) {
      const [targets, sources] = [node.all('left'), node.all('right')];
      const isParallel = /pattern/.test(targets[0]?.type ?? '') && sources[0]?.type === 'expression_list';
      const spread = (nodes: Node[]): Node[] => (isParallel ? nodes.flatMap(({ children }) => children) : nodes);
      return { is: 'assign', targets: spread(targets), sources: spread(sources), type: node.get('type') };
    },
    augmented_assignment: assign('left', 'right'),
    named_expression: assign('name', 'value'),
    for_statement: assign('left', 'right'),
    for_in_clause: (node) => ({ ...assign('left', 'right')(node), values: [] }),
    as_pattern: ({ children, parent }) => ({
      is: 'assign',
      targets: children.slice(1),
      // What is caught is an object of the class that is named.
      sources: parent?.type === 'except_clause' ? [] : children.slice(0, 1),
    }),
    keyword_pattern: ({ children: [name, pattern] }) => name && pattern && { is: 'take', name, pattern },
    match_statement(node) {
      const targets = (node.get('body')?.children ?? []).flatMap((clause) => clause.ofType('case_pattern'));
      return { is: 'assign', targets, sources: node.all('subject').slice(0, 1), isPattern: true };
    },
    if_clause: () => ({ is: 'through', values: [] }),
    parenthesized_expression: through(),
    await: through(),
    return_statement: ({ children }) => ({ is: 'return', values: children }),
    yield: ({ children }) => ({ is: 'return', values: children }),
    function_definition(node) {
      const parameters = parametersOf(node);
      const self =
        isInClass(node) && !hasDecorator(node, /^staticmethod$/) && !parameters[0]?.rest
          ? parameters.shift()?.name
          : undefined;
      return {
        is: 'function',
        parameters,
        self,
        takesSelf: self && !hasDecorator(node, /^classmethod$/),
        body: node.get('body'),
      };
    },
    lambda: (node) => ({ is: 'function', parameters: parametersOf(node), body: node.get('body'), isExpression: true }),
    import_statement: importOf,
    import_from_statement: importOf,
    future_import_statement: IMPORT,
    global_statement: NOTHING,
    nonlocal_statement: NOTHING,
  },
};

/** What a function and a class have in common. Overloads, a property's setter and the two arms of an `if` are one. */
function definition(node: Node): Omit<Declared, 'kind' | 'detail'> {
  const [name, body] = [node.get('name') as Node, node.get('body')];
  const whole = node.parent?.type === 'decorated_definition' ? node.parent : node;
  const [first] = body?.children[0]?.type === 'expression_statement' ? body.children[0].ofType('string') : [];
  const doc = first?.ofType('string_content')[0]?.text.replace(/^[ \t]+|\r(?=\n)/gm, '') ?? '';
  return { name, body, whole, opening: node.start, doc, exported: isPublic(name), merges: true };
}

function callOf(node: Node): Form & { is: 'call' } {
  const list = node.get('arguments');
  const operands = (list?.type === 'argument_list' ? list.children : node.all('arguments')).map(
    (operand): Operand =>
      operand.type === 'keyword_argument'
        ? { name: operand.get('name'), value: operand.get('value') as Node }
        : { value: operand, isSpread: operand.type.endsWith('_splat') },
  );
  return { is: 'call', callee: node.get('function') as Node, operands };
}

function iterated(node: Node): { operand: Node | undefined; methods: string[] } {
  return { operand: node.get('right'), methods: ['__iter__', '__aiter__'] };
}

function operated({
  children: [left, operator, right],
}: Node): { operand: Node | undefined; methods: string[] } | undefined {
  if (/\bin$/.test(operator?.text ?? '')) return { operand: right, methods: ['__contains__'] };
  const method = OPERATORS.get(operator?.text ?? '');
  return method ? { operand: left, methods: [`__${method}__`] } : undefined;
}

function importOf(node: Node): Form {
  const guard = node.parent?.field === 'consequence' ? node.parent.parent?.get('condition') : undefined;
  return { is: 'import', isErased: /^(\w+\.)?TYPE_CHECKING$/.test(guard?.text ?? '') };
}

function parametersOf(callable: Node): Parameter[] {
  return (callable.get('parameters')?.children ?? [])
    .filter(({ type }) => !type.endsWith('_separator'))
    .map((node) => {
      const named = node.get('name') ?? (node.type === 'typed_parameter' ? node.children[0] : node);
      const rest =
        named?.type === 'list_splat_pattern'
          ? 'positional'
          : named?.type === 'dictionary_splat_pattern'
            ? 'named'
            : undefined;
      return {
        node,
        name: rest ? named?.children[0] : named,
        type: node.get('type'),
        fallback: node.get('value'),
        rest,
      };
    });
}

function targetsOf(node: Node | undefined): Node[] {
  return !node ? [] : node.type.includes('pattern') ? node.children.flatMap(targetsOf) : [node];
}

function basesOf(node: Node): Node[] {
  const bases = node.get('superclasses')?.ofType('identifier', 'attribute', 'subscript') ?? [];
  return bases.flatMap((base) => nameOfType(base) ?? []);
}

function isEnum(node: Node): boolean {
  return basesOf(node).some(({ text }) => /^(Int|Str)?(Enum|Flag)$/.test(text));
}

function isInClass(node: Node): boolean {
  return node.within(...SCOPES)?.type === 'class_definition';
}

/** The pattern is for what follows the `@`. A decorator's own text takes in a comment after it. */
function hasDecorator(node: Node, pattern: RegExp): boolean {
  return node.parent?.ofType('decorator').some(({ children: [inner] }) => pattern.test(inner?.text ?? '')) ?? false;
}

function isPublic({ text }: Node): boolean {
  return !text.startsWith('_') || text.endsWith('__');
}
