import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useCli } from '../../support/cli.ts';
import { repository, scratchFolder } from '../../support/repository.ts';
import { SHOP } from '../../support/shop.ts';

// One service answers all these tests, and the last ones edit, remove and stop what the first ones read.
const shop = repository(SHOP, { name: 'shop' });
const commit = shop.commit();

const { lode, json } = useCli(shop.root);
const BASELINE = ['cycles', '--baseline', path.join(scratchFolder(), 'cycles.json')];

const symbol = (kind, fqn, line) => ({
  id: expect.stringMatching(/^node:/),
  kind,
  name: fqn.split(/[.:]/).at(-1),
  fqn,
  file: fqn.split(':')[0],
  line,
});
const SAVE = symbol('Method', 'core/cache.ts:Cache.save', 5);
const meta = { project: '', dataset: 'local', snapshot: 1, freshness: 'FRESH', complete: true, gaps: [] };

beforeAll(async () => {
  meta.project = (await json('scope')).project;
});
afterAll(() => lode('stop'));

const NO_WORK = { ingests: [], loads: [], embeddings: [] };

test('scope and status start nothing', async () => {
  expect(await json('scope', 0, { cwd: path.join(shop.root, 'web') })).toEqual({
    project: expect.stringMatching(/^\w{8}-shop-\w{8}$/),
    dataset: 'local',
    source: 'detected',
    root: shop.root,
  });
  expect(await json('status')).toEqual({
    running: false,
    pid: null,
    url: null,
    browserUrl: null,
    storeBytes: null,
    ...NO_WORK,
  });
});

test('a query about the past of a folder that was never indexed says what to run', async () => {
  expect(await json('callers log --at 1', 1)).toEqual({
    code: 'NOT_INDEXED',
    error: expect.stringContaining('lode index'),
  });
});

test('index', async () => {
  const { stdout } = await lode('index');
  const first = await json('index');
  expect(first).toMatchObject({
    project: meta.project,
    dataset: 'local',
    snapshot: 1,
    changed: false,
    files: 5,
    gaps: [],
  });
  expect(Math.min(first.nodes, first.edges)).toBeGreaterThan(20);
  expect((await lode('index')).stdout).toMatch(/\(nothing changed\)\n$/);
  expect(stdout).toContain('5 files');
  expect(stdout).toContain('(new)');
  expect(stdout).toMatch(/http:\/\/127\.0\.0\.1:\d+\/graphql/);
  const [, suggestion] = /^Try +lode (.+)$/m.exec(stdout) ?? [];
  expect((await json(suggestion)).total).toBeGreaterThan(0);
});

test('resolve', async () => {
  expect(await json('resolve Cache.save')).toEqual({ ...SAVE, truncated: false, meta });
  expect(await json('resolve Token')).toEqual([
    symbol('Const', 'core/store.ts:Token', 13),
    symbol('Interface', 'core/store.ts:Token', 14),
  ]);
  expect(await json('resolve Token --kind Const')).toMatchObject({ line: 13 });
  expect(await json('resolve ../core/cache.ts:6', 0, { cwd: path.join(shop.root, 'web') })).toMatchObject(SAVE);
  expect(await json(['resolve', 'Cache.save', '--project', meta.project], 0, { cwd: scratchFolder() })).toMatchObject(
    SAVE,
  );
});

test('callers', async () => {
  expect(await json('callers Cache.save --impl')).toMatchObject({
    target: SAVE,
    total: 2,
    truncated: false,
    items: [
      { ...symbol('Function', 'web/page.ts:direct', 3), sites: [{ file: 'web/page.ts', line: 4, column: 9 }] },
      { ...symbol('Function', 'web/page.ts:through', 6), via: 'core/store.ts:Store.save' },
    ],
    passedAsValue: [],
    meta,
  });
  expect((await json('callers log')).passedAsValue).toMatchObject([symbol('Function', 'web/page.ts:handOver', 9)]);
});

test('usages and deps', async () => {
  const direct = { depth: 2, fqn: 'web/page.ts:direct', file: 'web/page.ts', line: 4, children: [] };
  expect(await json('usages Disk.save --depth 3 --limit 2')).toMatchObject({
    target: { fqn: 'core/store.ts:Disk.save', file: 'core/store.ts' },
    max_depth: 3,
    total: 3,
    truncated: true,
    tree: [{ ...SAVE, depth: 1, line: 6, sites: [{ file: 'core/cache.ts', line: 6, column: 15 }], children: [direct] }],
    meta,
  });
  expect(await json('deps Disk.save')).toMatchObject({
    max_depth: 1,
    total: 1,
    tree: [{ depth: 1, kind: 'Function', fqn: 'core/store.ts:log', file: 'core/store.ts', line: 6, children: [] }],
  });
});

test('path', async () => {
  expect(await json('path direct Cache.save')).toMatchObject({
    total: 1,
    truncated: false,
    items: [{ type: 'uses', from: symbol('Function', 'web/page.ts:direct', 3), to: SAVE }],
    meta,
  });
  expect(await json('path log main', 1)).toMatchObject({ total: 0, items: [] });
});

test('cycles', async () => {
  const members = ['loop/a/one.ts', 'loop/b/two.ts'];
  const items = [{ members, path: [...members, members[0]], typeOnly: false }];
  expect(await json('cycles')).toEqual({ total: 1, truncated: false, items, meta });
  expect(await json('cycles --level directory --runtime --check', 1)).toMatchObject({
    items: [{ members: ['loop/a', 'loop/b'] }],
  });
  expect(await json('cycles --check --path core')).toMatchObject({ total: 0 });
  expect(await json([...BASELINE, '--update-baseline'])).toMatchObject({ total: 1, changed: true });
});

test('source', async () => {
  expect(await json('source Cache.save')).toMatchObject({
    target: SAVE,
    text: 'save(key: string) {\n    this.disk.save(key);\n  }',
  });
});

test('projects and snapshots', async () => {
  expect((await json('projects')).items).toContainEqual(
    expect.objectContaining({ project: meta.project, dataset: 'local', root: shop.root, snapshot: 1 }),
  );
  expect(await json('snapshots')).toMatchObject({
    total: 1,
    items: [{ snapshot: 1, time: expect.stringMatching(/^\d{4}-.*Z$/), commit }],
    meta,
  });
});

test('graphql', async () => {
  const query = 'query ($name: String) { symbols(where: { name: { eq: $name } }) { fqn } }';
  expect(await json(['graphql', query, '--variables', '{"name":"main"}', '--at', 'HEAD'])).toEqual({
    data: { symbols: [{ fqn: 'web/page.ts:main' }] },
  });
  expect(await json(['graphql', '{ nope }'], 2)).toMatchObject({
    errors: [{ message: expect.stringContaining('nope') }],
  });
});

test('token and status reach the service from another home', async () => {
  const [{ token }, status] = [await json('token'), await json('status')];
  expect(status).toEqual({
    running: true,
    pid: expect.any(Number),
    url: expect.any(String),
    browserUrl: null,
    storeBytes: null,
    ...NO_WORK,
  });
  const remote = (LODE_TOKEN) => ({ env: { LODE_HOME: scratchFolder(), LODE_URL: status.url, LODE_TOKEN } });
  expect(await json('resolve Cache.save', 0, remote(token))).toMatchObject(SAVE);
  expect(await json('resolve Cache.save', 3, remote('wrong'))).toMatchObject({ code: 'UNAUTHENTICATED' });
});

test.each([
  ['callers handOvr', 1, 'NOT_FOUND'],
  ['callers save', 1, 'AMBIGUOUS'],
  ['callers log --at 9', 1, 'NOT_FOUND'],
  ['callers log --dataset nope', 1, 'NOT_INDEXED'],
  ['remove', 1, 'REFUSED'],
  ['callers', 2, 'BAD_INPUT'],
  ['frobnicate', 2, 'BAD_INPUT'],
  ['callers log --limit many', 2, 'BAD_INPUT'],
  ['usages log --depth 0', 2, 'BAD_INPUT'],
  ['cycles --level galaxy', 2, 'BAD_INPUT'],
  ['callers log --at 1 --fresh', 2, 'BAD_INPUT'],
  ['graphql {meta{snapshot}} --variables [', 2, 'BAD_INPUT'],
  ['index missing', 2, 'BAD_INPUT'],
])('lode %s exits with %i', async (command, status, code) => {
  expect(await json(command, status)).toMatchObject({ error: expect.any(String), code });
});

test.each([
  ['resolve Cache.save', [/core\/cache\.ts:5/, /save\(key: string\)/]],
  ['callers Cache.save', [/^1 caller$/m, /web\/page\.ts:4 +direct/, /--impl/]],
  ['callers Cache.save --impl', [/^1 caller\n.*direct\n1 more caller may reach it.*overrides\n.*through +via/m]],
  ['usages Disk.save --depth 3 --limit 2', [/^└─ Cache\.save +core\/cache\.ts:6/m, /^ {3}└─ direct/m, /--offset 2/]],
  ['deps Disk.save', [/└─ core\/store\.ts:log +core\/store\.ts:6/]],
  ['path direct Cache.save', [/calls +core\/cache\.ts:Cache\.save +at web\/page\.ts:4/]],
  ['cycles', [/loop\/a\/one\.ts → loop\/b\/two\.ts → loop\/a\/one\.ts/]],
  ['source Cache.save', [/^5 {4}save\(key: string\) \{\n6 {6}this\.disk/m]],
])('lode %s is written for a person', async (command, patterns) => {
  const { status, stdout, stderr } = await lode(command);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  for (const pattern of patterns) expect(stdout).toMatch(pattern);
  expect(stdout).toContain(`Snapshot 1 of ${meta.project}/local, fresh, complete`);
});

test('a plain error goes to standard error, with what to try', async () => {
  expect(await lode('callers handOvr')).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/not found: handOvr\nDid you mean:\n {2}web\/page\.ts:handOver\n/),
  });
  expect((await lode('callers save')).stderr).toMatch(/core\/store\.ts:Disk\.save +core\/store\.ts:5/);
});

test('an edit shows as stale, --fresh indexes it, and --at reads the past', async () => {
  shop.write({ 'web/late.ts': "import { main } from './page';\nmain();" });
  expect((await lode('callers main')).stdout).toMatch(/stale.*\n.*web\/late\.ts/);
  expect(await json([...BASELINE, '--update-baseline'], 1)).toMatchObject({ code: 'REFUSED' });
  expect(await json('callers main --fresh')).toMatchObject({ total: 1, meta: { ...meta, snapshot: 2 } });
  expect(await json('callers main --at 1')).toMatchObject({ total: 0, meta: { snapshot: 1 } });
});

test('cycles --check indexes first, and so sees a cycle that was just made', async () => {
  shop.write({ 'x.ts': "import './y';", 'y.ts': "import './x';" });
  expect(await lode([...BASELINE, '--check'])).toMatchObject({ status: 1, stdout: expect.stringContaining('x.ts') });
  shop.write({ 'x.ts': null, 'y.ts': null });
  expect(await lode([...BASELINE, '--check'])).toMatchObject({ status: 0 });
});

test('remove', async () => {
  expect(await json('remove --yes')).toMatchObject({ project: meta.project, datasets: ['local'], copy: null });
  expect((await json('projects')).items.map(({ project }) => project)).not.toContain(meta.project);
});

test('stop leaves the service out of reach', async () => {
  const { url } = await json('status');
  expect(await json('stop')).toEqual({ running: false, pid: null, url: null, browserUrl: null });
  expect(await json('projects', 3, { env: { LODE_URL: url, LODE_TOKEN: 'any' } })).toMatchObject({
    code: 'UNAVAILABLE',
  });
});
