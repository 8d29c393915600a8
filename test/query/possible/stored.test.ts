import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkGit } from '../../../src/clients/cli/doctor/machine.ts';
import { readInputs } from '../../../src/store/catalog.ts';
import { invalidateSnapshot } from '../../../src/store/snapshot-upkeep.ts';
import { missingGaps } from '../../../src/workspace/files/coverage.ts';
import { readTree } from '../../../src/workspace/files/tree.ts';
import { useApp } from '../../support/app.ts';
import { newProject } from '../../support/indexer.ts';
import { needs } from '../../support/languages.ts';
import { repository, worktree } from '../../support/repository.ts';
import { usersOf } from './support.ts';

const app = useApp();
const BELL = { 'bell.ts': 'export function ringBell() {}' };
const CALL = "import { ringBell } from '../bell';\nringBell();";

async function gapsOf(view, symbol = 'ringBell') {
  const { meta } = await view.get(`callers(symbol: "${symbol}") { meta { gaps { code } } }`);
  return meta.gaps.map(({ code }) => code);
}

test('mentions and texts are versioned, and an unindexed edit matters only if it names the symbol', async () => {
  const repo = await app.indexed({ ...BELL, 'a.html': '<p>Quiet</p>' });
  repo.write({ 'a.html': '<p>Still quiet</p>' });
  expect(await usersOf(repo, 'ringBell')).toBe('complete');
  repo.write({ 'a.html': '<a onclick="ringBell()">' });
  expect(await gapsOf(repo)).toEqual(['stale']);
  await repo.index();
  await repo.index({ 'a.html': null });
  const moments = [1, 2, 3].map((number) => repo.at(number));
  expect(await Promise.all(moments.map((at) => usersOf(at, 'ringBell')))).toEqual([
    'complete',
    'a.html:1?template',
    'complete',
  ]);
  expect(await Promise.all(moments.map((at) => at.get('grep(text: "onclick") { total }')))).toEqual(
    [0, 1, 0].map((total) => ({ total })),
  );
});

test('no secret reaches the database', async () => {
  const secret = 'Vq3mZt8RkW1x';
  const repo = await app.indexed(
    { ...BELL, '.env': `PIN=${secret}`, 'a.yml': `token: ${secret}`, 'a.key': secret },
    { commit: true },
  );
  await repo.index({ 'local.json': { pin: secret } });
  const stored = JSON.stringify(await app.cypher('MATCH (n {scope: $scope}) RETURN properties(n) AS n', repo.key));
  expect([stored.includes('PIN='), stored.includes(secret)]).toEqual([true, false]);
});

test('a quoted phrase in a search is exact', async () => {
  const files = {
    'a.ts': "export function late() { return 'out of time' }\nexport function timeOut() { return 'time out of' }",
  };
  const repo = await app.indexed(files, { wait: true });
  const { items } = await repo.get('search(text: "\\"out of time\\"") { items { symbol { name } } }');
  expect(items).toEqual([{ symbol: { name: 'late' } }]);
});

test('a submodule is indexed with its parent, and is a gap while it is not checked out', async () => {
  const tower = repository({ 'noon.ts': CALL });
  tower.commit();
  const repo = await app.indexed(BELL, { commit: true });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', tower.root, 'tower');
  repo.commit();
  await repo.index();
  expect(await usersOf(repo, 'ringBell')).toBe('tower/noon.ts:2 complete');
  repo.git('submodule', 'deinit', '-f', 'tower');
  await repo.index();
  expect(await gapsOf(repo)).toEqual(['not_checked_out']);
});

test('a sparse checkout is a gap, but not for what no other file can use', async () => {
  const repo = await app.indexed(
    { ...BELL, 'own.ts': 'function own() {}\nexport {};', 'far/a.ts': CALL },
    { commit: true },
  );
  repo.git('sparse-checkout', 'set', 'near');
  await repo.index();
  expect([await gapsOf(repo), await gapsOf(repo, 'own.ts:own')]).toEqual([['not_checked_out'], []]);
});

test('a closed folder is a gap, unless git ignores it', async () => {
  const { root } = repository({ '.gitignore': 'data/', 'data/a': '', 'locked/a.ts': '' });
  expect(await missingGaps(root, [], new Map(), ['data', 'locked'])).toMatchObject([
    { code: 'unreadable_folder', file: 'locked' },
  ]);
});

test('what cannot change an answer is no gap of it', async () => {
  const venv = { '.venv/pyvenv.cfg': '', '.venv/lib/a.min.js': '', '.venv/lib/b.js': 'ringBell(', '.venv/lib/c.c': '' };
  const repo = await app.indexed({
    ...BELL,
    ...venv,
    'docs/tsconfig.json': '{',
    'docs/a.ts': 'let (',
    'a.sh': 'ls',
    'a.rb': '',
  });
  expect([await usersOf(repo, 'ringBell'), await gapsOf(repo)]).toEqual(['complete', []]);
});

test.each([
  ['GBK', [0xd6, 0xd0, 0xce, 0xc4, 0xd7, 0xa2]],
  ['Windows-1252', [0xab, 0xe9, 0x74, 0xe9, 0xbb]],
])('a comment in %s moves no place', async (_, bytes) => {
  const repo = await app.indexed(BELL);
  const code = '\nexport function ringBell() {}\nringBell();';
  fs.writeFileSync(
    path.join(repo.root, 'bell.ts'),
    Buffer.concat([Buffer.from('// '), Buffer.from(bytes), Buffer.from(code)]),
  );
  await repo.index();
  expect(await repo.get('callers(symbol: "ringBell") { target { source } items { sites { line column } } }')).toEqual({
    target: { source: 'export function ringBell() {}' },
    items: [{ sites: [{ line: 3, column: 1 }] }],
  });
});

test('a worktree tells of borrowed packages that it does not ask for, and of an invalidated base', async () => {
  const packages = { '.gitignore': 'node_modules', 'node_modules/clock/index.d.ts': '' };
  const main = repository({ ...BELL, ...packages, 'package.json': { dependencies: { clock: '1' } } });
  main.commit();
  const branch = worktree(main);
  const { project, index, datasetOf } = newProject(app);
  const view = app.view({ project, dataset: 'branch' });
  await index(main);
  branch.write({ 'package.json': { version: '2', dependencies: { clock: '1' } } });
  await index(branch, { dataset: 'branch' });
  expect(await gapsOf(view)).toEqual([]);
  branch.write({ 'package.json': { dependencies: { clock: '2' } } });
  await index(branch, { dataset: 'branch' });
  expect(await gapsOf(view)).toEqual(['other_packages']);
  await invalidateSnapshot(app.store, await datasetOf(), 1, { reason: 'Suspect' });
  expect(await gapsOf(view)).toEqual(['invalidated', 'other_packages']);
});

test('the toolchain is among the inputs whose change makes a snapshot stale', async (context) => {
  needs(context, 'Python');
  const { key } = await app.indexed({ 'a.py': 'A = 1' });
  expect([...(await readInputs(app.store, key)).keys()]).toContainEqual(expect.stringMatching(/^\/.*python3?$/));
});

test('a Python file is read in the encoding that it declares', async (context) => {
  needs(context, 'Python');
  const repo = await app.indexed(BELL);
  fs.writeFileSync(path.join(repo.root, 'a.py'), '# coding: latin-1\ndef grüße(): ...\ngrüße()\n', 'latin1');
  await repo.index();
  expect(await usersOf(repo, 'grüße')).toBe('a.py:3 complete');
});

test("a checkout that git refuses is refused with git's words, by doctor too", async () => {
  const repo = await app.indexed(BELL);
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  vi.stubEnv('GIT_CONFIG_GLOBAL', os.devNull);
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(repo.root);
  onTestFinished(() => {
    vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', undefined);
    cwd.mockRestore();
  });
  await expect(readTree(repo.root)).rejects.toThrow(/dubious ownership.*safe\.directory/s);
  expect(await checkGit(process.env)).toMatchObject({ detail: expect.stringContaining('dubious ownership') });
});
