import { groupBy } from '../../core/collections.ts';
import type { Route, RouteChange, Site } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import { routes } from '../routes.ts';
import { bySpot, type Leftovers } from './leftovers.ts';
import type { Side, Sides } from './side.ts';

export interface ChangedRoute extends RouteChange {
  handler: GraphNode;
}

/** The routes that only one graph serves, the removed first. The gaps are those of the changed files, or of one graph alone. */
export async function routeChangesOf(
  sides: Sides,
  leftovers: Leftovers,
  changedFiles: ReadonlySet<string | null>,
): Promise<{ routes: ChangedRoute[]; gaps: Gap[] }> {
  const [before, after] = await Promise.all([routesOf(sides.from), routesOf(sides.to)]);
  const onlyIn = (own: typeof before, other: typeof before): Route[] =>
    [...own.byKey].flatMap(([key, [route]]) => (other.byKey.has(key) ? [] : (route as Route)));
  const removed = onlyIn(before, after).map(async (route) => ({
    ...route,
    change: 'removed',
    requests: await requestsTo(sides, leftovers, route),
  }));
  const added = onlyIn(after, before).map((route) => ({ ...route, change: 'added', requests: [] }));
  const gapsOf = (own: typeof before, other: typeof before): Gap[] =>
    own.gaps.filter(({ file }) => !file || changedFiles.has(file) || !other.gaps.some((gap) => gap.file === file));
  return {
    routes: [...(await Promise.all(removed)), ...added],
    gaps: [...gapsOf(after, before), ...gapsOf(before, after)],
  };
}

/** Another name for a parameter makes no other route. */
async function routesOf({ wired }: Side): Promise<{ byKey: Map<string, Route[]>; gaps: Gap[] }> {
  const { items, meta } = await routes(wired, {
    text: undefined,
    path: undefined,
    excludeTests: false,
    limit: Infinity,
    offset: 0,
  });
  return {
    byKey: groupBy(items, ({ method, path }) => `${method} ${path.replace(/\{\w*/g, '{')}`),
    gaps: meta.gaps.filter(({ code }) => code === 'unknown_route'),
  };
}

/** The requests that led to a route, are still written, and lead to no other. */
async function requestsTo({ from, to }: Sides, leftovers: Leftovers, { handler, path }: Route): Promise<Site[]> {
  const [before, after] = await Promise.all([from.wired.wirings.whole(), to.wired.wirings.whole()]);
  const word = path.match(/\/[^/{}…]+/g)?.at(-1) ?? '';
  const found = before.edgesOf(handler.id, 'in').flatMap(({ source, sites = [] }) =>
    sites
      .filter(([, , role]) => role === 'request')
      .map(async ([line, column, role]) => {
        const { file } = (await from.loaders.nodes.load(source)) as GraphNode;
        const site = await leftovers.follow({ file: file as string, line, column, role }, word);
        if (!site) return [];
        const { id } = fileIdentity(site.file);
        const users = [id, ...(await to.view.reader.declarationsIn([id])).map(({ id }) => id)];
        const isServed = users.some((user) =>
          after
            .edgesOf(user, 'out')
            .some(({ sites }) => sites?.some(([at, , role]) => at === site.line && role === 'request')),
        );
        return isServed ? [] : [site];
      }),
  );
  const sites = (await Promise.all(found)).flat().sort(bySpot);
  // Lines that were rewritten together can lead to the same one.
  return [...new Map(sites.map((site) => [`${site.file}:${site.line}`, site])).values()];
}
