import { LodeError } from '../../core/errors.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { findSymbol, type SymbolQuery } from '../lookup.ts';
import type { SymbolSummary } from '../symbols.ts';
import type { View } from '../view.ts';
import { manifestsOf } from './libraries.ts';
import { type LibraryUsers, libraryNode, usersOfLibrary } from './users.ts';

/** The symbol that a query names, or the library with its users. */
export function symbolOrLibrary(view: View, query: SymbolQuery): Promise<{ node: GraphNode; users?: LibraryUsers }> {
  return orLibrary(
    view,
    query,
    () => usersOfLibrary(view, query.symbol),
    async (finding) => ({ node: await finding }),
  );
}

/**
 * Asks `usersOf` if a query may mean a library, and `otherwise` if it does not. A declaration goes before a library of
 * its name, but several do not go before one that a manifest asks for.
 */
export async function orLibrary<Users, Found extends { node: GraphNode }>(
  view: View,
  query: SymbolQuery,
  usersOf: () => Promise<Users | undefined>,
  otherwise: (finding: Promise<GraphNode>) => Promise<Found>,
): Promise<(Found & { users?: undefined }) | { node: GraphNode; users: Users }> {
  const { symbol, kind } = query;
  const finding = kind?.toLowerCase() === 'library' ? undefined : findSymbol(view, query);
  const mayBeLibrary = !finding || (!(await namesDeclaration(view, symbol.trim(), finding)) && !kind);
  const users = mayBeLibrary ? await usersOf() : undefined;
  if (users) return { node: libraryNode(symbol), users };
  if (finding) return otherwise(finding);
  throw new LodeError('NOT_FOUND', `No manifest asks for ${symbol}, and no file imports it.`);
}

async function namesDeclaration({ reader }: View, name: string, finding: Promise<GraphNode>): Promise<boolean> {
  const found = await finding.then(
    (node) => [node],
    (error) =>
      error instanceof LodeError && (error.code === 'NOT_FOUND' || error.code === 'AMBIGUOUS')
        ? ((error.details.candidates ?? []) as SymbolSummary[])
        : Promise.reject(error),
  );
  const declared = found.filter(({ file, kind }) => file !== null && kind !== 'Value' && kind !== 'Argument');
  return declared.length > 1
    ? !(await manifestsOf(reader)).required.some((each) => each.name === name)
    : declared.length > 0;
}
