import { DEFAULT_DIALECT, type Dialect } from '../dialect.ts';

const ENUM_BASE = / enum\/\w*(Enum|Flag)#$/;

/** That of scip-python, and of pyrefly, which writes the same scheme. */
export const pythonDialect: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'scip-python',
  language: 'python',
  constructorNames: ['__init__'],
  moduleName: '__init__',
  kindOf: ({ suffix }, { information }) =>
    suffix === 'type' && information?.relationships.some(({ symbol }) => ENUM_BASE.test(symbol))
      ? ['Enum', 'enum']
      : undefined,
};
