import { dialectOf } from '../languages/all.ts';
import type { Dialect } from '../languages/dialect.ts';
import { type Descriptor, keyOf, type ScipSymbol } from './symbol.ts';

/** A symbol's descriptors as the graph names them, after its leading namespaces. */
export function pathOf({ descriptors, scheme }: ScipSymbol): { namespaces: string[]; path: Descriptor[] } {
  const start = descriptors.findIndex(({ suffix }) => suffix !== 'namespace');
  const namespaces = (start < 0 ? descriptors : descriptors.slice(0, start)).map(({ name }) => name);
  const rest = start < 0 ? [] : descriptors.slice(start);
  const path = (dialectOf(scheme).ownersAndName?.(rest) ?? rest).map((part) =>
    part.name === '<init>' || part.name === '<constructor>' ? { ...part, name: 'constructor' } : part,
  );
  return { namespaces, path };
}

/** Identifies a symbol without its package. */
export function descriptorKey(symbol: ScipSymbol): string {
  const { namespaces, path } = pathOf(symbol);
  return `${namespaces.join('/')}\0${keyOf(path)}`;
}

/** Whether a descriptor stands for something without a name, such as a closure or an object literal. */
export function isAnonymous({ name, suffix }: Descriptor, dialect: Dialect): boolean {
  return suffix === 'meta' || dialect.anonymous?.(name) !== undefined;
}
