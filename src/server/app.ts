import type { IncomingMessage, ServerResponse } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../core/caller.ts';
import { messageOf } from '../core/errors.ts';
import { Monitors } from '../ingest/freshness.ts';
import { Ingester } from '../ingest/ingester.ts';
import { PastGraphs } from '../ingest/past-graphs.ts';
import { Relocation } from '../ingest/relocation.ts';
import { Upkeep } from '../ingest/upkeep.ts';
import { Memory } from '../knowledge/memory/memory.ts';
import { SessionManager } from '../knowledge/sessions/session-manager.ts';
import { Timeouts } from '../knowledge/sessions/timeouts.ts';
import { Backlog } from '../query/search/background/backlog.ts';
import { type SearchSettings, searchSettings } from '../query/search/settings.ts';
import type { Database } from '../store/neo4j/database.ts';
import { Copies, copiesFolder } from '../store/notebook/copies.ts';
import { Store } from '../store/store.ts';
import { findToken } from '../store/tokens.ts';
import { findMoved } from '../workspace/scope/scope.ts';
import { createApi } from './graphql/server.ts';
import { serveBackup } from './routes/backup.ts';
import { serveExport } from './routes/export.ts';
import { INGEST_ROUTE, serveIngest } from './routes/ingest.ts';
import { serveRestore } from './routes/restore.ts';
import { serveWatch } from './routes/watch.ts';
import { ScopeCache } from './scope/cache.ts';
import { refresh } from './scope/refresh.ts';
import { DEFAULT_LIMITS, type Limits, type Services } from './services.ts';

const REMOTE_SERVICES = 256;
/** The question that started the service goes first. */
const RESUME_AFTER_MS = 5000;

export interface App {
  handle(request: IncomingMessage, response: ServerResponse, caller: Caller): Promise<void>;
  /** Whose token this is, of those that were made for others. */
  identify(token: string): Promise<Caller | undefined>;
  /** How many index runs are under way, and how many passages wait for their vectors. */
  load(): { ingests: number; passages: number };
  /** Whether it watches a folder, or works in the background. */
  hasWork(): boolean;
  /** Throws unless Neo4j answers and is set up. */
  check(): Promise<void>;
  /** Brings back what the database has lost of observations, sessions and tokens, copies what it alone has, and follows moved folders. */
  recover(): Promise<void>;
  /** Starts the rounds of upkeep and takes up unfinished embedding. Both reach every dataset in the database. */
  startUpkeep(options: { thins: boolean }): void;
  /** Takes up the watches that this home had. */
  resumeWatching(): Promise<void>;
  close(): Promise<void>;
}

/** What serves `/mcp`. It is a client of the API like any other, so the entry point hands it in. */
export type OpenMcp = (maxBodyBytes: number, log: (message: string) => void) => Promise<McpEndpoint>;
type McpEndpoint = Pick<App, 'handle' | 'close'>;

/** Puts the store, the ingester and the API together. It does not listen. */
export async function openApp({
  database,
  log,
  openMcp,
  limits: given,
  search = searchSettings({ LODE_MODEL: 'off' }),
}: {
  database: Pick<Database, 'connection' | 'disk'>;
  /** A message is an error unless it says otherwise. */
  log: (message: string, level?: 'info') => void;
  openMcp: OpenMcp;
  limits?: Partial<Limits>;
  search?: SearchSettings;
}): Promise<App> {
  const limits = { ...DEFAULT_LIMITS, ...given };
  const store = new Store(database.connection, database.disk);
  const copies = new Copies(store, copiesFolder(database), database.disk !== undefined, log);
  store.copies = copies;
  const monitors = new Monitors(store);
  const backlog: Backlog = new Backlog(store, search, () => ingester.running.size > 0, log);
  const memory = new Memory(store, backlog, log);
  const ingester = new Ingester(store, monitors, log, (dataset) => void [backlog.add(dataset), memory.add(dataset)]);
  const servicesOn = (
    store: Store,
    scopeCache: ScopeCache,
  ): Pick<Services, 'store' | 'scopeCache' | 'sessionManager'> => ({
    store,
    scopeCache,
    sessionManager: new SessionManager(store, memory, {
      check: (dataset) => monitors.checkHead(dataset),
      refresh: ({ project, dataset, id }) =>
        refresh({ store, scopeCache, monitors, ingester }, { project, dataset, session: id }),
    }),
  });
  const own = servicesOn(store, new ScopeCache(store));
  const { sessionManager } = own;
  const timeouts = new Timeouts(store, sessionManager, log);
  const upkeep = new Upkeep(store, ingester, log);
  const relocation = new Relocation(store, ingester, backlog.signal, log);
  const pastGraphs = new PastGraphs();
  const common = {
    copies,
    relocation,
    pastGraphs,
    monitors,
    ingester,
    upkeep,
    limits,
    backlog,
    fusion: search.fusion,
    memory,
  };
  /** By the projects that they show. */
  const remoteServices = new LRUCache<string, typeof own>({
    max: REMOTE_SERVICES,
    memoMethod(projects) {
      const seen = store.seenFrom({ projects: JSON.parse(projects) });
      return servicesOn(seen, own.scopeCache.of(seen));
    },
  });
  const api = await createApi({ limits, store }, log);
  let mcp: Promise<McpEndpoint> | undefined;
  let resuming: NodeJS.Timeout | undefined;
  return {
    async handle(request, response, caller) {
      await relocation.catchUp();
      const visible = caller.isLocal ? own : remoteServices.memo(JSON.stringify(caller.projects));
      const services: Services = { ...common, ...visible, caller };
      const route = request.url?.split('?')[0];
      const ingest = INGEST_ROUTE.exec(route ?? '');
      if (ingest) await serveIngest(services, request, response, ingest);
      else if (request.method === 'GET' && route === '/export') await serveExport(services, request, response);
      else if (request.method === 'GET' && route === '/watch') await serveWatch(services, request, response);
      else if (request.method === 'GET' && route === '/backup') await serveBackup(services, request, response);
      else if (request.method === 'POST' && route === '/restore') await serveRestore(services, request, response);
      else if (route === '/mcp') {
        mcp ??= openMcp(limits.bodyBytes, log);
        await (await mcp).handle(request, response, caller);
      } else await api(request, response, { services });
    },
    async identify(token) {
      const found = await findToken(store, token);
      return found && { ...found, isLocal: false };
    },
    load: () => ({
      ingests: ingester.running.size,
      passages: backlog.embedding.reduce((sum, { left }) => sum + (left ?? 0), 0),
    }),
    hasWork: () => ingester.watches.size + ingester.running.size + backlog.embedding.length > 0,
    async check() {
      await store.prepare();
      await store.read('store/catalog/ping');
    },
    async recover() {
      await copies.reconcile();
      findMoved();
      await relocation.catchUp();
    },
    startUpkeep(options) {
      upkeep.start(options);
      timeouts.start();
      const failed = (error: unknown): void => log(`Embedding could not be resumed: ${messageOf(error)}`);
      resuming = setTimeout(() => backlog.resume().catch(failed), RESUME_AFTER_MS);
    },
    resumeWatching: () => ingester.resumeWatching(),
    async close() {
      clearTimeout(resuming);
      await (await mcp)?.close();
      timeouts.stop();
      await Promise.all([upkeep.close(), ingester.close(), pastGraphs.close(), backlog.close()]);
      await Promise.all([memory.close(), sessionManager.close()]);
      await store.close();
    },
  };
}
