import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { identify } from '../../../src/core/host/processes.ts';
import { isBuildAllowed } from '../../../src/extract/indexers/permission.ts';
import { workFolderOf } from '../../../src/extract/indexers/work-folder.ts';
import { useApp } from '../../support/app.ts';
import { newProject } from '../../support/indexer.ts';
import { goIndexerStandIn, needs, runsOf, standIns } from '../../support/languages.ts';
import { repository, scratchFolder, worktree } from '../../support/repository.ts';

const app = useApp();
let home = '';
beforeEach(() => {
  home = scratchFolder();
  vi.stubEnv('LODE_HOME', home);
});
afterEach(() => void vi.unstubAllEnvs());

const MIXED = {
  'web/a.ts': 'export function a() {}',
  'web/b.ts': 'import { a } from "./a";\na();',
  'core/pyproject.toml': '[project]\nname = "core"\n',
  'core/core/__init__.py': 'def total():\n    pass\n',
  'app/pyproject.toml': '[project]\nname = "app"\n',
  'app/main.py': 'from core import total\ndef run():\n    total()\n',
  'lib/go.mod': 'module example.test/lib\ngo 1.21\n',
  'lib/lib.go': 'package lib\nfunc Sum() {}\n',
  'api/go.mod':
    'module example.test/api\ngo 1.21\nrequire example.test/lib v0.0.0\nreplace example.test/lib => ../lib\n',
  'api/api.go': 'package api\nimport "example.test/lib"\nfunc Serve() { lib.Sum() }\n',
};
const GO = { 'go.mod': 'module m\n', 'm.go': 'package m\n' };
function indexGoWith(script) {
  for (const [name, value] of Object.entries(goIndexerStandIn(script))) vi.stubEnv(name, value);
}

test('an edit runs only the modules that it can affect, and ends where a clean index does', async (context) => {
  needs(context, 'Python', 'Go');
  const project = newProject(app);
  const repo = repository(MIXED);
  const after = async (changes) => {
    repo.write(changes);
    const { extracted } = await project.index(repo);
    return [extracted, ...runsOf(home)];
  };
  expect(await after({})).toEqual([6, 'lode-go api', 'lode-go lib', 'pyrefly app', 'pyrefly core']);
  expect(await after({})).toEqual([0]);
  expect(await after({ 'web/b.ts': 'import { a } from "./a";\na(); a();' })).toEqual([1]);
  expect(await after({ 'package.json': {} })).toEqual([2]);
  expect(await after({ 'app/main.py': `${MIXED['app/main.py']}run()\n` })).toEqual([1, 'pyrefly app']);
  expect(await after({ 'lib/lib.go': 'package lib\nfunc Add() {}\n' })).toEqual([2, 'lode-go lib', 'lode-go api']);
  await project.expectClean(repo);

  await project.restart();
  expect(await after({ 'api/more.go': 'package api\nfunc More() { Serve() }\n' })).toEqual([
    3,
    'lode-go api',
    'lode-go lib',
  ]);
  expect(await after({ 'app/.venv/lib/python3.11/site-packages/x.txt': '' })).toEqual([2, 'pyrefly app']);
  expect(await after({ core: null, web: null })).toEqual([1, 'pyrefly app']);
  await project.expectClean(repo);
  expect(fs.readdirSync(path.join(workFolderOf(repo.root), 'pyrefly/modules'))).toHaveLength(2);
  expect(await after({ app: null, 'web/c.ts': 'export {}' })).toEqual([1]);
  await project.expectClean(repo);

  await project.remove('local');
  expect(fs.readdirSync(path.join(home, 'indexes'))).toEqual([]);
});

test('worktrees and past commits borrow the indexes of the modules that they share', async (context) => {
  needs(context, 'Python', 'Go');
  const project = newProject(app);
  const repo = repository(MIXED);
  repo.commit();
  repo.write({ 'app/main.py': 'def run():\n    pass\n' });
  repo.commit();
  await project.index(repo);
  runsOf(home);

  const branch = worktree(repo);
  branch.write({ 'api/api.go': 'package api\nfunc Serve() {}\n' });
  expect(await project.index(branch, { dataset: 'branch' })).toMatchObject({ extracted: 2 });
  expect(runsOf(home)).toEqual(['lode-go api']);
  await project.expectClean(branch, 'branch');

  expect((await project.index(repo, { dataset: 'past', history: 2 })).snapshot.number).toBe(2);
  expect(runsOf(home)).toEqual(['pyrefly app']);
  await project.expectClean(repo, 'past');
  expect(fs.readdirSync(path.join(home, 'indexes'))).toHaveLength(2);
});

test('an edit makes answers stale, and `impact` compares it with a commit that has no snapshot', async (context) => {
  needs(context, 'Python');
  const repo = await app.indexed({ 'cart.py': 'def total():\n    pass\n' });
  const use = 'from cart import total\ndef pay():\n    total()\n';
  repo.write({ 'pay.py': use });
  repo.commit();
  repo.write({ 'cart.py': 'def total():\n    return 1\n' });
  const callers = '{ callers(symbol: "total") { meta { freshness } } }';
  expect((await repo.ask(callers)).callers.meta.freshness).toBe('STALE_WITH_RISK');
  await repo.index();
  const { impact } = await repo.ask('{ impact(diff: "HEAD") { items { symbol { fqn } } meta { gaps { code } } } }');
  expect(impact.items).toContainEqual({ symbol: { fqn: 'pay.pay' } });
  expect(impact.meta.gaps).toEqual([]);
});

test('a watch follows saves, and one during a run never pairs a text with the index of another', async (context) => {
  needs(context, 'Python');
  const project = newProject(app);
  const repo = repository({ 'a.py': 'def a():\n    pass\n' });
  await project.index(repo, { watch: true });
  for (let save = 1; save <= 8; save++) {
    repo.write({ 'a.py': `${'\n'.repeat(save)}def a():\n    pass\ndef b():\n    a()\n` });
    await sleep(40);
  }
  repo.write({ 'last.py': 'import a\na.b()\n' });
  await expect.poll(async () => (await project.datasetOf()).head.files, { timeout: 60_000 }).toBe(2);
  await project.index(repo, { watch: false });
  await project.expectClean(repo);
});

test('a failure is tried again when its module changes, or when an index finds nothing else to do', async () => {
  indexGoWith('exit 1');
  const project = newProject(app);
  const repo = repository({ ...GO, 'a.ts': '' });
  const after = async (changes) => {
    repo.write(changes);
    expect((await project.index(repo)).snapshot.gaps).toMatchObject([{ code: 'indexer_failed' }]);
    return runsOf(home).length;
  };
  const runs = [await after({}), await after({ 'a.ts': '1' }), await after({}), await after({ 'n.go': 'package m' })];
  expect(runs).toEqual([1, 0, 1, 1]);
});

test('a toolchain is noticed as soon as it is there, and a permission goes with its project', async () => {
  const { PATH } = standIns({});
  vi.stubEnv('PATH', PATH);
  const project = newProject(app);
  const repo = repository({ 'Cargo.toml': '', 'src/lib.rs': 'fn a() {}' });
  const code = async (options = {}) => (await project.index(repo, options)).snapshot.gaps[0].code;
  expect([await code(), await code({ allowBuild: true })]).toEqual(['build_not_allowed', 'indexer_missing']);
  for (const name of ['cargo', 'rust-analyzer'])
    fs.writeFileSync(path.join(PATH, name), '#!/bin/sh\n', { mode: 0o755 });
  repo.write({ 'README.md': '' });
  expect(await code()).toBe('indexer_failed');
  await project.remove('local');
  expect(isBuildAllowed(repo.root)).toBe(false);
});

test('stopping the service ends an indexer', async () => {
  const pid = path.join(scratchFolder(), 'pid');
  indexGoWith(`sleep 300 & echo $! > ${pid}; wait`);
  const project = newProject(app);
  const outcome = project.index(repository(GO)).catch((error) => error.code);
  await expect.poll(() => fs.existsSync(pid), { timeout: 60_000 }).toBe(true);
  expect(project.steps()).toEqual(['Running lode-go on repo']);
  await project.restart();
  expect(await outcome).toBe('UNAVAILABLE');
  await expect.poll(() => identify(Number(fs.readFileSync(pid, 'utf8')))).toBeNull();
});
