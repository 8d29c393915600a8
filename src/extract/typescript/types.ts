import * as ts from 'typescript/ast';
import type { GraphNode } from '../../core/graph/model.ts';
import type { FileContext } from './context.ts';
import { recordModule } from './imports.ts';
import { referringName } from './syntax.ts';
import { isClassLike, type Meaning, withoutFiles } from './targets.ts';

const K = ts.SyntaxKind;

/** The types whose parts are still what a value is or holds, unlike those of a function or a conditional type. */
const HINTING = new Set([
  K.UnionType,
  K.IntersectionType,
  K.ArrayType,
  K.TupleType,
  K.ParenthesizedType,
  K.TypeOperator,
  K.OptionalType,
  K.RestType,
  K.NamedTupleMember,
  K.TypeReference,
  K.ImportType,
  K.TypePredicate,
]);

/** Records the uses in the name of a type, `typeof` query or `import()` type. */
export function recordTypeName(
  context: FileContext,
  owner: GraphNode,
  node: ts.TypeReferenceNode | ts.TypeQueryNode | ts.ImportTypeNode,
): void {
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument))
    recordModule(context, owner, node.argument.literal, 'import_type');
  const isValue = ts.isTypeQueryNode(node) || (ts.isImportTypeNode(node) && node.isTypeOf);
  let meaning: Meaning = isValue ? 'value' : 'type';
  for (let name = nameOf(node); name; name = ts.isQualifiedName(name) ? name.left : undefined) {
    const last = referringName(name);
    if (!last) return;
    const target = context.names.targetOf(last, meaning);
    context.use(owner, withoutFiles(target), last, 'type');
    meaning = isValue ? 'value' : 'namespace';
  }
}

/** Links a declaration to the named types in its annotation. */
export function recordHints(context: FileContext, source: GraphNode, annotation: ts.Node | undefined): void {
  if (!annotation || !HINTING.has(annotation.kind)) return;
  const whole = ts.isTypeReferenceNode(annotation) || ts.isImportTypeNode(annotation) ? nameOf(annotation) : undefined;
  const name = whole && referringName(whole);
  for (const node of name ? context.names.targetOf(name, 'type').nodes : []) {
    if (isClassLike(node)) context.graph.link('type_hint', source.id, node);
  }
  annotation.forEachChild((part) => recordHints(context, source, part));
}

function nameOf(node: ts.TypeReferenceNode | ts.TypeQueryNode | ts.ImportTypeNode): ts.Node | undefined {
  return ts.isTypeReferenceNode(node) ? node.typeName : ts.isTypeQueryNode(node) ? node.exprName : node.qualifier;
}
