import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findJava } from '../../../src/core/host/java.ts';
import { NEO4J_VERSION } from '../../../src/store/neo4j/download.ts';
import { runningJvm } from '../../../src/store/neo4j/leftover.ts';
import { openDatabase } from '../../../src/store/neo4j/open.ts';
import { fakeJava, script, tempFolder } from '../../support/processes.ts';

const SERVES = 'echo "now INFO  Started."; exec sleep 600';
const FETCHES = 'mkdir lib; touch lib/neo4j.jar';

/** Options for `openDatabase` on a machine whose Java and Maven are the given scripts. */
function machine({ java = SERVES, maven = FETCHES } = {}) {
  const root = tempFolder();
  if (maven) script(root, 'tools/mvn', maven);
  const env = {
    PATH: path.join(root, 'tools'),
    ROOT: root,
    LODE_JAVA: fakeJava(path.join(root, 'jdk'), '21.0.4', java),
  };
  return { root, home: path.join(root, 'home'), cache: path.join(root, 'cache'), env };
}

const unavailable = (pattern) => ({ code: 'UNAVAILABLE', message: expect.stringMatching(pattern) });

test('NEO4J_URI needs no Java, and writes nothing', async () => {
  const root = tempFolder();
  const env = { NEO4J_URI: 'bolt://127.0.0.1:1', NEO4J_PASSWORD: 'secret', NEO4J_DATABASE: 'code' };
  expect(await openDatabase({ home: root, cache: root, env })).toMatchObject({
    connection: { uri: env.NEO4J_URI, username: 'neo4j', password: 'secret', database: 'code' },
    browserUrl: null,
  });
  expect(fs.readdirSync(root)).toEqual([]);
});

describe('Java', () => {
  test('old ones in JAVA_HOME and on the PATH are passed over for one in a JVM folder', async () => {
    const root = tempFolder();
    fakeJava(`${root}/eight`, '1.8.0_402');
    fakeJava(`${root}/seventeen`, '17.0.15');
    const program = fakeJava(`${root}/jvm/temurin-21`, '21.0.4');
    const env = { JAVA_HOME: `${root}/eight`, PATH: `${root}/seventeen/bin` };

    expect(await findJava(env, [`${root}/jvm`])).toMatchObject({ program, version: 21 });
    await expect(findJava(env, [])).rejects.toMatchObject(unavailable(/only Java 8 at .* and Java 17 at .*Install/));
  });

  test('one that Neo4j supports goes before one that is only new enough', async () => {
    const root = tempFolder();
    fakeJava(`${root}/newest`, '26');
    fakeJava(`${root}/jvm/temurin-23`, '23.0.1');
    fakeJava(`${root}/jvm/temurin-21`, '21.0.4');
    const env = { JAVA_HOME: `${root}/newest` };
    expect(await findJava(env, [`${root}/jvm`])).toMatchObject({ version: 21 });
    expect(await findJava(env, [])).toMatchObject({ version: 26 });
  });

  test('none at all is named, with the fix', async () => {
    await expect(findJava({}, [])).rejects.toMatchObject(
      unavailable(/Java 21 or newer, and none was found.*LODE_JAVA/),
    );
  });

  test('LODE_JAVA is never passed over', async () => {
    const root = tempFolder();
    fakeJava(`${root}/old`, '17.0.15');
    fakeJava(`${root}/new`, '25');
    const finding = findJava({ LODE_JAVA: `${root}/old`, JAVA_HOME: `${root}/new` }, []);
    await expect(finding).rejects.toMatchObject(unavailable(/LODE_JAVA .* has only Java 17/));
  });
});

describe('the download', () => {
  test('a missing Maven is named, with the fix', async () => {
    await expect(openDatabase(machine({ maven: '' }))).rejects.toMatchObject(
      unavailable(/Maven is needed.*Install it/),
    );
  });

  test('a failure gives its cause and its log, and leaves nothing in the cache', async () => {
    const options = machine({ maven: `${FETCHES}; echo '[ERROR] Unknown host'; exit 1` });
    await expect(openDatabase(options)).rejects.toMatchObject(unavailable(/Unknown host\n.*download\.log$/));
    expect(fs.readdirSync(options.cache)).toEqual([]);
  });

  test('an interruption leaves nothing in the cache', async () => {
    const options = machine({ maven: `${FETCHES}; touch "$ROOT/fetching"; exec sleep 600` });
    const interrupt = new AbortController();
    const opening = openDatabase({ ...options, signal: interrupt.signal });
    await expect.poll(() => fs.existsSync(`${options.root}/fetching`), { timeout: 60_000 }).toBe(true);
    interrupt.abort(new Error('Interrupted'));
    await expect(opening).rejects.toThrow('Interrupted');
    expect(fs.readdirSync(options.cache)).toEqual([]);
  });

  test('two homes at once share one', async () => {
    const options = machine({ maven: `echo run >> "$ROOT/runs"; sleep 1; ${FETCHES}` });
    const databases = await Promise.all(
      ['a', 'b'].map((name) => openDatabase({ ...options, home: options.home + name })),
    );
    await Promise.all(databases.map((database) => database.stop()));
    expect(fs.readFileSync(`${options.root}/runs`, 'utf8')).toBe('run\n');
    expect(fs.readdirSync(options.cache)).toEqual([`neo4j-${NEO4J_VERSION}`]);
  });
});

describe('the process', () => {
  test('a bad size is refused by name', async () => {
    const options = machine();
    await expect(openDatabase({ ...options, env: { ...options.env, LODE_NEO4J_HEAP: 'lots' } })).rejects.toMatchObject({
      code: 'BAD_INPUT',
      message: 'LODE_NEO4J_HEAP must be a size such as 512m or 4g, not "lots".',
    });
  });

  test('a death at the start gives its root cause and its log', async () => {
    const java = 'echo "ERROR Failed to start"; echo "Caused by: No space left on device"; exit 1';
    await expect(openDatabase(machine({ java }))).rejects.toMatchObject(
      unavailable(/died while starting: No space left on device\nThe log is .*neo4j\.log/),
    );
  });

  test('a crash loop ends in an error', async () => {
    const options = machine({ java: `[ -e "$ROOT/ran" ] && exit 1; touch "$ROOT/ran"; ${SERVES}` });
    const progress = [];
    const database = await openDatabase({ ...options, onProgress: (message) => progress.push(message) });
    process.kill(runningJvm(options.home).pid, 'SIGKILL');
    await expect.poll(() => progress, { timeout: 60_000 }).toContain('Restarting Neo4j');
    await expect(database.ready()).rejects.toMatchObject(unavailable(/died 4 times in a row/));
    await database.stop();
  });

  test('a home has one at a time, and keeps its ports and password for the next', async () => {
    const options = machine();
    const first = await openDatabase(options);
    await expect(openDatabase(options)).rejects.toMatchObject({ code: 'REFUSED' });
    await first.stop();
    await expect(first.ready()).rejects.toMatchObject({ code: 'UNAVAILABLE' });

    const second = await openDatabase(options);
    await second.stop();
    expect(second.connection).toEqual(first.connection);
    expect(second.browserUrl).toBe(first.browserUrl);
  });
});
