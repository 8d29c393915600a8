import { useSyncExternalStore } from 'react';
import { answerCache } from './cache.ts';
import { requestToken } from './request.ts';

const KEY = 'lode-token';

interface Credentials {
  token: string | null;
  /** Why the user is not signed in, unless by choice. */
  problem?: string;
}

let current: Credentials = { token: localStorage.getItem(KEY) };
const listeners = new Set<() => void>();

// Signing in or out in one tab holds for the others.
addEventListener('storage', ({ key, newValue }) => key === KEY && setCredentials({ token: newValue }));

export function useCredentials(): Credentials {
  return useSyncExternalStore(subscribe, () => current);
}

export function signIn(token: string): void {
  localStorage.setItem(KEY, token);
  setCredentials({ token });
}

export function signOut(problem?: string): void {
  localStorage.removeItem(KEY);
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
