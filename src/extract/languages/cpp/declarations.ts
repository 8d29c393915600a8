import type { Declared, Parameter, Table } from '../syntax.ts';
import { Node } from '../tree.ts';
import { type Declarator, declaratorOf, isInBody, labelOf, pathOf, WRAPPERS } from './declarators.ts';
import { isLikeMacro } from './tokens.ts';

const STATEMENTS = new Set(['declaration', 'field_declaration', 'type_definition']);
const TYPES = ['class_specifier', 'struct_specifier', 'union_specifier', 'enum_specifier'];
const NAMES = ['identifier', 'field_identifier', 'type_identifier', 'qualified_identifier', 'operator_cast'];
/** The macros before a declaration, which the parser was not shown: on its line, or alone on those above. */
const DECORATIONS =
  /(?<=^|[\r\n])(?:[ \t]*_*[A-Z][A-Z\d_]*(?:\([^;{}\r\n]*\))?[ \t]*\r?\n)*[ \t]*(?:\w[^;{}:#/\r\n]*)?$/;
const MAX_DECORATIONS = 200;

export const declarations: Table<Declared | Declared[]> = {
  ...Object.fromEntries(TYPES.map((type) => [type, typeOf])),
  ...Object.fromEntries([...WRAPPERS, ...NAMES].map((type) => [type, declaredBy])),
  function_definition: definitionOf,
  preproc_call: macroOf,
  enumerator: (node) => ({ ...placed(node), kind: 'EnumCase', detail: 'enumerator', name: node.get('name') as Node }),
  alias_declaration: (node) => named(node, 'Class', 'alias'),
  concept_definition: (node) => named(node, 'Interface', 'concept'),
};

export function parametersOf(list: Node | undefined): Parameter[] {
  return (list?.children ?? [])
    .filter(({ type, text }) => type.endsWith('parameter_declaration') && text !== 'void')
    .map((node) => ({
      node,
      name: declaratorOf(node.get('declarator'))?.name,
      type: node.get('type'),
      fallback: node.get('default_value'),
      rest: node.type.startsWith('variadic') ? 'positional' : undefined,
    }));
}

/** What any declaration takes from where it stands. */
function placed(node: Node, qualifiers: readonly Node[] = []): Pick<Declared, 'prefix' | 'exported' | 'head'> {
  const namespaces: (string | undefined)[] = [];
  for (let outer = node.within('namespace_definition'); outer; outer = outer.within('namespace_definition'))
    namespaces.unshift(outer.get('name')?.text.replace(/\binline\s|\s/g, ''));
  const names = namespaces.flatMap((name) => name?.split('::') ?? []);
  // In the namespace `a`, `a::f` is no `a::a::f`.
  const repeated = names.indexOf(qualifiers[0]?.text ?? '');
  const path = [...names.slice(0, repeated < 0 ? undefined : repeated), ...qualifiers.map(({ text }) => text)];
  return {
    prefix: path.map((name) => `${name}::`).join(''),
    exported: !namespaces.includes(undefined) && (classAround(node) !== undefined || !isStatic(node)),
    head: headOf(node),
  };
}

function headOf(node: Node): Node {
  let outer = node;
  while (/^(template_declaration|friend_declaration|linkage_specification)$/.test(outer.parent?.type ?? ''))
    outer = outer.parent as Node;
  const { tree, start } = outer;
  const from = Math.max(0, start - MAX_DECORATIONS);
  const before = (from > 0 ? ';' : '') + tree.text.slice(from, start);
  const found = outer.type === 'enumerator' ? '' : (DECORATIONS.exec(before)?.[0].trimStart() ?? '');
  return new Node(tree, 'head', Math.max(start - found.length, outer.previous?.end ?? 0), start);
}

function isStatic(node: Node): boolean {
  return hasStorage(node, 'static');
}

function hasStorage(node: Node, word: string): boolean {
  return node.ofType('storage_class_specifier').some(({ text }) => text === word);
}

function classAround(node: Node): Node | undefined {
  const body = node.within('field_declaration_list', 'compound_statement');
  return body?.type === 'field_declaration_list' ? body.parent : undefined;
}

function named(node: Node, kind: Declared['kind'], detail: string): Declared | undefined {
  return isInBody(node) ? undefined : { ...placed(node), kind, detail, name: node.get('name') as Node };
}

/** `forParser` leaves no other such directive than a `#define`. */
function macroOf(node: Node): Declared | undefined {
  const { tree, start } = node;
  const rest = node.get('argument');
  const [written] = /^[\p{L}\p{N}_$]+/u.exec(rest?.text ?? '') ?? [];
  if (!rest || !written) return undefined;
  const name = new Node(tree, 'identifier', rest.start, rest.start + written.length);
  const guarded = /#\s*ifndef\s+(\S+)\s*$/.exec(tree.text.slice(Math.max(0, start - 200), start))?.[1];
  if (guarded === written && /^\S+\s*($|\/[/*])/.test(rest.text)) return undefined;
  const kind = tree.text[name.end] === '(' ? 'Function' : 'Const';
  return { kind, detail: 'macro', name, head: node, whole: rest, prefix: '', exported: true, isFinal: true };
}

function typeOf(node: Node): Declared | undefined {
  const [body, parent, written] = [node.get('body'), node.parent as Node, node.get('name')];
  if (!body) return undefined;
  const alias = parent.type === 'type_definition' ? parent.get('declarator') : undefined;
  // `typedef struct { … } point;` is one type, and so it is with the same name twice.
  const isAliased = alias?.type === 'type_identifier' && (written ?? alias).text === alias.text;
  const path = written ? pathOf(written) : isAliased ? { name: alias, qualifiers: [] } : undefined;
  if (!path) return undefined;
  const bases = node.ofType('base_class_clause')[0]?.children ?? [];
  return {
    ...placed(alias ? parent : node, path.qualifiers),
    kind: node.type === 'enum_specifier' ? 'Enum' : 'Class',
    detail: node.type.replace('_specifier', ''),
    name: path.name,
    key: written?.type === 'template_type' ? written.text.replace(/\s/g, '') : undefined,
    whole: isAliased ? parent : node,
    body,
    parents: bases
      .filter(({ type }) => /identifier$|^template_type$/.test(type))
      .flatMap((base) => pathOf(base)?.name ?? [])
      .map((name) => ({ name, link: 'extends' })),
  };
}

/** One of the names that a statement declares. */
function declaredBy(node: Node): Declared | undefined {
  const statement = node.parent as Node;
  if (node.field !== 'declarator' || !STATEMENTS.has(statement.type) || isInBody(node)) return undefined;
  const [declarator, type] = [declaratorOf(node), statement.get('type')];
  if (!declarator) return undefined;
  const { name, qualifiers, parameters } = declarator;
  const isAlone = statement.all('declarator').length === 1 && !type?.get('body');
  const place = {
    whole: isAlone ? statement : node,
    ...(!isAlone && { head: undefined }),
    type: isAlone ? type : undefined,
  };
  if (statement.type === 'type_definition') {
    const tag = type && TYPES.includes(type.type) ? type : undefined;
    const isSame = tag !== undefined && node === name && (tag.get('name') ?? name).text === name.text;
    if (isSame && tag.get('body') && node === statement.get('declarator')) return undefined;
    return { ...placed(statement), ...place, kind: 'Class', detail: isSame ? 'declaration' : 'typedef', name };
  }
  const value = node.get('value') ?? statement.get('default_value');
  if (parameters) {
    const declared = functionOf(statement, declarator);
    // Without a type, it is the call of a macro.
    if (!declared || value) return declared && { ...declared, ...place };
    return { ...declared, ...place, detail: 'prototype', key: `${declared.key};`, isFinal: true };
  }
  const isMember = classAround(statement) !== undefined;
  const isForward = !value && hasStorage(statement, isMember ? 'static' : 'extern');
  const common = { ...placed(statement, qualifiers), ...place, name, body: value, isFinal: true };
  const kind = isMember || qualifiers.length > 0 ? 'Property' : 'Const';
  const detail = isForward ? 'declaration' : kind === 'Const' ? 'variable' : 'field';
  return { ...common, kind, detail, isStatic: isStatic(statement) || qualifiers.length > 0 };
}

function definitionOf(node: Node): Declared | undefined {
  const declarator = declaratorOf(node.get('declarator'));
  // In a body, it is a macro that opens a block.
  if (!declarator?.parameters || isInBody(node)) return undefined;
  const body = node.ofType('field_initializer_list')[0] ?? node.get('body');
  const declared = functionOf(node, declarator);
  if (declared) return { ...declared, body };
  const { name, parameters } = declarator;
  const operands = parameters.text.match(/\w+/g)?.slice(0, 2) ?? [];
  const isTest = /TEST/.test(name.text) && operands.length > 0;
  const common = { ...placed(node), kind: 'Function' as const, body };
  if (!isLikeMacro(name.text)) return { ...common, detail: 'function', name };
  // The macro makes up the name, and is itself used here.
  const label = isTest ? operands.join('.') : `${name.text}(${operands[0] ?? ''})`;
  const nameless = new Node(node.tree, 'identifier', name.start, name.start);
  return { ...common, detail: isTest ? 'test' : 'expansion', name: nameless, label };
}

/** Nothing, if it has no type and needs one. */
function functionOf(statement: Node, { name, qualifiers, parameters }: Declarator): Declared | undefined {
  const around = classAround(statement);
  const isFriend = statement.within('friend_declaration', 'field_declaration_list')?.type === 'friend_declaration';
  const scope = qualifiers.at(-1);
  const owner = scope ?? (around?.get('name') && pathOf(around.get('name') as Node)?.name);
  const isConstructor = name.text === owner?.text;
  const isSpecial = isConstructor || name.type === 'destructor_name' || name.type === 'operator_name';
  if ((!isSpecial && !statement.get('type')) || (isFriend && !statement.get('body'))) return undefined;
  const isOfClass = scope !== undefined && (isConstructor || !namespacesIn(statement).has(scope.text));
  const isMethod = isOfClass || (around !== undefined && !isFriend);
  const types = parametersOf(parameters).map(({ node, name, fallback }) => {
    const [start, end] = [name?.start ?? fallback?.start ?? node.end, name?.end ?? fallback?.start ?? node.end];
    return node.tree.text.slice(node.start, start) + node.tree.text.slice(end, fallback?.start ?? node.end);
  });
  const qualities = parameters?.parent?.ofType('type_qualifier', 'ref_qualifier').map(({ text }) => text) ?? [];
  return {
    ...placed(statement, isOfClass ? qualifiers.slice(0, -1) : qualifiers),
    kind: isMethod ? 'Method' : 'Function',
    detail: isConstructor ? 'constructor' : isMethod ? 'method' : 'function',
    name,
    label: isConstructor ? 'constructor' : labelOf(name),
    memberOf: isOfClass ? scope : undefined,
    type: statement.get('type'),
    key: [...types, ...qualities].join().replace(/[\s=]/g, ''),
    isStatic: isMethod && isStatic(statement),
    isFinal: isConstructor || isStatic(statement),
  };
}

const namespaces = new WeakMap<object, ReadonlySet<string>>();

/** Without them, the qualifier of a definition is taken for a class. */
function namespacesIn({ tree }: Node): ReadonlySet<string> {
  const known = namespaces.get(tree) ?? new Set(tree.text.match(/(?<=\bnamespace\s{1,9}(?:\w{1,99}::){0,9})\w+/g));
  namespaces.set(tree, known);
  return known;
}
