import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { expect, inject, onTestFinished, test } from 'vitest';
import { examine } from '../../../src/clients/cli/doctor/command.ts';
import { checkNode } from '../../../src/clients/cli/doctor/machine.ts';
import { checkSettings } from '../../../src/clients/cli/doctor/service.ts';
import { tryLock } from '../../../src/core/host/lock.ts';
import { thisRelease } from '../../../src/core/host/package.ts';
import { serviceLock, writeRecord } from '../../../src/server/process/record.ts';
import { FORMAT_VERSION } from '../../../src/store/migrations.ts';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { fakeJava, script, tempFolder } from '../../support/processes.ts';

const app = useApp();

/** The settings of a machine that has all it needs, and has never run Lodegraph. */
function machine() {
  const root = tempFolder();
  script(root, 'tools/git', 'echo git version 2.39.5');
  for (const tool of ['mvn', 'go', 'python', 'cargo', 'dotnet']) script(root, `tools/${tool}`, `touch "${root}/ran"`);
  const env = {
    PATH: `${root}/tools`,
    LODE_JAVA: fakeJava(`${root}/jdk`, '21.0.4'),
    LODE_HOME: `${root}/home`,
    LODE_CACHE: `${root}/cache`,
    LODE_DISK_RESERVE: '1m',
  };
  return { root, env };
}

/** Each check as one line, by its name. */
async function report(env) {
  const checks = await examine(env);
  return Object.fromEntries(checks.map(({ name, status, detail, fix }) => [name, `${status}: ${detail} ${fix ?? ''}`]));
}

test('a good machine passes, and nothing is started or written', async () => {
  const { root, env } = machine();
  const { ok, checks } = await useLocalCli(root, env).json('doctor');
  expect(ok).toBe(true);
  expect(checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(checks.map(({ name }) => name)).toEqual(expect.arrayContaining(['java', 'store', 'model', 'go-toolchain']));
  expect(fs.readdirSync(root)).toEqual(['jdk', 'tools']);
});

test('a failure is printed with its fix, and the status is 1', async () => {
  const { root, env } = machine();
  const { status, stdout } = await useLocalCli(root, { ...env, PATH: '' }).lode('doctor');
  expect(status).toBe(1);
  expect(stdout).toMatch(/failed +git +git is not on the PATH\.\n +Fix: Install git/);
  expect(stdout).toMatch(/failed +neo4j .*\n +Fix: Install Maven.*LODE_DOWNLOAD=on/);
  expect(stdout).toMatch(/warning +rust-toolchain .*\n +Fix: To index Rust/);
  expect(stdout).toContain('2 checks failed.');
});

test('each fault is found by its own check', async () => {
  const { root, env } = machine();
  script(root, 'tools/git', 'echo git version 2.9.5');
  expect(
    await report({
      ...env,
      LODE_JAVA: fakeJava(`${root}/old`, '17.0.1'),
      LODE_CACHE: `${root}/tools/git/cache`,
      LODE_DISK_RESERVE: '999999999g',
      LODE_NEO4J_HEAP: 'lots',
      LODE_MODEL: `${root}/tools`,
    }),
  ).toMatchObject({
    git: expect.stringMatching(/^failed: git 2.9.5 is too old/),
    java: expect.stringMatching(/^failed: .*only Java 17.*Point LODE_JAVA/),
    home: expect.stringMatching(/^ok/),
    cache: expect.stringMatching(/^failed: .*not a folder.*LODE_CACHE/),
    disk: expect.stringMatching(/^failed: .*LODE_DISK_RESERVE/),
    settings: expect.stringMatching(/^failed: LODE_NEO4J_HEAP/),
    model: expect.stringMatching(/^warning: .*no tokenizer.json/),
  });
  expect(['20.9.0', '20.19.0', '22.1.0'].map((each) => checkNode(each).status)).toEqual(['failed', 'ok', 'ok']);
});

test.each(['LODE_PORT', 'LODE_INDEXER_TIMEOUT', 'LODE_IDLE_STOP', 'LODE_UPLOAD_LIMIT'])('a bad %s is named', (name) => {
  expect(checkSettings({ [name]: 'soon' })).toMatchObject({ status: 'failed', detail: expect.stringContaining(name) });
});

test('the local service is compared with this release, and its store too', async () => {
  const { env } = machine();
  const home = env.LODE_HOME;
  fs.mkdirSync(`${home}/neo4j/data`, { recursive: true });
  const health = { instance: 'a', state: 'ready', phase: 'Ready', isStalled: false };
  let isReady = true;
  const server = http.createServer(({ url }, response) =>
    response.writeHead(url === '/ready' && !isReady ? 503 : 200).end(JSON.stringify(health)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const recorded = (fields) => {
    const { port } = server.address();
    writeRecord(home, { instance: 'a', pid: process.pid, port, database: null, release: thisRelease(), ...fields });
    return report(env);
  };

  expect(await recorded({ failure: { message: 'Neo4j died' }, ownFormat: FORMAT_VERSION + 1 })).toMatchObject({
    service: expect.stringMatching(/^warning: Its last run failed: Neo4j died/),
    store: expect.stringMatching(/^failed: .*Upgrade/),
  });
  tryLock(serviceLock(home));
  expect((await recorded({})).service).toMatch(/^ok: Lodegraph \d.*Ready/);
  expect((await recorded({ release: { version: '0.0.1' } })).service).toMatch(/^warning: It runs 0.0.1.*lode stop/);
  expect((await recorded({ release: { ...thisRelease(), builtAt: 1 } })).service).toMatch(/^warning: .*another build/);
  expect((await recorded({ instance: 'b' })).service).toMatch(/^failed: .*does not answer.*lode stop/);
  isReady = false;
  expect((await recorded({})).service).toMatch(/^failed: .*Neo4j does not answer/);
  health.isStalled = true;
  expect((await recorded({})).service).toMatch(/^failed: .*compiler that has stalled/);
});

test('NEO4J_URI is asked for its format, and needs no Java', async () => {
  const { uri, username, password } = inject('neo4j');
  const env = { ...machine().env, NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password };
  const found = await report(env);
  expect(found.store).toMatch(/^ok: .*Format \d/);
  expect(found).not.toHaveProperty('java');
  expect((await report({ ...env, NEO4J_DATABASE: 'absent' })).store).toMatch(/^failed: .*no database "absent"/);
});

test('LODE_URL and its token are tried', async () => {
  const { env } = machine();
  const remote = async (LODE_TOKEN) => (await report({ ...env, LODE_URL: app.url(), LODE_TOKEN })).service;
  expect(await remote(app.token)).toMatch(/^ok: .*read and write/);
  expect(await remote('wrong')).toMatch(/^failed: .*Set LODE_TOKEN/);
});
