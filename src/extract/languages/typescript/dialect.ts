import { DEFAULT_DIALECT, type Dialect, prefixWith } from '../dialect.ts';

/** That of an index that a user made with scip-typescript. A folder is read by the compiler, in `extract/typescript`. */
export const typescriptDialect: Dialect = {
  ...DEFAULT_DIALECT,
  scheme: 'scip-typescript',
  language: 'typescript',
  prefix,
  prefixesPackage: true,
  // The name of an object's property ends with a counter.
  nameOf: ({ name, suffix }) => (suffix === 'meta' ? name.replace(/\d+$/, '') : name),
  constructorNames: ['constructor'],
  kindOf: ({ suffix }, { signature }) =>
    suffix === 'parameter' && signature.startsWith('(property)') ? ['Property', 'parameter property'] : undefined,
};

/** The folders and file come first, then any namespaces inside the file. */
function prefix(namespaces: string[]): string {
  const fileAt = namespaces.findIndex((name) => /\.[cm]?[jt]sx?$/.test(name)) + 1;
  return `${namespaces.slice(0, fileAt).join('/')}:${prefixWith('.', namespaces.slice(fileAt))}`;
}
