import { useMemo } from 'react';
import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

const BASE = import.meta.env.BASE_URL;
/** These say what is looked at, and so go along from one view to the next. */
const SCOPE_KEYS = ['project', 'dataset', 'at'];

export type View = '' | 'map' | 'explorer' | 'architecture' | 'routes' | 'changes' | 'review' | 'health' | 'sessions';

/** Values for the query string. An empty one removes its key. */
export type QueryValues = Record<string, string | number | null | undefined>;

/** All the state of a view is in its address. */
export interface Address {
  view: string;
  get(key: string): string | null;
  /** This address, with some values changed. */
  with(changes: QueryValues): string;
  /** A view of the same scope, from its start. */
  of(view: View, changes?: QueryValues): string;
  /** `replace` is for steps too small to go back through, such as a key press. */
  set(changes: QueryValues, options?: { replace: boolean }): void;
}

export function useAddress(): Address {
  const [path, search] = [usePathname(), useSearch()];
  return useMemo(() => {
    const values = new URLSearchParams(search);
    const scope = Object.fromEntries(SCOPE_KEYS.map((key) => [key, values.get(key)]));
    return {
      view: path.slice(BASE.length).replace(/\/$/, ''),
      get: (key) => values.get(key) || null,
      with: (changes) => hrefWith(path, search, changes),
      of: (view, changes) => hrefWith(BASE + view, '', { ...scope, ...changes }),
      // A delayed call must build on the address as it is by then.
      set: (changes, options) => navigate(hrefWith(location.pathname, location.search, changes), options),
    };
  }, [path, search]);
}

function hrefWith(path: string, search: string, changes: QueryValues): string {
  const values = new URLSearchParams(search);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === '') values.delete(key);
    else values.set(key, String(value));
  }
  return values.size > 0 ? `${path}?${String(values).replace(/%2F|%3A|%2C/g, decodeURIComponent)}` : path;
}
