import { remembered } from '../../core/collections.ts';
import type { Body } from '../../extract/sketch/expression.ts';
import type { Request } from './findings.ts';
import type { Frame, Spot } from './frame.ts';
import { addressOf, closeness, closestOf, mayFit, sharesEnd, UNKNOWN_PART } from './paths.ts';
import type { Route } from './route-table.ts';
import { BY_NAME, HOLE, isKnown, OPEN_HOLE, textsOf } from './values.ts';

/** How many wrappers may lie between a request and the code that knows its address. */
const MAX_WRAPPERS = 5;
const GENERATED = /\.gen\.\w+$|(^|\/)(generated|__generated__)\//;

export interface Requested {
  spot: Spot;
  routes: readonly Route[];
  isSure: boolean;
}

interface Match {
  routes: readonly Route[];
  isSure: boolean;
}

const NO_MATCH: Match = { routes: [], isSure: false };

/**
 * Ties requests to routes. A request is made by the innermost code that knows its route: a wrapper's caller, if the
 * wrapper is handed the address. `wrappers` are the functions whose callers have to be asked.
 */
export function linkRequests(
  requests: readonly Request[],
  routes: readonly Route[],
  followed: ReadonlySet<Body>,
  isOfTests: (spot: Spot) => boolean,
): { linked: Requested[]; wrappers: Frame[] } {
  const matcher = new Matcher(routes);
  const keyOf = (spots: readonly Spot[]): string => spots.map(({ frame, at }) => `${frame.file.path} ${at}`).join();
  const described = new Set(requests.filter(({ isDescription }) => isDescription).map(({ spot }) => keyOf([spot])));
  const all = requests.map((request) => ({ request, chain: chainOf(request.spot, followed) }));
  const [settled, extended] = [new Set<string>(), new Set<string>()];
  const [linked, wrappers]: [(Requested & { key: string; isGuess?: boolean })[], Frame[]] = [[], []];
  for (const { request, chain } of all.sort((a, b) => a.chain.length - b.chain.length)) {
    const inner = chain.slice(1).map((_, at) => keyOf(chain.slice(0, at + 1)));
    for (const key of inner) extended.add(key);
    if (inner.some((key) => settled.has(key)) || chain.slice(1).some((spot) => described.has(keyOf([spot])))) continue;
    const [spot, key] = [chain.at(-1) as Spot, keyOf(chain)];
    const addresses = addressesOf(request);
    const methods = textsOf(request.method).map((method) => (isKnown(method) ? method.toUpperCase() : method));
    const ofTests = isOfTests(spot);
    const matches = addresses.map((address) =>
      matcher.match(address, methods, request, ofTests ? spot.frame.file.path : undefined),
    );
    const sure = matches.filter(({ isSure }) => isSure);
    const isLeftOpen = (match: Match, at: number): boolean =>
      !match.isSure &&
      addressOf(addresses[at] as string) !== undefined &&
      `${addresses[at]}${methods}`.includes(OPEN_HOLE);
    const isOpen = sure.length === 0 && matches.some(isLeftOpen);
    if (isOpen && chain.length < MAX_WRAPPERS && !GENERATED.test(spot.frame.file.path))
      wrappers.push(...[...spot.frame.chain()].filter(({ entry, body }) => !entry && takesValues(body)));
    if (!isOpen) settled.add(key);
    if (sure.length > 0)
      linked.push(...sure.map(({ routes }) => ({ spot, routes, key, isSure: !request.isGuess || ofTests })));
    else if (!GENERATED.test(spot.frame.file.path) && (!request.isGuess || addresses.every((each) => /\w/.test(each))))
      linked.push(...matches.map(({ routes }) => ({ spot, routes, key, isSure: false })));
  }
  return {
    linked: linked.filter(({ isSure, key, routes }) => routes.length > 0 && (isSure || !extended.has(key))),
    wrappers,
  };
}

function takesValues({ owner, outer }: Body): boolean {
  return owner?.is === 'function' && (owner.parameters.length > 0 || outer?.kind === 'class');
}

/** A request's own place, then the calls of the wrappers that led to it. */
function chainOf(own: Spot, followed: ReadonlySet<Body>): Spot[] {
  const chain = [own];
  for (const { entry, body } of own.frame.stack()) {
    if (!entry || body.kind !== 'function') continue;
    if (!followed.has(body)) break;
    chain.push(entry.from);
  }
  return chain;
}

function addressesOf({ address, base }: Request): string[] {
  const bases = base ? textsOf(base()) : [];
  return textsOf(address).flatMap((own) =>
    bases.length === 0 || /^(\w+:\/\/|\u{e002})/u.test(own)
      ? own
      : bases.map((start) => `${start.replace(/\/+$/, '')}/${own.replace(/^\/+/, '')}`),
  );
}

/** Finds the routes that an address leads to. */
export class Matcher {
  private readonly known = new Map<unknown, Map<string, Match>>();

  constructor(private readonly routes: readonly Route[]) {}

  /** `test` is the file of the test that asks, whose own routes count too. No method means GET. */
  match(address: string, methods: readonly string[], { router }: Pick<Request, 'router'> = {}, test?: string): Match {
    const hasOwn = remembered(
      remembered(this.known, 'own', () => new Map()),
      test ?? '',
      () => ({
        routes: this.routes.filter(({ isOfTests, spot }) => isOfTests && spot.frame.file.path === test),
        isSure: true,
      }),
    ).routes;
    const known = remembered(this.known, router, () => new Map<string, Match>());
    return remembered(known, `${methods} ${address} ${hasOwn.length > 0 ? test : ''}`, () => {
      const bound = router ? this.routes.filter(({ root }) => root === router) : [];
      const among = bound.length > 0 ? bound : [...hasOwn, ...this.routes.filter(({ isOfTests }) => !isOfTests)];
      return matchAmong(among, address, methods.length > 0 ? methods : ['GET']);
    });
  }
}

function matchAmong(all: readonly Route[], written: string, methods: readonly string[]): Match {
  const isMethodKnown = methods.every(isKnown);
  const routes = all.filter(
    ({ method }) =>
      !isMethodKnown || method === 'ANY' || methods.includes(method) || (method === 'GET' && methods.includes('HEAD')),
  );
  const isSure = (found: readonly Route[]): boolean =>
    isMethodKnown || new Set(found.map(({ handler }) => handler.id)).size === 1;
  const byName = written.includes(BY_NAME) ? /\u{e002}([^\u{e002}]*)/u.exec(written)?.[1] : undefined;
  if (byName !== undefined) {
    if (!isKnown(byName)) return { routes: routes.filter(({ name }) => name), isSure: false };
    const exact = routes.filter(({ name }) => name === byName);
    const last = (name = ''): string => name.replace(/^.*:/, '');
    return exact.length > 0
      ? { routes: exact, isSure: isSure(exact) }
      : { routes: routes.filter(({ name }) => last(name) === last(byName)), isSure: false };
  }
  const address = addressOf(written);
  if (!address) return NO_MATCH;
  const { parts, hasUnknownBase } = address;
  const isVague = parts.every((part) => part === HOLE) && parts.length > 0;
  const fits = isVague
    ? []
    : routes.flatMap((route) => {
        const marks = route.isServed && !route.path.includes(UNKNOWN_PART) ? closeness(route.parts, parts) : undefined;
        return marks === undefined ? [] : { route, marks: marks + (route.method === 'ANY' ? 0 : 1) };
      });
  // Each application answers with its closest route, and one that only has a catch-all is not meant.
  const top = closestOf(fits);
  const closest = fits
    .filter(({ marks }) =>
      isMethodKnown && methods.length === 1 ? marks === top : marks.slice(0, -1) === top.slice(0, -1),
    )
    .map(({ route }) => route);
  // `/api${path}` may go on, where `/items${query}` does not.
  const goesOn =
    written.endsWith(OPEN_HOLE) &&
    parts.at(-1) !== HOLE &&
    !/[?#]/.test(written) &&
    routes.some((route) => route.parts.length > parts.length && mayFit(route.parts, parts));
  const isSpelled = top.includes('3') || parts.length === 0 || !hasUnknownBase;
  if (closest.length > 0 && !goesOn && isSpelled) return { routes: closest, isSure: isSure(closest) };
  const near = routes.filter(({ parts: own, isPage }) => !isPage && (mayFit(own, parts) || sharesEnd(own, parts)));
  return { routes: near, isSure: false };
}
