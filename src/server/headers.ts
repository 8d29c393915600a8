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

export function headersOf(target: Partial<RequestScope> | undefined): Record<string, string> {
  const scope = Object.entries({
    project: target?.project,
    dataset: target?.dataset,
    at: target?.at,
    fresh: target?.fresh?.toString(),
    session: target?.session,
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
  ].map((name) => {
    const value = header(name);
    try {
      return value ? decodeURIComponent(value) : undefined;
    } catch {
      throw new LodeError('BAD_INPUT', `The header ${name} is not valid percent-encoding. Write % as %25.`);
    }
  });
  if (fresh !== undefined && fresh !== 'true' && fresh !== 'false')
    throw new LodeError('BAD_INPUT', 'The header lode-fresh takes true or false.');
  return { project, dataset, at, fresh: fresh === 'true', session };
}
