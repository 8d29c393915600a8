import { joined } from '../../../core/paths.ts';
import { assign, type Form, type FunctionForm, IMPORT, NAME, NOTHING, type Syntax, through, words } from '../syntax.ts';
import type { Node } from '../tree.ts';
import { declarations, fqnOf } from './declared.ts';
import {
  argumentsOf,
  contentOf,
  docOf,
  isCallableOf,
  isKeyword,
  isName,
  keywordOf,
  lastName,
  parametersOf,
  partsOfLoop,
  slotsOf,
  variableOf,
  withoutParentheses,
} from './nodes.ts';

const INCLUDES = ['require_expression', 'require_once_expression', 'include_expression', 'include_once_expression'];
/** The nodes in which a bare word is a label, a key or a hook, and refers to nothing. */
const LABELS = words('goto_statement named_label_statement property_hook dynamic_variable_name declare_directive');

export const syntax: Syntax = {
  grammar: 'php',
  separator: '::',
  prefix: () => '',
  fqnOf,
  declarations,
  types: words(
    'named_type optional_type union_type intersection_type base_clause class_interface_clause use_declaration',
  ),
  docOf,
  declaredName,
  twins: 'file',
  // The resolver knows what a trait's method stands for in each class that uses it, and that case is ignored.
  isStructural: true,
  isResolvedFully: true,

  importedFiles(node, path, files) {
    const at = includedBy(node);
    const file = at && joined(path, '..', at.text);
    return at && file && files.has(file) ? [{ at, file }] : [];
  },

  forms: {
    name: nameOf,
    variable_name: (node) => (node.text === '$this' ? { is: 'this' } : NAME()),
    qualified_name: (node) => (isTested(node) ? { is: 'type' } : through()(node)),
    relative_name: (node) => (isTested(node) ? { is: 'type' } : through()(node)),
    relative_scope: (node) => (node.text.toLowerCase() === 'parent' ? { is: 'super' } : NOTHING()),
    namespace_name: NOTHING,
    member_access_expression: memberOf,
    nullsafe_member_access_expression: memberOf,
    scoped_property_access_expression: memberOf,
    class_constant_access_expression(node) {
      const [holder, name] = node.children;
      if (!holder || !isName(name)) return undefined;
      const isPath = isName(holder) || holder.type === 'relative_scope';
      return name?.text === 'class'
        ? { is: 'through', values: [holder] }
        : { is: 'member', holder, name: name as Node, isPath };
    },
    subscript_expression: ({ children: [holder] }) => holder && { is: 'item', holder },
    function_call_expression(node) {
      const written = node.get('function');
      if (!written || isKeyword(written)) return undefined;
      const callee = isName(written) ? lastName(written) : written;
      return isCallableOf(node) ? { is: 'through', values: [callee] } : callOf(node, callee);
    },
    member_call_expression: methodCallOf,
    nullsafe_member_call_expression: methodCallOf,
    scoped_call_expression: methodCallOf,
    object_creation_expression: constructionOf,
    attribute: constructionOf,
    conditional_expression: ({ children }) => ({
      is: 'choice',
      detail: children.length > 2 ? 'ternary_full' : 'or',
      operands: children,
    }),
    binary_expression: (node) =>
      node.all('operator').every(({ text }) => text === '??')
        ? { is: 'choice', detail: 'or', operands: node.children.filter(({ field }) => field !== 'operator') }
        : undefined,
    match_expression: (node) => ({
      is: 'through',
      values: node.get('body')?.children.flatMap((arm) => arm.all('return_expression')) ?? [],
    }),
    parenthesized_expression: through(),
    error_suppression_expression: through(),
    clone_expression: through(),
    variadic_unpacking: through(),
    cast_expression: through('value'),
    assignment_expression: (node) => ({
      ...assign('left', 'right')(node),
      targets: node.all('left').flatMap(placesIn),
    }),
    reference_assignment_expression: assign('left', 'right'),
    augmented_assignment_expression: assign('left', 'right'),
    update_expression: assign('argument', 'right'),
    static_variable_declaration: assign('name', 'value'),
    property_element: assign('name', 'default_value'),
    const_element: ({ children }) => ({ is: 'assign', targets: children.slice(0, 1), sources: children.slice(1) }),
    enum_case: assign('name', 'value'),
    foreach_statement(node) {
      const { list, key, value } = partsOfLoop(node);
      const targets = [key ?? [], value ?? []].flat().flatMap(placesIn);
      return { is: 'assign', targets, sources: list ? [list] : [], values: [] };
    },
    catch_clause: assign('name', 'value'),
    return_statement: ({ children }) => ({ is: 'return', values: children }),
    yield_expression: ({ children }) => ({ is: 'return', values: children }),
    function_definition: functionOf,
    method_declaration: functionOf,
    anonymous_function: functionOf,
    arrow_function: functionOf,
    property_hook: functionOf,
    namespace_use_declaration: IMPORT,
    ...Object.fromEntries(INCLUDES.map((type) => [type, (node: Node) => includedBy(node) && IMPORT()])),
  },
};

function nameOf(node: Node): Form | undefined {
  const { parent, previous } = node;
  if (node.children.length > 0) return undefined;
  if (isTested(node)) return { is: 'type' };
  const type = parent?.type ?? '';
  const isMember = node.field === 'name' || (type === 'class_constant_access_expression' && previous !== undefined);
  const isLabel =
    LABELS.has(type) ||
    (isMember ? node.text === 'class' && !node.field : isKeyword(node)) ||
    (type === 'use_as_clause' && previous !== undefined) ||
    // In a string, `$row[id]` needs no quotes.
    (type === 'subscript_expression' && /string|heredoc/.test(parent?.parent?.type ?? '') && previous !== undefined);
  return isLabel ? NOTHING() : NAME();
}

function isTested({ previous }: Node): boolean {
  return previous?.field === 'operator' && previous.text.toLowerCase() === 'instanceof';
}

/** A property has its `$` only where it is declared, and so has a parameter. */
function declaredName({ type, field, parent, text }: Node): string {
  return type === 'name' && field === 'name' && /^(argument|\w*member_access_expression)$/.test(parent?.type ?? '')
    ? `$${text}`
    : text;
}

/** A member whose name is computed has no form. */
function memberOf(node: Node): (Form & { is: 'member' }) | undefined {
  const [name, scope] = [node.get('name'), node.get('scope')];
  const wanted = node.type === 'scoped_property_access_expression' ? 'variable_name' : 'name';
  if (name?.type !== wanted) return undefined;
  return {
    is: 'member',
    holder: scope ?? node.get('object'),
    name,
    isPath: isName(scope) || scope?.type === 'relative_scope',
  };
}

function methodCallOf(node: Node): Form | undefined {
  const member = memberOf(node);
  return member && !isCallableOf(node)
    ? { ...callOf(node, member.name), holder: member.holder, isPath: member.isPath }
    : member;
}

function callOf(node: Node, callee: Node): Form & { is: 'call' } {
  return { is: 'call', callee, operands: argumentsOf(node), setsFields: false };
}

function constructionOf(node: Node): Form | undefined {
  const [type] = node.children;
  if (type?.type === 'anonymous_class') return { ...callOf(type, keywordOf(type)), style: 'constructor' };
  return type && isName(type) ? { ...callOf(node, lastName(type)), style: 'constructor' } : undefined;
}

function placesIn(target: Node): Node[] {
  return target.type === 'list_literal' ? slotsOf(target).flatMap((slot) => placesIn(slot.target)) : [target];
}

function functionOf(node: Node): FunctionForm {
  const body = node.get('body');
  return {
    is: 'function',
    parameters: parametersOf(node).map((each) => ({
      node: each,
      name: variableOf(each),
      type: each.get('type'),
      fallback: each.get('default_value'),
      rest: each.type === 'variadic_parameter' ? 'positional' : undefined,
      isField: each.type === 'property_promotion_parameter',
    })),
    body,
    isExpression: body?.type !== 'compound_statement',
  };
}

/** The path in `require 'a.php'` or `require __DIR__ . '/a.php'`. */
function includedBy({ type, children: [operand] }: Node): Node | undefined {
  const path = INCLUDES.includes(type) && operand ? withoutParentheses(operand) : undefined;
  const [folder, , rest, more] = path?.type === 'binary_expression' ? path.children : [];
  return folder?.text === '__DIR__' && !more ? contentOf(rest) : contentOf(path);
}
