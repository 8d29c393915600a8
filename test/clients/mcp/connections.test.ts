import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { CLIENT_LIMITS } from '../../../src/clients/mcp/clients.ts';
import { HttpEndpoint } from '../../../src/clients/mcp/http.ts';
import { OWNER } from '../../../src/core/caller.ts';
import { IndexRun } from '../../../src/ingest/index-run.ts';
import { findScope } from '../../../src/workspace/scope/scope.ts';
import { useApp } from '../../support/app.ts';
import { BIN, useCli } from '../../support/cli.ts';
import { isolatedEnv } from '../../support/database.ts';
import { serve } from '../../support/endpoint.ts';
import { overHttp, overStdio, PATIENCE_MS, settingsFor } from '../../support/mcp.ts';
import { times } from '../../support/random.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

const app = useApp();
const roots: string[] = [];
afterAll(async () => {
  for (const root of roots)
    await app.post('mutation ($project: String!) { remove(project: $project) }', findScope({ path: root }));
});

function project(files) {
  const repo = repository(files);
  roots.push(repo.root);
  return repo;
}

const viaHttp = (options?) => overHttp(app.url(), app.token, options);
const viaStdio = (cwd, { env = {}, ...options } = {}) => overStdio(cwd, { ...settingsFor(app), ...env }, options);
const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const DATASETS = '{ projects { id datasets { clients watching head { snapshot origin } } } }';
async function stateOf({ root }) {
  const { projects } = await app.ask(DATASETS);
  return projects.find(({ id }) => id === findScope({ path: root }).project)?.datasets[0];
}

const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};
const LIST = { jsonrpc: '2.0', id: 2, method: 'tools/list' };
async function post(url, body, headers = {}) {
  const response = await fetch(new URL('/mcp', url), {
    method: 'POST',
    headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  await response.text();
  return { status: response.status, session: { 'mcp-session-id': response.headers.get('mcp-session-id') } };
}

// The tests share these two, and each starts from what the one before it left.
const version = (number) =>
  `export function target() { return ${number} }\n${times(number, (at) => `export function c${at}() { target() }\n`).join('')}`;
const one = project({ 'src/a.ts': version(1) });
const two = project({ 'b.ts': 'export function second() {}' });

afterEach(() => vi.restoreAllMocks());

test('stdio lists its tools with no service, writes only protocol, and ends with its input', () => {
  const home = path.join(scratchFolder(), 'home');
  const { status, stdout } = spawnSync(process.execPath, [BIN, 'mcp'], {
    input: [INITIALIZE, LIST].map((message) => `${JSON.stringify(message)}\n`).join(''),
    env: { ...isolatedEnv(), LODE_HOME: home },
    encoding: 'utf8',
    timeout: 60_000,
  });
  expect(status).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);
  expect(fs.existsSync(home)).toBe(false);
});

test('eight clients cause one index, and while files change each reply is of one whole snapshot', async () => {
  const publish = vi.spyOn(IndexRun.prototype, 'publish');
  const clients = await Promise.all(
    times(8, (at) => (at < 2 ? viaStdio(path.join(one.root, 'src')) : viaHttp({ roots: [one.root] }))),
  );
  const seen = new Map<string, string>();
  async function read({ call }) {
    const text = await call('context', { symbol: 'target' });
    const [, returned, callers, snapshot] = /return (\d+).*Direct callers \((\d+).*Snapshot (\d+)/s.exec(text) ?? [];
    expect(callers, text).toBe(returned ?? 'a match');
    expect(text.match(/: export function c\d+\(\) \{ target\(\) \}/g)).toHaveLength(Number(callers));
    expect(seen.get(snapshot) ?? returned).toBe(returned);
    seen.set(snapshot, returned);
    return Number(returned);
  }
  await Promise.all(clients.map(read));
  expect(publish.mock.calls.filter(([{ origin }]) => origin === 'index').length).toBe(1);
  expect(await stateOf(one)).toMatchObject({ clients: 8, watching: false, head: { snapshot: 1 } });

  let written = 1;
  await Promise.all(
    clients.map(async (client, at) => {
      while (written < 6) {
        if (at === 0) {
          // A rename, as editors save, so that no snapshot has half a file.
          fs.writeFileSync(path.join(one.root, '.git/draft'), version(++written));
          fs.renameSync(path.join(one.root, '.git/draft'), path.join(one.root, 'src/a.ts'));
        }
        const atLeast = written;
        expect(await read(client)).toBeGreaterThanOrEqual(atLeast);
      }
    }),
  );
  expect(clients.flatMap(({ errors }) => errors)).toEqual([]);

  process.kill(clients[0].transport.pid, 'SIGKILL');
  await clients[2].transport.terminateSession();
  await Promise.all(clients.slice(1, 7).map(({ client }) => client.close()));
  await eventually(() => stateOf(one)).toMatchObject({ clients: 1 });
  one.write({ 'src/a.ts': version(7) });
  await eventually(() => stateOf(one)).toMatchObject({ head: { snapshot: 7, origin: 'watch' }, watching: false });
  await clients[7].client.close();
  await eventually(() => stateOf(one)).toMatchObject({ clients: 0 });
});

test('a first index reports progress, and outlasts a call that cannot wait for it', async () => {
  const { index } = IndexRun.prototype;
  let open = () => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  vi.spyOn(IndexRun.prototype, 'index').mockImplementation(async function (...args) {
    await gate;
    return index.apply(this, args);
  });
  const { call, client } = await viaHttp({ roots: [two.root] });
  vi.stubEnv('LODE_MCP_WAIT_MS', '50');
  await eventually(() => call('context', { symbol: 'second' })).toMatch(
    /^Still indexing .*Waiting to start.*repeat this call/,
  );
  vi.stubEnv('LODE_MCP_WAIT_MS', PATIENCE_MS);
  const onprogress = ({ message }) => message.includes(`indexing ${two.root}`) && open();
  expect(await call('context', { symbol: 'second' }, { onprogress })).toContain('Snapshot 1');
  await client.close();
});

test("a client's watch and a stored one do not end each other", async () => {
  const watch = (on) =>
    app.ask(`mutation ($path: String!) { index(path: $path, watch: ${on}) { changed } }`, { path: two.root });
  await watch(true);
  const first = await viaHttp({ roots: [two.root] });
  await first.call('index');
  await first.client.close();
  await eventually(() => stateOf(two)).toMatchObject({ clients: 0, watching: true });
  two.write({ 'c.ts': 'export const c = 1' });
  await eventually(() => stateOf(two)).toMatchObject({ head: { snapshot: 2 } });

  const second = await viaHttp({ roots: [two.root] });
  await second.call('context', { symbol: 'second' });
  await watch(false);
  two.write({ 'c.ts': 'export const c = 2' });
  await eventually(() => stateOf(two)).toMatchObject({ clients: 1, watching: false, head: { snapshot: 3 } });
  await second.client.close();
  await eventually(() => stateOf(two)).toMatchObject({ clients: 0 });
});

test('--no-watch reports an edit, and index takes it in', async () => {
  const { call, client } = await viaStdio(two.root, { flags: ['--no-watch'] });
  await call('context', { symbol: 'second' });
  two.write({ 'c.ts': "import { second } from './b';\nsecond();" });
  const callers = () => call('trace', { relation: 'callers', symbol: 'second' });
  expect(await callers()).toMatch(
    /Found none.*stale, may be incomplete: c.ts has changed since it was indexed. Call index.$/s,
  );
  expect(await call('index')).toContain('snapshot 4');
  expect(await callers()).toContain('Direct callers (1');
  await client.close();
});

test('roots beat the folder, an absolute path picks among them, and they may change', async () => {
  const listed = [path.join(scratchFolder(), 'absent'), one.root, two.root];
  const { call, client } = await viaStdio(two.root, { roots: listed });
  expect(await call('context', { symbol: 'second' })).toContain('Not found');
  expect(await call('context', { symbol: 'second', path: two.root })).toContain(`of ${two.root}`);
  expect(await call('context', { symbol: `${two.root}/b.ts:1` })).toContain('Function second');
  expect(await call('autoScope')).toContain(`other roots: ${two.root}`);
  listed.splice(0, 2);
  await client.sendRootsListChanged();
  expect(await call('context', { symbol: 'second' })).toContain('Function second');
  await eventually(() => stateOf(one)).toMatchObject({ clients: 0 });
  await client.close();
});

test('a root may be a bare path, and one that is no folder costs only itself', async () => {
  const listed = ['vscode-remote://wsl/elsewhere', 'relative', two.root];
  const { call, client } = await viaHttp({ roots: listed, uriOf: String });
  expect(await call('context', { symbol: 'second' })).toContain(`of ${two.root}`);
  await client.close();
});

test('--folder stands for the working directory, unless the client left its variable as it was', async () => {
  for (const [folder, root] of [
    [two.root, two.root],
    [`\${workspaceFolder}`, one.root],
  ]) {
    const { call, client } = await viaStdio(one.root, { flags: ['--folder', folder] });
    expect(await call('autoScope')).toContain(`at ${root}.`);
    await client.close();
  }
});

test('a stateless client gives its roots with each call, and a change of them ends its choice', async () => {
  const listed = [two.root];
  const { call, client } = await viaStdio(one.root, { roots: listed, stateless: true });
  expect(await call('context', { symbol: 'second' })).toContain(`of ${two.root}`);
  await call('autoScope', { path: one.root });
  expect(await call('autoScope')).toContain(`at ${one.root}.`);
  listed.push(scratchFolder());
  expect(await call('autoScope')).toContain(`at ${two.root}.`);
  await client.close();
});

test('stateless clients that share a token keep their choices apart, by handles', async () => {
  const endpoint = new HttpEndpoint(10_000, () => {});
  const server = await serve((request, response) =>
    request.url === '/mcp' ? endpoint.handle(request, response, OWNER) : forward(request, response),
  );
  const { call, fail } = await overHttp(server.url, app.token, { roots: [two.root], stateless: true });
  const handleIn = (text) => /add handle: "(\w+)"/.exec(text)?.[1];
  expect(handleIn(await call('autoScope'))).toBeUndefined();
  const handle = handleIn(await call('autoScope', { path: one.root }));
  expect(await call('context', { symbol: 'target', handle })).toContain(`of ${one.root}`);
  for (const _ of times(2, String)) expect(await call('context', { symbol: 'second' })).toContain(`of ${two.root}`);
  await eventually(() => stateOf(two)).toMatchObject({ clients: 1 });

  const started = await call('session', { action: 'start' });
  const [id] = /ses-\w+/.exec(started);
  expect(await call('sessionStatus', { action: 'show', handle: handleIn(started) })).toContain(id);
  expect(await fail('sessionStatus', { action: 'show' })).toContain('needs id');
  await endpoint.close();
  expect(await fail('context', { symbol: 'target', handle })).toContain('That handle has expired');
  await eventually(() => stateOf(two)).toMatchObject({ clients: 0 });
  await server.close();
});

/** Passes a request on to the app. */
function forward(request, response) {
  const { method, headers, url } = request;
  const outgoing = http.request(new URL(url, app.url()), { method, headers }, (reply) => {
    response.writeHead(reply.statusCode, reply.headers).flushHeaders();
    reply.on('error', () => {}).pipe(response);
  });
  response.on('close', () => outgoing.destroy());
  request.pipe(outgoing.on('error', () => {}));
}

test('neither a home folder nor a mistyped name is indexed unasked', async () => {
  const home = repository({ 'app/a.ts': 'export const a = 1' });
  const { call, client } = await viaStdio(home.root, { env: { HOME: home.root }, roots: ['/'] });
  for (const [name, args] of [['search', { query: 'a' }], ['index']])
    expect(await call(name, args)).toMatch(/is not a project's folder.*Call autoScope/);
  expect(await call('autoScope', { path: 'app' })).toContain(`at ${home.root}/app.`);
  expect(await call('autoScope', { path: one.root, project: 'mistyped' })).toContain('project mistyped');
  expect(await call('search', { query: 'a' })).toContain('mistyped is not indexed. Call index');
  await client.close();
});

test('without roots, HTTP takes what autoScope chose, else the saved default', async () => {
  const [first, second] = [await viaHttp(), await viaHttp()];
  expect(await first.call('context', { symbol: 'second' })).toMatch(/^No project is chosen. Call autoScope/);
  const { project } = findScope({ path: one.root });
  expect(await first.call('autoScope', { project })).toContain(`at ${one.root}.`);
  expect(await first.call('autoScope', { sourceType: 'github', path: 'nodejs/node' })).toContain(
    'dataset github-nodejs-node',
  );
  expect(await first.call('autoScope', { path: two.root, setAsDefault: true })).toContain('now the saved default');
  expect(await first.call('autoScope', { path: `${one.root}/src` })).toContain('not the saved default');
  expect(await first.call('context', { symbol: 'target' })).toContain('Function target');
  expect(await second.call('context', { symbol: 'second' })).toContain('Function second');
  expect(await second.call('autoScope')).toContain('(default)');
  await Promise.all([first.client.close(), second.client.close()]);
});

test('a dataset from an index file is neither watched nor replaced', async () => {
  const file = path.join(two.root, 'sot.json');
  const headers = { authorization: `Bearer ${app.token}`, 'lode-project': findScope({ path: two.root }).project };
  fs.writeFileSync(file, await (await fetch(new URL('/export?sources', app.url()), { headers })).text());
  const { call, client } = await viaHttp({ roots: [two.root] });
  await call('context', { symbol: 'second' });
  expect(await call('index', { path: 'sot.json' })).toContain(`Indexed ${file}`);
  two.write({ 'b.ts': 'export function renamed() {}' });
  expect(await call('index')).toContain(`Indexed ${file}`);
  expect(await call('context', { symbol: 'second' })).toContain('Function second');
  expect(await stateOf(two)).toMatchObject({ clients: 0 });
  await client.close();
});

test('HTTP wants the token, a local origin, a small body and a known session', async () => {
  const authorization = `Bearer ${app.token}`;
  const status = async (body, headers = {}) => (await post(app.url(), body, { authorization, ...headers })).status;
  expect(await status(INITIALIZE, { authorization: 'Bearer wrong' })).toBe(401);
  expect(await status(INITIALIZE, { origin: 'https://example.invalid' })).toBe(403);
  expect(await status(INITIALIZE, { origin: 'http://localhost:6274' })).toBe(200);
  expect(await status({ ...INITIALIZE, padding: 'x'.repeat(2 ** 20) })).toBe(413);
  expect(await status(LIST)).toBe(400);
  expect(await status(undefined)).toBe(400);
  expect(await status(LIST, { 'mcp-session-id': 'unknown' })).toBe(404);
});

test('sessions make room for new ones, expire when idle, and end with the service', async () => {
  const limits = { ...CLIENT_LIMITS, count: 2 };
  const sessions = new HttpEndpoint(10_000, () => {}, limits);
  const server = http.createServer((request, response) => sessions.handle(request, response, OWNER));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  const start = async () => (await post(url, INITIALIZE)).session;
  const status = async (session) => (await post(url, LIST, session)).status;
  const [a, b] = [await start(), await start()];
  await status(a);
  await status({});
  const c = await start();
  expect([await status(a), await status(b), await status(c)]).toEqual([200, 404, 200]);
  Object.assign(limits, { restMs: 0, idleMs: 0 });
  await eventually(() => status(a)).toBe(404);
  await sessions.close();
  expect(await status(c)).toBe(404);
  server.close().closeAllConnections();
});

test('stdio starts the service, leaves it stopped, and watches again when it is back', async () => {
  const { lode, json, settings } = useCli(one.root);
  const { call, client } = await overStdio(one.root, settings);
  try {
    await eventually(() => call('context', { symbol: 'target' })).toContain('Function target');
    await lode('stop');
    expect(await json('status')).toMatchObject({ running: false });
    const { project } = await json('scope');
    const clients = async () =>
      (await json(['graphql', DATASETS])).data.projects.find(({ id }) => id === project).datasets[0].clients;
    await eventually(clients).toBe(1);
    expect(await call('context', { symbol: 'target' })).toContain('fresh, complete');
  } finally {
    await client.close();
    await lode('stop');
  }
});
