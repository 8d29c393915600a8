import { handlerName } from '../handlers.ts';
import { type Declared, handler, type Table } from '../syntax.ts';
import type { Node } from '../tree.ts';
import { has, initializerOf, lastName, madeUp, parametersOf, TYPES, tokenOf } from './nodes.ts';

/** Where one has no name, it is placed at the token that `indexers/csharp/Names.cs` defines it at. */
export const declarations: Table<Declared> = {
  class_declaration: (node) => typeOf(node, 'Class', 'class'),
  struct_declaration: (node) => typeOf(node, 'Class', 'struct'),
  record_declaration: (node) => typeOf(node, 'Class', 'record'),
  interface_declaration: (node) => typeOf(node, 'Interface', 'interface'),
  enum_declaration: (node) => ({ ...declared(node, 'Enum', 'enum'), type: undefined }),
  delegate_declaration: (node) => ({ ...declared(node, 'Interface', 'delegate'), key: arityOf(node) }),
  enum_member_declaration: (node) => ({ ...declared(node, 'EnumCase', 'member'), exported: true }),

  method_declaration: (node) => callable(node, 'method'),
  constructor_declaration: (node) => {
    const found = callable(node, 'constructor');
    const body = node.ofType('constructor_initializer')[0] ?? found.body;
    return { ...found, detail: 'constructor', label: 'constructor', key: found.isStatic ? 'static' : found.key, body };
  },
  destructor_declaration: (node) => unnamed(node, 'finalizer', /~/, 'Finalize'),
  indexer_declaration: (node) => unnamed(node, 'indexer', /\bthis\b/, 'this[]'),
  operator_declaration: operatorOf,
  conversion_operator_declaration: operatorOf,
  local_function_statement: (node) => ({ ...callable(node, 'function'), kind: 'Function', exported: false }),
  lambda_expression: (node) => handler(node, routeOf(node)),

  property_declaration: (node) => ({ ...declared(node, 'Property', 'property'), key: contractOf(node) }),
  event_declaration: (node) => ({ ...declared(node, 'Property', 'event'), key: contractOf(node) }),
  variable_declarator(node) {
    const [variables, field] = [node.parent, node.parent?.parent];
    if (!variables || !field?.type.endsWith('field_declaration')) return undefined;
    const isAlone = variables.ofType('variable_declarator').length === 1;
    const found = has(field, 'const')
      ? declared(field, 'Const', 'const')
      : declared(field, 'Property', field.type === 'field_declaration' ? 'field' : 'event');
    return {
      ...found,
      name: node.get('name') as Node,
      label: node.get('name')?.text.replace(/^@/, ''),
      type: variables.get('type'),
      whole: isAlone ? field : node,
      opening: isAlone ? found.opening : undefined,
      body: initializerOf(node),
    };
  },

  // A primary constructor, and the properties that it gives a record.
  parameter_list(node) {
    const type = node.parent as Node;
    if (!TYPES.includes(type.type)) return undefined;
    return {
      kind: 'Method',
      detail: 'constructor',
      name: madeUp('identifier', { start: node.start, end: node.start + 1 }, node),
      label: 'constructor',
      key: keyOf(node),
      opening: type.get('name')?.start,
      doc: '',
      exported: isExported(type),
    };
  },
  parameter: (node) =>
    isPositional(node)
      ? { ...declared(node, 'Property', 'property'), whole: null, ofClass: true, exported: true }
      : undefined,
};

/** Whether a parameter is a record's, and so a property too. One that is handed to its parent is that one's property. */
export function isPositional(parameter: Node): boolean {
  const [record, name] = [parameter.parent?.parent, parameter.get('name')?.text];
  if (record?.type !== 'record_declaration') return false;
  const handed = baseCallOf(record)?.operands.children.some(({ children }) => children.at(-1)?.text === name);
  const isWritten = record
    .get('body')
    ?.ofType('property_declaration')
    .some((each) => each.get('name')?.text === name);
  return !handed && !isWritten;
}

/** The `Base(…)` in a type's header. */
export function baseCallOf(type: Node): { name: Node; operands: Node } | undefined {
  const [list] = type.ofType('base_list');
  const holder = list?.ofType('primary_constructor_base_type')[0] ?? list;
  const [name, [operands]] = [lastName(holder?.children[0]), holder?.ofType('argument_list') ?? []];
  return name && operands && { name, operands };
}

/** The namespace that a node lies in, with a dot after it. */
export function prefixOf(node: Node): string {
  const outer = node.within('namespace_declaration');
  const own = outer ?? node.tree.root.ofType('file_scoped_namespace_declaration')[0];
  const name = own?.get('name')?.text.replace(/[\s@]/g, '');
  return (outer ? prefixOf(outer) : '') + (name ? `${name}.` : '');
}

function declared(node: Node, kind: Declared['kind'], word: string): Declared {
  const [name, attributes] = [node.get('name') as Node, node.ofType('attribute_list').at(-1)];
  const isPartial = has(node, 'partial');
  const body = node.get('body') ?? node.get('accessors') ?? node.get('value');
  // The half of a partial member that has no code.
  const isHead = kind === 'Property' ? body?.children.every((each) => !each.get('body')) : kind === 'Method' && !body;
  return {
    kind,
    detail: isPartial ? `partial ${isHead && body?.type !== 'arrow_expression_clause' ? 'declaration' : word}` : word,
    name,
    label: name?.text.replace(/^@/, ''),
    prefix: prefixOf(node),
    isPartial,
    body,
    type: node.get('returns') ?? node.get('type'),
    opening: attributes?.end,
    doc: docOf(node),
    exported: isExported(node),
    isStatic: has(node, 'static') || has(node, 'const'),
  };
}

function isExported(node: Node): boolean {
  const isOfInterface = node.parent?.parent?.type === 'interface_declaration';
  return !has(node, 'private') && (has(node, 'public') || has(node, 'protected') || isOfInterface);
}

function typeOf(node: Node, kind: Declared['kind'], word: string): Declared {
  const bases = node.ofType('base_list')[0]?.children.filter(({ type }) => type !== 'argument_list') ?? [];
  // Only the first can be a class.
  const parents = bases.map((base, at) => ({
    name: lastName(base) as Node,
    link: kind === 'Interface' ? ('extends' as const) : at > 0 ? ('implements' as const) : undefined,
  }));
  return { ...declared(node, kind, word), key: arityOf(node), parents };
}

function callable(node: Node, word: string): Declared {
  return { ...declared(node, 'Method', word), key: `${contractOf(node)}${arityOf(node)}${keyOf(node)}` };
}

function unnamed(node: Node, word: string, token: RegExp, label: string): Declared {
  return { ...callable(node, word), name: tokenOf(node, token) as Node, label };
}

function operatorOf(node: Node): Declared {
  const sign = node.get('operator') ?? node.get('type');
  const found = unnamed(
    node,
    'operator',
    /\boperator\b/,
    `operator${sign?.field === 'type' ? '_' : ''}${sign?.text.replace(/\s+/g, '')}`,
  );
  return { ...found, key: `${tokenOf(node, /\bchecked\b/)?.text ?? ''}${found.key}` };
}

/** `List` and `List<T>` are two types. */
function arityOf(node: Node): string {
  return `<${node.ofType('type_parameter_list')[0]?.children.length ?? 0}>`;
}

/** The interface of an explicit implementation. */
function contractOf(node: Node): string {
  return node.ofType('explicit_interface_specifier')[0]?.text.replace(/\s/g, '') ?? '';
}

function keyOf(node: Node): string {
  const keys = parametersOf(node).map(({ node: each, type }) => {
    const isReference = ['ref', 'out', 'in'].some((modifier) => has(each, modifier));
    return `${type?.text.replace(/\s/g, '')}${isReference ? '&' : ''}`;
  });
  return keys.join();
}

/** Its `///` comment as plain text, with the names that the tags refer to. */
function docOf({ tree, start, previous, parent }: Node): string | undefined {
  const lines = tree.text.slice(previous?.end ?? parent?.start, start).match(/(?<=^[ \t]*\/\/\/(?!\/)).*/gm);
  const plain = lines
    ?.join('\n')
    .replace(/<\/?\w+(?:\s+\w+="([^"]*)")*\s*(\/)?>/g, (_, name, isEmpty) => (name ? name + (isEmpty ? '' : ' ') : ''));
  return plain?.replace(/^[ \t]+/gm, '').replace(/\n{3,}/g, '\n\n');
}

/** The route that a lambda serves, as in `app.MapGet("/items", () => …)`. */
function routeOf({ parent }: Node): string | undefined {
  const operands = parent?.type === 'argument' ? parent.parent?.children : undefined;
  const called = lastName(parent?.parent?.parent?.get('function'))?.text ?? '';
  const [, verb] = /^Map(Get|Post|Put|Patch|Delete|Methods)$/.exec(called) ?? [];
  const path = operands?.at(-1) === parent && operands?.[0] !== parent && operands?.[0]?.children.at(-1);
  if (!verb || !path) return undefined;
  const leading = [{ text: path.text.replace(/^[$@]*"|"$/g, ''), isString: path.text.endsWith('"') }];
  return handlerName({ method: verb === 'Methods' ? 'route' : verb, receiver: '', leading, takesRequest: true });
}
