import type { GraphNode } from '../../core/graph/model.ts';
import { isCallable } from '../symbols.ts';

/** How a language writes a member access. */
export interface Spelling {
  self: string;
  instance: string;
  static: string;
}

const PHP: Spelling = { self: '$this', instance: '->', static: '::' };
const DOTTED: Spelling = { self: 'this', instance: '.', static: '.' };
const SELF: Spelling = { ...DOTTED, self: 'self' };
const RUST: Spelling = { ...SELF, static: '::' };
const REFERENCE_TYPES: Record<string, string> = {
  method: 'method_call',
  method_super: 'method_call',
  method_static: 'static_call',
  constructor: 'instantiation',
  access: 'property_access',
  access_super: 'property_access',
  access_static: 'static_property',
};
const OPERATORS = new Set(['coalesce', 'or', 'ternary', 'ternary_full', 'match', 'access_array']);

/** That of the file which holds the node. */
export function spellingOf(node: GraphNode): Spelling {
  if (node.file?.endsWith('.rs')) return RUST;
  return isPhp(node) ? PHP : /\.(py|rb)$/.test(node.file ?? '') ? SELF : DOTTED;
}

export function isPhp({ file, symbol }: GraphNode): boolean {
  return /\.(php|phtml)$/.test(file ?? '') || symbol?.startsWith('scip-php ') === true;
}

/** Whether a Call reads or writes a property. */
export function isAccess({ detail }: GraphNode): boolean {
  return detail === 'access' || detail === 'access_static' || detail === 'access_super';
}

/** Whether a Call only passes an operand on, and runs no code that has a name. */
export function isOperator({ detail }: GraphNode): boolean {
  return OPERATORS.has(detail ?? '');
}

/** Whether a Call is `super(…)`, which runs a constructor and makes no new object. */
export function isSuperConstructor({ detail, name }: GraphNode): boolean {
  return detail === 'constructor' && name === 'super';
}

export function referenceTypeOf(node: GraphNode): string {
  const { detail = '' } = node;
  if (isSuperConstructor(node)) return 'constructor_call';
  return Object.hasOwn(REFERENCE_TYPES, detail) ? (REFERENCE_TYPES[detail] as string) : 'function_call';
}

/** `save()`, `$id` or `Order`. */
export function labelOf(node: GraphNode): string {
  if (node.kind !== 'Call') return isCallable(node) ? `${node.name}()` : node.name;
  if (!isAccess(node)) return `${node.name}()`;
  return isPhp(node) ? `$${node.name.replace(/^\$/, '')}` : node.name;
}

/** A callable's declaration on one line. In PHP it starts at the name. */
export function signatureOf(node: GraphNode): string | undefined {
  if (!isCallable(node) || node.signature === undefined) return undefined;
  const text = node.signature.replace(/\s+/g, ' ').replace(/(?<=\() |,? (?=\))/g, '');
  return isPhp(node) ? /\bfunction (.*)/.exec(withoutAttributes(text))?.[1] : text;
}

/** An fqn without its namespace or file. */
export function shortFqn(fqn: string): string {
  return fqn.replace(/^.*\\|^[^:]+:(?!:)/, '');
}

/** The name of the class in a member's fqn. A library's member has no parent to ask. */
export function holderName({ fqn }: GraphNode): string | undefined {
  return /([^\\/:.#]+)(?:::|[.#])[^:.#]+$/.exec(fqn)?.[1];
}

/** The words before the name in a declaration: `private`, `static`, `abstract`. */
export function modifiersOf({ signature = '', name }: GraphNode): string[] {
  const words = withoutAttributes(signature).split(/[\s(:=<;]+/);
  const end = words.findIndex((word) => word.replace(/[?!]$/, '') === name);
  return words.slice(0, Math.max(end, 0));
}

/** PHP's `#[Route(['GET'])]`, whose arguments may hold brackets of their own. */
function withoutAttributes(text: string): string {
  let kept = '';
  let depth = 0;
  for (const [token] of text.matchAll(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#\[|\]\s*|./gs)) {
    if (token === '#[' || (depth > 0 && token === '[')) depth++;
    else if (depth === 0) kept += token;
    else if (token.startsWith(']')) depth--;
  }
  return kept;
}
