import type { InferredLabel } from '../naming.ts';
import type { Node } from '../tree.ts';
import { isLabel } from './nodes.ts';

/** A tuple takes none of these from a value. */
const OF_EVERY_TUPLE = /^(Item[1-9]\d*|Rest|ToString|Equals|GetHashCode|CompareTo|Deconstruct)$/;
/** A tuple in one of these is taken apart or gets another type's names. A label there is an error or a warning. */
const IGNORES_LABELS = /^(\w+_pattern|(cast|arrow)_expression\w*|foreach_statement|switch_(statement|expression))$/;

/** The label that an anonymous object or a tuple takes from a name, as `new { order.Total }` does. */
export function labelInferredFrom(name: Node): InferredLabel | undefined {
  let value = name;
  while (value.parent && lastOf(value.parent) === value) value = value.parent;
  const { parent, previous, start: from } = value;
  if (parent?.type === 'anonymous_object_creation_expression')
    return previous && isLabel(previous) ? undefined : { from, sign: ' = ' };
  const tuple = parent?.type === 'argument' && !previous ? parent.parent : undefined;
  // The grammar gets a tuple in place of `[a, b]`.
  if (tuple?.type !== 'tuple_expression' || tuple.tree.text[tuple.start] !== '(' || !keepsLabels(tuple))
    return undefined;
  const others = tuple.children.flatMap((each) => (each === parent ? [] : labelOf(each)));
  if (OF_EVERY_TUPLE.test(name.text) || others.includes(name.text)) return undefined;
  let member = tuple;
  while (member.parent && member.parent.type !== 'declaration_list') member = member.parent;
  return { from, sign: ': ', seenIn: { start: member.start, end: member.end, others } };
}

/** What follows the dot of `a.b` or `a?.b`. */
function lastOf(node: Node): Node | undefined {
  return /^(member_access|member_binding|conditional_access)_expression$/.test(node.type)
    ? node.children.at(-1)
    : undefined;
}

function labelOf({ children: [first] }: Node): string {
  let last = first;
  for (let inner = last && lastOf(last); inner; inner = lastOf(inner)) last = inner;
  return last?.type === 'identifier' ? last.text : '';
}

function keepsLabels(tuple: Node): boolean {
  let whole = tuple;
  while (whole.parent?.parent?.type === 'tuple_expression') whole = whole.parent.parent;
  const { parent } = whole;
  switch (parent?.type) {
    case 'assignment_expression':
      return false;
    case 'binary_expression':
      return parent.tree.text.slice(parent.get('left')?.end, parent.get('right')?.start).includes('??');
    case 'variable_declarator':
      return parent.parent?.get('type')?.text === 'var';
    case 'return_statement':
      return /^(lambda|anonymous)/.test(
        parent.within('lambda_expression', 'anonymous_method_expression', 'local_function_statement')?.type ?? '',
      );
    default:
      return !IGNORES_LABELS.test(parent?.type ?? '');
  }
}
