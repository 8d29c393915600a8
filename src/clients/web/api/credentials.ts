import { useSyncExternalStore } from 'react';
import { STORED } from '../../../core/browser-storage.ts';
import { answerCache } from './cache.ts';
import { requestToken } from './request.ts';

interface Credentials {
  token: string | null;
  /** Why the user is not signed in, unless by choice. */
  problem?: string;
}

let current: Credentials = { token: localStorage.getItem(STORED.token) };
const listeners = new Set<() => void>();

// Signing in or out in one tab holds for the others, and for GraphiQL.
addEventListener('storage', ({ key, newValue: token }) => {
  if (key === STORED.token)
    setCredentials({ token, problem: localStorage.getItem(STORED.problem) ?? 'You signed out in another tab.' });
});

export function useCredentials(): Credentials {
  return useSyncExternalStore(subscribe, () => current);
}

export function signIn(token: string): void {
  localStorage.removeItem(STORED.problem);
  localStorage.setItem(STORED.token, token);
  setCredentials({ token });
}

/** Leaves no copy of the token in the browser's storage. */
export function signOut(problem?: string): void {
  if (problem) localStorage.setItem(STORED.problem, problem);
  for (const [key, value] of Object.entries<string>(localStorage))
    if (key === STORED.scope || (current.token && value.includes(current.token))) localStorage.removeItem(key);
  setCredentials({ token: null, problem });
}

/** Trades the ticket that `lode ui` put in the fragment for a token. */
export async function redeemTicket(): Promise<void> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket');
  if (!ticket) return;
  history.replaceState(null, '', location.pathname + location.search);
  try {
    signIn(await requestToken(ticket));
  } catch {
    if (!current.token) signOut('That link has expired, or was used before.');
  }
}

function setCredentials(next: Credentials): void {
  // Another token may see other projects.
  if (next.token !== current.token) answerCache.clear();
  current = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
