import { setting } from '../../core/settings.ts';
import { type Database, type DatabaseOptions, externalConnection } from './database.ts';
import { Disk } from './disk.ts';
import { install } from './install.ts';
import { stopLeftoverJvm } from './leftover.ts';
import { startManaged } from './managed.ts';

/** The server that `NEO4J_URI` names, else a private Neo4j that is installed if need be, started, and kept running. Only its start waits for its `turn`. */
export async function openDatabase(options: DatabaseOptions, turn?: Promise<void>): Promise<Database> {
  const { home, cache, env, settings = {}, onProgress = () => {}, signal = new AbortController().signal } = options;
  const connection = externalConnection(env);
  if (connection) return { connection, browserUrl: null, ready: async () => {}, stop: async () => {} };

  const context = { home, cache, env, settings, onProgress, signal };
  // Read first, so that a bad value is refused before any download.
  const memory = { heap: setting('LODE_NEO4J_HEAP', env), pageCache: setting('LODE_NEO4J_PAGE_CACHE', env) };
  const disk = new Disk(home, setting('LODE_DISK_RESERVE', env));
  const { java, jars } = await install(context);
  await stopLeftoverJvm(home);
  await turn;
  signal.throwIfAborted();
  return startManaged(context, { java, jars, memory, disk });
}
