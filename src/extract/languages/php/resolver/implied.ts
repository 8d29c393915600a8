import { append } from '../../../../core/collections.ts';
import type { Node } from '../../tree.ts';
import { CLOSURES, classKindOf, isCallableOf, isName, withoutParentheses } from '../nodes.ts';
import { methodKey, type Parameter } from './model.ts';
import { type TypeScope, typeIn } from './type-reader.ts';
import { arrayOf, classOf, memberOf, NEVER, NULL, SCALAR, STRING, type Type, UNKNOWN, union } from './types.ts';

/*
 * The types that a class's own code shows, for members that have none written. They follow from the syntax of one file,
 * so that no other file's names rest on the resolving of a body.
 */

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
  const [returned, assignments]: [Node[], Node[]] = [[], []];
  let yields = false;
  const visit = (node: Node, isOwn: boolean): void => {
    const { type } = node;
    if (isOwn && type === 'return_statement') returned.push(...node.children);
    else if (isOwn && type === 'yield_expression') yields = true;
    else if (type.endsWith('assignment_expression') || type === 'foreach_statement' || type === 'by_ref')
      assignments.push(node);
    if (!classKindOf(node)) for (const child of node.children) visit(child, isOwn && !CLOSURES.includes(type));
  };
  const body = callable.get('body');
  if (body) visit(body, true);

  const variables = new Map(
    parameters.map(({ name, doc, native, isRest }) => [name, isRest ? UNKNOWN : (doc ?? native ?? UNKNOWN)]),
  );
  const targetOf = (node: Node): Node | undefined => node.children[node.type === 'foreach_statement' ? 1 : 0];
  // A variable may be all that is assigned to it anywhere, as far as that needs no other variable.
  for (const node of assignments) {
    const target = targetOf(node);
    const value = node.type === 'assignment_expression' ? node.get('right') : undefined;
    target?.each((each) => {
      const given = each === target && value ? typeOfConstant(value, scope) : UNKNOWN;
      if (each.type === 'variable_name') variables.set(each.text, union([variables.get(each.text) ?? NEVER, given]));
      return !each.type.endsWith('access_expression');
    });
  }

  const stored = new Map<string, Type[]>();
  for (const node of assignments) {
    const value = node.get('right');
    const store = (target: Node, type: Type): void => {
      const name = propertyIn(target);
      if (name) append(stored, name, type);
      else if (target.type === 'subscript_expression') store(target.children[0] as Node, listOf(type));
      else if (/^(list_literal|pair)$/.test(target.type)) for (const each of target.children) store(each, UNKNOWN);
    };
    const target = targetOf(node);
    if (target) store(target, value ? typeOfConstant(value, scope, variables) : UNKNOWN);
  }
  const results = returned.map((value) => typeOfConstant(value, scope, variables));
  return { result: yields || results.length === 0 ? UNKNOWN : union([NEVER, ...results]), stored };
}

/** Members are looked up only at the top of a type. */
function listOf(item: Type): Type {
  return arrayOf(union(item.map((atom) => (atom.is === 'member' ? UNKNOWN : [atom]))));
}

function propertyIn(target: Node): string | undefined {
  const name = target.get('name');
  if (target.type === 'scoped_property_access_expression')
    return target.get('scope')?.type === 'relative_scope' ? name?.text : undefined;
  const isOwn = target.type === 'member_access_expression' && target.get('object')?.text === '$this';
  return isOwn && name?.type === 'name' ? `$${name.text}` : undefined;
}
