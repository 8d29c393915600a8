import { isClassLike } from '../../scip/kinds.ts';
import { type Binding, boundIn, IDENTIFIER, type NameUse, type Naming, wordsOf } from '../naming.ts';
import type { Node } from '../tree.ts';
import { CLOSURES, parametersOf, variableOf, withoutReference } from './nodes.ts';

const FUNCTIONS = [...CLOSURES, 'function_definition', 'method_declaration', 'property_hook'];
const OWN_VARIABLES = /^\$(this|GLOBALS|_(GET|POST|FILES|COOKIE|SESSION|REQUEST|SERVER|ENV))$/;
/** A member may be called by any of these. */
const KEYWORDS =
  wordsOf(`abstract and array as break callable case catch class clone const continue declare default die do
  echo else elseif empty enddeclare endfor endforeach endif endswitch endwhile eval exit extends false final finally fn for
  foreach function global goto if implements include include_once instanceof insteadof interface isset list match namespace
  new null or print private protected public readonly require require_once return static switch throw trait true try unset
  use var while xor yield`);

export const phpNaming: Naming = {
  grammar: () => 'php',
  identifier: IDENTIFIER,
  keywords: new Set(),
  typeKeywords: /^(int|float|bool|string|void|never|mixed|object|iterable|self|parent)$/i,
  sigil: '$',
  ignoresCase: ({ kind }) => kind === 'Method' || kind === 'Function' || isClassLike(kind),
  nameTypes: /^(name|variable_name)$/,
  useOf,
  // `'App\Order'`, `'Order::save'` and `'OrderController@show'`.
  useInString: ({ tree: { text }, end }, offset, name) =>
    /(\w\\{1,2}|::|@)$/.test(text.slice(Math.max(0, offset - 3), offset)) &&
    /^(::\w+|@\w+)?["']$/.test(text.slice(offset + name.length, end))
      ? { form: 'string' }
      : undefined,
  hasKeywordArguments: true,
  inheritsByName: true,
  sharesFolder: true,
  namesFiles: true,
  listsVariables:
    /\b(compact|extract|get_defined_vars|eval)\s*\(|\b(include|require)(_once)?\b(?=\s*[($'"_])|\$\$|\$\{/g,
  isReserved(name, { kind, fqn }) {
    if (name.startsWith('$')) return kind !== 'Property' && OWN_VARIABLES.test(name);
    if (kind === 'Method') return name.startsWith('__');
    return fqn.includes('::') ? name.toLowerCase() === 'class' : KEYWORDS.has(name.toLowerCase());
  },
};

function useOf(name: Node): NameUse {
  const parent = name.parent as Node;
  const { type } = parent;
  if (name.type === 'variable_name') {
    const isProperty =
      name.field === 'name' && (type === 'property_element' || type === 'scoped_property_access_expression');
    return isProperty
      ? { form: 'member', hasSigil: true }
      : { form: 'variable', space: 'value', hasSigil: true, binds: bindingOf(name) };
  }
  if (name.field === 'name' && type.endsWith('member_access_expression')) return { form: 'member', hasSigil: true };
  if (name.field === 'name' && type === 'argument') return { form: 'key', hasSigil: true };
  if (type === 'dynamic_variable_name') return { form: 'unsure', hasSigil: true };
  if (/^(goto|named_label)_statement$|^property_hook$/.test(type)) return { form: 'other' };
  if (type === 'namespace_name') {
    // `Order\Line` starts with whatever is imported as `Order`.
    const isFirst = !name.previous && !parent.previous && parent.parent?.type === 'qualified_name';
    return { form: isFirst && !name.within('namespace_use_declaration') ? 'qualifier' : 'other', space: 'type' };
  }
  const isMember =
    (name.field === 'name' && /^(\w+_call_expression|method_declaration|enum_case)$/.test(type)) ||
    (type === 'class_constant_access_expression' && name.previous !== undefined) ||
    (type === 'const_element' && !name.previous && parent.parent?.parent?.type.endsWith('declaration_list')) ||
    type === 'use_as_clause';
  if (isMember) return { form: 'member' };
  const whole = type.endsWith('_name') ? parent : name;
  const isFunction = whole.field === 'function' || type === 'function_definition';
  return {
    form: 'name',
    space: isFunction
      ? 'method'
      : type === 'namespace_use_clause' || whole.parent?.type === 'namespace_use_clause'
        ? undefined
        : 'type',
  };
}

/** A variable is its function's. One that a closure takes from outside is looked up, and a global one can be set by any file. */
function bindingOf(variable: Node): Binding | undefined {
  const isOwn = (each: Node | undefined): boolean => each?.text === variable.text;
  const around = variable.within(...FUNCTIONS);
  const isCapture =
    (variable.parent?.type === 'by_ref' ? variable.parent : variable).parent?.type === 'anonymous_function_use_clause';
  const scope = isCapture ? around?.within(...FUNCTIONS) : around;
  if (!scope) return undefined;
  if (parametersOf(scope).map(variableOf).some(isOwn)) return boundIn(scope);
  const captured = scope.ofType('anonymous_function_use_clause')[0]?.children.map(withoutReference) ?? [];
  if (scope.type === 'arrow_function' || captured.some(isOwn)) return undefined;
  return globalsOf(scope).has(variable.text) ? undefined : boundIn(scope);
}

const globals = new WeakMap<Node, Set<string>>();

function globalsOf(scope: Node): Set<string> {
  const known = globals.get(scope);
  if (known) return known;
  const names = new Set<string>();
  scope.each(({ type, children }) => {
    for (const { text } of type === 'global_declaration' ? children : []) names.add(text);
    return !type.endsWith('expression');
  });
  globals.set(scope, names);
  return names;
}
