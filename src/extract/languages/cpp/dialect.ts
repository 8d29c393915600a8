import { DEFAULT_DIALECT, type Dialect, prefixWith, spellWith } from '../dialect.ts';

const ANONYMOUS = /^\$anonymous_/;

export const cppDialect: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'cxx',
  language: 'c/c++',
  encoding: 'utf8',
  prefix: (namespaces) =>
    prefixWith(
      '::',
      namespaces.filter((name) => !ANONYMOUS.test(name)),
    ),
  spell: (descriptor, isTop) => spellWith('::', descriptor, isTop),
  // A constructor has the name of its class.
  ownersAndName: (path) =>
    path
      .filter(({ name }, at) => at === path.length - 1 || !ANONYMOUS.test(name))
      .map((part, at, all) =>
        part.suffix === 'method' && part.name === all[at - 1]?.name ? { ...part, name: 'constructor' } : part,
      ),
  constructorNames: ['constructor'],
  madeUp: /\$anonymous_[^/#]*[/#]$/,
  hasOverloads: true,
};
