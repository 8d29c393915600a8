import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../../src/clients/service/connect.ts';
import { serviceStatus } from '../../../src/clients/service/health.ts';
import { stopService } from '../../../src/clients/service/stop.ts';
import { request } from '../../../src/clients/shared/request.ts';
import { listen } from '../../../src/core/host/network.ts';
import { identify, isRunning } from '../../../src/core/host/processes.ts';
import { NEO4J_VERSION } from '../../../src/store/neo4j/download.ts';
import { runningJvm } from '../../../src/store/neo4j/leftover.ts';
import { isolatedEnv } from '../../support/database.ts';
import { fakeJava, tempFolder } from '../../support/processes.ts';

const patiently = { timeout: 120_000 };

/** The settings of a new home, whose database never finishes starting. */
function newHome(settings = {}) {
  const root = tempFolder();
  const LODE_CACHE = path.join(root, 'cache');
  fs.mkdirSync(path.join(LODE_CACHE, `neo4j-${NEO4J_VERSION}`), { recursive: true });
  const LODE_JAVA = fakeJava(path.join(root, 'jdk'), '21', 'exec sleep 600');
  const env = { ...isolatedEnv(), LODE_HOME: path.join(root, 'home'), LODE_CACHE, LODE_JAVA, ...settings };
  onTestFinished(async () => void (await stopService(env)));
  return env;
}

/** A service that is starting its database, and the outcome of the client that waits for it. */
async function startingService() {
  const env = newHome();
  const progress = [];
  const outcome = connect({ env, onProgress: (message) => progress.push(message) }).catch((error) => error);
  await expect.poll(() => progress.includes('Starting Neo4j') && runningJvm(env.LODE_HOME), patiently).toBeTruthy();
  const { pid, url } = await serviceStatus(env);
  return { env, pid, url, outcome, processes: [identify(pid), runningJvm(env.LODE_HOME)] };
}

async function busyPort() {
  const server = net.createServer((socket) => socket.destroy());
  onTestFinished(() => void server.close());
  return listen(server, 0);
}

test("a failed start reaches the client as the service's own error, and is not remembered", async () => {
  const env = newHome();
  await expect(connect({ env: { ...env, LODE_JAVA: path.join(env.LODE_HOME, 'none') } })).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringContaining('Neo4j needs Java 21'),
  });
  expect((await serviceStatus(env)).running).toBe(false);
  await expect(connect({ env: { ...env, LODE_PORT: 'eighty' } })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  await expect(connect({ env: { ...env, LODE_UPKEEP: 'no' } })).rejects.toThrow('LODE_UPKEEP must be on or off');
});

test('an unreachable NEO4J_URI is named', async () => {
  const address = `127.0.0.1:${await busyPort()}`;
  await expect(connect({ env: newHome({ NEO4J_URI: `bolt://${address}` }) })).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringContaining(address),
  });
});

test('a LODE_PORT in use is named', async () => {
  const port = await busyPort();
  await expect(connect({ env: newHome({ LODE_PORT: String(port) }) })).rejects.toThrow(`Cannot listen on port ${port}`);
});

test('a starting service is alive but not ready, and can be stopped', async () => {
  const { env, url, outcome, processes } = await startingService();
  expect((await request(`${url}/health`)).status).toBe(200);
  expect(await request(`${url}/ready`)).toEqual({ status: 503, body: { ready: false, phase: 'Starting Neo4j' } });
  expect((await request(`${url}/graphql`, { body: {} })).status).toBe(401);

  await stopService(env);
  expect(processes.filter(isRunning)).toEqual([]);
  expect(await outcome).toMatchObject({ code: 'UNAVAILABLE', message: 'The service was stopped.' });
});

test('a hung service can be stopped', async () => {
  const { env, pid, outcome, processes } = await startingService();
  process.kill(pid, 'SIGSTOP');
  await stopService(env);
  expect(processes.filter(isRunning)).toEqual([]);
  expect(await outcome).toMatchObject({ code: 'UNAVAILABLE' });
});

test('a slow stop says what it waits for', async () => {
  const env = newHome();
  const java = 'trap "sleep 3; exit" TERM; echo "now INFO  Started."; while :; do sleep 0.1; done';
  fs.writeFileSync(
    env.LODE_JAVA,
    fs.readFileSync(env.LODE_JAVA, 'utf8').replace('exec sleep 600', java).replace('"21"', '"21" sharing'),
  );
  const progress = [];
  const outcome = connect({ env, onProgress: (message) => progress.push(message) }).catch(() => {});
  await expect.poll(() => progress, patiently).toContain('Opening the graph');
  await stopService(env, (message) => progress.push(message));
  await outcome;
  expect(progress).toContainEqual(expect.stringContaining('saves its classes'));
});

test('SIGTERM stops the database too', async () => {
  const { pid, outcome, processes } = await startingService();
  process.kill(pid, 'SIGTERM');
  expect(await outcome).toMatchObject({ message: 'The service was stopped.' });
  await expect.poll(() => processes.filter(isRunning), patiently).toEqual([]);
});

test('a service whose lock is deleted, as with its home, ends by itself', async () => {
  const { env, outcome, processes } = await startingService();
  fs.rmSync(path.join(env.LODE_HOME, 'service.lock'), { recursive: true });
  await expect.poll(() => processes.filter(isRunning), patiently).toEqual([]);
  expect(await outcome).toMatchObject({ code: 'UNAVAILABLE' });
});

test('LODE_URL starts nothing, and is never sent the local token', async () => {
  const env = newHome({ LODE_URL: `http://127.0.0.1:${await busyPort()}` });
  await expect(connect({ env })).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  const service = await connect({ env: { ...env, LODE_URL: `${env.LODE_URL}/`, LODE_TOKEN: 'abc' } });
  expect(service).toEqual({ url: env.LODE_URL, token: 'abc', browserUrl: null });
  await expect(request(`${service.url}/health`)).rejects.toThrow(`The service at ${env.LODE_URL} is out of reach`);
  expect(fs.existsSync(env.LODE_HOME)).toBe(false);
});
