import { type UseQueryOptions, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { signOut, useCredentials } from './credentials.ts';
import { ApiError, post, type ScopeChoice } from './request.ts';

export type Answer<Data> = UseQueryResult<Data, ApiError>;

/** What the frame has chosen for the views. */
export interface Scope {
  project: string;
  dataset: string;
  /** Null follows the newest snapshot. */
  at: string | null;
  /** The number of the newest. */
  head: number;
  /** Whether it is a worktree's, which lies over another dataset. */
  hasBase: boolean;
}

export const ScopeContext = createContext<Scope | null>(null);

export function useScope(): Scope {
  return use(ScopeContext) as Scope;
}

type Variables = Record<string, unknown>;

interface Options {
  /** In place of the frame's dataset or moment. */
  scope?: ScopeChoice;
  enabled?: boolean;
  /** Milliseconds after which to ask again. */
  every?: number;
  /** Whether the last answer stays up while one for other variables loads, as it always does for another moment or limit. */
  keep?: boolean;
}

/** Asks within the frame's scope, and again when there is a new snapshot to follow. */
export function useAnswer<Data>(query: string, variables: Variables = {}, options: Options = {}): Answer<Data> {
  return useQuery(useQuestions()<Data>(query, variables, options));
}

/** Words questions for `useQueries`, where their number varies. */
export function useQuestions(): <Data>(
  query: string,
  variables: Variables,
  options?: Options,
) => UseQueryOptions<Data, ApiError> {
  const { token } = useCredentials();
  const chosen = use(ScopeContext);
  return (query, variables, { scope: other, enabled, every, keep } = {}) => {
    const scope = { project: chosen?.project, dataset: chosen?.dataset, at: chosen?.at, ...other };
    const subject = JSON.stringify([scope.project, scope.dataset, keep || { ...variables, limit: 0 }]);
    return {
      queryKey: [subject, query, variables, scope.at ?? { head: chosen?.head }],
      queryFn: ({ signal }) => ask(token ?? '', { query, variables }, scope, signal),
      placeholderData: (previous, earlier) => (earlier?.queryKey[0] === subject ? (previous as never) : undefined),
      // Asking again would put a spinner in place of the error each time.
      refetchInterval: ({ state }) => (state.error && !state.data ? false : every),
      enabled,
    };
  };
}

async function ask<Data>(token: string, body: object, scope: ScopeChoice, signal: AbortSignal): Promise<Data> {
  try {
    return await post<Data>('/graphql', token, { body, scope, signal });
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) signOut('The service no longer accepts your token.');
    throw error;
  }
}
