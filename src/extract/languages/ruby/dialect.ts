import { DEFAULT_DIALECT, type Dialect, prefixWith, spellWith } from '../dialect.ts';

const SINGLETON = /^<Class:(.*)>$/;

export const rubyDialect: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'scip-ruby',
  language: 'ruby',
  encoding: 'utf8',
  prefix: (namespaces) => prefixWith('::', namespaces),
  spell: (descriptor, isTop) => spellWith('::', descriptor, isTop),
  // A class's own methods are those of a second class, which the tag keeps apart from those of its objects.
  ownersAndName: (path) =>
    path.map((part, at) => ({
      ...part,
      name: SINGLETON.exec(part.name)?.[1] ?? part.name,
      tag: SINGLETON.test(path[at - 1]?.name ?? '') ? 'self' : part.tag,
    })),
  constructorNames: ['initialize'],
  aliasesIn: (text) => new Set(['self', 'super', ...(text.match(/(?<=\balias(?:_method)?[ (]:?)\w+[?!]?/g) ?? [])]),
};
