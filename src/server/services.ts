import type { Caller } from '../core/caller.ts';
import type { Monitors } from '../ingest/freshness.ts';
import type { Ingester } from '../ingest/ingester.ts';
import type { PastGraphs } from '../ingest/past-graphs.ts';
import type { Relocation } from '../ingest/relocation.ts';
import type { Upkeep } from '../ingest/upkeep.ts';
import type { Memory } from '../knowledge/memory/memory.ts';
import type { SessionManager } from '../knowledge/sessions/session-manager.ts';
import type { Backlog } from '../query/search/background/backlog.ts';
import type { Fusion } from '../query/search/settings.ts';
import type { Copies } from '../store/notebook/copies.ts';
import type { Store } from '../store/store.ts';
import type { ScopeCache } from './scope/cache.ts';

/** `store`, `scopeCache` and `sessionManager` show only what the caller may see. */
export interface Services {
  caller: Caller;
  store: Store;
  copies: Copies;
  ingester: Ingester;
  relocation: Relocation;
  upkeep: Upkeep;
  pastGraphs: PastGraphs;
  monitors: Monitors;
  scopeCache: ScopeCache;
  backlog: Backlog;
  memory: Memory;
  sessionManager: SessionManager;
  fusion: Fusion;
  limits: Limits;
}

export interface Limits {
  depth: number;
  /** In a query's text. */
  tokens: number;
  /** Fields, each weighted by its depth, before the query runs. */
  cost: number;
  /** Nodes and entries in one answer, counted while it runs. */
  results: number;
  timeMs: number;
  bodyBytes: number;
  /** Of an upload, or a remote caller's backup, as it is sent. */
  uploadBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  depth: 16,
  tokens: 5000,
  cost: 50_000,
  results: 100_000,
  timeMs: 30_000,
  bodyBytes: 2 ** 20,
  uploadBytes: 2 ** 29,
};
