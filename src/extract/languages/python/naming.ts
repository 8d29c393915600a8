import {
  type Binding,
  boundIn,
  IDENTIFIER,
  type NameUse,
  type Naming,
  patternAround,
  slotOf,
  wordsOf,
} from '../naming.ts';
import type { Node } from '../tree.ts';

const PATTERN_PARTS = wordsOf(`pattern_list. tuple_pattern. list_pattern. list_splat_pattern. dictionary_splat_pattern.
  typed_parameter. default_parameter.name typed_default_parameter.name`);
const TARGET_PARTS = wordsOf('tuple. list. parenthesized_expression.');
const ASSIGNED = wordsOf(`assignment.left augmented_assignment.left for_statement.left named_expression.name
  function_definition.name class_definition.name splat_pattern.`);
const NAMED_TYPES = /\b(TypeVar(Tuple)?|ParamSpec|NewType|NamedTuple|namedtuple|TypedDict|TypeAliasType)$/;
/** The calls that take names, or paths of them, in one string. */
const TAKES_NAMES = /\b(namedtuple|(Int|Str)?(Enum|Flag)|attrgetter|parametrize)$/;
/** What makes a mapping of attributes or globals, from which a format may take its fields. */
const MAPS_NAMES = /\b(vars|globals|locals|_?asdict|model_dump)\(|\.__dict__\b|\.dict\(\)/;
const SCOPES = wordsOf('function_definition class_definition lambda');

export const pythonNaming: Naming = {
  grammar: () => 'python',
  identifier: IDENTIFIER,
  keywords:
    wordsOf(`False None True and as assert async await break class continue def del elif else except finally for from
    global if import in is lambda nonlocal not or pass raise return try while with yield`),
  useOf,
  useInString,
  inheritsByName: true,
  takesAll: /\bimport\s*\*/,
  hasKeywordArguments: true,
  hiddenBy: (file, name) =>
    /(^|\/)__init__\.py$/.test(file)
      ? [`${name}.py`, `${name}/__init__.py`].map((end) => file.replace(/__init__\.py$/, end))
      : [],
  isFixed: ({ name }) => /^__\w+__$/.test(name),
  isReserved: (name, { kind }) =>
    kind === 'Method' ? /^__(init|new)__$/.test(name) : kind === 'Property' && /^__\w+__$/.test(name),
  takesAnyKey: /[(,]\s*\*\*\w+\s*(?::[^()]*|,\s*)?\)\s*(?::|->)/,
  listsVariables: /(?<![.\w])(?:locals|vars)\(\)/g,
  privateTo: (name) => (name.startsWith('__') ? 'class' : name.startsWith('_') ? 'module' : undefined),
};

function useOf(name: Node): NameUse {
  const parent = name.parent as Node;
  const slot = slotOf(name);
  if (slot === 'attribute.attribute') return { form: 'member' };
  if (slot === 'keyword_argument.name' || (parent.type === 'keyword_pattern' && !name.previous)) return { form: 'key' };
  if (slot === 'aliased_import.alias')
    return { form: 'variable', binds: assigned(name), sameAs: parent.get('name')?.children.at(-1)?.start };
  if (parent.type === 'dotted_name') return dottedUse(name, parent);
  if (parent.type === 'global_statement') {
    const { from, to } = boundIn(scopeAround(name).get('body') ?? name.tree.root);
    return { form: 'variable', binds: boundIn(name.tree.root, from, to) };
  }
  const pattern = patternAround(name, PATTERN_PARTS);
  const holder = pattern.parent as Node;
  if (holder.type.endsWith('parameters')) return { form: 'variable', binds: parameterOf(holder.parent as Node) };
  if (slotOf(pattern) === 'for_in_clause.left') {
    const whole = holder.parent as Node;
    // The first sequence is found outside the comprehension.
    return { form: 'variable', binds: { ...boundIn(whole), holes: whole.ofType('for_in_clause')[0]?.all('right') } };
  }
  const isAssigned =
    ASSIGNED.has(slotOf(pattern)) ||
    patternAround(name, TARGET_PARTS).parent?.type === 'as_pattern_target' ||
    (parent.type === 'as_pattern' && name.previous?.type === 'case_pattern');
  return { form: 'variable', binds: isAssigned ? assigned(name) : undefined };
}

function useInString(string: Node, offset: number, name: string): NameUse | undefined {
  const call = string.parent?.type === 'argument_list' ? string.parent.parent : undefined;
  const [callee, left] = [call?.get('function')?.text ?? '', call?.parent?.get('left')];
  // In `T = TypeVar("T")` the two must agree.
  if (!string.previous && left?.text === name && NAMED_TYPES.test(callee))
    return { form: 'string', sameAs: left.start };
  if (/^(eval|exec)$/.test(callee)) return { form: 'unsure' };
  const { text } = string.tree;
  const before = text.slice(Math.max(string.start, text.lastIndexOf('\n', offset) + 1), offset);
  const after = text.slice(offset + name.length, string.end);
  // A doctest.
  if (/^\W*?(>>>|\.\.\.) /.test(before) && string.text.includes('>>> '))
    return { form: /[(,]\s*$/.test(before) && /^=(?!=)/.test(after) ? 'key' : 'string' };
  return TAKES_NAMES.test(callee) || isFormatField(string, before, after) ? { form: 'string' } : undefined;
}

/** `{order.total}` reads an attribute. `{total}` and `%(total)s` do only if their values may come from a mapping of names. */
function isFormatField({ tree: { text }, end }: Node, before: string, after: string): boolean {
  if (/\{[\w.[\]]*[.[]$/.test(before) && /^[.[\]!:}]/.test(after)) return true;
  const isField = /\{$/.test(before) ? /^[.[!:}]/.test(after) : /%\($|\$$/.test(before);
  const rest = text.slice(end, end + 200);
  if (!isField || /^\s*(\.format\((?![^\n]*\*\*)|%\s*\{(?!\s*\*\*))/.test(rest)) return false;
  return /^\s*(\.format|%)/.test(rest) || MAPS_NAMES.test(text);
}

/** A part of an import's path, or of a name in a `case`. */
function dottedUse(name: Node, dotted: Node): NameUse {
  const slot = slotOf(dotted);
  if (slot === 'import_from_statement.name' || (slot === 'import_statement.name' && !name.previous))
    return { form: 'variable', binds: assigned(name) };
  if (slot === 'aliased_import.name' && dotted.within('import_from_statement')) return { form: 'member' };
  if (!dotted.within('case_pattern')) return { form: 'other' };
  if (name.previous) return { form: 'member' };
  const captures = dotted.children.length === 1 && dotted.parent?.type !== 'class_pattern';
  return { form: 'variable', binds: captures ? assigned(name) : undefined };
}

/** The overloads of a function share its parameters, since a call may name them. */
function parameterOf(callable: Node): Binding {
  const { start, end } = callable.get('body') ?? callable;
  return { key: keyOf(callable), from: start, to: end };
}

function keyOf(callable: Node): string {
  const name = callable.get('name');
  return name ? `${scopeAround(callable).start} ${name.text}` : `lambda ${callable.start}`;
}

function assigned(name: Node): Binding | undefined {
  const scope = scopeAround(name);
  const body = scope.get('body');
  if (!body) return boundIn(scope);
  if (isDeclaredOuter(body, name.text)) return undefined;
  if (scope.type !== 'class_definition') return parameterOf(scope);
  // A class's names are seen by its later statements, and not inside its methods.
  const holes: Node[] = [];
  body.each((node) => {
    if (SCOPES.has(node.type)) holes.push(node.get('body') ?? node);
    return !SCOPES.has(node.type);
  });
  return { ...boundIn(scope, name.parent?.end), holes };
}

/** The function, class or module in whose body a node is. */
function scopeAround(node: Node): Node {
  let inner = node;
  while (inner.parent && !(inner.field === 'body' && SCOPES.has(inner.parent.type))) inner = inner.parent;
  return inner.parent ?? inner;
}

function isDeclaredOuter(body: Node, name: string): boolean {
  let isOuter = false;
  if (/\b(global|nonlocal) /.test(body.text))
    body.each(({ type, children }) => {
      isOuter ||= /^(global|nonlocal)_statement$/.test(type) && children.some(({ text }) => text === name);
      return !SCOPES.has(type);
    });
  return isOuter;
}
