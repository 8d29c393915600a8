import { groupBy, remembered } from '../../core/collections.ts';
import type { Router } from './findings.ts';
import { addressOf, closeness, closestOf, FIT, mayFit, sharesEnd, UNKNOWN_PART } from './paths.ts';
import type { Endpoint, Route } from './route-table.ts';
import { BY_NAME, HOLE, isKnown, OPEN_HOLE } from './values.ts';

/** The routes that an address surely leads to, and those that it may. */
export interface Match {
  sure: readonly Endpoint[];
  possible: readonly Endpoint[];
  /** Whether a value for what is unknown could lead to another route, as `start` does in `/jobs/{action}`. */
  hasRivals?: boolean;
}

/** Finds the routes that an address leads to. */
export class Matcher {
  private readonly served: Route[];
  private readonly ofTests: Map<string, Route[]>;
  private readonly byRoot: Map<Router | undefined, Route[]>;
  private readonly known = new Map<readonly Route[], Map<string, Match>>();
  private readonly seenByTests = new Map<string, Route[]>();

  constructor(routes: readonly Route[]) {
    this.served = routes.filter(({ isOfTests }) => !isOfTests);
    this.ofTests = groupBy(
      routes.filter(({ isOfTests }) => isOfTests),
      ({ spot }) => spot.frame.file.path,
    );
    this.byRoot = groupBy(routes, ({ root }) => root);
  }

  /** A client may be bound to a `router`. The routes that the asking `file` sets up for its tests count too. No method means GET. */
  match(address: string, methods: readonly string[], router: Router | undefined, file: string): Match {
    const own = this.ofTests.get(file);
    const among =
      this.byRoot.get(router) ??
      (own ? remembered(this.seenByTests, file, () => [...own, ...this.served]) : this.served);
    const known = remembered(this.known, among, () => new Map<string, Match>());
    return remembered(known, `${methods} ${address}`, () =>
      matchAmong(among, address, methods.length > 0 ? methods : ['GET']),
    );
  }
}

export function matchAmong(all: readonly Endpoint[], written: string, methods: readonly string[]): Match {
  const isMethodKnown = methods.every(isKnown);
  const routes = all.filter(
    ({ method }) =>
      !isMethodKnown || method === 'ANY' || methods.includes(method) || (method === 'GET' && methods.includes('HEAD')),
  );
  const match = written.includes(BY_NAME)
    ? byName(routes, written.split(BY_NAME)[1] as string)
    : byPath(routes, written);
  const isSure = isMethodKnown || new Set(match.sure.map(({ handler }) => handler.id)).size < 2;
  return isSure ? match : { sure: [], possible: [...match.sure, ...match.possible] };
}

function byName(routes: readonly Endpoint[], wanted: string): Match {
  const last = (name: string): string => name.replace(/^.*:/, '');
  const sure = routes.filter(({ name }) => name === wanted);
  const possible = routes.filter(({ name }) => name && (!isKnown(wanted) || last(name) === last(wanted)));
  return { sure, possible: sure.length > 0 ? [] : possible };
}

function byPath(routes: readonly Endpoint[], written: string): Match {
  const address = addressOf(written);
  if (!address) return { sure: [], possible: [] };
  const { parts, hasUnknownBase, endsInSlash } = address;
  const isVague = parts.length > 0 && parts.every((part) => part === HOLE);
  const fits = (isVague ? [] : routes).flatMap((route) => {
    const { path, isServed, isMiddleware } = route;
    const marks = isServed && !isMiddleware && !path.includes(UNKNOWN_PART) ? closeness(route.parts, parts) : undefined;
    return marks === undefined ? [] : { route, marks };
  });
  const isSame = ({ path }: Endpoint): boolean =>
    path.endsWith('/') === endsInSlash && path.split('/').filter(Boolean).length === parts.length;
  const top = closestOf(fits);
  const alike = fits.filter(
    ({ route, marks }) =>
      marks === top || (route.path.endsWith('/') && isSame(route) && marks.startsWith(top.slice(0, -1))),
  );
  // SvelteKit names a form's action in the query.
  const action = /\?\/(\w+)/.exec(written)?.[1];
  const closest = [
    isSame,
    ({ method }: Endpoint) => method !== 'ANY',
    ({ name }: Endpoint) => action !== undefined && name === action,
  ].reduce(
    (some, prefers) => (some.some(prefers) ? some.filter(prefers) : some),
    alike.map(({ route }) => route),
  );
  // `/api${path}` may go on, where `/items${query}` does not.
  const goesOn =
    written.endsWith(OPEN_HOLE) &&
    parts.at(-1) !== HOLE &&
    !/[?#]/.test(written) &&
    routes.some((route) => route.parts.length > parts.length && mayFit(route.parts, parts));
  const isSpelled = top.includes(FIT.spelled) || parts.length === 0 || !hasUnknownBase;
  const [first] = closest;
  if (!first || goesOn || !isSpelled)
    return {
      sure: [],
      possible: routes.filter(({ parts: own, isPage }) => !isPage && (mayFit(own, parts) || sharesEnd(own, parts))),
    };
  const hasRivals =
    written.includes(OPEN_HOLE) &&
    routes.some(
      (route) =>
        route.parts.length === parts.length && mayFit(route.parts, parts) && !fits.some((fit) => fit.route === route),
    );
  // Many routers take the first route that fits, which may still pass the request on.
  const earlier = first.root.framework?.takesFirst
    ? fits.find(
        ({ route, marks }) => route.root === first.root && route.method === first.method && !marks.endsWith(FIT.rest),
      )?.route
    : undefined;
  return earlier && !closest.includes(earlier) && earlier.order < first.order
    ? { sure: [earlier], possible: closest, hasRivals }
    : { sure: closest, possible: [], hasRivals };
}
