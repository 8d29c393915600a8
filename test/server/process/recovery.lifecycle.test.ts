import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { useLocalCli } from '../../support/cli.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

// Each test goes on from the one before, as every start of Neo4j is dear.
const repo = repository({ 'a.ts': 'export function save() {}' });
const { lode, json, settings } = useLocalCli(repo.root);
const inNeo4j = (...file) => path.join(settings.LODE_HOME, 'neo4j', ...file);
const storeCheck = async (status) => (await json('doctor', status)).checks.find(({ name }) => name === 'store');
const kept = () =>
  Promise.all(['session list', 'token list', 'observations'].map(async (list) => (await json(list)).items));
const older = path.join(scratchFolder(), 'data');
let revoked: string;
afterAll(() => lode('stop'));

test('a lost password is reset, and nothing else is touched', async () => {
  await json('index');
  await json('remember Kept');
  await json(`session trigger ${(await json('session start')).id} ContextDiscovered`);
  await json('token create');
  revoked = (await json('token create')).id;
  const before = await kept();
  await lode('stop');
  fs.rmSync(inNeo4j('password'));
  fs.cpSync(inNeo4j('data'), older, { recursive: true });
  expect(await storeCheck(0)).toMatchObject({ status: 'warning', fix: expect.stringContaining('keeps all data') });
  expect([await kept(), (await json('snapshots')).total]).toEqual([before, 1]);
  expect((await json('status')).storeBytes).toBeGreaterThan(100_000);
});

test('a damaged database is named, and its advice brings back observations, sessions and tokens', async () => {
  await json(`token revoke ${revoked}`);
  await json('remember Later');
  const before = await kept();
  expect(before.map(({ length }) => length)).toEqual([1, 1, 2]);
  await lode('stop');
  fs.writeFileSync(inNeo4j('data', 'databases', 'neo4j', 'neostore'), 'Damage'.repeat(1000));
  const { error } = await json('observations', 3);
  expect(await storeCheck(1)).toMatchObject({ status: 'failed' });
  fs.renameSync(/move (.*) elsewhere/.exec(error)[1], path.join(scratchFolder(), 'data'));
  expect(await kept()).toEqual(before);
});

test('an older database gets what is newer, and no token that was revoked since', async () => {
  const ids = async () => (await kept()).map((items) => items.map(({ id }) => id));
  const before = await ids();
  await lode('stop');
  fs.rmSync(inNeo4j('data'), { recursive: true });
  fs.renameSync(older, inNeo4j('data'));
  expect([await ids(), (await json('snapshots')).total]).toEqual([before, 1]);
});

test('a service whose database is deleted under it stops', async () => {
  fs.rmSync(inNeo4j('data'), { recursive: true });
  await vi.waitFor(async () => expect((await json('status')).running).toBe(false), { timeout: 120_000, interval: 500 });
});
