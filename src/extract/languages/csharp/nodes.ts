import type { Parameter } from '../syntax.ts';
import { Node } from '../tree.ts';

/* What the tables of C# share in reading its syntax. */

export const TYPES = ['class', 'struct', 'record', 'interface'].map((word) => `${word}_declaration`);

/** A node that the grammar lacks, as for a keyword. It is no child of its parent. */
export function madeUp(type: string, { start, end }: Pick<Node, 'start' | 'end'>, parent: Node): Node {
  return new Node(parent.tree, type, start, end, parent);
}

/** The first of a node's own tokens that fits a pattern, as a name. Those are the text between its children. */
export function tokenOf(node: Node, pattern: RegExp, type = 'identifier'): Node | undefined {
  const { start, end, children, tree } = node;
  for (const [at, from] of [start, ...children.map((child) => child.end)].entries()) {
    const between = tree.text.slice(from, children[at]?.start ?? end);
    const found = pattern.exec(between.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, ({ length }) => ' '.repeat(length)));
    if (found) return madeUp(type, { start: from + found.index, end: from + found.index + found[0].length }, node);
  }
  return undefined;
}

export function has(node: Node, modifier: string): boolean {
  return node.ofType('modifier').some(({ text }) => text === modifier);
}

/** The identifier of `Name`, `A.Name` or `Name<T>`. */
export function lastName(node: Node | undefined): Node | undefined {
  if (node?.type === 'generic_name') return node.children[0];
  const inner = node?.get('name') ?? node?.get('type');
  return inner ? lastName(inner) : node;
}

/** Whether a sign is the next thing after a node. */
export function isBefore({ tree, end }: Node, sign: RegExp): boolean {
  return sign.test(tree.text.slice(end, end + 200).trimStart());
}

/** With the one that an extension method is called on. */
export function parametersOf(node: Node): Parameter[] {
  const list = node.type === 'parameter_list' ? node : node.get('parameters');
  if (list?.type === 'implicit_parameter') return [{ node: list, name: list }];
  return (list?.ofType('parameter') ?? []).map((each) => {
    const [name, last] = [each.get('name'), each.children.at(-1)];
    // The grammar does not get the word.
    const head = each.tree.text.slice(each.previous?.end ?? list?.start, each.get('type')?.start ?? each.start);
    return {
      node: each,
      name,
      type: each.get('type'),
      fallback: name && last !== name ? last : undefined,
      rest: /\bparams\s/.test(head) ? 'positional' : undefined,
    };
  });
}

/** What follows the `=` of a variable or a field. */
export function initializerOf(declarator: Node): Node | undefined {
  return declarator.children.slice(1).find(({ type }) => type !== 'bracketed_argument_list');
}

/** Whether an identifier declares a variable. */
export function isBinder(name: Node): boolean {
  const { parent, field, previous } = name;
  switch (parent?.type) {
    case 'variable_declarator':
      return field === 'name' && !parent.parent?.parent?.type.endsWith('field_declaration');
    case 'foreach_statement':
      return field === 'left';
    case 'let_clause':
    case 'join_into_clause':
      return previous === undefined;
    case 'join_clause':
      return isBefore(name, /^in\b/);
    // After `into`.
    case 'query_expression':
    case 'parenthesized_variable_designation':
      return true;
    default:
      return (
        field === 'name' &&
        /^(parameter|catch_declaration|from_clause|declaration_expression|\w+_pattern)$/.test(parent?.type ?? '')
      );
  }
}

/** Whether it names an argument, a label, or a part of a tuple or an anonymous object. */
export function isLabel(name: Node): boolean {
  const { parent, field } = name;
  switch (parent?.type) {
    case 'argument':
    case 'tuple_element':
      return field === 'name';
    case 'attribute_argument':
      return isBefore(name, /^:(?!:)/);
    case 'anonymous_object_creation_expression':
      return isBefore(name, /^=(?![=>])/);
    case 'goto_statement':
      return !/^goto\s+case\b/.test(parent.text);
    default:
      return parent?.type === 'labeled_statement';
  }
}

export function isOfNamespace(name: Node): boolean {
  let whole = name;
  while (whole.parent?.type === 'qualified_name') whole = whole.parent;
  return whole.field === 'name' && whole.parent?.type.endsWith('namespace_declaration') === true;
}
