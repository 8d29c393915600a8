import { skipToken, type UseQueryOptions, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { TypedDocument } from '../../shared/typed-document.ts';
import type { Dataset } from './catalog.ts';
import { signOut, useCredentials } from './credentials.ts';
import { ApiError, request, type ScopeChoice } from './request.ts';

export type Answer<Data> = UseQueryResult<Data, ApiError>;

/** What the frame has chosen for the views. */
export interface Scope {
  project: string;
  dataset: string;
  /** Null follows the newest snapshot. */
  at: string | null;
  /** Those of the project. A worktree that is not indexed yet is not among them. */
  datasets: Dataset[];
  /** Differs whenever an answer may. It is part of each answer's key, so none outlasts what it rests on. */
  revision: string;
}

export const ScopeContext = createContext<Scope | null>(null);

export function useScope(): Scope {
  return use(ScopeContext) as Scope;
}

interface Options {
  /** In place of the frame's dataset or moment. */
  scope?: ScopeChoice;
  /** Milliseconds after which to ask again. */
  pollMs?: number;
  /** Whether the last answer stays up while one for other variables loads, as it always does for another moment or limit. */
  keepPrevious?: boolean;
}

/** Asks within the frame's scope, and again when the project changes. With null for its variables, it does not ask. */
export function useAnswer<Data, Variables>(
  query: TypedDocument<Data, Variables>,
  variables: NoInfer<Variables> | null,
  options?: Options,
): Answer<Data> {
  return useQuery(useQueryOptions()(query, variables, options));
}

/** Gives what `useQueries` takes for one operation, for a view in which their number varies. */
export function useQueryOptions(): <Data, Variables>(
  query: TypedDocument<Data, Variables>,
  variables: NoInfer<Variables> | null,
  options?: Options,
) => UseQueryOptions<Data, ApiError> {
  const token = useCredentials().token ?? '';
  const chosen = use(ScopeContext);
  return (query, variables, { scope: other, pollMs, keepPrevious } = {}) => {
    const scope = { project: chosen?.project, dataset: chosen?.dataset, at: chosen?.at, ...other };
    const subject = JSON.stringify([scope.project, scope.dataset, keepPrevious || { ...variables, limit: 0 }]);
    return {
      queryKey: [subject, query, variables, scope.at, chosen?.revision],
      queryFn:
        variables === null
          ? skipToken
          : ({ signal }) => request(query, variables, { token, scope, signal }).catch(signOutIfRefused),
      placeholderData: (previous, earlier) => (earlier?.queryKey[0] === subject ? (previous as never) : undefined),
      // Asking again would put a spinner in place of the error each time. `useRetries` knows when that is worth it.
      refetchInterval: ({ state }) => (chosen && state.error && !state.data ? false : pollMs),
    };
  };
}

function signOutIfRefused(error: unknown): never {
  if (error instanceof ApiError && error.status === 401) signOut('The service no longer accepts your token.');
  throw error;
}
