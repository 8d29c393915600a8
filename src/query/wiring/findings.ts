import type { GraphNode, WiredRole } from '../../core/graph/model.ts';
import type { Spot } from './frame.ts';
import type { Framework } from './framework.ts';
import type { Value } from './values.ts';

/** An application, or a part of one that can be mounted in another. */
export interface Router {
  /** Whether it serves by itself if it is mounted nowhere. */
  isRoot?: boolean;
  /** The table whose rule made it. A guess has none. */
  framework?: Framework;
  /** Whether something is mounted in it that could not be worked out, and may be another router. */
  hasUnknownMount?: boolean;
  /** The router that is mounted in its place, where it is only a view of that. */
  whole?: Router;
  prefix: string;
  /** Whether `/users` and `/` make `/users/`. */
  keepsSlash?: boolean;
  /** What the names of its routes start with. */
  namespace?: string;
  /** Changes the path of each route under it. */
  rewrite?(path: string, route: Registration & { is: 'route' }): string[];
  /** In the order in which they ran. */
  registrations: Registration[];
}

export type Registration = { spot: Spot; path: string; middleware: GraphNode[] } & (
  | {
      is: 'route';
      method: string;
      handler: GraphNode;
      name?: string;
      /** A browser goes there, so a request to an unknown address is not taken to. */
      isPage?: boolean;
      /** Whether it is middleware under a path of its own. That may answer a request, but is not listed. */
      isMiddleware?: boolean;
      /** Whether it also serves the paths under its own. */
      servesBelow?: boolean;
      versions?: string[];
    }
  | {
      is: 'mount';
      router: Router;
      replacesPrefix?: boolean;
      /** Only the paths that start with this get to it, and keep that start. */
      only?: string;
      namespace?: string;
    }
  | { is: 'middleware'; isForEarlier?: boolean }
);

export interface Request {
  spot: Spot;
  method: Value;
  address: Value;
  /** Read once all code has run, as that may set it. */
  base?: () => Value;
  /** The application that a test's client is bound to. */
  router?: Router;
  /** Whether it only looks like a request, as what it is made on is unknown. */
  isGuess?: boolean;
  /** Whether a browser goes there. Unless a route surely fits, a router in the browser is taken to serve it. */
  isVisit?: boolean;
  /** Whether it describes a request, which the code that it calls then makes. */
  isDescription?: boolean;
}

/** One end of a call by name: an event's listener or emitter, or a token's provider or user. */
export interface NamedEnd {
  spot: Spot;
  /** Undefined if the emitter is unknown, so that it may be any. */
  channel: unknown;
  names: string[];
  role: WiredRole;
  /** Set at the end that is called. */
  handler?: GraphNode;
  /** A provider's methods, or the calls that a user makes on what it is given. */
  methods?: Map<string, GraphNode>;
  calls?: { name: string; at: number }[];
}

/** What the frameworks' rules have found in one round. */
export class Findings {
  readonly routers: Router[] = [];
  readonly requests: Request[] = [];
  readonly ends: NamedEnd[] = [];
  readonly entryPoints: { spot: Spot; handler: GraphNode; kind: string; label: string }[] = [];
  /** The handlers and middleware that a framework finds by their names, each with the registration. */
  readonly lookups: { spot: Spot; handler: GraphNode }[] = [];
  /** What rules keep under a key of their own, such as a class's router. */
  readonly shared = new Map<unknown, unknown>();
}
