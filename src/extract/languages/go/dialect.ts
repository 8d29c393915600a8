import { DEFAULT_DIALECT, type Dialect } from '../dialect.ts';

export const goDialect: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'scip-go',
  language: 'go',
  encoding: 'utf8',
  prefix: (namespaces) => (namespaces.length > 0 ? `${namespaces.join('/')}.` : ''),
  constructorNames: [],
  sharesModules: true,
  isStructural: true,
};
