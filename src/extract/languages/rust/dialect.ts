import type { Descriptor } from '../../scip/symbol.ts';
import { DEFAULT_DIALECT, type Dialect, prefixWith, spellWith } from '../dialect.ts';

export const rustDialect: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'rust-analyzer',
  language: 'rust',
  encoding: 'utf8',
  prefix: (namespaces, symbol) => prefixWith('::', [symbol.package, ...namespaces]),
  spell: (descriptor, isTop) => spellWith('::', descriptor, isTop),
  ownersAndName: withoutImpl,
  constructorNames: [],
  // In `impl Shape for Circle`, the trait is the type that is named just before `for`.
  isImplementation: (trait, type) => /^\s*impl\b.*\sfor\s+$/.test(type.before) && /^\s+for\s/.test(trait.after),
};

/** `impl#[Circle][Shape]area().` is a method of Circle. The trait tells it from a namesake. */
function withoutImpl(path: Descriptor[]): Descriptor[] {
  if (path[0]?.name !== 'impl' || path[1]?.suffix !== 'typeParameter') return path;
  const trait = path[2]?.suffix === 'typeParameter' ? path[2].name : undefined;
  const [member, ...rest] = path.slice(trait === undefined ? 2 : 3);
  return [
    { name: path[1].name.replace(/<.*/s, ''), suffix: 'type' },
    ...(member ? [{ ...member, tag: trait }, ...rest] : []),
  ];
}
