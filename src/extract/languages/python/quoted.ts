import type { Role } from '../../../core/graph/model.ts';
import { nameOfType, type UnindexedName, words } from '../syntax.ts';
import { Node, type Tree } from '../tree.ts';

/** What takes types in its brackets, also outside an annotation. */
const GENERICS = words(`
  Annotated Awaitable Callable ClassVar Dict FrozenSet Generator Generic Iterable Iterator List Mapping Optional Sequence
  Set Tuple Type Union dict frozenset list set tuple type`);
const BUILTINS = words('None True False bool bytes complex dict float frozenset int list object set str tuple type');

/** The names in strings that stand for types, and in `__all__`. */
export function quotedNames({ root }: Tree): UnindexedName[] {
  const unindexedNames: UnindexedName[] = [];

  function visit(node: Node, role: Role | undefined): void {
    const { type, children } = node;
    if (type === 'string_content' && role) for (const name of namesIn(node)) unindexedNames.push({ name, role });
    const head = /^(subscript|generic_type|call)$/.test(type) ? nameOfType(children[0])?.text : undefined;
    if (head === 'Literal') return;
    const operands = type === 'subscript' ? children.slice(1) : children[1]?.children;
    if (operands?.[0] && head === 'Annotated') {
      visit(operands[0], 'type');
      return;
    }
    if (operands && head === 'cast') {
      for (const [at, operand] of operands.entries()) visit(operand, at === 0 ? 'type' : undefined);
      return;
    }
    const isType =
      type === 'type' ||
      (type === 'subscript' && GENERICS.has(head ?? '')) ||
      (type === 'keyword_argument' &&
        children[0]?.text === 'bound' &&
        /^[\w.]*TypeVar\(/.test(node.parent?.parent?.text ?? ''));
    const isExport = type.endsWith('assignment') && children[0]?.text === '__all__';
    const inner = isType ? 'type' : isExport ? 'import' : type === 'call' ? undefined : role;
    for (const child of children) visit(child, inner);
  }

  visit(root, undefined);
  return unindexedNames;
}

function namesIn({ tree, text, start }: Node): Node[] {
  return [...text.matchAll(/'[^']*'|"[^"]*"|([\p{L}_][\p{L}\p{N}_]*)/gu)].flatMap(({ 1: name, index }) =>
    name && !BUILTINS.has(name) ? new Node(tree, 'identifier', start + index, start + index + name.length) : [],
  );
}
