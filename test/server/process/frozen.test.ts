import net from 'node:net';
import os from 'node:os';
import { afterAll, beforeAll, expect, inject, onTestFinished, test, vi } from 'vitest';
import { listen } from '../../../src/core/host/network.ts';
import { Store } from '../../../src/store/store.ts';
import { useApp } from '../../support/app.ts';
import { useLocalCli } from '../../support/cli.ts';
import { times } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';

// The app reaches Neo4j through a relay, which stands still as a frozen database does.
const target = new URL(inject('neo4j').uri);
const held: (() => void)[] = [];
let isFrozen = false;
const sockets = new Set<net.Socket>();
const relay = net.createServer((client) => {
  const server = net.connect(Number(target.port), target.hostname);
  for (const [from, to] of [
    [client, server],
    [server, client],
  ]) {
    const pass = (action) => (isFrozen ? held.push(action) : action());
    sockets.add(from.setNoDelay());
    from.on('data', (data) => pass(() => to.write(data))).on('close', () => pass(() => to.destroy()));
    from.on('error', () => {});
  }
});
const uri = `bolt://127.0.0.1:${await listen(relay, 0)}`;
afterAll(() => {
  relay.close();
  for (const socket of sockets) socket.destroy();
});
const app = useApp({}, undefined, { NEO4J_URI: uri });
const hurried = useApp({ timeMs: 0 });

let repo: Awaited<ReturnType<typeof app.indexed>>;
let stores: Set<Store>;
beforeAll(async () => {
  const read = vi.spyOn(Store.prototype, 'read');
  repo = await app.indexed({ 'a.ts': 'export function save() {}' });
  stores = new Set(read.mock.contexts);
  read.mockRestore();
});

const patiently = { timeout: 120_000, interval: 20 };

const isWaiting = () => [...stores].some(({ liveness }) => liveness.waits.size > 0);

function thaw() {
  isFrozen = false;
  for (const action of held.splice(0)) action();
}

/** From here on the limits' seconds pass only as the test says. A wait that spanned two clocks would lose its timer. */
async function useClock() {
  const isAtRest = () => expect.poll(isWaiting, patiently).toBe(false);
  await isAtRest();
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  onTestFinished(async () => {
    thaw();
    await isAtRest().finally(() => vi.useRealTimers());
    vi.restoreAllMocks();
  });
  return (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
}

test('more writes than there are connections end within the limit, and none is committed later', async () => {
  const project = app.newProject();
  const append = () =>
    app.store.write((run) => run('knowledge/journal/append', { project, events: [{ type: 'Probe' }] }));
  const pass = await useClock();
  isFrozen = true;
  const writes = Promise.all(times(110, () => append().catch((error) => error.code)));
  await pass(29);
  expect(new Set(await writes)).toEqual(new Set(['UNAVAILABLE']));

  // What follows a failure, such as letting go of a lease, does not wait as long again.
  const next = append().catch((error) => error.message);
  await pass(4);
  expect(await next).toContain('does not answer');

  thaw();
  await append();
  expect(await app.cypher('MATCH (e:Event {project: $project}) RETURN e.number AS number', { project })).toEqual([
    { number: 1 },
  ]);
});

test.each(['callers(symbol: "save") { total }', 'symbols { fqn }'])('%s names a frozen Neo4j', async (field) => {
  const pass = await useClock();
  isFrozen = true;
  const answer = repo.get(field).catch((error) => error);
  await expect.poll(isWaiting, patiently).toBe(true);
  await pass(29);
  expect(await answer).toMatchObject({ code: 'UNAVAILABLE', message: expect.stringContaining('does not answer') });
  thaw();
  await repo.get(field);
});

test('a wait for a Neo4j that still answers has no limit', async () => {
  const pass = await useClock();
  const probe = vi.spyOn(app.store, 'probe');
  const { promise: slow, resolve: finish } = withResolvers();
  const write = app.store.write(() => slow);
  for (let seconds = 0; seconds < 90; seconds += 10) {
    await pass(10);
    await probe.mock.results.at(-1).value;
  }
  finish('done');
  expect(await write).toBe('done');
});

test('a wait for a connection that ends in vain is BUSY', async () => {
  const store = new Store(inject('neo4j'));
  const { promise: slow, resolve: finish } = withResolvers();
  const work = vi.fn(() => slow);
  const writes = times(100, () => store.write(work));
  await expect.poll(() => work.mock.calls.length, patiently).toBe(100);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const read = store.read('store/catalog/ping').catch((error) => error);
  await vi.advanceTimersByTimeAsync(61_000).finally(() => vi.useRealTimers());
  expect(await read).toMatchObject({ code: 'BUSY' });
  finish();
  await Promise.all(writes);
  await store.close();
  await expect(store.read('store/catalog/ping')).rejects.toMatchObject({ code: 'UNAVAILABLE' });
});

test.each([
  [0, 'TIMEOUT', 'Ask for less'],
  [1000, 'BUSY', 'its machine is overloaded'],
])('under a load of %d, a query whose read never returns ends as %s', async (load, code, words) => {
  const pass = await useClock();
  vi.spyOn(os, 'loadavg').mockReturnValue([load, load, load]);
  const { read } = Store.prototype;
  let store: Store;
  vi.spyOn(Store.prototype, 'read').mockImplementation(function (this: Store, name, ...rest) {
    if (!name.startsWith('query/')) return read.call(this, name, ...rest);
    store = this;
    return new Promise(() => {});
  });
  const answer = repo.get('callers(symbol: "other") { total }').catch((error) => error);
  await expect.poll(() => store !== undefined, patiently).toBe(true);
  for (let seconds = 0; seconds <= 30; seconds++) await pass(1).then(() => store.read('store/catalog/ping'));
  expect(await answer).toMatchObject({ code, message: expect.stringContaining(words) });
});

test('a first index gives its hint although every query runs out of time, and a write its answer', async () => {
  const project = hurried.newProject();
  const { root } = repository({ 'a.ts': 'export function save() {}' });
  const { lode } = useLocalCli(root, { LODE_URL: hurried.url(), LODE_TOKEN: hurried.token });
  const { status, stdout } = await lode(`index --project ${project}`);
  expect([status, stdout.includes('Snapshot 1'), stdout.includes('Try')]).toEqual([0, true, true]);
  expect(await lode(`remember Kept --about save --project ${project}`)).toMatchObject({ status: 0, stderr: '' });
});

function withResolvers() {
  let resolve: (value?: unknown) => void;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}
