import * as ts from 'typescript/ast';
import { boundedName, declarationId } from '../../../core/graph/ids.ts';
import type { GraphNode } from '../../../core/graph/model.ts';
import { componentNameOf } from '../../../workspace/files/kinds.ts';
import type { Outline } from '../outline.ts';
import { type Shape, shapeOf } from '../shapes.ts';
import { hasModifier, indexOf, isFunctionValue, isWrapper, nameText, referringName, unwrap } from '../syntax.ts';
import type { Origin } from './origin.ts';

const K = ts.SyntaxKind;
const MEMBERS = new Set([
  K.PropertyAssignment,
  K.ShorthandPropertyAssignment,
  K.PropertySignature,
  K.MethodDeclaration,
]);
const IN_VALUE = new Set([K.ObjectLiteralExpression, K.PropertyAssignment, K.CallExpression]);

/** A component's default export. */
export function componentIn(file: GraphNode): GraphNode {
  const name = boundedName(componentNameOf(file.fqn));
  return {
    id: declarationId(file.id, 'Function', 'component'),
    kind: 'Function',
    name,
    fqn: `${file.fqn}:${name}`,
    file: file.file,
    parent: file.id,
    detail: 'component',
    range: [1, 1, 1, 1],
    span: file.span,
    signature: `<${name}>`,
    exported: true,
    hash: file.hash,
  };
}

/** What a node declares in the original. The top of a script counts as such, though scaffolding may wrap it in a function. */
export function writtenShape(node: ts.Node, origin: Origin): Shape | undefined {
  const event = eventIn(node);
  if (event) return origin.isWritten(event.nameNode) ? event : undefined;
  const shape = shapeOf(node);
  const name = shape?.nameNode ?? (node as { name?: ts.Node }).name;
  if (!name || name === node ? !origin.isWrittenAt(node.getStart()) || isDefault(node) : !origin.isWritten(name))
    return undefined;
  // A template declares only functions, such as Svelte's snippets.
  if (!name || !origin.isInScript(name)) return shape?.kind === 'Function' ? shape : undefined;
  if (ts.isIdentifier(name) && (ts.isVariableDeclaration(node) || ts.isBindingElement(node))) {
    const list = listAtTop(node, origin);
    const detail = list && (list.flags & ts.NodeFlags.Const ? 'const' : list.flags & ts.NodeFlags.Let ? 'let' : 'var');
    return shape ?? (detail && { kind: 'Const', name: name.text, detail, nameNode: name });
  }
  if (!ts.isObjectLiteralExpression(node.parent)) return shape;
  let holder: ts.Node = node.parent;
  for (; IN_VALUE.has(holder.kind) || isWrapper(holder); holder = holder.parent)
    // The key of a default sets its prop, and declares nothing.
    if (ts.isCallExpression(holder) && nameText(unwrap(holder.expression)) === 'withDefaults') return undefined;
  if (!listAtTop(holder, origin)) return shape;
  if (shape || !ts.isPropertyAssignment(node)) return shape && { ...shape, qualifier: undefined };
  const [value, source] = [unwrap(node.initializer), referringName(node.initializer)];
  if (source && nameText(source) === nameText(name)) return undefined;
  const body = isFunctionValue(value) ? value : undefined;
  return { kind: body ? 'Method' : 'Property', name: nameText(name), detail: 'property', nameNode: name, body };
}

/** An event in the type that `defineEmits` takes: `picked: []`, or the string in `(event: 'picked'): void`. */
function eventIn(node: ts.Node): Shape | undefined {
  let [member, nameNode]: (ts.Node | undefined)[] = [];
  if (ts.isPropertySignatureDeclaration(node)) [member, nameNode] = [node, node.name];
  else if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal)) {
    const parameter = ts.isUnionTypeNode(node.parent) ? node.parent.parent : node.parent;
    const { parent } = parameter;
    const isSignature = ts.isCallSignatureDeclaration(parent) || ts.isFunctionTypeNode(parent);
    if (isSignature && parent.parameters[0] === parameter) [member, nameNode] = [parent, node.literal];
  }
  if (!member || !nameNode) return undefined;
  let holder = member.parent;
  while (ts.isTypeLiteralNode(holder) || ts.isIntersectionTypeNode(holder)) holder = holder.parent;
  if (!ts.isTypeAliasDeclaration(holder) && !ts.isInterfaceDeclaration(holder)) return undefined;
  const { text } = holder.name;
  const isOfEvents = text === '__VLS_Emit' || node.getSourceFile().text.includes(`type __VLS_Emit = ${text};`);
  return isOfEvents ? { kind: 'Property', name: nameText(nameNode), detail: 'event', nameNode } : undefined;
}

/** Makes the checker's names for scaffolding lead to the declarations that it stands for. */
export function declareStandIns(outline: Outline, source: ts.SourceFile, origin: Origin): void {
  const { declared, file, component = file } = outline;
  const atTop = new Map(
    outline.nodes
      .filter((node) => node.parent === file.id && node !== component && node.kind !== 'Interface')
      .map((node) => [node.name, node]),
  );
  const exported = source.statements.find(ts.isExportAssignment)?.expression;
  const exportedName = exported && ts.isIdentifier(exported) && !origin.isWritten(exported) && exported.text;
  const byPlace = new Map<number | undefined, GraphNode>();
  const members: { index: number; place?: number; text: string }[] = [];
  /** What Svelte's `export { klass as class }` gives. */
  const renamed = new Map<string, string>();
  const visit = (node: ts.Node): void => {
    const [index, { name }] = [indexOf(node), node as { name?: ts.Node }];
    const place = name && origin.placeOf(name);
    const text = name && !origin.isWritten(name) ? nameText(name) : undefined;
    const own = declared.get(index);
    if (own) byPlace.set(place ?? -1, own);
    else if (isDefault(node) || (text && text === exportedName)) declared.set(index, component);
    else if (text !== undefined && MEMBERS.has(node.kind)) members.push({ index, place, text });
    if (text !== undefined && ts.isPropertyAssignment(node) && ts.isIdentifier(node.initializer))
      if (file.fqn.endsWith('.svelte')) renamed.set(text, node.initializer.text);
    node.forEachChild(visit);
  };
  source.forEachChild(visit);
  // One is an echo of a member, or is made from a variable, as Svelte makes `{ size: size }` from `export let size`.
  for (const { index, place, text } of members) {
    const original = byPlace.get(place) ?? atTop.get(renamed.get(text) ?? text);
    if (original) declared.set(index, original);
  }
}

function isDefault(node: ts.Node): boolean {
  return ts.isExportAssignment(node) || hasModifier(node, ts.ModifierFlags.Default);
}

/** The list that declares a variable, if that is at the top of one of the component's scripts. */
function listAtTop(binding: ts.Node, origin: Origin): ts.Node | undefined {
  let variable = binding;
  while (ts.isBindingElement(variable)) variable = variable.parent.parent;
  const list = variable.parent;
  if (!ts.isVariableDeclaration(variable) || !ts.isVariableStatement(list.parent)) return undefined;
  const block = list.parent.parent;
  return ts.isSourceFile(block) || (ts.isBlock(block) && !origin.isInScript(block)) ? list : undefined;
}
