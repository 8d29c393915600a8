import { LodeError } from './errors.ts';

const MAX_DEPTH = 100;

export interface Paging {
  limit: number;
  offset: number;
}

export interface Page<Item> {
  /** Ignores the limit. */
  total: number;
  /** Whether more follow this page. */
  truncated: boolean;
  items: Item[];
}

export function pageOf<Item>(items: readonly Item[], { limit, offset }: Paging): Page<Item> {
  checkPaging({ limit, offset });
  return { total: items.length, truncated: offset + limit < items.length, items: items.slice(offset, offset + limit) };
}

export function checkPaging({ limit, offset }: Paging): void {
  if (!(limit >= 0 && offset >= 0)) throw new LodeError('BAD_INPUT', 'The limit and offset must be 0 or more.');
}

export function checkDepth(depth: number, least = 1): void {
  if (!(depth >= least && depth <= MAX_DEPTH))
    throw new LodeError('BAD_INPUT', `The depth must be from ${least} to ${MAX_DEPTH}, not ${depth}.`);
}
