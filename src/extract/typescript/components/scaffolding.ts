import * as ts from 'typescript/ast';
import { isCallable, referringName, unwrap } from '../syntax.ts';
import type { Origin } from './origin.ts';

const K = ts.SyntaxKind;
const WRAPPERS = new Set([K.CallExpression, K.ElementAccessExpression, K.PropertyAccessExpression]);

/** Whether a converter made a node, whoever wrote its parts. The token that makes it what it is decides. */
export function isScaffolding(node: ts.Node, origin: Origin): boolean {
  switch (node.kind) {
    case K.Identifier:
    case K.CallExpression:
    case K.NewExpression:
      return !origin.isWritten(node);
    case K.PropertyAccessExpression:
    case K.ElementAccessExpression:
      return !origin.isWritten(referringName(node) ?? node);
    case K.BinaryExpression:
      return !origin.isWritten((node as ts.BinaryExpression).operatorToken);
    case K.ConditionalExpression:
      return !origin.isWritten((node as ts.ConditionalExpression).questionToken);
    case K.VariableDeclaration:
      return !origin.hasWritten((node as ts.VariableDeclaration).name);
    case K.ExportAssignment:
      return !origin.hasWritten((node as ts.ExportAssignment).expression);
    case K.ImportType:
    case K.ReturnStatement:
    case K.ThrowStatement:
      return !origin.isWrittenAt(node.getStart());
    default:
      return (
        isCallable(node) &&
        !origin.isWrittenAt(node.getStart()) &&
        !node.parameters.some((parameter) => origin.hasWritten(parameter))
      );
  }
}

/** The author's expression in scaffolding that only wraps it, as `price` is in Vue's `__VLS_unwrap(price, …)[0]`. */
export function writtenIn(node: ts.Node, origin: Origin): ts.Node {
  const inner = unwrap(node);
  if (!WRAPPERS.has(inner.kind) || !isScaffolding(inner, origin)) return node;
  const parts: ts.Node[] = [];
  inner.forEachChild((child) => void (origin.hasWritten(child) && parts.push(child)));
  return parts.length === 1 ? writtenIn(parts[0] as ts.Node, origin) : node;
}
