import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { InMemoryReader } from '../../src/core/graph/in-memory-reader.ts';
import { EDGE_TYPES } from '../../src/core/graph/model.ts';
import { Upkeep } from '../../src/ingest/upkeep.ts';
import { backupLines } from '../../src/store/backup.ts';
import { clockOf, StoreReader } from '../../src/store/reader.ts';
import { Store } from '../../src/store/store.ts';
import { useApp } from '../support/app.ts';
import { loadingBehind } from '../support/bodies.ts';
import { editedProject } from '../support/edits.ts';
import { graphIn } from '../support/graph.ts';
import { newProject } from '../support/indexer.ts';
import { canonical, FIXTURE, readings } from '../support/readers.ts';
import { repository, worktree } from '../support/repository.ts';
import { exported, mapped } from '../support/stored.ts';

const app = useApp();
loadingBehind();

/** An ingester alone loads no bodies, so they stay pending until something needs them. */
async function pending(files) {
  const [project, repo] = [newProject(app), repository(files)];
  repo.commit();
  await project.index(repo);
  const dataset = await project.datasetOf();
  const left = () => app.store.bodies.count(dataset);
  expect(await left()).toBeGreaterThan(1);
  return { ...project, repo, dataset, left, reader: () => new StoreReader(app.store, dataset, 1, clockOf(60_000)) };
}

const count = async ({ scope }, label) =>
  (await app.cypher(`MATCH (n:${label} {scope: $scope}) RETURN count(n) AS n`, { scope }))[0].n;

test('a first snapshot is published without its Calls and Values, and counts them', async () => {
  const { dataset, repo, reader, left } = await pending(FIXTURE);
  const before = await left();
  const [save] = (await reader().named(['save'])).filter(({ fqn }) => fqn.endsWith('Cache.save'));
  expect((await reader().links([save.id], ['uses'], 'in')).length).toBeGreaterThan(0);
  expect([await left(), await count(dataset, 'Call|Value')]).toEqual([before, 0]);
  const { nodes, edges } = await mapped(repo.root);
  expect(dataset.head).toMatchObject({ nodes, edges });
});

test('a read has just the bodies loaded that it could meet', async () => {
  const { reader, left } = await pending(FIXTURE);
  const before = await left();
  const [join] = (await reader().named(['join'])).filter(({ file }) => file === 'odd/names.ts');
  expect((await reader().links([join.id], ['contains'], 'out')).map(({ node }) => node.kind)).toContain('Call');
  expect(await left()).toBe(before - 1);
});

test('a name is looked for among variables without waiting for the files that have none such', async () => {
  const { reader, left } = await pending({
    'a.ts': 'export function first() { const needle = first(); return needle }',
    'b.ts': 'export function second() { const hay = second(); return hay }',
  });
  expect([await reader().variablesNamed(['typo']), await left()]).toEqual([[], 2]);
  expect([(await reader().variablesNamed(['needle'])).length, await left()]).toEqual([1, 1]);
});

test.each(['in', 'out'] as const)('no read of edges going %s is short while bodies are pending', async (direction) => {
  const { repo, reader } = await pending(FIXTURE);
  const graph = await graphIn(repo.root);
  const memory = new InMemoryReader(graph);
  const sorted = (links) => links.map(canonical).sort();
  // One symbol at a time, and the externals first, so that most reads still find bodies pending.
  const targets = graph.files.flatMap(({ targets }) => targets).sort((a, b) => Number(!!a.file) - Number(!!b.file));
  for (const id of new Set([...targets, ...graph.files.map(({ nodes }) => nodes.at(-1))].map(({ id }) => id)))
    expect(sorted(await reader().links([id], EDGE_TYPES, direction))).toEqual(
      sorted(await memory.links([id], EDGE_TYPES, direction)),
    );
  expect(await readings(reader(), graph)).toEqual(await readings(memory, graph));
});

test('two services that load at once store each fact once, and most edges bare', async () => {
  const { dataset, repo, expectClean, left } = await pending(FIXTURE);
  const other = new Store(inject('neo4j'));
  onTestFinished(() => other.close());
  await Promise.all([app.store.bodies.load(dataset), other.bodies.load(dataset)]);
  const { nodes } = await mapped(repo.root);
  expect([await left(), await count(dataset, 'Symbol|Call|Value')]).toEqual([0, nodes]);
  await expectClean(repo);
  const keys = await app.cypher(
    'MATCH (:Call|Value {scope: $scope})-[r]-() UNWIND keys(r) AS key RETURN DISTINCT key',
    { scope: dataset.scope },
  );
  expect(keys).toEqual([{ key: 'position' }]);
});

test('a load that fails keeps what it had not finished, and the next goes on', async () => {
  const { dataset, repo, expectClean, left } = await pending(FIXTURE);
  const before = await left();
  const write = app.store.write.bind(app.store);
  const failing = vi.spyOn(app.store, 'write').mockImplementation((work) =>
    write(async (run) => {
      await work(run);
      throw new Error('killed');
    }),
  );
  await expect(app.store.bodies.load(dataset)).rejects.toThrow('killed');
  failing.mockRestore();
  expect([await left(), await count(dataset, 'Call')]).toEqual([before, 0]);
  await expectClean(repo);
});

test.each([1])('edits %i of a snapshot whose bodies are pending equal a rebuild, also after a prune', async (seed) => {
  const edited = editedProject(seed);
  const still = { 'still.ts': "export const data = JSON.parse('1').toFixed(new Map().size);" };
  const { repo, dataset, index, left } = await pending({ ...edited.files(), ...still });
  const expected = [(await mapped(repo.root)).text];
  repo.write({ 'shapes.ts': `${repo.read('shapes.ts')}\nparseInt('1');` });
  for (let step = 0; step < 4; step++) {
    if ((await index(repo)).changed) expected.push((await mapped(repo.root)).text);
    if (step === 0) expect(await left()).toBeGreaterThan(0);
    repo.write(edited.edit());
  }
  for (const [at, text] of expected.entries()) expect(await exported(app.store, dataset, at + 1)).toBe(text);
  await new Upkeep(app.store, { remove: async () => [] }, console.error).prune(dataset, { before: Date.now() });
  expect(await exported(app.store, dataset, expected.length)).toBe(expected.at(-1));
});

test("a library's symbol stays while only a pending body points at it", async () => {
  const { repo, index, expectClean } = await pending({
    'a.ts': 'export function make() { return new Map() }\nexport const one = () => make().size;',
    'b.ts': 'declare const page: Document;\nexport const find = () => page.querySelector("a");',
    'c.ts': 'export const link = (a: HTMLAnchorElement) => String(a);',
  });
  repo.write({ 'c.ts': 'export const link = (a: unknown) => String(a);' });
  await index(repo);
  expect(await expectClean(repo)).toContain('HTMLAnchorElement');
});

test('a worktree hides bare edges of its base, which keeps them', async () => {
  const { repo, index, expectClean } = await pending(FIXTURE);
  const branch = worktree(repo);
  branch.write({ 'odd/names.ts': repo.read('odd/names.ts').replace('join(first, 1,', 'missing(1, first,') });
  await index(branch, { dataset: 'worktree-branch' });
  await expectClean(branch, 'worktree-branch');
  await expectClean(repo);
});

test('a backup waits for the bodies, and a removal does not', async () => {
  const [kept, removed] = [await pending(FIXTURE), await pending(FIXTURE)];
  let edges = 0;
  for await (const line of backupLines(app.store, kept.project, new AbortController().signal))
    edges += JSON.parse(line).edges?.filter(([, type]) => type !== 'HAS_REVISION' && type !== 'UNRESOLVED').length ?? 0;
  expect(edges).toBe(kept.dataset.head.edges);
  await removed.remove('local');
  expect(await count(removed.dataset, 'PendingBodies|Symbol|Call|Value')).toBe(0);
});

test('the service loads them behind a first index, and with `wait` before it answers', async () => {
  const repo = await app.indexed(FIXTURE, { wait: true });
  expect(await count(repo.key, 'PendingBodies')).toBe(0);
  const later = await app.indexed(FIXTURE);
  await vi.waitFor(async () => expect(await count(later.key, 'Call')).toBe(await count(repo.key, 'Call')), 60_000);
});
