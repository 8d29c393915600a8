import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';
import { checkLocalService } from '../../../src/clients/cli/doctor/service.ts';
import { runningService } from '../../../src/clients/service/connect.ts';
import { isOutdated } from '../../../src/clients/service/outdated.ts';
import { stopService } from '../../../src/clients/service/stop.ts';
import { Api } from '../../../src/clients/shared/api.ts';
import { releaseAt, SERVICE_ENTRY, thisRelease } from '../../../src/core/host/package.ts';
import { readRecord, writeRecord } from '../../../src/server/process/record.ts';
import { useApp } from '../../support/app.ts';
import { useCli } from '../../support/cli.ts';
import { isolatedEnv } from '../../support/database.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

// These tests follow one home in order, whose service uses the shared database.
const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const project = useApp().newProject();
const repo = repository({ 'a.ts': 'export function save() {}\nexport function keep() { save() }' });
const { settings } = useCli(repo.root);
const home = settings.LODE_HOME;
const env = { ...isolatedEnv(), ...settings };
/** A shell that has none of the service's settings. */
const bare = { ...isolatedEnv(), LODE_HOME: home };
const patiently = { timeout: 120_000 };
const HOUR = 3_600_000;
afterAll(() => stopService(env).then(() => {}));

/** A copy of the package, which was built that long before this one. */
function install(ageMs) {
  const root = scratchFolder();
  const filter = (file) => !/\.(map|d\.ts)$/.test(file);
  for (const name of ['bin', 'cypher', 'dist', 'schema.graphql', 'package.json'])
    fs.cpSync(path.join(ROOT, name), path.join(root, name), { recursive: true, filter });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(root, 'node_modules'), 'junction');
  rebuild(root, ageMs);
  return root;
}

function rebuild(root, ageMs) {
  const time = new Date(thisRelease().builtAt - ageMs);
  fs.utimesSync(path.join(root, SERVICE_ENTRY), time, time);
}

function lode(root, command, variables = bare, wrapper = []) {
  const [program, ...args] = [...wrapper, process.execPath, path.join(root, 'bin/lode.js'), ...command.split(' ')];
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(program, [...args, '--project', project], { cwd: repo.root, env: variables }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

const answered = { status: 0, stdout: expect.stringContaining('keep') };
const old = install(3 * HOUR);

test('a later version wins over a later build, and neither over a service in the foreground', () => {
  const release = releaseAt(old);
  const own = thisRelease();
  expect([isOutdated({ release }, own), isOutdated({ release: own }, release)]).toEqual([true, false]);
  expect(isOutdated({ release, isForeground: true }, own)).toBe(false);
  const manifest = path.join(old, 'package.json');
  const text = fs.readFileSync(manifest, 'utf8');
  fs.writeFileSync(manifest, JSON.stringify({ version: '10.0.0' }));
  expect([isOutdated({ release: releaseAt(old) }, own), isOutdated({ release: own }, releaseAt(old))]).toEqual([
    false,
    true,
  ]);
  fs.writeFileSync(manifest, text);
});

test('a service whose install is replaced starts the new one by itself', async () => {
  expect(await lode(old, 'index', { ...env, LODE_UPLOAD_LIMIT: '7m' })).toMatchObject({ status: 0 });
  rebuild(old, 2 * HOUR);
  await expect.poll(() => readRecord(home).release, patiently).toEqual(releaseAt(old));
  expect(await lode(old, 'callers save')).toMatchObject(answered);
});

test('a service at work is left to it by a newer client', async () => {
  const { instance } = readRecord(home);
  const { url, token } = await runningService(env);
  let finish: () => void;
  const body = new ReadableStream({
    start(controller) {
      controller.enqueue(Buffer.from('{"query":'));
      finish = () => [controller.enqueue(Buffer.from('"{ __typename }"}')), controller.close()];
    },
  });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const slow = fetch(`${url}/graphql`, { method: 'POST', headers, body, duplex: 'half' });
  expect(await lode(ROOT, 'callers save')).toMatchObject(answered);
  finish();
  expect(await (await slow).json()).toEqual({ data: { __typename: 'Query' } });
  expect(readRecord(home).instance).toBe(instance);
  expect(await checkLocalService(env)).toMatchObject({
    status: 'warning',
    fix: expect.stringContaining('replaces it'),
  });
});

describe.runIf(spawnSync('unshare', ['-Urpfnm', '--mount-proc', 'true']).status === 0)('in a sandbox', () => {
  const ownPids = ['unshare', '-Urpf', '--mount-proc'];
  const readOnly = ['sh', '-c', 'mount --bind -o ro "$LODE_HOME" "$LODE_HOME" && exec "$@"', 'sh'];
  const named = { status: 3, stderr: expect.stringMatching(/sandbox.*MCP/) };
  const state = () => [fs.readdirSync(path.join(home, 'service.lock')), readRecord(home)];

  test.each([
    ['with its own pids and network', [...ownPids, '-n']],
    ["with its own pids and network, and the machine's /proc", ['unshare', '-Urpfn']],
    ['with its own network', ['unshare', '-Urn']],
    ['with a read-only home', [...ownPids, '-n', ...readOnly]],
  ])('%s, a command names the cause and leaves the service alone', async (_, sandbox) => {
    const before = state();
    const commands = ['callers save', 'stop', 'status', 'doctor'];
    const [query, stop, status, doctor] = await Promise.all(commands.map((each) => lode(ROOT, each, bare, sandbox)));
    expect([query, stop]).toMatchObject([named, named]);
    expect(status.stdout).toContain('The service is running');
    expect(doctor.stdout).toMatch(/failed +service .*sandbox.*\n.*MCP/);
    expect(state()).toEqual(before);
  });

  test('that shares the network, a newer client uses the service and does not replace it', async () => {
    const before = state();
    expect(await lode(ROOT, 'callers save', bare, ownPids)).toMatchObject(answered);
    expect(await lode(ROOT, 'index', bare, [...ownPids, ...readOnly])).toMatchObject({ status: 0 });
    expect(state()).toEqual(before);
  });

  test('no service is started without loopback, or in a read-only home', async () => {
    const fresh = { ...env, LODE_HOME: scratchFolder() };
    expect(await lode(ROOT, 'callers save', fresh, [...ownPids, '-n'])).toMatchObject(named);
    expect(await lode(ROOT, 'callers save', fresh, [...ownPids, ...readOnly])).toMatchObject(named);
    expect(fs.readdirSync(fresh.LODE_HOME)).toEqual([]);
  });
});

test('a service whose files are gone still answers, and names the cause where it cannot', async () => {
  const api = new Api(await runningService(env));
  const scope = { project, dataset: 'local' };
  fs.renameSync(old, `${old}-away`);
  try {
    const { history } = await api.ask('{ history(symbol: "keep") { total } cycles { total } }', {}, scope);
    expect(history.total).toBe(1);
    const unloaded = api.call('/mcp', { body: {} });
    await expect(unloaded).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringContaining('reinstalled'),
    });
  } finally {
    fs.renameSync(`${old}-away`, old);
  }
});

test('newer clients replace it once and keep its settings, and an older one does not take it back', async () => {
  const { port, database } = readRecord(home);
  const other = { ...bare, LODE_UPLOAD_LIMIT: 'not a size' };
  expect(await Promise.all([lode(ROOT, 'callers save', other), lode(ROOT, 'callers save', other)])).toMatchObject([
    answered,
    answered,
  ]);
  const record = readRecord(home);
  expect(record).toMatchObject({ port, database, release: thisRelease() });
  expect(record).not.toHaveProperty('handover');
  expect(await lode(old, 'callers save')).toMatchObject(answered);
  expect(readRecord(home)).toEqual(record);
  expect(fs.readFileSync(path.join(home, 'logs/service.log'), 'utf8').match(/Listening/g)).toHaveLength(3);
});

test('a service that recorded no folder is replaced only by a client with the same database', async () => {
  const record = readRecord(home);
  writeRecord(home, { ...record, release: { version: '0.1.0', builtAt: 1 } });
  expect(await lode(ROOT, 'callers save')).toMatchObject(answered);
  expect(readRecord(home).instance).toBe(record.instance);
  expect(await lode(ROOT, 'callers save', env)).toMatchObject(answered);
  expect(readRecord(home).release).toEqual(thisRelease());
});
