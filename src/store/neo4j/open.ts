import { externalConnection, type Neo4jConnection } from './connection.ts';
import { Disk } from './disk.ts';
import { downloadChoice, install } from './install.ts';
import { stopLeftoverJvm } from './leftover.ts';
import { startManaged } from './managed.ts';
import { diskReserve, type MemorySizes, memorySettings } from './settings.ts';

/** The server that `NEO4J_URI` names, else a private Neo4j that is installed if need be, started, and kept running. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const { home, cache, env, settings = {}, onProgress = () => {}, signal = new AbortController().signal } = options;
  const connection = externalConnection(env);
  if (connection) return { connection, browserUrl: null, ready: async () => {}, stop: async () => {} };

  const context = { home, cache, env, settings, onProgress, signal };
  const { memory, reserve } = privateSettings(env);
  const { java, jars } = await install(context);
  await stopLeftoverJvm(home);
  return startManaged(context, { java, jars, memory, disk: new Disk(home, reserve) });
}

/** Checks every setting of the private Neo4j, so that a bad one is refused before any download. */
export function privateSettings(env: NodeJS.ProcessEnv): { memory: MemorySizes; reserve: number } {
  downloadChoice(env);
  return { memory: memorySettings(env), reserve: diskReserve(env) };
}

export interface DatabaseOptions {
  home: string;
  cache: string;
  env: NodeJS.ProcessEnv;
  /** More settings for the private Neo4j. */
  settings?: Record<string, string>;
  /** Told of each slow step, later restarts included. The messages hold no path or secret. */
  onProgress?: (message: string) => void;
  /** Cancels the download or the first start. */
  signal?: AbortSignal;
}

export interface Database {
  connection: Neo4jConnection;
  browserUrl: string | null;
  /** Only the private Neo4j's is known. */
  disk?: Disk;
  /** Waits while a killed database restarts. Rejects once it is stopped, or has died too often. */
  ready(): Promise<void>;
  stop(): Promise<void>;
}
