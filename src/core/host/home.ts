import path from 'node:path';
import envPaths from 'env-paths';
import { setting } from '../settings.ts';

const platformFolders = envPaths('lodegraph', { suffix: '' });

/** Holds the database, credentials, logs and the service's address. */
export function lodeHome(env: NodeJS.ProcessEnv = process.env): string {
  return path.resolve(setting('LODE_HOME', env) ?? platformFolders.data);
}

/** Holds downloads, which any number of homes share. */
export function lodeCache(env: NodeJS.ProcessEnv = process.env): string {
  return path.resolve(setting('LODE_CACHE', env) ?? platformFolders.cache);
}
