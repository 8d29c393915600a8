import type { GraphNode } from '../../../core/graph/model.ts';
import { type Outlining, PARTNER } from '../outlined/outlining.ts';

export const kotlinOutlining: Outlining = {
  indexer: { name: 'scip-java', scheme: 'semanticdb' },
  partner: 'Java',
  mentionsIn: () => [[0, PARTNER, 'included', '']],
  spellingsOf: (node) => (node.detail === 'constructor' ? [ownerNameOf(node)] : [node.name, ...accessorNames(node)]),
  // Each platform has an `actual` declaration of what common code `expect`s.
  isSame: (node, other) => node.fqn === other.fqn && [node, other].every((each) => says(each, /^(expect|actual)$/)),
  meant: (matches) => [...matches],
  scopes: async (lookups) => new (await import('./scopes.ts')).KotlinScopes(lookups),
};

export function ownerNameOf({ fqn, name }: GraphNode): string {
  return fqn.slice(0, -name.length).split('.').at(-2) ?? '';
}

/** Whether one of the words before a declaration's name fits. */
export function says({ signature = '' }: GraphNode, modifier: RegExp): boolean {
  return (/^[^(:=]*/.exec(signature.replace(/@[\w:.]+(\([^)]*\))?/g, ''))?.[0] ?? '')
    .split(' ')
    .some((word) => modifier.test(word));
}

/** Java reads Kotlin's `total` as `getTotal()`, and Kotlin reads Java's `getTotal()` as `total`. */
function accessorNames({ name, kind }: GraphNode): string[] {
  if (kind === 'Property' || kind === 'Const') {
    const capitalized = name.replace(/^[a-z]/, (first) => first.toUpperCase());
    return /^is[^a-z]/.test(name) ? [`set${name.slice(2)}`] : [`get${capitalized}`, `set${capitalized}`];
  }
  const [, verb, rest] = (kind === 'Method' && /^([gs]et)([^a-z].*)$/.exec(name)) || [];
  if (rest === undefined) return [];
  // `getURLPath` is `urlPath`.
  const property = rest.replace(/^[A-Z](?:[A-Z]*(?![a-z]))?/, (start) => start.toLowerCase());
  return verb === 'set' ? [property, `is${rest}`] : [property];
}
