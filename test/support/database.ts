import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { lodeCache } from '../../src/core/host/home.ts';
import type { Neo4jConnection } from '../../src/store/neo4j/database.ts';
import { NEO4J_VERSION } from '../../src/store/neo4j/download.ts';
import { openDatabase } from '../../src/store/neo4j/open.ts';
import { PRIVACY_SETTINGS } from '../../src/store/neo4j/settings.ts';

/** Tests fill and empty the database all the time, and at each swing Neo4j would plan every statement again. */
const SETTINGS = { 'dbms.cypher.min_replan_interval': '1h' };

/** This JVM lives long enough for the optimising compiler, whose own time falls sharply when it inlines less. */
const JVM_OPTIONS = [
  '-XX:+IgnoreUnrecognizedVMOptions',
  '-XX:TieredStopAtLevel=4',
  '-XX:MaxInlineLevel=4',
  '-XX:FreqInlineSize=80',
  '-XX:InlineSmallCode=600',
  '-XX:LoopOptsCount=5',
  '-XX:+UseTransparentHugePages',
];

/** The server that LODE_TEST_NEO4J_URI names, else a container if one starts, else a managed Neo4j. */
export async function startTestDatabase(): Promise<TestDatabase> {
  const { LODE_TEST_NEO4J_URI: uri, LODE_TEST_NEO4J_PASSWORD: password = '' } = process.env;
  if (uri) return { connection: { uri, username: 'neo4j', password }, stop: async () => {} };
  const dockerAnswers = spawnSync('docker', ['info'], { stdio: 'ignore', timeout: 10_000 }).status === 0;
  if (!dockerAnswers) return startManaged();
  // Docker's command follows contexts, as Colima's, whose socket testcontainers does not find.
  return startContainer().catch((error) => {
    console.error(`No container could be started (${error.message}), so the tests use a private Neo4j.`);
    return startManaged();
  });
}

interface TestDatabase {
  connection: Neo4jConnection;
  stop(): Promise<void>;
}

/**
 * This process's environment, less the settings that would point a test at a developer's own database or service.
 * Upkeep is off, since one test's service would thin the datasets of the others, and so is the model.
 */
export function isolatedEnv(): NodeJS.ProcessEnv {
  const personal = /^(NEO4J_|LODE_(MODEL|SEARCH)|LODE_(HOME|URL|TOKEN|PORT)$)/;
  const shared = Object.entries(process.env).filter(([name]) => !personal.test(name));
  return { ...Object.fromEntries(shared), LODE_UPKEEP: 'off', LODE_MODEL: 'off' };
}

async function startContainer(): Promise<TestDatabase> {
  const { Neo4jContainer } = await import('@testcontainers/neo4j');
  const variable = (setting: string) => `NEO4J_${setting.replaceAll('_', '__').replaceAll('.', '_')}`;
  const settings = Object.entries({ ...PRIVACY_SETTINGS, ...SETTINGS }).map(([name, value]) => [variable(name), value]);
  const password = randomUUID();
  const container = await new Neo4jContainer(`neo4j:${NEO4J_VERSION}-community`)
    .withPassword(password)
    .withEnvironment(Object.fromEntries(settings))
    .start();
  return {
    connection: { uri: container.getBoltUri(), username: container.getUsername(), password, database: 'neo4j' },
    async stop() {
      await container.stop();
    },
  };
}

async function startManaged(): Promise<TestDatabase> {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'lode-test-'));
  const database = await openDatabase({
    home,
    cache: lodeCache(),
    env: { ...isolatedEnv(), JDK_JAVA_OPTIONS: [process.env.JDK_JAVA_OPTIONS, ...JVM_OPTIONS].join(' ') },
    settings: SETTINGS,
    onProgress: console.error,
  });
  return {
    connection: database.connection,
    async stop() {
      await database.stop();
      fs.rmSync(home, { recursive: true, force: true });
    },
  };
}
