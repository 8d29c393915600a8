import type { Body } from '../../extract/sketch/expression.ts';
import { withinBudget } from './budget.ts';
import type { Elsewhere } from './elsewhere.ts';
import type { Request } from './findings.ts';
import type { Frame, Spot } from './frame.ts';
import { Matcher } from './matcher.ts';
import { addressOf } from './paths.ts';
import type { Endpoint, Route } from './route-table.ts';
import { HOLE, OPEN_HOLE, textsOf } from './values.ts';

/** How many wrappers may lie between a request and the code that knows its address. */
const MAX_WRAPPERS = 5;
const GENERATED = /\.gen\.\w+$|(^|\/)(generated|__generated__)\//;

export interface Requested {
  spot: Spot;
  routes: readonly Endpoint[];
  isSure: boolean;
}

/**
 * Ties requests to routes. A request is made by the innermost code that knows its route: a wrapper's caller, if the
 * wrapper is handed the address. `wrappers` are the functions whose callers have to be asked. What leads to none
 * of the `routes` is looked for `elsewhere`, if there are other projects.
 */
export function linkRequests(
  requests: readonly Request[],
  routes: readonly Route[],
  followed: ReadonlySet<Body>,
  isOfTests: (spot: Spot) => boolean,
  elsewhere?: Elsewhere,
): { linked: Requested[]; wrappers: Frame[] } {
  const matcher = new Matcher(routes);
  const keyOf = (spots: readonly Spot[]): string => spots.map(({ frame, at }) => `${frame.file.path} ${at}`).join();
  const described = new Set(requests.filter(({ isDescription }) => isDescription).map(({ spot }) => keyOf([spot])));
  const all = requests.map((request) => ({ request, chain: chainOf(request.spot, followed) }));
  /** By chain, the routes that it leads to whoever calls it. */
  const settled = new Map<string, Set<Endpoint>>();
  const extended = new Set<string>();
  const linked: (Requested & { key: string })[] = [];
  const wrappers: Frame[] = [];
  for (const { request, chain } of all.sort((a, b) => a.chain.length - b.chain.length)) {
    const inner = chain.slice(1).map((_, at) => keyOf(chain.slice(0, at + 1)));
    for (const key of inner) extended.add(key);
    if (chain.slice(1).some((spot) => described.has(keyOf([spot])))) continue;
    const [spot, key] = [chain.at(-1) as Spot, keyOf(chain)];
    const { path: file } = spot.frame.file;
    const addresses = withinBudget(() => addressesOf(request)) ?? [HOLE];
    const methods = (withinBudget(() => textsOf(request.method)) ?? [HOLE]).map((method) => method.toUpperCase());
    const own = addresses.map((address) => ({ address, ...matcher.match(address, methods, request.router, file) }));
    const mayLeave = elsewhere && !request.router && !request.isVisit && own.every(({ sure }) => sure.length === 0);
    const matches = mayLeave ? own.map(({ address }) => ({ address, ...elsewhere.match(address, methods) })) : own;
    // It may stay in the project, at a route that only may fit.
    const isCertain = !mayLeave || own.every(({ possible }) => possible.length === 0);
    const add = (found: readonly Endpoint[], isSure: boolean): void =>
      void linked.push({ spot, routes: found, key, isSure });
    const known = inner.flatMap((each) => [...(settled.get(each) ?? [])]);
    if (inner.some((each) => settled.has(each))) {
      // A caller counts only where its arguments lead to another route than the wrapper's own.
      for (const { sure } of matches)
        add(
          sure.filter((route) => !known.includes(route)),
          isCertain && !request.isGuess,
        );
      continue;
    }
    const isFound = matches.some(({ sure }) => sure.length > 0);
    const isOpen =
      !isFound && matches.some(({ address }) => addressOf(address) && `${address}${methods}`.includes(OPEN_HOLE));
    if ((isOpen || matches.some(({ hasRivals }) => hasRivals)) && chain.length < MAX_WRAPPERS && !GENERATED.test(file))
      wrappers.push(...[...spot.frame.chain()].filter(({ entry, body }) => !entry && takesValues(body)));
    if (!isOpen) settled.set(key, new Set(matches.flatMap(({ sure }) => sure)));
    for (const { address, sure, possible } of matches) {
      add(sure, isCertain && (!request.isGuess || isOfTests(spot)));
      const isSpelled = /\w/.test(address);
      // Where a base is a setting with a default, the variant with the default stands for both.
      const isVariant = isFound && sure.length === 0 && isSpelled;
      if (!isVariant && !request.isVisit && !GENERATED.test(file) && (isSpelled || !request.isGuess))
        add(possible, false);
    }
  }
  const kept = linked.filter(
    ({ isSure, key, routes }) => routes.length > 0 && (isSure || settled.has(key) || !extended.has(key)),
  );
  return { linked: kept, wrappers };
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
