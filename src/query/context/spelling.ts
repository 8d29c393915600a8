import type { GraphNode } from '../../core/graph/model.ts';
import { rulesOf, rulesOfNode } from '../../extract/languages/all.ts';
import { isPropertyAccess } from '../flow/calls.ts';
import { isCallable } from '../symbols.ts';

const RELATIONS = new Map([
  ['method', 'method_call'],
  ['method_super', 'method_call'],
  ['method_static', 'static_call'],
  ['constructor', 'instantiation'],
  ['access', 'property_access'],
  ['access_super', 'property_access'],
  ['access_static', 'static_property'],
]);

/** Whether a Call is `super(…)`, which runs a constructor and makes no new object. */
export function isSuperConstructor({ detail, name }: GraphNode): boolean {
  return detail === 'constructor' && name === 'super';
}

export function relationOf(call: GraphNode): string {
  return isSuperConstructor(call) ? 'constructor_call' : (RELATIONS.get(call.detail ?? '') ?? 'function_call');
}

/** `save()`, `$id` or `Order`. */
export function labelOf(node: GraphNode): string {
  if (node.kind !== 'Call') return isCallable(node) ? `${node.name}()` : node.name;
  return isPropertyAccess(node) ? rulesOf(node.file).propertyName(node.name) : `${node.name}()`;
}

/** A node's fqn. A Call stands for a callee that is unknown, which has only its name. */
export function fqnOf(node: GraphNode): string {
  if (node.kind !== 'Call') return node.fqn;
  return isPropertyAccess(node) ? node.name : labelOf(node);
}

/** A callable's declaration on one line. */
export function signatureOf(node: GraphNode): string | undefined {
  if (!isCallable(node) || node.signature === undefined) return undefined;
  return rulesOfNode(node).signature(node.signature.replace(/\s+/g, ' ').replace(/(?<=\() |,? (?=\))/g, ''));
}

/** The words before the name in a declaration: `private`, `static`, `abstract`. */
export function modifiersOf(node: GraphNode): string[] {
  return rulesOfNode(node).modifiers(node);
}

/** The name of the class in a member's fqn. A library's member has no parent to ask. */
export function holderName({ fqn }: GraphNode): string | undefined {
  return /([^\\/:.#]+)(?:::|[.#])[^:.#]+$/.exec(fqn)?.[1];
}
