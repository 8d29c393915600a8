import { setting } from '../../core/settings.ts';
import type { Disk } from './disk.ts';

export interface Database {
  connection: Neo4jConnection;
  browserUrl: string | null;
  /** Only the private Neo4j's is known. */
  disk?: Disk;
  /** Whether its files have been deleted under it. The next start makes a new one. */
  isDeleted?(): boolean;
  /** Waits while a killed database restarts. Rejects once it is stopped, or has died too often. */
  ready(): Promise<void>;
  stop(): Promise<void>;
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

/** What a driver needs to reach a database. */
export interface Neo4jConnection {
  uri: string;
  username: string;
  password: string;
  /** Without one, it is `neo4j` or, if there is none of that name, the user's home database. */
  database?: string;
}

/** The server that `NEO4J_URI` names, or null when the managed one is wanted. */
export function externalConnection(env: NodeJS.ProcessEnv): Neo4jConnection | null {
  const uri = setting('NEO4J_URI', env);
  if (!uri) return null;
  return {
    uri,
    username: setting('NEO4J_USERNAME', env),
    password: setting('NEO4J_PASSWORD', env) ?? '',
    database: setting('NEO4J_DATABASE', env),
  };
}
