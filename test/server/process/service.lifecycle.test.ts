import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../../src/clients/service/connect.ts';
import { serviceStatus } from '../../../src/clients/service/health.ts';
import { runService } from '../../../src/clients/service/run.ts';
import { stopService } from '../../../src/clients/service/stop.ts';
import { Api } from '../../../src/clients/shared/api.ts';
import { open, request } from '../../../src/clients/shared/request.ts';
import { lockHolder } from '../../../src/core/host/lock.ts';
import { identify, isRunning } from '../../../src/core/host/processes.ts';
import { serviceLock } from '../../../src/server/process/record.ts';
import { runningJvm } from '../../../src/store/neo4j/leftover.ts';
import { PRIVACY_SETTINGS } from '../../../src/store/neo4j/settings.ts';
import { openPage } from '../../support/browser.ts';
import { useLocalCli } from '../../support/cli.ts';
import { isolatedEnv } from '../../support/database.ts';
import { built, cypher, modeOf } from '../../support/processes.ts';
import { repository } from '../../support/repository.ts';
import { remember, startSession } from '../../support/work.ts';

// Neo4j is slow to start, so these tests follow one home in order. The C locale is the hard case for its name.
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'lode-test-'));
const home = path.join(root, 'my hömé 日本');
const env = { ...isolatedEnv(), LODE_HOME: home, LC_ALL: 'C' };
const patiently = { timeout: 120_000 };

afterAll(async () => {
  await stopService(env);
  fs.rmSync(root, { recursive: true, force: true });
});

const read = (file) => fs.readFileSync(path.join(home, file), 'utf8');
const TYPENAME = { query: '{ __typename }' };

function connection() {
  const { bolt } = JSON.parse(read('neo4j/ports.json'));
  return { uri: `bolt://127.0.0.1:${bolt}`, username: 'neo4j', password: read('neo4j/password').trim() };
}

async function expectAnswers({ url, token }) {
  expect(await request(`${url}/graphql`, { token, body: TYPENAME })).toMatchObject({
    status: 200,
    body: { data: { __typename: 'Query' } },
  });
}

test('status and stop start nothing', async () => {
  expect(await serviceStatus(env)).toEqual({ running: false, pid: null, url: null, browserUrl: null });
  expect(await stopService(env)).toBe(false);
  expect(fs.existsSync(home)).toBe(false);
});

test('two first commands at once start one service, and both see its progress', async () => {
  const code = `import { connect } from ${built('clients/service/connect.js')};
    console.log(JSON.stringify(await connect({ onProgress: console.error })))`;
  const command = () => promisify(execFile)(process.execPath, ['--input-type=module', '-e', code], { env });
  const [first, second] = await Promise.all([command(), command()]);

  expect(first.stdout).toBe(second.stdout);
  for (const { stderr } of [first, second]) expect(stderr).toContain('Starting Neo4j');
  expect(read('logs/service.log').match(/Listening/g)).toHaveLength(1);
  const service = JSON.parse(first.stdout);
  expect(await serviceStatus(env)).toMatchObject({ running: true, url: service.url, browserUrl: service.browserUrl });
  await expectAnswers(service);
  await expect(runService({ env })).rejects.toMatchObject({ code: 'REFUSED' });
}, 600_000);

test('the database is private and reports to no one', async () => {
  const rows = await cypher(connection(), 'SHOW SETTINGS YIELD name, value');
  expect(Object.fromEntries(rows.map(({ name, value }) => [name, value]))).toMatchObject({
    ...PRIVACY_SETTINGS,
    'server.bolt.listen_address': expect.stringMatching(/^127\.0\.0\.1:/),
    'server.http.listen_address': expect.stringMatching(/^127\.0\.0\.1:/),
  });
  await expect(cypher({ ...connection(), password: 'neo4j' }, 'RETURN 1')).rejects.toThrow(/unauthorized/);
  expect(['.', 'token', 'neo4j/password'].map((file) => modeOf(path.join(home, file)))).toEqual(['700', '600', '600']);
  const commandLine = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(runningJvm(home).pid)], {
    encoding: 'utf8',
  });
  expect(commandLine).toContain('Neo4jCommunity');
  expect(commandLine).not.toContain(connection().password);

  const browser = await fetch((await connect({ env })).browserUrl);
  expect(browser.status).toBe(200);
  expect(browser.headers.get('content-security-policy')).toContain("default-src 'self'");
});

test('`lode browser` leads to a Neo4j Browser that logs in and draws one snapshot, with no network', async () => {
  const code = (body) => ({ 'a.ts': `export function save() { ${body} }\nexport function keep() { save() }` });
  const { root, write } = repository(code('keep()'));
  const { json } = useLocalCli(root, env);
  await json('index');
  write(code(''));
  await json('index');
  const { url, password } = await json('browser save');
  const { page, outside } = await openPage(url);
  await page.goto(url);
  await page.getByTestId('password').fill(password);
  await page.getByTestId('connect').click();
  await page.getByText('You are connected').waitFor();
  await page.getByText('"autoComplete": false').waitFor();
  await page.getByTestId('editor-Run').click();
  await expect
    .poll(
      async () => (await page.locator('g.node text').allTextContents()).map((text) => text.trim()).sort(),
      patiently,
    )
    .toEqual(['keep', 'save']);
  // Browser would add the deleted call by a query of its own, which has ended once a later one has.
  await page.getByTestId('activeEditor').click();
  await page.keyboard.insertText("RETURN 'later' + ' query'");
  await page.getByTestId('editor-Run').click();
  await page.getByText('"later query"').waitFor();
  expect(await page.locator('g.relationship').count()).toBe(1);
  expect(outside).toEqual([]);
  await json('remove --yes');
});

test('only health checks and the page shell answer without the token', async () => {
  const { url } = await connect({ env });
  expect(await request(`${url}/ready`)).toEqual({ status: 200, body: { ready: true, phase: 'Ready' } });
  expect(Object.keys((await request(`${url}/health`)).body)).toEqual(['instance', 'state', 'phase']);
  const shell = await fetch(`${url}/graphql?query={__typename}`, { headers: { accept: 'text/html,application/json' } });
  expect(shell.headers.get('content-type')).toContain('text/html');
  await shell.text();

  const refused = {
    status: 401,
    body: { errors: [{ message: expect.stringContaining('lode token'), extensions: { code: 'UNAUTHENTICATED' } }] },
  };
  for (const [route, options] of [
    ['/graphql', { body: TYPENAME }],
    ['/graphql', { body: TYPENAME, token: 'wrong' }],
    ['/graphql', { body: TYPENAME, headers: { accept: 'text/html' } }],
    ['/graphql?query={__typename}', {}],
    ['/stop', { body: {} }],
    ['/elsewhere', { headers: { accept: 'text/html' } }],
  ]) {
    expect(await request(url + route, options), route).toEqual(refused);
  }
});

test('a caller that names another database is not given this one', async () => {
  await expect(connect({ env: { ...env, NEO4J_URI: 'bolt://127.0.0.1:1' } })).rejects.toMatchObject({
    code: 'REFUSED',
    message: expect.stringMatching(/uses its own Neo4j, but NEO4J_URI is bolt:\/\/127.0.0.1:1\. Run `lode stop`/),
  });
});

test('another home can use this database through NEO4J_URI, in the foreground', async () => {
  const { uri, password } = connection();
  const plain = { ...env, LODE_HOME: path.join(root, 'other') };
  const other = { ...plain, NEO4J_URI: uri, NEO4J_PASSWORD: password };
  const { url, browserUrl, stopped } = await runService({ env: other });
  try {
    expect(browserUrl).toBeNull();
    await expectAnswers(await connect({ env: other }));
    expect((await connect({ env: plain })).url).toBe(url);
    await expect(connect({ env: { ...other, NEO4J_DATABASE: 'else' } })).rejects.toMatchObject({ code: 'REFUSED' });
  } finally {
    await stopService(other);
  }
  await stopped;
  expect(runningJvm(home)).not.toBeNull();
});

test('an idle service stops by itself, but not while it watches, has a subscriber, or was started by `serve`', async () => {
  const { uri, password } = connection();
  const guest = (name) => ({
    ...env,
    LODE_HOME: path.join(root, name),
    NEO4J_URI: uri,
    NEO4J_PASSWORD: password,
    LODE_IDLE_STOP: '2',
  });
  const [idle, served] = [guest('idle'), guest('served')];
  onTestFinished(() => Promise.all([stopService(idle), stopService(served)]));
  // Asking it would count as a request.
  const isUp = ({ LODE_HOME }) => lockHolder(serviceLock(LODE_HOME)) !== null;
  await runService({ env: served });
  const service = await connect({ env: idle });
  const index =
    'mutation ($path: String!, $watch: Boolean) { index(path: $path, project: "idle", watch: $watch) { watching } }';
  const folder = repository({ 'README.md': '# Idle' }).root;
  await new Api(service).ask(index, { path: folder, watch: true });
  await sleep(4500);
  expect(isUp(idle)).toBe(true);

  const leaving = new AbortController();
  await open(`${service.url}/graphql`, {
    token: service.token,
    body: { query: 'subscription { events { type } }' },
    headers: { accept: 'text/event-stream', 'lode-project': 'idle' },
    signal: leaving.signal,
  }).then((stream) => stream.on('error', () => {}).resume());
  await new Api(service).ask(index, { path: folder, watch: false });
  await sleep(4500);
  expect(isUp(idle)).toBe(true);

  await new Api(service).ask('mutation { remove(project: "idle", dataset: "local") }');
  leaving.abort();
  await expect.poll(() => isUp(idle), patiently).toBe(false);
  expect(isUp(served)).toBe(true);
});

test('a killed database comes back on its port, with its data, while requests wait', async () => {
  const service = await connect({ env });
  const before = connection();
  await cypher(before, 'CREATE (:Survivor)');
  const { pid } = await serviceStatus(env);
  const view = { ask: (query) => new Api(service).ask(query, {}, { project: 'kept', dataset: 'local' }) };
  await view.ask(`mutation { index(path: ${JSON.stringify(repository({}).root)}, project: "kept") { changed } }`);
  const { id } = await startSession(view, {}, 'ContextDiscovered');
  await remember(view, 'Acknowledged');
  process.kill(runningJvm(home).pid, 'SIGKILL');

  await expect
    .poll(() => request(`${service.url}/ready`), patiently)
    .toEqual({ status: 503, body: { ready: false, phase: 'Restarting Neo4j' } });
  await expectAnswers(service);
  expect(await cypher(before, 'MATCH (n:Survivor) RETURN count(n) AS n')).toEqual([{ n: 1 }]);
  expect(await view.ask(`{ observations { items { text } } session(id: "${id}") { moves { to } } }`)).toEqual({
    observations: { items: [{ text: 'Acknowledged' }] },
    session: { moves: [{ to: 'Ready' }] },
  });
  expect(await connect({ env })).toEqual(service);
  expect((await serviceStatus(env)).pid).toBe(pid);
});

test('a killed service leaves no database behind, and the next command recovers', async () => {
  const before = await connect({ env });
  const jvm = runningJvm(home);
  process.kill((await serviceStatus(env)).pid, 'SIGKILL');
  await expect.poll(() => isRunning(jvm), patiently).toBe(false);
  expect((await serviceStatus(env)).running).toBe(false);

  const after = await connect({ env });
  expect(after.token).toBe(before.token);
  await expectAnswers(after);
});

test('stop returns when the service and the database are gone', async () => {
  const processes = [identify((await serviceStatus(env)).pid), runningJvm(home)];
  expect(await stopService(env)).toBe(true);
  expect(processes.filter(isRunning)).toEqual([]);
  expect(read('logs/neo4j.log')).toMatch(/Stopped\.\n$/);
  expect((await serviceStatus(env)).running).toBe(false);
});
