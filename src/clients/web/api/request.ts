import type { TypedDocument } from '../../shared/typed-document.ts';

/** What an operation reads. */
export interface ScopeChoice {
  project?: string;
  dataset?: string;
  at?: string | null;
}

/** A failure that the service reported, or `UNREACHABLE` if it did not answer. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status = 0,
    /** Symbols that may have been meant. */
    readonly alternatives: string[] = [],
  ) {
    super(message);
  }
}

interface Reply<Data> {
  data?: Data;
  errors?: {
    message: string;
    extensions?: { code?: string; suggestions?: string[]; candidates?: { fqn: string }[] };
  }[];
}

interface RequestOptions {
  token: string;
  scope?: ScopeChoice;
  signal?: AbortSignal;
}

/** Sends one GraphQL operation to the service. */
export function request<Data, Variables>(
  query: TypedDocument<Data, Variables>,
  variables: NoInfer<Variables>,
  options: RequestOptions,
): Promise<Data> {
  return post('/graphql', options, { query, variables });
}

/** The token that a ticket of `lode ui` stands for. */
export async function requestToken(ticket: string): Promise<string> {
  return (await post<{ token: string }>('/sign-in', { token: ticket })).token;
}

async function post<Data>(path: string, { token, scope, signal }: RequestOptions, body?: object): Promise<Data> {
  const headers = new Headers({ authorization: `Bearer ${token}`, 'content-type': 'application/json' });
  for (const [name, value] of Object.entries(scope ?? {}))
    if (value) headers.set(`lode-${name}`, encodeURIComponent(value));
  const response = await fetch(path, { method: 'POST', headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new ApiError('UNREACHABLE', 'The service does not answer. If it was stopped, `lode ui` starts it again.');
  });
  const { data, errors: [error] = [] }: Reply<Data> = await response.json().catch(() => ({}));
  if (data && !error) return data;
  const { code = 'INTERNAL', suggestions, candidates } = error?.extensions ?? {};
  const message = error?.message ?? `The service answered with status ${response.status}.`;
  throw new ApiError(code, message, response.status, suggestions ?? candidates?.map(({ fqn }) => fqn));
}
