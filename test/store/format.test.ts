import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { expect, inject, onTestFinished, test } from 'vitest';
import { sourceKey } from '../../src/scope/scope.ts';
import { claimDataset, labelsOf } from '../../src/store/catalog.ts';
import { FORMAT_VERSION, int, Store } from '../../src/store/store.ts';
import { callersOf, fqns, useApp } from '../support/app.ts';
import { exported } from '../support/exported.ts';
import { repository } from '../support/repository.ts';

const app = useApp();

/**
 * Three snapshots as Lodegraph 0.1 (commit 21408f7) stored and exported them, less the names of the project and folder.
 * The first node is the Dataset, and an edge names its ends by their places. Never write it again with a later release.
 */
const released = JSON.parse(
  fs.readFileSync(new URL('../fixtures/format-1.json', import.meta.url), 'utf8'),
  (_, value) => (typeof value === 'number' ? int(value) : value),
);

async function loadReleased(project, root) {
  const claim = { project, dataset: 'local', root, sourceKey: sourceKey(root), pathHash: null, takeOver: false };
  const key = await claimDataset(app.store, claim);
  await app.cypher(
    `MATCH (d:Dataset {scope: $scope}) SET d += $nodes[0][1]
     WITH d UNWIND tail($nodes) AS row
     CREATE (n:$(row[0] + $labels) {scope: $scope}) SET n += row[1]
     WITH d, collect(n) AS created
     WITH [d] + created AS nodes
     UNWIND $edges AS row
     WITH row, nodes[row[0]] AS source, nodes[row[2]] AS target
     CREATE (source)-[r:$(row[1])]->(target)
     SET r += row[3], r.scope = CASE WHEN row[3].validFrom IS NOT NULL THEN $scope END`,
    { nodes: released.nodes, edges: released.edges, scope: key.scope, labels: labelsOf(key) },
  );
  return key;
}

test('a store in format 1 is raised, answers as it did, and can be indexed further', async () => {
  const project = `test-${randomUUID()}`;
  const repo = repository(released.files);
  const key = await loadReleased(project, repo.root);
  await app.cypher('MATCH (s:LodeStore) SET s.format = 1');
  const store = new Store(inject('neo4j'));
  onTestFinished(() => store.close());
  await store.prepare();
  expect(await store.read('catalog/format')).toEqual([{ format: FORMAT_VERSION }]);

  const exports = () => Promise.all([1, 2, 3].map((number) => exported(store, key, number)));
  const at = (at) => ({ get: async (field) => (await app.ask(`{ answer: ${field} }`, {}, { project, at })).answer });
  expect(await exports()).toEqual(released.exports);
  expect(fqns(await callersOf(at(1), 'Disk.save'))).toEqual(['cache.ts:keep']);
  expect(fqns(await callersOf(at(2), 'keep'))).toEqual([]);
  expect(await callersOf(at(3), 'keep')).toMatchObject({ total: 1, meta: { snapshot: 3, freshness: 'FRESH' } });

  const edit = { 'disk.ts': `\n${released.files['disk.ts'].replaceAll('save', 'store')}` };
  repo.write(edit);
  expect(await app.index({ path: repo.root, project })).toMatchObject({ snapshot: { snapshot: 4 } });
  const clean = await app.indexed({ ...released.files, ...edit });
  expect(await exported(store, key, 4)).toBe(await exported(store, clean.key, 1));
  expect(await exports()).toEqual(released.exports);
});
