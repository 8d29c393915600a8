import { distinctById } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { Body } from '../../extract/sketch/expression.ts';
import type { Evaluator } from './evaluator.ts';
import type { Registration, Router } from './findings.ts';
import type { Spot } from './frame.ts';
import { canonical, partsOf, routeParts, UNKNOWN_PART, under } from './paths.ts';
import { HOLE } from './values.ts';

/** Mounts can multiply, and no real application has this many routes. */
export const MAX_ROUTES = 50_000;

export interface Route {
  method: string;
  path: string;
  parts: string[];
  handler: GraphNode;
  middleware: GraphNode[];
  /** By which code can ask for its path, with its namespaces. */
  name?: string;
  isPage?: boolean;
  isMiddleware?: boolean;
  /** Its place among those of its application. */
  order: number;
  spot: Spot;
  root: Router;
  /** False if nothing was found that mounts its router. It still counts as served if the project has no application that could. */
  isMounted: boolean;
  isServed: boolean;
  /** Whether only a test sets it up. */
  isOfTests: boolean;
}

/** What decides whether a request leads to a route. It holds no syntax. */
export interface Endpoint extends Omit<Route, 'spot' | 'middleware' | 'root'> {
  root: Pick<Router, 'framework'>;
  /** Set where it is another project's than the request. */
  project?: string;
}

interface Above {
  root: Router;
  path: string;
  namespaces: string[];
  middleware: { start: string; nodes: GraphNode[] }[];
  routers: Router[];
  /** What a path must start with to get here. */
  starts: string[];
  isOfTests: boolean;
}

/** Tells which findings count. What a function does with open parameters does not, once its real calls have been followed. */
export function currentSpots({ calls }: Evaluator, isOfTests: (spot: Spot) => boolean): (spot: Spot) => boolean {
  const called = new Set<Body>();
  for (const frame of calls.entered)
    if (!isOfTests({ frame, at: 0 }) || isOfTests({ frame: [...frame.chain()].at(-1) as Spot['frame'], at: 0 }))
      called.add(frame.body);
  return ({ frame }) => ![...frame.stack()].some(({ entry, body }) => !entry && called.has(body));
}

/** Every route with its whole path, from each router that is mounted nowhere. */
export function routesOf(
  all: readonly Router[],
  counts: (spot: Spot) => boolean,
  isOfTests: (spot: Spot) => boolean,
): Route[] {
  const current = new Map(all.map((router) => [router, router.registrations.filter(({ spot }) => counts(spot))]));
  const mounted = new Set<Router>();
  for (const each of [...current.values()].flat())
    if (
      each.is === 'mount' &&
      (!isOfTests(each.spot) || each.router.registrations.every(({ spot }) => isOfTests(spot)))
    )
      mounted.add(each.router);
  const routes: Route[] = [];
  const withRoots = new Set(
    all.flatMap((router) =>
      router.isRoot && current.get(router)?.some(({ spot }) => !isOfTests(spot)) ? [router.framework] : [],
    ),
  );
  const withUnknownMounts = new Set(
    all.flatMap(({ hasUnknownMount, framework }) => (hasUnknownMount ? [framework] : [])),
  );

  function visit(router: Router, above: Above, seen: Map<Router, Set<string>>): void {
    const registrations = current.get(router) ?? [];
    const starts = seen.get(router) ?? new Set();
    if (above.routers.includes(router) || starts.has(above.path) || routes.length > MAX_ROUTES || starts.size > 100)
      return;
    seen.set(router, starts.add(above.path));
    const pathOf = ({ path }: Registration): string => under(above.path, path, router.keepsSlash);
    const entryOf = (each: Registration): Above['middleware'][number] => ({
      start: canonical(pathOf(each)).replace(/\/?(\{\w+\.\.\.\})?$/, ''),
      nodes: each.middleware,
    });
    const forAll = registrations.filter((each) => each.is === 'middleware' && each.isForEarlier);
    let middleware = [...above.middleware, ...forAll.map(entryOf)];
    for (const each of registrations) {
      const ofTests = above.isOfTests || isOfTests(each.spot);
      if (each.is === 'middleware') middleware = each.isForEarlier ? middleware : [...middleware, entryOf(each)];
      else if (each.is === 'mount') {
        const { router: child, replacesPrefix, namespace = child.namespace } = each;
        const inner = {
          root: above.root,
          path: under(pathOf(each), replacesPrefix ? '' : child.prefix, child.keepsSlash),
          namespaces: namespace ? [...above.namespaces, namespace] : above.namespaces,
          middleware: [...middleware, entryOf(each)],
          routers: [...above.routers, router],
          starts: each.only ? [...above.starts, canonical(under(above.path, each.only, true))] : above.starts,
          isOfTests: ofTests,
        };
        visit(child, inner, seen);
      } else {
        const own = canonical(pathOf(each) || '/');
        const nodes = middleware.flatMap(({ start, nodes }) => (`${own}/`.startsWith(`${start}/`) ? nodes : []));
        for (const written of above.root.rewrite?.(own, each) ?? [own]) {
          const path = canonical(written).replace(/^\/…/, '…');
          if (!above.starts.every((start) => path.startsWith(start) || path.includes(UNKNOWN_PART))) continue;
          routes.push({
            ...each,
            path,
            parts: [
              ...(written === own ? routeParts(pathOf(each)) : partsOf(path)),
              ...(each.servesBelow ? ['{rest...}'] : []),
            ],
            middleware: distinctById([...nodes, ...each.middleware]),
            name: each.name && [...above.namespaces, each.name].join(':'),
            root: above.root,
            order: routes.length,
            isMounted: above.root.isRoot === true,
            isServed:
              above.root.isRoot === true ||
              (above.root.framework !== undefined && !withRoots.has(above.root.framework)),
            isOfTests: ofTests,
          });
        }
      }
    }
  }

  for (const root of all.filter((router) => !mounted.has(router))) {
    // Where one type serves as an application and as its parts, this may be the part whose mount is unknown.
    const start = root.isRoot && withUnknownMounts.has(root.framework) && !mountsUnknown(root) ? HOLE : '';
    const namespaces = root.namespace && !root.isRoot ? [root.namespace] : [];
    visit(
      root,
      {
        root,
        path: under(start, root.prefix, root.keepsSlash),
        namespaces,
        middleware: [],
        routers: [],
        starts: [],
        isOfTests: false,
      },
      new Map(),
    );
  }
  // A registration that is reached by a known path is not listed again under an unknown one.
  const keyOf = ({ spot, handler }: Route): string => `${spot.frame.file.path} ${spot.at} ${handler.id}`;
  const rankOf = ({ root, path }: Route): number => (root.isRoot ? 1 / path.split(UNKNOWN_PART).length : 0);
  const best = new Map<string, number>();
  for (const route of routes.filter(({ isOfTests }) => !isOfTests))
    best.set(keyOf(route), Math.max(rankOf(route), best.get(keyOf(route)) ?? 0));
  return routes.filter((route) => rankOf(route) >= (best.get(keyOf(route)) ?? 0));
}

function mountsUnknown(root: Router): boolean {
  const below = new Set([root]);
  for (const { registrations } of below)
    for (const each of registrations) if (each.is === 'mount') below.add(each.router);
  return [...below].some(({ hasUnknownMount }) => hasUnknownMount);
}
