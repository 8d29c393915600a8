import { append, compareText, groupBy, remembered } from '../../core/collections.ts';
import type { EntryPoint } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { PossibleReason } from '../../core/graph/mentions.ts';
import type { Edge, GraphNode, NodeId, Site, WiredRole } from '../../core/graph/model.ts';
import type { Direction } from '../../core/graph/reader.ts';
import type { Findings, NamedEnd } from './findings.ts';
import type { Spot } from './frame.ts';
import { canonical, closeness, closestOf, partsOf, UNKNOWN_PART } from './paths.ts';
import type { Requested } from './requests.ts';
import type { Endpoint, Route } from './route-table.ts';
import { isKnown } from './values.ts';

/** A place, with the declaration around it. */
export interface Position {
  user: NodeId;
  file: string;
  line: number;
  column: number;
}

export interface ListedRoute {
  method: string;
  path: string;
  handler: NodeId;
  /** Where it is registered. */
  place: Position;
  isMounted: Route['isMounted'];
  isServed: Route['isServed'];
}

/** What frameworks tie together in one snapshot. It holds no syntax, so that it can be kept. */
export class Wiring {
  /** Without those of tests. */
  readonly routes: ListedRoute[];
  /** The same, as the requests of other projects are matched against them. */
  readonly endpoints: Endpoint[];
  /** The requests that lead to a handler in another project, if those were looked for. */
  readonly sent: { place: Position; project: string; handler: NodeId; isSure: boolean }[] = [];
  private readonly entryPoints = new Map<NodeId, Map<string, EntryPoint>>();
  private readonly names = new Map<NodeId, Set<string>>();
  private readonly lookups = new Map<NodeId, Position[]>();
  private readonly listeners = new Set<NodeId>();
  /** Those, and the providers with their methods. */
  private readonly offered = new Set<NodeId>();
  private readonly edges = new Map<string, Edge & { sites: Site[] }>();
  private readonly byEnd = { in: new Map<NodeId, Edge[]>(), out: new Map<NodeId, Edge[]>() };
  private readonly unsure: { place: Position; reason: PossibleReason; targets: ReadonlySet<NodeId> }[] = [];

  constructor(
    routes: readonly Route[],
    requests: readonly Requested[],
    findings: Findings,
    counts: (spot: Spot) => boolean,
    readonly gaps: Gap[],
  ) {
    const listed = new Map<string, ListedRoute>();
    for (const { name, handler } of routes) if (name) remembered(this.names, handler.id, () => new Set()).add(name);
    for (const {
      method,
      path: own,
      handler,
      spot,
      isMounted,
      isServed,
      isOfTests,
      isMiddleware,
      middleware,
    } of routes) {
      if (isMiddleware) {
        this.offered.add(handler.id);
        continue;
      }
      const path = isServed || own.startsWith(UNKNOWN_PART) ? own : UNKNOWN_PART + own;
      if (!isOfTests)
        listed.set(`${path} ${method} ${handler.id}`, {
          method,
          path,
          handler: handler.id,
          place: positionOf(spot),
          isMounted,
          isServed,
        });
      if (!isOfTests || spot.frame.file.path === handler.file)
        this.addEntryPoint(handler, 'route', `${method} ${path}`);
      const [line = 1, column = 1] = handler.range ?? [];
      for (const { id } of isOfTests ? [] : middleware) this.link(handler.id, id, [line, column, 'middleware']);
    }
    this.routes = [...listed].sort(([a], [b]) => compareText(a, b)).map(([, route]) => route);
    for (const { handler, kind, label } of findings.entryPoints) this.addEntryPoint(handler, kind, label);
    for (const { handler, spot } of findings.lookups) append(this.lookups, handler.id, positionOf(spot));
    this.endpoints = endpointsOf(routes);
    const targets = new Map<readonly Endpoint[], Set<NodeId>>();
    for (const { spot, routes: found, isSure } of requests) {
      if (found[0]?.project !== undefined) {
        const place = positionOf(spot);
        for (const { project = '', handler } of found) this.sent.push({ place, project, handler: handler.id, isSure });
        continue;
      }
      const handlers = remembered(targets, found, () => new Set(found.map(({ handler }) => handler.id)));
      this.add(spot, 'request', handlers, isSure);
    }
    for (const [channel, ends] of groupBy(findings.ends, (end) => end.channel))
      if (channel !== undefined) this.addNamed(ends, counts);
    this.addGuessed(
      findings.ends.filter(({ role, channel, spot }) => role === 'event' && (channel !== undefined || counts(spot))),
    );
  }

  /** Whether a request, an event or an injection could lead to anything. */
  get hasTargets(): boolean {
    return this.routes.length + this.offered.size > 0;
  }

  /** Whether a framework runs it, or runs it before a handler. */
  runs(id: NodeId): boolean {
    return this.entryPoints.has(id) || this.offered.has(id) || this.byEnd.in.has(id);
  }

  /** Whether it is known how a framework comes to run it. */
  explains(id: NodeId): boolean {
    return this.entryPoints.has(id) || this.listeners.has(id);
  }

  /** The declarations that have an entry point. */
  handlers(): NodeId[] {
    return [...this.entryPoints.keys()];
  }

  entryPointsOf(id: NodeId): EntryPoint[] {
    return [...(this.entryPoints.get(id) ?? [])].sort(([a], [b]) => compareText(a, b)).map(([, each]) => each);
  }

  /** The names by which code and templates ask for the paths of a handler, with `:` after each namespace. */
  routeNamesOf(id: NodeId): string[] {
    return [...(this.names.get(id) ?? [])];
  }

  /** The registrations that find a handler by its name, and would lose it to a rename. */
  lookupsOf(id: NodeId): readonly Position[] {
    return this.lookups.get(id) ?? [];
  }

  edgesOf(id: NodeId, direction: Direction): readonly Edge[] {
    return this.byEnd[direction].get(id) ?? [];
  }

  /** The places that may lead to a declaration. */
  placesFor(id: NodeId): (Position & { reason: PossibleReason })[] {
    return this.runs(id)
      ? this.unsure.flatMap(({ place, reason, targets }) => (targets.has(id) ? { ...place, reason } : []))
      : [];
  }

  /** The routes that a user means by a method and a path, whose parameters may be written in any way or be values. */
  routesAt(method: string, written: string): ListedRoute[] {
    const parts = partsOf(canonical(written.replace(/\?\w.*/, '').replace(/\[(\w+)\]/g, '{$1}')));
    const fits = this.routes.flatMap((route) => {
      if (method !== 'ANY' && route.method !== method && route.method !== 'ANY') return [];
      const blank = (all: string[]): string[] => all.map((part) => part.replace(/\{\w*\}/g, '{}'));
      const marks = closeness(
        blank(partsOf(route.path.replace(/^…/, parts[0] === UNKNOWN_PART ? '$&' : ''))),
        blank(parts),
      );
      return marks
        ? { route, marks: `${marks}${Number(route.method === method)}${Number(route.path === written)}` }
        : [];
    });
    const top = closestOf(fits);
    return fits.filter(({ marks }) => marks === top).map(({ route }) => route);
  }

  private addNamed(ends: readonly NamedEnd[], counts: (spot: Spot) => boolean): void {
    const isOpen = ({ names, spot }: NamedEnd): boolean => !names.every(isKnown) && !counts(spot);
    const offers = ends.filter((end) => end.handler && !isOpen(end));
    const byName = new Map<string | undefined, NamedEnd[]>();
    for (const offer of offers) {
      const { id } = offer.handler as GraphNode;
      this.offered.add(id);
      if (offer.role === 'event') this.listeners.add(id);
      for (const { id } of offer.methods?.values() ?? []) this.offered.add(id);
      for (const name of offer.names) append(byName, isKnown(name) ? name : undefined, offer);
    }
    const handlersOf = (some: readonly NamedEnd[] = []): Set<NodeId> =>
      new Set(some.map(({ handler }) => (handler as GraphNode).id));
    const [all, vague] = [handlersOf(offers), handlersOf(byName.get(undefined))];
    for (const { spot, role, names, calls = [] } of ends.filter((end) => !end.handler && !isOpen(end)))
      for (const name of names) {
        const found = isKnown(name) ? (byName.get(name) ?? []) : [];
        this.add(spot, role, handlersOf(found), true);
        if (role === 'event') this.add(spot, role, isKnown(name) ? vague : all, false);
        for (const { name: method, at } of calls)
          this.add(
            { ...spot, at },
            role,
            new Set(found.flatMap(({ methods }) => methods?.get(method)?.id ?? [])),
            true,
          );
      }
  }

  /** Where either end's emitter is unknown, an event may reach any listener to its name. */
  private addGuessed(ends: readonly NamedEnd[]): void {
    const named = groupBy(
      ends.flatMap((end) => end.names.map((name) => ({ name, end }))),
      ({ name }) => name,
    );
    for (const group of named.values()) {
      const listeners = group.flatMap(({ end: { handler, channel } }) => (handler ? { id: handler.id, channel } : []));
      const [all, unknown] = [listeners, listeners.filter(({ channel }) => channel === undefined)].map(
        (some) => new Set(some.map(({ id }) => id)),
      ) as [Set<NodeId>, Set<NodeId>];
      for (const { end } of group.filter(({ end }) => !end.handler))
        this.add(end.spot, 'event', end.channel === undefined ? all : unknown, false);
      if (listeners.length < group.length) for (const id of all) this.offered.add(id);
    }
  }

  private add(spot: Spot, role: WiredRole, targets: ReadonlySet<NodeId>, isSure: boolean): void {
    if (targets.size === 0) return;
    const place = positionOf(spot);
    if (isSure) for (const target of targets) this.link(place.user, target, [place.line, place.column, role]);
    else this.unsure.push({ place, reason: role === 'request' ? 'request' : 'event', targets });
  }

  private link(source: NodeId, target: NodeId, site: Site): void {
    if (source === target) return;
    const { sites } = remembered(this.edges, source + target, () => {
      const edge = { type: 'uses' as const, source, target, sites: [] };
      append(this.byEnd.in, target, edge);
      append(this.byEnd.out, source, edge);
      return edge;
    });
    if (!sites.some((each) => `${each}` === `${site}`)) sites.push(site);
  }

  private addEntryPoint({ id }: GraphNode, kind: string, label: string): void {
    remembered(this.entryPoints, id, () => new Map()).set(`${kind} ${label}`, { kind, label });
  }
}

function endpointsOf(routes: readonly Route[]): Endpoint[] {
  const roots = new Map<Route['root'], Endpoint['root']>();
  return routes.flatMap(({ spot: _, middleware: __, root, ...rest }) =>
    rest.isOfTests ? [] : { ...rest, root: remembered(roots, root, () => ({ framework: root.framework })) },
  );
}

function positionOf({ frame: { file }, at }: Spot): Position {
  const [line, column] = file.lines.at(Math.max(at, 0));
  return { user: file.ownerAt(at).id, file: file.path, line, column };
}
