import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { expect, inject, onTestFinished, test } from 'vitest';
import { selectSnapshot } from '../../src/server/graphql/moments.ts';
import { claimDataset, labelsOf, listDatasets } from '../../src/store/catalog.ts';
import { FORMAT_VERSION } from '../../src/store/migrations.ts';
import { int, Store } from '../../src/store/store.ts';
import { sourceKey } from '../../src/workspace/scope/scope.ts';
import { callersOf, fqns, useApp } from '../support/app.ts';
import { exported } from '../support/exported.ts';
import { repository, worktree } from '../support/repository.ts';
import { found, search } from '../support/search.ts';
import { storedSections } from '../support/stored.ts';
import { remember, startSession } from '../support/work.ts';

const app = useApp();

/**
 * Snapshots as a release stored and exported them, less the names of the project and folders. The first nodes are the
 * Datasets, and an edge names its ends by their places. Never write one again with a later release.
 */
function fixture(format, scopes = {}) {
  const text = fs.readFileSync(new URL(`../fixtures/format-${format}.json`, import.meta.url), 'utf8');
  return JSON.parse(
    text.replace(/(?<=["_])s\d(?=")/g, (scope) => scopes[scope] ?? scope),
    (key, value) =>
      key === 'ledger' ? new Int8Array(Buffer.from(value, 'base64')) : typeof value === 'number' ? int(value) : value,
  );
}

function claim(project, dataset, { root }) {
  return claimDataset(app.store, {
    project,
    dataset,
    root,
    sourceKey: sourceKey(root),
    pathHash: null,
    takeOver: false,
  });
}

/** Fills the datasets from a fixture, and opens the store as one in that format. What has no scope is the first's. */
async function openReleased(format, { nodes, edges }, keys) {
  await app.cypher(
    `UNWIND $nodes AS row
     WITH row, coalesce(row[1].scope, $scope) AS scope
     CALL (row, scope) {
       MATCH (n:Dataset {scope: scope}) WHERE row[0] = ['Dataset'] RETURN n
       UNION ALL
       WITH row, scope WHERE row[0] <> ['Dataset'] CREATE (n:$(row[0] + $labels[scope]) {scope: scope}) RETURN n
     }
     SET n += row[1]
     WITH collect(n) AS nodes
     UNWIND $edges AS row
     WITH row, nodes[row[0]] AS source, nodes[row[2]] AS target
     CREATE (source)-[r:$(row[1])]->(target)
     SET r.scope = CASE WHEN row[3].validFrom IS NOT NULL THEN $scope END, r += row[3]`,
    { nodes, edges, scope: keys[0].scope, labels: Object.fromEntries(keys.map((key) => [key.scope, labelsOf(key)])) },
  );
  await app.cypher('MATCH (s:LodeStore) SET s.format = $format', { format: int(format) });
  const store = new Store(inject('neo4j'));
  onTestFinished(() => store.close());
  await store.prepare();
  expect(await store.read('store/catalog/format')).toEqual([{ format: FORMAT_VERSION }]);
  return store;
}

// Three snapshots by Lodegraph 0.1 (commit 21408f7).
test('a store in format 1 is raised, answers as it did, and can be indexed further', async () => {
  const project = `test-${randomUUID()}`;
  const released = fixture(1);
  const repo = repository(released.files);
  const key = await claim(project, 'local', repo);
  const store = await openReleased(1, released, [key]);

  const exports = () => Promise.all([1, 2, 3].map((number) => exported(store, key, number)));
  const at = (at) => app.view({ project, at });
  expect(await exports()).toEqual(released.exports);
  expect(fqns(await callersOf(at(1), 'Disk.save'))).toEqual(['cache.ts:keep']);
  expect(fqns(await callersOf(at(2), 'keep'))).toEqual([]);
  expect(await callersOf(at(3), 'keep')).toMatchObject({ total: 1, meta: { snapshot: 3, freshness: 'FRESH' } });
  const functions = (number) => found(at(number), 'disk job', { kind: 'Function' }).then((titles) => titles.sort());
  const both = ['cache.ts:keep', 'job.ts:job'];
  expect([await functions(1), await functions(2), await functions(3)]).toEqual([both, ['cache.ts:keep'], both]);
  // It has no Markdown to gain.
  expect(await app.index({ path: repo.root, project })).toMatchObject({ changed: false });

  const edit = { 'disk.ts': `\n${released.files['disk.ts'].replaceAll('save', 'store')}` };
  repo.write(edit);
  expect(await app.index({ path: repo.root, project })).toMatchObject({ snapshot: { snapshot: 4 } });
  const clean = await app.indexed({ ...released.files, ...edit });
  expect(await exported(store, key, 4)).toBe(await exported(store, clean.key, 1));
  expect(await exports()).toEqual(released.exports);
});

// Two snapshots and a worktree over the second, by commit 983e07b. The folder had a README, which was not stored.
test('a store in format 2 is raised, answers as it did, and gains its Markdown at the next index', async () => {
  const project = `test-${randomUUID()}`;
  const { files, edits, exports: expected } = fixture(2);
  const main = repository(files);
  main.commit();
  const branch = worktree(main);
  branch.write(edits);
  const keys = [await claim(project, 'local', main), await claim(project, 'branch', branch)];
  const store = await openReleased(2, fixture(2, { s1: keys[0].scope, s3: keys[1].scope }), keys);
  const [overlay, base] = await listDatasets(store, project);

  const exports = () => Promise.all([exported(store, base, 1), exported(store, base, 2), exported(store, overlay, 1)]);
  const view = (dataset) => app.view({ project, dataset });
  expect(await exports()).toEqual(expected);
  expect(await view('local').get('snapshot { documents }')).toEqual({ documents: null });
  expect(await selectSnapshot(store, base, base.head.commit)).toMatchObject({ snapshot: { number: 2 }, gaps: [] });
  expect(await callersOf(view('branch'), 'save')).toMatchObject({
    items: [{ symbol: { fqn: 'cache.ts:flush' } }],
    meta: { freshness: 'FRESH', complete: true, gaps: [] },
  });
  const first = app.view({ project, dataset: 'local', at: 1 });
  const functions = (each) => found(each, 'cache', { kind: 'Function' });
  expect(await Promise.all([view('branch'), view('local'), first].map(functions))).toEqual([
    ['cache.ts:flush'],
    ['cache.ts:keep'],
    ['cache.ts:evict'],
  ]);
  expect(await found(view('branch'), 'disk', { kind: 'Function' })).toEqual(['disk.ts:save']);
  for (const each of [first, view('local')]) {
    const { items, meta } = await search(each, 'storage', { mode: 'TEXT' });
    expect([items, meta.complete]).toEqual([[], false]);
  }

  for (const [dataset, { root }] of [
    [base, main],
    [overlay, branch],
  ]) {
    const { snapshot } = await app.index({ path: root, project, dataset: dataset.name });
    expect(snapshot).toMatchObject({ snapshot: dataset.head.number + 1, written: 2, closed: 0 });
    expect(await storedSections(app, dataset, snapshot.snapshot)).toEqual([
      'README.md#storage:1 Values are kept on disk.',
    ]);
    expect(await found(view(dataset.name), 'storage')).toEqual(['README.md#storage']);
  }
  expect(await exported(store, base, 3)).toBe(expected[1]);
  expect(await exports()).toEqual(expected);
});

// Two snapshots by commit 95821c7, the first pinned. Its search terms carry the mark of this project's name.
test('a store in format 3 is raised, answers as it did, and takes observations and sessions', async () => {
  const project = 'format-3';
  const repo = repository(fixture(3).files);
  const key = await claim(project, 'local', repo);
  const store = await openReleased(3, fixture(3, { s1: key.scope }), [key]);
  const view = app.view({ project });
  expect(await Promise.all([1, 2].map((number) => exported(store, key, number)))).toEqual(fixture(3).exports);
  expect(await found(view, 'values')).toEqual(['README.md#storage']);
  expect((await view.get('snapshots { items { pinned referenced dirtyFiles session } }')).items).toEqual(
    [true, false].map((pinned) => ({ pinned, referenced: false, dirtyFiles: null, session: null })),
  );
  expect(await view.ask('{ events { total } observations { total } }')).toEqual({
    events: { total: 0 },
    observations: { total: 0 },
  });

  await remember(view, 'Values are never cached.', { about: ['save'] });
  const session = await startSession(view, {}, 'ContextDiscovered', 'StartExecution');
  expect((await session.show()).checkpoint.snapshot).toBe(2);
  expect(await found(view, 'values')).toContain('Values are never cached.');
  expect(await app.index({ path: repo.root, project })).toMatchObject({ changed: false });
});
