import type { Node } from '../../tree.ts';
import { builtInCalled, withoutParentheses, withoutReference } from '../nodes.ts';
import type { Member, Parameter } from './model.ts';

/* The ways in which a variable or a property can change with no assignment that names it. */

const ADDS_ITEMS = /^array_(push|unshift|splice|walk)$/;

/** The places that an assignment, a loop or a `&` makes references of. */
export function referencedBy(node: Node): Node[] {
  const [first, second] = node.children;
  if (node.type === 'by_ref') return node.parent?.type === 'anonymous_function_use_clause' ? [] : node.children;
  if (!first || !second) return [];
  if (node.type === 'reference_assignment_expression') return [first, second];
  if (node.type === 'foreach_statement') return hasReference(second) ? [first] : [];
  return node.type === 'assignment_expression' && first.type === 'list_literal' && hasReference(first)
    ? [second, ...first.ofType('by_ref').map(withoutReference)]
    : [];
}

/** Whether it can set any variable of the function around it. */
export function setsAnyVariable(node: Node): boolean {
  const { type, children } = node;
  if (type === 'function_call_expression') return /^(extract|eval)$/.test(builtInCalled(node));
  if (type.endsWith('assignment_expression')) return rootOf(children[0] ?? node).type === 'dynamic_variable_name';
  return /^(include|require)(_once)?_expression$/.test(type);
}

/** The variable or property that holds an item, however deep. */
export function rootOf(place: Node): Node {
  let root = withoutParentheses(place);
  while (root.type === 'subscript_expression' && root.children[0]) root = root.children[0];
  return root;
}

/** Whether a call can put something new in what is passed for a parameter. */
export function isReplacedBy(callee: Member, parameter: Parameter | undefined): boolean {
  // One that takes an array of anything by a template, as `sort` does, leaves the same in it.
  const keeps = parameter?.doc?.some((atom) => atom.is === 'array' && atom.value[0]?.is === 'template');
  return parameter?.isReference === true && (!keeps || ADDS_ITEMS.test(callee.name));
}

/** `argument` is a position, or a name with its `$`. */
export function parameterFor({ parameters }: Member, argument: number | string): Parameter | undefined {
  if (typeof argument === 'string') return parameters.find(({ name }) => name === argument);
  return parameters[argument] ?? (parameters.at(-1)?.isRest ? parameters.at(-1) : undefined);
}

function hasReference({ type, children }: Node): boolean {
  return type === 'by_ref' || (/^(pair|list_literal)$/.test(type) && children.some(hasReference));
}
