// Downloads Neo4j and, unless the JVM has its archive of classes, starts and stops it once to make that. The tests start
// Neo4j six times, and without the archive each start costs more than twice as much. It needs a build.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { messageOf } from '../dist/core/errors.js';
import { lodeCache } from '../dist/core/host/home.js';
import { classArchive } from '../dist/store/neo4j/class-archive.js';
import { install } from '../dist/store/neo4j/install.js';
import { openDatabase } from '../dist/store/neo4j/open.js';

const { NEO4J_URI: _, ...env } = process.env;
// This JVM ends before the optimising compiler has paid for itself.
env.JDK_JAVA_OPTIONS ??= '-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m';
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'lode-setup-'));
const options = { home, cache: lodeCache(env), env, onProgress: console.error, signal: new AbortController().signal };

try {
  const { java, jars } = await install(options);
  if (classArchive(options.cache, home, java, jars).isMissing) await loadClasses(await openDatabase(options));
  fs.rmSync(home, { recursive: true, force: true });
} catch (error) {
  // The tests that need no Neo4j, or are given one, can still run. The home stays, as the message names a log in it.
  console.error(messageOf(error));
}

/** The archive holds the classes that were loaded, and most are those that plan a statement. */
async function loadClasses(database) {
  const { Store } = await import('../dist/store/store.js');
  const { statement, statementsIn } = await import('../dist/store/statements.js');
  const store = new Store(database.connection);
  try {
    await store.prepare();
    for (const name of ['ingest/write/create', 'ingest/write/publish', ...statementsIn('query/export')])
      await store.driver.executeQuery(`EXPLAIN ${statement(name)}`);
  } finally {
    await store.close();
    await database.stop();
  }
}
