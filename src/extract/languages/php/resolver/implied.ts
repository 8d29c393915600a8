import { append } from '../../../../core/collections.ts';
import type { Node } from '../../tree.ts';
import { namespaceAt } from '../namespaces.ts';
import {
  argumentsOf,
  CLOSURES,
  classKindOf,
  isCallableOf,
  isName,
  parametersOf,
  variableOf,
  withoutParentheses,
} from '../nodes.ts';
import { CONSTRUCTOR, methodKey, type Parameter } from './model.ts';
import { referencedBy, rootOf, setsAnyVariable } from './references.ts';
import { type TypeScope, typeIn } from './type-reader.ts';
import {
  arrayOf,
  classOf,
  isPartlyUnknown,
  memberOf,
  NEVER,
  NULL,
  passedTo,
  SCALAR,
  STRING,
  type Type,
  UNKNOWN,
  union,
} from './types.ts';

/*
 * The types that a class's own code shows, for members that have none written. They follow from the syntax of one file,
 * so that no other file's names rest on the resolving of a body.
 */

/** In place of the name of a property that is computed. */
export const ANY_PROPERTY = '*';

const PLAIN: Record<string, Type> = {
  null: NULL,
  string: STRING,
  encapsed_string: STRING,
  heredoc: STRING,
  nowdoc: STRING,
  integer: SCALAR,
  float: SCALAR,
  boolean: SCALAR,
  unary_op_expression: SCALAR,
};

/** That of an expression that needs no flow: a literal, `new`, `$this`, or a choice among such. In a function, also one of its `variables`, or a member. */
export function typeOfConstant(written: Node, scope: TypeScope, variables?: ReadonlyMap<string, Type>): Type {
  const node = withoutParentheses(written);
  const { type, children } = node;
  const [first, second] = children;
  const all = (nodes: readonly Node[]): Type => union(nodes.map((each) => typeOfConstant(each, scope, variables)));
  switch (type) {
    case 'variable_name':
      return node.text === '$this' ? [{ is: 'static', args: [] }] : (variables?.get(node.text) ?? UNKNOWN);
    case 'object_creation_expression':
      return isName(first) ? typeIn((first as Node).text, scope) : UNKNOWN;
    case 'class_constant_access_expression':
      return second?.text === 'class' && first?.type !== 'variable_name'
        ? classOf(typeIn((first as Node).text, scope))
        : UNKNOWN;
    case 'member_call_expression':
    case 'member_access_expression':
    case 'scoped_call_expression': {
      if (!variables || !first || second?.type !== 'name' || isCallableOf(node)) return UNKNOWN;
      const isOfClass = type === 'scoped_call_expression' && (isName(first) || first.type === 'relative_scope');
      const holder = isOfClass ? typeIn(first.text, scope) : all([first]);
      return memberOf(holder, type.endsWith('call_expression') ? methodKey(second.text) : `$${second.text}`);
    }
    case 'array_creation_expression':
      return listOf(all(children.flatMap((element) => element.children.slice(-1))));
    case 'conditional_expression':
      return all(children.slice(-2));
    case 'binary_expression':
      return node.all('operator').every(({ text }) => text === '??')
        ? all(children.filter(({ field }) => field !== 'operator'))
        : UNKNOWN;
    default:
      return Object.hasOwn(PLAIN, type) ? (PLAIN[type] as Type) : UNKNOWN;
  }
}

/** What a function returns, and what it gives to each property of `$this` or of its class. */
export function impliedBy(
  callable: Node,
  parameters: readonly Parameter[],
  scope: TypeScope,
): { result: Type; stored: Map<string, Type[]> } {
  const [returned, assignments, escaped, calls]: [Node[], Node[], Node[], Node[]] = [[], [], [], []];
  let [yields, isOpen] = [false, false];
  const visit = (node: Node, isOwn: boolean): void => {
    const { type } = node;
    if (isOwn && type === 'return_statement') returned.push(...node.children);
    else if (isOwn && type === 'yield_expression') yields = true;
    else if (/assignment_expression$|^(foreach_statement|static_variable_declaration)$/.test(type))
      assignments.push(node);
    else if (type === 'arguments' && node.parent) calls.push(node.parent);
    escaped.push(...referencedBy(node), ...filledBy(node));
    isOpen ||= setsAnyVariable(node);
    if (!classKindOf(node)) for (const child of node.children) visit(child, isOwn && !CLOSURES.includes(type));
  };
  const body = callable.get('body');
  if (body) visit(body, true);
  if (callable.ofType('reference_modifier').length > 0) escaped.push(...returned);

  const variables = new Map(
    parameters.map(({ name, doc, native, isRest }) => [name, isRest ? UNKNOWN : (doc ?? native ?? UNKNOWN)]),
  );
  const widen = (name: string, type: Type): void =>
    void variables.set(name, union([variables.get(name) ?? NEVER, type]));
  const targetOf = (node: Node): Node | undefined => node.children[node.type === 'foreach_statement' ? 1 : 0];
  // A variable may be all that is assigned to it anywhere, as far as that needs no other variable.
  for (const node of assignments) {
    const target = targetOf(node);
    const isPlain = node.type === 'assignment_expression' || node.type === 'static_variable_declaration';
    const value = isPlain ? node.children.at(-1) : undefined;
    target?.each((each) => {
      const given = each === target && value ? (value === target ? NULL : typeOfConstant(value, scope)) : UNKNOWN;
      if (each.type === 'variable_name') widen(each.text, given);
      return !each.type.endsWith('access_expression');
    });
  }
  const changes = [
    ...escaped.map((place) => ({ root: rootOf(place), type: UNKNOWN })),
    ...calls.flatMap((call) => passedIn(call, scope, variables)),
  ];
  for (const { root, type } of changes)
    if (root.type === 'variable_name' && variables.has(root.text)) widen(root.text, type);
  for (const name of isOpen ? variables.keys() : []) widen(name, UNKNOWN);

  const stored = new Map<string, Type[]>();
  const store = (target: Node, type: Type): void => {
    const { name, isOwn } = propertyIn(target) ?? {};
    // Another object may be of this class, or of one with a property of the same name.
    if (name) append(stored, name, isOwn || type.every(({ is }) => is === 'passed') ? type : UNKNOWN);
    else if (target.type === 'subscript_expression') store(target.children[0] as Node, listOf(type));
    else if (/^(list_literal|pair)$/.test(target.type)) for (const each of target.children) store(each, UNKNOWN);
  };
  for (const node of assignments) {
    const [target, value] = [targetOf(node), node.get('right')];
    if (target) store(target, value ? typeOfConstant(value, scope, variables) : UNKNOWN);
  }
  for (const { root, type } of changes) if (type.length > 0) store(root, type);
  const results = returned.map((value) => typeOfConstant(value, scope, variables));
  return { result: yields || results.length === 0 ? UNKNOWN : impliedOf(results), stored };
}

/** The union of what a body shows. Once that is partly unknown, no call can add to it, nor make it a changed declaration. */
export function impliedOf(types: readonly Type[]): Type {
  const all = union([NEVER, ...types]);
  return isPartlyUnknown(all) ? all.filter(({ is }) => is !== 'passed') : all;
}

/** The variables that get their values from outside the function's own assignments. */
function filledBy(node: Node): Node[] {
  if (node.type === 'global_declaration') return node.children;
  if (node.type === 'catch_clause') return node.all('name');
  return CLOSURES.includes(node.type) ? parametersOf(node).map((each) => variableOf(each) as Node) : [];
}

/** The variables and properties that a call is given, each with what it leaves there if it takes a reference. */
function passedIn(call: Node, scope: TypeScope, variables: ReadonlyMap<string, Type>): { root: Node; type: Type }[] {
  const [first, second] = call.children;
  const places = argumentsOf(call)
    .map(({ value, name }, at) => ({ root: rootOf(value), argument: name ? `$${name.text}` : at }))
    .filter(({ root }) => (root.type === 'variable_name' ? variables.has(root.text) : propertyIn(root)));
  if (!first || places.length === 0) return [];
  const isFunction = call.type === 'function_call_expression';
  const isNew = call.type === 'object_creation_expression';
  if (isFunction ? !isName(first) : !isNew && second?.type !== 'name') return [];
  const isClass = isName(first) || first.type === 'relative_scope';
  const holder = isFunction ? NEVER : isClass ? typeIn(first.text, scope) : typeOfConstant(first, scope, variables);
  const keys = isFunction
    ? namespaceAt(first).candidates('function', first.text)
    : [isNew ? CONSTRUCTOR : methodKey(second?.text ?? '')];
  return places.map(({ root, argument }) => ({ root, type: passedTo(holder, keys, argument) }));
}

/** Members and callees are looked up only at the top of a type. */
function listOf(item: Type): Type {
  const items = item.map((atom) => (atom.is === 'member' ? UNKNOWN : atom.is === 'passed' ? NEVER : [atom]));
  return union([arrayOf(union(items)), item.filter(({ is }) => is === 'passed')]);
}

/** The property that a place is, and whether it surely is one of the class around it. */
function propertyIn(target: Node): { name: string; isOwn: boolean } | undefined {
  const isStatic = target.type === 'scoped_property_access_expression';
  const name = isStatic || target.type === 'member_access_expression' ? target.get('name') : undefined;
  if (!name) return undefined;
  const isOwn = isStatic ? target.get('scope')?.type === 'relative_scope' : target.get('object')?.text === '$this';
  if (name.type === (isStatic ? 'variable_name' : 'name'))
    return { name: isStatic ? name.text : `$${name.text}`, isOwn };
  return isOwn ? { name: ANY_PROPERTY, isOwn: false } : undefined;
}
