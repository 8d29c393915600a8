import { words } from '../syntax.ts';
import { Node } from '../tree.ts';

/** The nodes that wrap the name of what is declared. */
export const WRAPPERS =
  words(`init_declarator pointer_declarator array_declarator function_declarator reference_declarator
  parenthesized_declarator attributed_declarator variadic_declarator`);

/** What a declarator says. */
export interface Declarator {
  /** Without its qualifiers and type arguments. */
  name: Node;
  qualifiers: Node[];
  /** The list of its parameters, if it is a function and no pointer to one. */
  parameters?: Node;
}

export function declaratorOf(outer: Node | undefined): Declarator | undefined {
  let [node, parameters]: (Node | undefined)[] = [outer];
  while (node && WRAPPERS.has(node.type)) {
    if (node.type === 'function_declarator') parameters = node.get('parameters');
    else if (/^(pointer|array|reference)/.test(node.type)) parameters = undefined;
    node = node.get('declarator') ?? node.children.find(({ type }) => WRAPPERS.has(type) || isName(type));
  }
  const path = node && pathOf(node);
  if (!path) return undefined;
  const { name } = path;
  if (name.type !== 'operator_cast')
    return name.end > name.start && isName(name.type) ? { ...path, parameters } : undefined;
  const end = name.start + name.text.search(/\s*\(|$/);
  let inner = name.get('declarator');
  while (inner && !inner.get('parameters')) inner = inner.children.at(-1);
  return { ...path, name: new Node(name.tree, 'operator_name', name.start, end), parameters: inner?.get('parameters') };
}

/** Splits `a::Box<T>::get`. */
export function pathOf(whole: Node): { name: Node; qualifiers: Node[] } | undefined {
  const qualifiers: Node[] = [];
  let node: Node | undefined = whole;
  for (; node?.type === 'qualified_identifier'; node = node.all('name').at(-1)) {
    const scope = node.get('scope');
    if (scope) qualifiers.push(withoutArguments(scope));
  }
  return node && { name: withoutArguments(node), qualifiers };
}

export function withoutArguments(node: Node): Node {
  if (node.type === 'dependent_name') return withoutArguments(node.children[0] ?? node);
  return node.type.startsWith('template_') ? (node.get('name') ?? node) : node;
}

/** A name as the graph has it: `operator ==` is `operator==`. */
export function labelOf({ text }: Node): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/ (?!\w)|(?<!\w) /g, '')
    .replaceAll('::', '.');
}

/** The body of a function or lambda that a node lies in, with no class between them. */
export function isInBody(node: Node): boolean {
  return node.within('compound_statement', 'field_declaration_list')?.type === 'compound_statement';
}

function isName(type: string): boolean {
  return /identifier$|_name$|^template_|^operator_cast$|^primitive_type$/.test(type);
}
