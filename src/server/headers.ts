import type { IncomingHttpHeaders } from 'node:http';
import { LodeError } from '../core/errors.ts';

/* How a scope travels in a request's headers. */

export interface RequestScope {
  project: string;
  dataset: string;
  at?: string;
  fresh?: boolean;
  /** The session that the request is made in. */
  session?: string;
}

/** How a question is to be answered if the database is not ready for it. */
export interface EarlyChoice {
  /** A folder on the service's machine, which is indexed if it never was. */
  indexes?: string;
  /** Asks for no answer, status 204, in place of one from the database. */
  isOnlyEarly?: boolean;
}

export function headersOf(target: (Partial<RequestScope> & EarlyChoice) | undefined): Record<string, string> {
  const scope = Object.entries({
    project: target?.project,
    dataset: target?.dataset,
    at: target?.at,
    fresh: target?.fresh?.toString(),
    session: target?.session,
    root: target?.indexes,
    early: target?.isOnlyEarly ? 'only' : undefined,
  });
  return Object.fromEntries(
    scope.flatMap(([name, value]) => (value === undefined ? [] : [[`lode-${name}`, encodeURIComponent(value || ' ')]])),
  );
}

/** A header holds only ASCII, so other characters come percent-encoded. */
export function choiceOfHeaders(header: (name: string) => string | null | undefined): Partial<RequestScope> {
  const [project, dataset, at, fresh, session] = [
    'lode-project',
    'lode-dataset',
    'lode-at',
    'lode-fresh',
    'lode-session',
  ].map((name) => decoded(name, header(name)));
  if (fresh !== undefined && fresh !== 'true' && fresh !== 'false')
    throw new LodeError('BAD_INPUT', 'The header lode-fresh takes true or false.');
  return { project, dataset, at, fresh: fresh === 'true', session };
}

/** What a directive or arguments choose, and else the headers. Their dataset and time are those of their own project. */
export function overHeaders(first: Partial<RequestScope>, headers: Partial<RequestScope>): Partial<RequestScope> {
  if (first.project && headers.project && first.project !== headers.project) return first;
  return { ...headers, ...Object.fromEntries(Object.entries(first).filter(([, value]) => (value ?? null) !== null)) };
}

export function earlyOfHeaders(headers: IncomingHttpHeaders): { root?: string; isOnlyEarly: boolean } {
  return {
    root: decoded('lode-root', headers['lode-root'] as string | undefined),
    isOnlyEarly: headers['lode-early'] === 'only',
  };
}

function decoded(name: string, value: string | null | undefined): string | undefined {
  try {
    return value ? decodeURIComponent(value) : undefined;
  } catch {
    throw new LodeError('BAD_INPUT', `The header ${name} is not valid percent-encoding. Write % as %25.`);
  }
}
