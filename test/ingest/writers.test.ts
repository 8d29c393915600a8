import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Lease } from '../../src/store/lease.ts';
import { SnapshotWriter } from '../../src/store/snapshot-writer.ts';
import { useApp } from '../support/app.ts';
import { extract } from '../support/graph.ts';
import { callersOf, fqns } from '../support/questions.ts';
import { times } from '../support/random.ts';
import { repository } from '../support/repository.ts';
import { extracted, stored } from '../support/stored.ts';

const app = useApp();
const FILES = {
  'lib.ts': 'export function log() {}',
  'a.ts': "import { log } from './lib';\nexport function a() { log() }",
  'b.ts': "import { log } from './lib';\nexport function b() { log() }",
};
const REMOVE = 'mutation ($project: String!, $dataset: String) { remove(project: $project, dataset: $dataset) }';

const leaseOf = async ({ key }) =>
  (await app.cypher('MATCH (d:Dataset {scope: $scope}) RETURN d.leaseHolder AS holder', key))[0].holder;
const nodesOf = async ({ key }) => (await app.cypher('MATCH (n {scope: $scope}) RETURN count(n) AS n', key))[0].n;

/** A writer that has written `files` and ended `removed`, and then stands still without renewing its lease. */
async function stalledWriter(repo, files, removed) {
  vi.useFakeTimers({ toFake: ['setInterval'] });
  const lease = await Lease.take(app.store, repo.key).finally(() => vi.useRealTimers());
  onTestFinished(() => lease.release());
  const writer = new SnapshotWriter(lease);
  async function write(written, ended = []) {
    const finish = await writer.prepare((await extract(repository(written).root)).files, ended);
    await finish();
  }
  await write(files, removed);
  const lapse = () => app.cypher('MATCH (d:Dataset {scope: $scope}) SET d.leaseUntil = 0', repo.key);
  return { writer, write, lapse };
}

test('a reader that polls during an index sees only whole snapshots', async () => {
  // Enough nodes for several batches.
  const version = (count) =>
    Object.fromEntries(
      times(30, (file) => [
        `f${file}.ts`,
        `import { log } from './lib';\n${times(count, (at) => `export function v${count}_${at}() { ${'log();'.repeat(10)} }`).join('\n')}`,
      ]),
    );
  const repo = await app.indexed({ 'lib.ts': FILES['lib.ts'], ...version(2) });
  const seen = new Set();
  async function poll() {
    const { meta, symbolsConnection, callers } = await repo.ask(`{
      meta { snapshot }
      symbolsConnection(where: { name: { startsWith: "v" } }) { totalCount }
      callers(symbol: "log") { total }
    }`);
    seen.add(`snapshot ${meta.snapshot}: ${symbolsConnection.totalCount} functions, ${callers.total} callers`);
  }
  let running = true;
  const indexing = repo.index(version(20)).finally(() => {
    running = false;
  });
  while (running) await poll();
  await indexing;
  await poll();
  expect([...seen]).toEqual(['snapshot 1: 60 functions, 60 callers', 'snapshot 2: 600 functions, 600 callers']);
});

test('two writers at once publish one snapshot, and leave no lock', async () => {
  const repo = await app.indexed(FILES);
  repo.write({ 'b.ts': null, 'c.ts': "import { a } from './a';\na();" });
  const results = await Promise.all([repo.index(), repo.index()]);
  expect(results.map(({ changed, snapshot }) => `${changed} ${snapshot.snapshot}`).sort()).toEqual([
    'false 2',
    'true 2',
  ]);
  expect(await stored(app, repo.key, 2)).toEqual(await extracted(repo.root));
  expect(await leaseOf(repo)).toBeNull();
});

test('two first indexes at once make one dataset', async () => {
  const names = { path: repository(FILES).root, project: `test-${randomUUID()}` };
  const results = await Promise.all([app.index(names), app.index(names)]);
  expect(results.map(({ changed }) => changed).sort()).toEqual([false, true]);
  const { projects } = await app.ask('{ projects { id datasets { name head { snapshot } } } }');
  expect(projects.filter(({ id }) => id === names.project)).toEqual([
    { id: names.project, datasets: [{ name: 'local', head: { snapshot: 1 } }] },
  ]);
});

test("a dead writer's work is never seen, is undone, and cannot go on", async () => {
  const repo = await app.indexed(FILES);
  const first = await stored(app, repo.key, 1);
  const ghost = { 'a.ts': "export function ghost(x: any) { parseInt('1'); x.boo() }" };
  const { writer, write, lapse } = await stalledWriter(repo, ghost, ['b.ts']);
  expect(Math.min(writer.written, writer.closed)).toBeGreaterThan(0);
  expect(fqns(await callersOf(repo, 'log'))).toEqual(['a.ts:a', 'b.ts:b']);
  await expect(callersOf(repo.at(2), 'ghost')).rejects.toMatchObject({ code: 'NOT_FOUND' });

  await lapse();
  expect(await repo.index({ 'c.ts': 'export function c() {}' })).toMatchObject({ snapshot: { snapshot: 2 } });
  await expect(write({ 'late.ts': 'export function late() {}' })).rejects.toMatchObject({ code: 'REFUSED' });
  const contents = { files: 0, nodes: 0, edges: 0, documents: 0, gaps: [], packages: {} };
  const checked = { root: repo.root, sourceKey: '', inputs: new Map(), digests: new Map(), commits: {} };
  await expect(writer.publish(contents, checked)).rejects.toMatchObject({ code: 'REFUSED' });

  expect(await stored(app, repo.key, 1)).toEqual(first);
  expect(await stored(app, repo.key, 2)).toEqual(await extracted(repo.root));
  const leftovers = "MATCH (n {scope: $scope}) WHERE n.name IN ['ghost', 'boo', 'parseInt', 'late'] RETURN n.name";
  expect(await app.cypher(leftovers, repo.key)).toEqual([]);
  expect(await leaseOf(repo)).toBeNull();
});

test('a second writer waits for one that holds the lease', async () => {
  const repo = await app.indexed(FILES);
  const lease = await Lease.take(app.store, repo.key);
  onTestFinished(() => lease.release());
  const indexing = repo.index({ 'c.ts': '' });
  const phases = async () =>
    (await app.ask('{ ingests { project phase } }')).ingests.filter(({ project }) => project === repo.project);
  await expect.poll(phases, { timeout: 30_000 }).toMatchObject([{ phase: 'waiting' }]);
  await new Promise((resolve) => setTimeout(resolve, 600));
  expect(await phases()).toMatchObject([{ phase: 'waiting' }]);
  await lease.release();
  expect(await indexing).toMatchObject({ changed: true, snapshot: { snapshot: 2 } });
});

test('remove deletes all of a dataset or project, and leaves the others whole', async () => {
  const doomed = await app.indexed(FILES);
  await doomed.index({ 'b.ts': null });
  const { project } = doomed;
  const [sibling, foreign] = [await app.indexed(FILES, { project, dataset: 'other' }), await app.indexed(FILES)];
  const whole = await extracted(sibling.root);

  expect(await app.ask(REMOVE, { project, dataset: 'local' })).toEqual({ remove: ['local'] });
  expect(await nodesOf(doomed)).toBe(0);
  await expect(doomed.get('meta { snapshot }')).rejects.toMatchObject({ code: 'NOT_INDEXED' });
  expect(await stored(app, sibling.key, 1)).toEqual(whole);
  expect(await doomed.index()).toMatchObject({ changed: true, snapshot: { snapshot: 1, files: 2 } });

  expect(await app.ask(REMOVE, { project })).toEqual({ remove: ['local', 'other'] });
  expect(await nodesOf(sibling)).toBe(0);
  expect(await app.cypher('MATCH (p:Project {id: $project}) RETURN p', { project })).toEqual([]);
  expect(await stored(app, foreign.key, 1)).toEqual(whole);
  await expect(app.ask(REMOVE, { project })).rejects.toMatchObject({ code: 'NOT_INDEXED' });
});

test('a name that another folder holds is refused, unless it is taken over', async () => {
  const project = `test-${randomUUID()}`;
  const [mine, theirs] = ['mine', 'theirs'].map((name) => repository({ [`${name}.ts`]: '' }).root);
  const claim = (path, pathHash, takeOver = false) =>
    app.index({ path, project, dataset: 'local', claim: { pathHash, takeOver } });
  const files = async (dataset) => fqns((await app.ask('{ symbols { fqn } }', {}, { project, dataset })).symbols);

  await claim(mine, 'a'.repeat(64));
  await expect(claim(theirs, 'b'.repeat(64))).rejects.toMatchObject({ code: 'PROJECT_TAKEN' });
  await expect(claim(theirs, null)).rejects.toMatchObject({ code: 'DATASET_TAKEN' });
  const { dataset } = await app.index({ path: theirs, project });
  expect(dataset).toMatch(/^local-\w+$/);
  expect([await files('local'), await files(dataset)]).toEqual([['mine.ts'], ['theirs.ts']]);

  expect(await claim(theirs, null, true)).toMatchObject({ dataset: 'local', snapshot: { snapshot: 2 } });
  expect(await files('local')).toEqual(['theirs.ts']);
});

test('a failed index leaves the last snapshot in service, and no project behind', async () => {
  const repo = await app.indexed(FILES);
  const project = `test-${randomUUID()}`;
  for (const path of ['relative', `${repo.root}/missing`]) {
    await expect(app.index({ path, project })).rejects.toMatchObject({ code: 'BAD_INPUT' });
    await expect(app.index({ path, project: repo.project })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  }
  expect(await app.cypher('MATCH (p:Project {id: $project}) RETURN p', { project })).toEqual([]);
  expect(await callersOf(repo, 'log')).toMatchObject({ total: 2, meta: { snapshot: 1, freshness: 'FRESH' } });
});

test('a source file is refused, as it is neither a folder nor an index', async () => {
  const path = `${repository(FILES).root}/a.ts`;
  await expect(app.index({ path, project: `test-${randomUUID()}` })).rejects.toMatchObject({ code: 'BAD_INPUT' });
});
