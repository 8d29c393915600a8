import path from 'node:path';
import { remembered } from '../../../core/collections.ts';
import { handlerName, mayRegister } from '../handlers.ts';
import {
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
import type { Node } from '../tree.ts';

const TYPES = words(`
  any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint uint8
  uint16 uint32 uint64 uintptr`);
const TAKES_REQUEST = /\bResponseWriter\b|\b(gin|echo)\.Context\b|\bfiber\.Ctx\b/;
const FUNCTIONS = ['function_declaration', 'method_declaration', 'func_literal'];

export const syntax: Syntax = {
  grammar: 'go',
  separator: '.',
  prefix: (file, module) => `${path.posix.join(module, path.posix.dirname(file))}.`,
  types: words(
    'type_identifier qualified_type pointer_type slice_type array_type map_type channel_type function_type generic_type type_arguments type_parameters type_elem',
  ),
  builtins: new Set([
    ...TYPES,
    ...words('append cap clear close complex copy delete imag len make max min new panic print println real recover'),
  ]),
  callsConvert: true,
  isStructural: true,
  twins: 'folder',
  importedPackages(node) {
    const specs = [node, ...node.ofType('import_spec_list')].flatMap((list) => list.ofType('import_spec'));
    return specs.flatMap((spec) => spec.all('path')).map((name) => ({ name, prefix: `${name.text.slice(1, -1)}.` }));
  },

  declarations: {
    function_declaration: (node) => callable(node, 'Function', 'function'),
    method_declaration: (node) => ({
      ...callable(node, 'Method', 'method'),
      memberOf: nameOfType(node.get('receiver')?.children[0]?.get('type')),
    }),
    method_elem: (node) => (isOfNamedType(node.parent) ? callable(node, 'Method', 'method') : undefined),
    type_spec(node) {
      const type = node.get('type') as Node;
      const embedded = [
        ...type.ofType('type_elem').filter(({ children }) => children.length === 1),
        ...(type.children[0]?.ofType('field_declaration') ?? []).filter((field) => !field.get('name')),
      ];
      const parents = embedded.map((each) => ({ name: nameOfType(each) as Node, link: 'extends' as const }));
      const detail = type.type === 'struct_type' ? 'struct' : type.type === 'interface_type' ? 'interface' : 'type';
      const opening = {
        kind: detail === 'interface' ? 'Interface' : 'Class',
        detail,
        parents,
        isImplementedImplicitly:
          detail === 'interface' && (node.get('type_parameters') ?? node.within(...FUNCTIONS)) !== undefined,
        takesFields: 'own',
      } as const;
      return {
        ...named(node.get('name') as Node),
        ...opening,
        head: headOf(node),
        body: detail === 'type' ? undefined : type.children[0],
      };
    },
    type_alias: (node) => ({
      ...named(node.get('name') as Node),
      kind: 'Interface',
      detail: 'alias',
      head: headOf(node),
    }),
    field_declaration(node) {
      if (!isOfNamedType(node.parent?.parent)) return undefined;
      const type = node.get('type');
      const names = node.get('name') ? node.all('name') : [nameOfType(type) as Node];
      return names.map((name) => ({
        ...named(name),
        kind: 'Property',
        detail: node.get('name') ? 'field' : 'embedded field',
        type,
      }));
    },
    func_literal: (node) => handler(node, registeredAs(node)),
    const_spec: (node) => variables(node, 'const'),
    var_spec: (node) => variables(node, 'var'),
  },

  forms: {
    identifier: (node) =>
      node.text === '_' || (node.field === 'function' && TYPES.has(node.text)) ? NOTHING() : NAME(),
    type_identifier: NAME,
    selector_expression: member('operand', 'field'),
    qualified_type: member('package', 'name'),
    package_identifier: NAME,
    index_expression: item('operand'),
    slice_expression: item('operand'),
    call_expression(node) {
      const [callee, values] = [node.get('function') as Node, node.get('arguments')?.children ?? []];
      return TYPES.has(callee.text)
        ? { is: 'through', values }
        : { is: 'call', callee, operands: values.map((value) => ({ value })) };
    },
    composite_literal(node) {
      const type = node.get('type') as Node;
      const callee = type.type === 'generic_type' ? (type.get('type') as Node) : type;
      if (callee.type !== 'type_identifier' && callee.type !== 'qualified_type') return undefined;
      return {
        is: 'call',
        callee,
        operands: (node.get('body')?.children ?? []).map(operandOf),
        style: 'constructor',
        setsFields: true,
      };
    },
    // In `[]Point{{X: 1}}`, the inner literals name no type.
    keyed_element(node) {
      const { name, value } = operandOf(node);
      return name && { is: 'call', callee: node, operands: [{ name, value }], setsFields: true };
    },
    literal_element: through(),
    variadic_argument: through(),
    parenthesized_expression: through(),
    type_assertion_expression: through('operand'),
    // The grammar takes `f[T](x)` for a conversion, whatever `f` is.
    type_conversion_expression(node) {
      const [type, values] = [node.get('type'), node.all('operand')];
      const callee = type?.type === 'generic_type' && type.get('type');
      return callee ? { is: 'call', callee, operands: values.map((value) => ({ value })) } : { is: 'through', values };
    },
    unary_expression: (node) => (/^[&*<]/.test(node.text) ? through('operand')(node) : undefined),
    short_var_declaration: assignment('left', 'right', true),
    assignment_statement: assignment('left', 'right'),
    range_clause: assignment('left', 'right'),
    receive_statement: assignment('left', 'right'),
    type_switch_statement: assignment('alias', 'value', true),
    send_statement: (node) => ({ is: 'assign', targets: node.all('channel'), sources: node.all('value') }),
    inc_statement: ({ children }) => ({ is: 'assign', targets: children, sources: [] }),
    dec_statement: ({ children }) => ({ is: 'assign', targets: children, sources: [] }),
    const_spec: assignment('name', 'value', true),
    var_spec: assignment('name', 'value', true),
    return_statement: ({ children }) => ({ is: 'return', values: children.flatMap(listed) }),
    function_declaration: functionOf,
    method_declaration: functionOf,
    method_elem: functionOf,
    func_literal: functionOf,
    import_declaration: IMPORT,
    package_clause: NOTHING,
  },
};

function named(name: Node): Pick<Declared, 'name' | 'exported'> {
  return { name, exported: /^\p{Lu}/u.test(name.text) };
}

function callable(node: Node, kind: Declared['kind'], detail: string): Declared {
  return { ...named(node.get('name') as Node), kind, detail, body: node.get('body'), type: node.get('result') };
}

/** The route that a literal is the handler of, directly or in wrappers such as `http.HandlerFunc(…)`. */
function registeredAs(literal: Node): string | undefined {
  for (let value = literal; value.parent?.type === 'argument_list'; value = value.parent.parent as Node) {
    const operands = value.parent.children;
    const callee = value.parent.parent?.get('function');
    const method = callee?.get('field')?.text ?? '';
    if (!mayRegister(method)) continue;
    if (operands.at(-1) !== value) return undefined;
    return handlerName({
      method,
      receiver: callee?.get('operand')?.text ?? '',
      leading: operands.slice(0, -1).map(writtenOf),
      takesRequest: TAKES_REQUEST.test(literal.get('parameters')?.text ?? ''),
    });
  }
  return undefined;
}

function variables(node: Node, detail: string): Declared[] | undefined {
  if (node.within(...FUNCTIONS)) return undefined;
  const names = node.all('name').filter(({ type, text }) => type === 'identifier' && text !== '_');
  return names.map((name) => ({
    ...named(name),
    kind: 'Const',
    detail,
    head: headOf(node),
    type: node.get('type'),
    body: node.get('value'),
    signature: counting(node, name),
  }));
}

/** A constant that takes its value from the one above it, or from `iota`, changes with its place in the group. */
function counting(node: Node, name: Node): string | undefined {
  if (node.type !== 'const_spec' || !node.parent) return undefined;
  const { iota, value } = placesIn(node.parent).get(node) ?? {};
  const isCounted = /\biota\b/.test(value ?? '');
  return isCounted || !node.get('value') ? `${name.text} = ${value}${isCounted ? ` (iota ${iota})` : ''}` : undefined;
}

const places = new WeakMap<Node, Map<Node, { iota: number; value?: string }>>();

function placesIn(group: Node): Map<Node, { iota: number; value?: string }> {
  let value: string | undefined;
  const placed = (spec: Node, iota: number) => {
    value = spec.get('value')?.text.slice(0, 200) ?? value;
    return [spec, { iota, value }] as const;
  };
  return remembered(places, group, () => new Map(group.ofType('const_spec').map(placed)));
}

/** A declaration that is not one of a group starts with its keyword. */
function headOf({ parent }: Node): Node | undefined {
  return parent && /^(type|const|var)\s+[^(]/.test(parent.text.slice(0, 50)) ? parent : undefined;
}

function isOfNamedType(type: Node | undefined): boolean {
  const holder = type?.parent;
  return holder?.type === 'type_spec' || (holder?.type === 'field_declaration' && isOfNamedType(holder.parent?.parent));
}

function listed(node: Node): Node[] {
  return node.type === 'expression_list' ? node.children : node.type === ',' ? [] : [node];
}

function assignment(targets: string, sources: string, isPattern = false): (node: Node) => Form {
  return (node) => ({
    is: 'assign',
    targets: node.all(targets).flatMap(listed),
    sources: node.all(sources).flatMap(listed),
    type: node.get('type'),
    isPattern,
    values: [],
  });
}

function operandOf(element: Node): Operand {
  const [key, value] = element.children;
  const name = element.type === 'keyed_element' ? key?.ofType('identifier')[0] : undefined;
  return name && value ? { name, value } : { value: element };
}

function functionOf(node: Node): Form {
  const results = node.get('result')?.type === 'parameter_list' ? parametersIn(node.get('result')) : [];
  const self = node.get('receiver')?.children[0]?.get('name');
  return {
    is: 'function',
    parameters: parametersIn(node.get('parameters')),
    self,
    takesSelf: node.type !== 'function_declaration',
    body: node.get('body'),
    results: results.flatMap(({ name }) => name ?? []),
  };
}

function parametersIn(list: Node | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((node) => {
    const common = {
      node,
      type: node.get('type'),
      rest: node.type.startsWith('variadic') ? ('positional' as const) : undefined,
    };
    const names = node.all('name').filter(({ type }) => type === 'identifier');
    return names.length > 0 ? names.map((name) => ({ ...common, name })) : common;
  });
}
