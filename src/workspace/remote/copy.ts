import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Gap } from '../../core/graph/gaps.ts';
import { lodeCache, lodeHome } from '../../core/host/home.ts';
import { sha256, sourceKey } from '../scope/ids.ts';
import { readState, writeState } from '../scope/state-file.ts';

/**
 * A clone or a crawled site lies in `sources/<key>/files` of the cache, with this beside it as `fetched.json`. That is all
 * that the service knows of it, so nothing that a client sends can make the service fetch.
 */
export interface Fetched {
  by: 'clone' | 'crawl';
  /** It holds no credentials. */
  address: string;
  /** When the files were last compared with the address, in milliseconds. */
  time: number;
  gaps: Gap[];
}

const FILES = 'files';
const RECORD = 'fetched.json';

/** The root of a dataset's copy. Homes share the cache, and each dataset has its own so that it can go with the dataset. */
export function copyRoot(project: string, dataset: string, identity: string): string {
  const sources = path.join(lodeCache(), 'sources');
  mkdirSync(sources, { recursive: true, mode: 0o700 });
  const key = sha256(JSON.stringify([lodeHome(), project, dataset, identity])).slice(0, 24);
  return path.join(realpathSync.native(sources), key, FILES);
}

export function recordFetch(root: string, fetched: Fetched): void {
  writeState(path.join(root, '..', RECORD), { ...fetched, sourceKey: sourceKey(root) });
}

/** Undefined for any folder but a copy. The key keeps a repository from passing off a folder of its own as one. */
export function lastFetch(root: string): Fetched | undefined {
  if (path.basename(root) !== FILES) return undefined;
  const record = readState<Fetched & { sourceKey: string }>(path.join(root, '..', RECORD), ['address', 'sourceKey']);
  return record?.sourceKey === sourceKey(root) ? record : undefined;
}

/** Deletes the copy at a root, and leaves any other folder alone. */
export function removeCopy(root: string): void {
  if (lastFetch(root)) rmSync(path.dirname(root), { recursive: true, force: true });
}
