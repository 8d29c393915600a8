import { remembered } from '../../core/collections.ts';
import { type Match, matchAmong } from './matcher.ts';
import { addressOf } from './paths.ts';
import type { Endpoint } from './route-table.ts';
import { BY_NAME } from './values.ts';

const HOST = /^https?:\/\/[^/]*/;

/** The routes of another project. */
export interface Server {
  project: string;
  endpoints: readonly Endpoint[];
}

/** Finds the routes of other projects that an address leads to. Nothing says which server it is for, so its path must. */
export class Elsewhere {
  private readonly routes: Endpoint[][];
  private readonly known = new Map<string, Match>();

  constructor(servers: readonly Server[]) {
    // A route that spells nothing would answer every request.
    this.routes = servers.map(({ project, endpoints }) =>
      endpoints
        .filter(({ isPage, isMiddleware, parts }) => !isPage && !isMiddleware && parts.some((part) => /^\w/.test(part)))
        .map((endpoint) => ({ ...endpoint, project })),
    );
  }

  match(written: string, methods: readonly string[]): Match {
    return remembered(this.known, `${methods} ${written}`, () => {
      const isNamedHost = addressOf(written) === undefined;
      const address = isNamedHost ? written.replace(HOST, '') : written;
      const isSpelled = !written.includes(BY_NAME) && addressOf(address)?.parts.some((part) => /\w/.test(part));
      const matches = isSpelled
        ? this.routes.map((all) => matchAmong(all, address, methods.length > 0 ? methods : ['GET']))
        : [];
      const [first, second] = matches.filter(({ sure }) => sure.length > 0);
      if (first && !second && !isNamedHost) return first;
      return { sure: [], possible: matches.flatMap(({ sure, possible }) => (first || isNamedHost ? sure : possible)) };
    });
  }
}
