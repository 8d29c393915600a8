import { distinctById } from '../../core/collections.ts';
import { errorCode } from '../../core/errors.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { manifestsOf } from '../libraries/libraries.ts';
import { orLibrary } from '../libraries/meant.ts';
import { type LibraryUsers, usersOfLibrary } from '../libraries/users.ts';
import { ambiguity, findSymbol, type SymbolQuery } from '../lookup.ts';
import type { View } from '../view.ts';
import type { Tie } from './package-uses.ts';
import type { Projects } from './projects.ts';

/** A symbol, and the project that declares it. */
export interface Target {
  view: View;
  node: GraphNode;
}

/**
 * The symbol that a query names: one of the project in scope, or else what that project knows by this name of a library's,
 * or else one of another project. Of two that declare the same package, the one with the version that is asked for answers.
 */
export async function findTarget(projects: Projects, query: SymbolQuery): Promise<Target> {
  const [home, ...others] = projects.reach.views as [View, ...View[]];
  let missing: unknown;
  const findIn = (view: View): Promise<GraphNode | undefined> =>
    findSymbol(view, query).catch((error) => {
      if (errorCode(error) !== 'NOT_FOUND') throw error;
      missing ??= error;
      return undefined;
    });
  const own = await findIn(home);
  if (own?.file) return { view: home, node: own };

  const isMeant = ({ reference, target }: Tie): boolean => {
    if (target.detail === 'constructor' && own?.name !== target.name) return false;
    if (own) return reference?.external?.id === own.id;
    const written = `.${query.symbol.trim().replace(/::?/g, '.')}`;
    return !reference?.isModule && reference?.paths.some(({ path }) => `.${path.join('.')}`.endsWith(written)) === true;
  };
  const used = others.map(async (view) => {
    const languages = new Set((await manifestsOf(view.reader)).declared.map(({ language }) => language));
    const uses = await Promise.all([...languages].map((language) => projects.usesOf(home, view, language)));
    const ties = uses.flatMap((each) => each?.ties ?? []);
    return uses.some(Boolean)
      ? { view, ties: ties.filter(isMeant), differs: ties.some(({ versions }) => versions) }
      : [];
  });
  const providers = (await Promise.all(used)).flat().sort((a, b) => Number(a.differs) - Number(b.differs));
  for (const { view, ties } of providers) {
    const nodes = distinctById(ties.map(({ target }) => target));
    if (nodes.length > 1) throw ambiguity(query, nodes);
    if (nodes[0]) return { view, node: nodes[0] };
  }
  if (own) return { view: home, node: own };
  // A package's name is asked about as a library, though a symbol somewhere may have it too.
  const isLibrary = (missing as { details: { library?: string } }).details.library !== undefined;
  let external: Target | undefined;
  for (const view of isLibrary ? [] : new Set([...providers.map(({ view }) => view), ...others])) {
    const node = await findIn(view);
    if (node?.file) return { view, node };
    external ??= node && { view, node };
  }
  if (external) return external;
  throw missing;
}

/** A symbol, or else a package with its users in each project that has any. */
export async function findStart(
  projects: Projects,
  query: SymbolQuery,
): Promise<Target & { users?: Map<View, LibraryUsers> }> {
  const { views } = projects.reach;
  const asLibrary = async (): Promise<Map<View, LibraryUsers> | undefined> => {
    const name = query.symbol.trim();
    const importNames = await projects.importNamesOf(name);
    const all = views.map(async (view) => {
      const users = await usersOfLibrary(view, name, importNames);
      return users ? [[view, users] as const] : [];
    });
    const users = new Map((await Promise.all(all)).flat());
    return users.size + importNames.length > 0 ? users : undefined;
  };
  const view = views[0] as View;
  return { view, ...(await orLibrary(view, query, asLibrary, () => findTarget(projects, query))) };
}
