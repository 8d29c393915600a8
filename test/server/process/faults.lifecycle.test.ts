import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../../src/clients/service/connect.ts';
import { serviceStatus } from '../../../src/clients/service/health.ts';
import { stopService } from '../../../src/clients/service/stop.ts';
import { request } from '../../../src/clients/shared/request.ts';
import { claimDataset, labelsOf, listDatasets } from '../../../src/store/catalog.ts';
import { runningJvm } from '../../../src/store/neo4j/leftover.ts';
import { Store } from '../../../src/store/store.ts';
import { isolatedEnv } from '../../support/database.ts';
import { times } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';

// One service owns the database and lives through every test. Two guests use its database, and are killed.
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'lode-test-'));
const env = { ...isolatedEnv(), LODE_HOME: path.join(root, 'owner'), LODE_NEO4J_HEAP: '1g' };
const homes = [env];
const patiently = { timeout: 90_000, interval: 200 };
const REMOVED_NODES = Number(process.env.LODE_TEST_NODES || 12_000);
/** Making, locking and removing the nodes all take longer with more of them. */
const REMOVAL_MS = 180_000 + 3 * REMOVED_NODES;
const INDEX = 'mutation ($path: String!) { index(path: $path, project: "shop") { snapshot { snapshot } } }';

const version = (count) =>
  Object.fromEntries(
    times(4, (file) => [
      `f${file}.ts`,
      `import { log } from './lib';\n${times(count, (at) => `export function v${count}_${at}() { ${'log();'.repeat(10)} }`).join('\n')}`,
    ]),
  );
const repo = repository({ 'lib.ts': 'export function log() {}', ...version(2) });
let owner: Awaited<ReturnType<typeof service>>;
let guests: (typeof owner)[];
let store: Store;

beforeAll(async () => {
  owner = await service(env);
  const read = (file) => fs.readFileSync(path.join(env.LODE_HOME, 'neo4j', file), 'utf8').trim();
  const [uri, password] = [`bolt://127.0.0.1:${JSON.parse(read('ports.json')).bolt}`, read('password')];
  store = new Store({ uri, username: 'neo4j', password, database: 'neo4j' });
  for (const name of ['writer', 'remover'])
    homes.push({ ...env, LODE_HOME: path.join(root, name), NEO4J_URI: uri, NEO4J_PASSWORD: password });
  [guests] = await Promise.all([Promise.all(homes.slice(1).map(service)), owner.ask(INDEX, { path: repo.root })]);
});

afterAll(async () => {
  await store?.close();
  await Promise.all(homes.map((home) => stopService(home)));
  fs.rmSync(root, { recursive: true, force: true });
});

async function service(env) {
  const { url, token } = await connect({ env });
  const { pid } = await serviceStatus(env);
  const headers = { 'lode-project': 'shop', 'lode-dataset': 'local' };
  return {
    kill: () => process.kill(pid, 'SIGKILL'),
    async ask(query, variables = {}) {
      const { body } = await request(`${url}/graphql`, { token, headers, body: { query, variables } });
      if (body.errors) throw Object.assign(new Error(body.errors[0].message), body.errors[0].extensions);
      return body.data;
    },
    exported: async () =>
      (await fetch(`${url}/export`, { headers: { ...headers, authorization: `Bearer ${token}` } })).text(),
  };
}

async function cypher(query, parameters = {}) {
  return (await store.driver.executeQuery(query, parameters)).records.map((record) => record.toObject());
}

/** Locks the nodes `n` of a pattern, so that a writer stands still when it gets to them. Returns what unlocks them. */
async function obstruct(match, parameters) {
  const session = store.driver.session();
  onTestFinished(() => session.close());
  const transaction = await session.beginTransaction();
  await transaction.run(`${match} SET n.obstructed = true`, parameters);
  return () => transaction.rollback();
}

test('when one of two writers is killed midway, the other takes over, and a reader sees only whole snapshots', async () => {
  const [key] = await listDatasets(store, 'shop');
  const state = async () =>
    (await cypher('MATCH (d:Dataset {scope: $scope}) RETURN d {.head, .unpublished, .leaseHolder}', key))[0].d;
  const seen = new Set();
  async function poll() {
    const { meta, symbolsConnection, callers } = await owner.ask(`{
      meta { snapshot }
      symbolsConnection(where: { name: { startsWith: "v" } }) { totalCount }
      callers(symbol: "log") { total }
    }`);
    seen.add(`snapshot ${meta.snapshot}: ${symbolsConnection.totalCount} functions, ${callers.total} callers`);
  }
  let isWriting = true;
  onTestFinished(() => {
    isWriting = false;
  });
  await poll();
  const reading = (async () => {
    for (; isWriting; await sleep(50)) await poll();
  })();

  const clear = await obstruct("MATCH (n:Symbol {scope: $scope, name: 'v2_1'})", key);
  // Enough nodes for several transactions.
  repo.write(version(100));
  const doomed = guests[0].ask(INDEX, { path: repo.root }).catch((error) => error);
  await expect.poll(state, patiently).toMatchObject({ unpublished: true });
  // The second writer has other files, so whatever is left of the first one's work shows.
  repo.write(version(5));
  const takingOver = owner.ask(INDEX, { path: repo.root }).finally(() => {
    isWriting = false;
  });
  guests[0].kill();
  expect(await doomed).toMatchObject({ code: 'UNAVAILABLE' });
  expect(await state()).toEqual({ head: 1, unpublished: true, leaseHolder: expect.any(String) });
  await clear();

  await Promise.all([takingOver, reading]);
  await poll();
  expect([...seen]).toEqual(['snapshot 1: 8 functions, 8 callers', 'snapshot 2: 20 functions, 20 callers']);
  expect(await state()).toEqual({ head: 2, unpublished: false, leaseHolder: null });
  const mapped = path.join(root, 'sot.json');
  const bin = fileURLToPath(new URL('../../../bin/lode.js', import.meta.url));
  execFileSync(process.execPath, [bin, 'map', repo.root, '-o', mapped], { env, stdio: 'pipe' });
  expect(await owner.exported()).toBe(fs.readFileSync(mapped, 'utf8'));
});

test('a removal that is killed midway is finished by the next, and leaves other datasets alone', {
  timeout: REMOVAL_MS,
}, async () => {
  expect(REMOVED_NODES, 'LODE_TEST_NODES').toBeGreaterThanOrEqual(12_000);
  const jvm = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(runningJvm(env.LODE_HOME).pid)], {
    encoding: 'utf8',
  });
  expect(jvm).toContain('-Xmx1024m');
  const claim = { project: 'shop', dataset: 'big', root, sourceKey: 'elsewhere', pathHash: null, takeOver: false };
  const key = await claimDataset(store, claim);
  const fact = '{scope: $scope, validFrom: 1, validTo: 2147483647}';
  await cypher(`MATCH (d:Dataset {scope: $scope}) SET d.head = 1`, key);
  // Each declaration has nine calls, which point at a hub.
  for (let made = 0; made < REMOVED_NODES; made += 4000) {
    await cypher(
      `CREATE (hub:Symbol:$($labels) ${fact}) WITH hub UNWIND range(1, 400) AS at
       CREATE (n:Symbol:$($labels) ${fact}) SET n.id = toString(toInteger($made) + at * 10), n.name = 'f'
       WITH hub, n UNWIND range(1, 9) AS _
       CREATE (n)-[:CONTAINS ${fact}]->(:Call:$($labels) ${fact})-[:CALLS ${fact}]->(hub)`,
      { ...key, labels: labelsOf(key), made },
    );
  }
  const nodes = async () =>
    (await cypher('MATCH (n:`Dataset:big`) WHERE n.scope = $scope RETURN count(n) AS n', key))[0].n;
  const [whole, other] = [await nodes(), await owner.exported()];
  const REMOVE = 'mutation { remove(project: "shop", dataset: "big") }';

  const clear = await obstruct('MATCH (n:`Dataset:big`) WITH n SKIP toInteger($skip) LIMIT 1', {
    skip: whole * 0.8,
  });
  const doomed = guests[1].ask(REMOVE).catch((error) => error);
  await expect.poll(nodes, { ...patiently, timeout: REMOVAL_MS / 2 }).toBeLessThan(whole);
  guests[1].kill();
  expect(await doomed).toMatchObject({ code: 'UNAVAILABLE' });
  await clear();
  expect(await nodes()).toBeGreaterThan(0);

  // The test before has shown that a lease runs out by itself.
  await cypher('MATCH (d:Dataset {scope: $scope}) SET d.leaseUntil = 0', key);
  expect(await owner.ask(REMOVE)).toEqual({ remove: ['big'] });
  expect(await nodes()).toBe(0);
  expect((await listDatasets(store, 'shop')).map(({ name }) => name)).toEqual(['local']);
  expect(await owner.exported()).toBe(other);
});

// A limit on the size of its files fails Neo4j's commits as a full disk does, and needs no privilege.
test.runIf(process.platform === 'linux')(
  'a commit that fails is reported, and Neo4j comes back with the last snapshot',
  async () => {
    const last = await owner.exported();
    const { pid } = runningJvm(env.LODE_HOME);
    execFileSync('prlimit', ['--pid', String(pid), '--fsize=1024']);
    repo.write(version(1));
    await expect(owner.ask(INDEX, { path: repo.root })).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringContaining(`Neo4j could not write to ${path.join(env.LODE_HOME, 'neo4j')}`),
    });
    await expect.poll(() => owner.exported(), patiently).toBe(last);
    expect(runningJvm(env.LODE_HOME).pid).not.toBe(pid);
    await owner.ask(INDEX, { path: repo.root });
    expect(await owner.ask('{ callers(symbol: "log") { total } }')).toEqual({ callers: { total: 4 } });
  },
);
