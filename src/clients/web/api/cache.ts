import { QueryClient } from '@tanstack/react-query';
import { ApiError } from './request.ts';

/** The answers so far. `follow.ts` has them asked again when they may be out of date. */
export const answerCache = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 30_000,
      // The service is usually on this machine, and answers without a network.
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && error instanceof ApiError && [429, 503].includes(error.status),
    },
  },
});
