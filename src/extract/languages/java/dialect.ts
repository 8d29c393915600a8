import { DEFAULT_DIALECT, type Dialect, prefixWith } from '../dialect.ts';

const semanticdb: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'semanticdb',
  language: 'java',
  prefix: (namespaces) =>
    prefixWith(
      '.',
      namespaces.filter((name) => name !== '_empty_'),
    ),
  constructorNames: ['constructor'],
  // The index states a kind for an enum's fields, and either none or that of a case for its cases.
  kindOf: ({ suffix }, { memberOf, information }) =>
    suffix === 'term' && memberOf === 'Enum' && information?.kind ? ['Property', 'property'] : undefined,
  // A record's components and an implicit constructor are defined there.
  hasMembersInHeader: true,
  hasOverloads: true,
};

/** scip-java writes the same symbols under another scheme from 0.13 on. */
export const javaDialects: Dialect[] = [semanticdb, { ...semanticdb, scheme: 'scip-java' }];
