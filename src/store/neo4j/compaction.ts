import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { freeBytes, MB } from '../../core/host/disk.ts';
import { Connection, copyDatabase } from './copy.ts';
import type { Database, DatabaseOptions } from './database.ts';
import { openDatabase } from './open.ts';
import { compactingHome, replaceStore, shareLogin, storeSize } from './store-folder.ts';

/* Neo4j uses the room of what is deleted again, but never gives it back. Only a copy into a new store does. */

/** The size of a record in Neo4j's store format. */
const EDGE_BYTES = 34;
const NODE_BYTES = 15;
const MIN_GAIN = 16 * MB;

/** How many nodes and edges a compaction would copy. Undefined unless it would free half of the store, and the disk has room. */
export async function planCompaction(home: string, { connection }: Database): Promise<number | undefined> {
  const folder = path.join(home, 'neo4j');
  const files = path.join(folder, 'data', 'databases', 'neo4j');
  const records = ['nodestore', 'relationshipstore'].reduce(
    (sum, name) => sum + (attempt(() => fs.statSync(path.join(files, `neostore.${name}.db`)).size) ?? 0),
    0,
  );
  const whole = storeSize(folder);
  if (whole < MIN_GAIN) return undefined;
  const own = new Connection(connection);
  const { nodes, edges } = await own.size().finally(() => own.close());
  const used = (nodes * NODE_BYTES + edges * EDGE_BYTES) / records;
  return used < 0.5 && (1 - used) * whole >= MIN_GAIN && freeBytes(folder) > whole ? nodes + edges : undefined;
}

/**
 * Copies the private database into a new store, stops it, and puts that in its place. Nothing may write meanwhile.
 * If it fails or is cut short at any point, the old store stays.
 */
export async function compact(database: Database, options: DatabaseOptions & { signal: AbortSignal }): Promise<void> {
  const [folder, home] = [path.join(options.home, 'neo4j'), compactingHome(path.join(options.home, 'neo4j'))];
  try {
    shareLogin(folder, path.join(home, 'neo4j'));
    const second = await openDatabase({ ...options, home });
    const [from, to] = [new Connection(database.connection), new Connection(second.connection)];
    try {
      await copyDatabase(from, to, options.signal);
    } finally {
      await Promise.all([from.close(), to.close()]);
      await second.stop();
    }
    await database.stop();
    replaceStore(folder, path.join(home, 'neo4j'));
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
