import type { IncomingMessage, ServerResponse } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../core/caller.ts';
import { errorCode, messageOf } from '../core/errors.ts';
import type { HeadStart } from '../ingest/first/head-start.ts';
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
import { SnapshotFiles } from '../store/files/snapshot-files.ts';
import type { Database } from '../store/neo4j/database.ts';
import { Copies } from '../store/notebook/copies.ts';
import { copiesFolder } from '../store/notebook/places.ts';
import { Store } from '../store/store.ts';
import { findToken } from '../store/tokens.ts';
import { type Claim, claimScope, findMoved } from '../workspace/scope/scope.ts';
import type { Names } from './early/views.ts';
import { createApi } from './graphql/server.ts';
import { serveBackup } from './routes/backup.ts';
import { serveExport } from './routes/export.ts';
import { INGEST_ROUTE, serveIngest } from './routes/ingest.ts';
import { serveRestore } from './routes/restore.ts';
import { serveWatch } from './routes/watch.ts';
import { ScopeCache } from './scope/cache.ts';
import { selectAnswering, settleClaim } from './scope/dataset.ts';
import { refresh } from './scope/refresh.ts';
import { DEFAULT_LIMITS, type Limits, type Services } from './services.ts';

const REMOTE_SERVICES = 256;
/** The question that started the service goes first. */
const RESUME_AFTER_MS = 5000;

export interface App {
  handle(request: IncomingMessage, response: ServerResponse, caller: Caller): Promise<void>;
  /** Whose token this is, of those that were made for others. */
  identify(token: string): Promise<Caller | undefined>;
  /** Whether a question about this dataset has a snapshot to read. */
  hasSnapshot(names: Names): Promise<boolean>;
  /** Gives a folder its first snapshot, unless another run has by the time that it is this one's turn. */
  indexFirst(root: string): Promise<void>;
  /** How many index runs are under way, and how many passages wait for their vectors. */
  load(): { ingests: number; passages: number };
  isWatching(): boolean;
  /** Whether it indexes, or works in the background. */
  hasWork(): boolean;
  /** Grows whenever facts have been deleted. */
  deletions(): number;
  /** Throws unless Neo4j answers and is set up. */
  check(): Promise<void>;
  /** Brings back what the database has lost of observations, sessions and tokens, copies what it alone has, and follows moved folders. */
  recover(): Promise<void>;
  /** Starts the rounds of upkeep and takes up unfinished bodies and embedding. Both reach every dataset in the database. */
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
  headStart,
  search = searchSettings({ LODE_MODEL: 'off' }),
}: {
  database: Pick<Database, 'connection' | 'disk'>;
  /** A message is an error unless it says otherwise. */
  log: (message: string, level?: 'info') => void;
  openMcp: OpenMcp;
  limits?: Partial<Limits>;
  search?: SearchSettings;
  headStart?: HeadStart;
}): Promise<App> {
  const limits = { ...DEFAULT_LIMITS, ...given };
  const store = new Store(database.connection, database.disk);
  const copies = new Copies(store, copiesFolder(database), database.disk !== undefined, log);
  store.copies = copies;
  const monitors = new Monitors(store, headStart?.checker);
  const backlog: Backlog = new Backlog(store, search, () => ingester.running.size > 0, log);
  const memory = new Memory(store, backlog, log);
  const ingester = new Ingester(
    store,
    monitors,
    log,
    (dataset) => void [backlog.add(dataset), memory.add(dataset)],
    headStart,
  );
  const isExtracting = (): boolean => ingester.running.size > 0 || headStart?.isExtracting === true;
  if (headStart && database.disk)
    store.snapshotFiles = new SnapshotFiles(
      store,
      headStart.files,
      { idle: () => backlog.idleGate.wait(), isExtracting },
      log,
    );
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
  let isResuming = false;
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
    async hasSnapshot(names) {
      await relocation.catchUp();
      return selectAnswering(store, names).then(
        ({ head }) => head !== null,
        (error) => errorCode(error) !== 'NOT_INDEXED',
      );
    },
    async indexFirst(root) {
      const attempt = async (asked: Claim): Promise<void> => {
        await relocation.follow();
        const { claim } = await settleClaim(store, asked);
        await ingester.index(claim, undefined, { expect: 0 }).catch((error) => {
          if (errorCode(error) !== 'CONFLICT') throw error;
        });
      };
      await claimScope({ path: root }, attempt, { ownRoot: true });
    },
    load: () => ({
      ingests: ingester.running.size,
      passages: backlog.embedding.reduce((sum, { left }) => sum + (left ?? 0), 0),
    }),
    isWatching: () => ingester.watches.size > 0,
    hasWork: () =>
      ingester.running.size + store.bodies.loading.length > 0 || isResuming || backlog.hasWork || memory.hasWork,
    deletions: () => store.upkeep.deletions,
    async check() {
      await store.prepare();
      await store.read('store/catalog/ping');
    },
    async recover() {
      await copies.reconcile();
      await store.snapshotFiles?.reconcile();
      findMoved();
      await relocation.catchUp();
    },
    startUpkeep(options) {
      upkeep.start(options);
      timeouts.start();
      const failed = (error: unknown): void => log(`Background work could not be resumed: ${messageOf(error)}`);
      isResuming = true;
      const resumed = (): void => {
        isResuming = false;
      };
      resuming = setTimeout(() => backlog.resume().catch(failed).finally(resumed), RESUME_AFTER_MS);
    },
    resumeWatching: () => ingester.resumeWatching(),
    async close() {
      clearTimeout(resuming);
      await (await mcp)?.close();
      timeouts.stop();
      store.bodies.stopBackground();
      await Promise.all([upkeep.close(), ingester.close(), pastGraphs.close(), backlog.close()]);
      await Promise.all([memory.close(), sessionManager.close(), store.snapshotFiles?.close()]);
      if (!store.snapshotFiles) headStart?.files.sweep();
      await store.close();
    },
  };
}
