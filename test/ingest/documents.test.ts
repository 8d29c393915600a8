import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { Monitors } from '../../src/ingest/freshness.ts';
import { selectSnapshot } from '../../src/server/scope/snapshot.ts';
import { listDatasets, listSnapshots } from '../../src/store/catalog.ts';
import { Head } from '../../src/store/head.ts';
import { invalidateSnapshot } from '../../src/store/snapshot-upkeep.ts';
import { SnapshotWriter } from '../../src/store/snapshot-writer.ts';
import { useApp } from '../support/app.ts';
import { newProject } from '../support/indexer.ts';
import { META } from '../support/questions.ts';
import { times } from '../support/random.ts';
import { repository, scratchFolder, worktree } from '../support/repository.ts';
import { factCount, mapped, storedSections } from '../support/stored.ts';

const app = useApp();
const CODE = { 'tsconfig.json': { compilerOptions: { lib: ['es5'] } }, 'a.ts': 'export function save() {}' };
const README = '# One\nFirst.\n# Two\nSecond.';
const FIRST = ['README.md#one:1 First.', 'README.md#two:3 Second.'];
const sections = (key, number) => storedSections(app, key, number);
const unread = ({ gaps }) => gaps.filter(({ code }) => code === 'unread_document').map(({ file }) => file);

async function changedDocuments({ project }) {
  const [dataset] = await listDatasets(app.store, project, 'local');
  const { documents } = await new Monitors(app.store).freshness(dataset, dataset.head);
  return documents.map(({ code, file }) => `${code} ${file}`);
}

test('each change writes only the facts that differ, and earlier snapshots keep theirs', async () => {
  const repo = await app.indexed({ ...CODE, 'README.md': README, 'link.md': { link: 'README.md' } });
  const edited = README.replace('Second', 'Edited');
  const moved = ['README.md#one:3 First.', 'README.md#two:5 Edited.'];
  const steps = [
    [{ 'README.md': edited }, 2, 2, [FIRST[0], 'README.md#two:3 Edited.']],
    [{ 'README.md': `\n\n${edited}` }, 1, 1, moved],
    [{ 'docs/a.MDX': 'Added.', 'empty.markdown': '' }, 3, 0, [...moved, 'docs/a.MDX#:1 Added.']],
    [{ docs: null, 'b.md': 'Added.' }, 2, 2, [...moved, 'b.md#:1 Added.']],
    [{ 'README.md': null, 'empty.markdown': null }, 0, 4, ['b.md#:1 Added.']],
  ] as const;
  const { files, nodes, edges } = repo.first.snapshot;
  for (const [changes, written, closed] of steps)
    expect((await repo.index(changes)).snapshot).toMatchObject({ written, closed, files, nodes, edges });
  expect(await Promise.all(times(6, (at) => sections(repo.key, at + 1)))).toEqual([FIRST, ...steps.map((s) => s[3])]);
  const { items } = await repo.get('snapshots { items { documents } }');
  expect(items.map(({ documents }) => documents)).toEqual([1, 1, 1, 3, 3, 1]);
  expect(await repo.index({ 'b.md': '\uFEFFAdded.' })).toMatchObject({ changed: false });
  expect(await changedDocuments(repo)).toEqual([]);

  await repo.ask('mutation { prune(olderThan: "0s") { kept } }');
  const clean = await app.indexed({ ...CODE, 'b.md': 'Added.' });
  expect(await factCount(app, repo.key)).toBe(await factCount(app, clean.key));
  expect(await sections(repo.key, 6)).toEqual(['b.md#:1 Added.']);
  await app.ask('mutation ($project: String!) { remove(project: $project) }', { project: repo.project });
  expect(await factCount(app, repo.key)).toBe(0);
});

test('only changed files are compared, unless the head was invalidated', async () => {
  const repo = await app.indexed({ ...CODE, 'README.md': README, 'b.md': 'B.' });
  const compared = vi.spyOn(Head.prototype, 'documents');
  await repo.index({ 'a.ts': '' });
  await repo.index({ 'b.md': 'Edited.' });
  await app.cypher("MATCH (n:Section {scope: $scope, anchor: 'one'}) DELETE n", repo.key);
  await invalidateSnapshot(app.store, repo.key, 3, { reason: 'A section is lost' });
  expect((await repo.index()).snapshot).toMatchObject({ written: 1, closed: 0 });
  expect(compared.mock.calls.flat()).toEqual([['a.ts'], ['b.md'], ['README.md', 'a.ts', 'b.md', 'tsconfig.json']]);
  compared.mockRestore();
});

test('edited Markdown leaves the graph fresh, and --fresh indexes it', async () => {
  const repo = await app.indexed({ ...CODE, 'README.md': README, 'gone.md': '' });
  repo.write({ 'README.md': 'Edited.', 'gone.md': null, 'new.md': '' });
  expect(await repo.get(META)).toEqual({ snapshot: 1, freshness: 'FRESH', complete: true, gaps: [] });
  expect(await changedDocuments(repo)).toEqual(['README', 'gone', 'new'].map((name) => `stale_document ${name}.md`));
  expect(await app.view({ project: repo.project, fresh: true }).get('meta { snapshot }')).toEqual({ snapshot: 2 });
  expect(await changedDocuments(repo)).toEqual([]);
});

test('the hash that is recorded is of the bytes that were read', async () => {
  const repo = await app.indexed({ ...CODE, 'README.md': README });
  // This comes after the folder is hashed, and before its files are read.
  vi.spyOn(Head.prototype, 'readAhead').mockImplementationOnce(() => repo.write({ 'README.md': 'Meanwhile.' }));
  await repo.index({ 'README.md': 'Edited.' });
  expect(await sections(repo.key, 2)).toEqual(['README.md#:1 Meanwhile.']);
  repo.write({ 'README.md': 'Edited.' });
  expect(await changedDocuments(repo)).toEqual(['stale_document README.md']);
});

test('a file that cannot be read is a gap until it changes, in worktrees too, and not in an export', async () => {
  const repo = repository({ ...CODE, 'README.md': README, 'big.md': 'a'.repeat(2 ** 22 + 1), 'binary.md': 'a\0' });
  const { index, datasetOf, expectClean, project } = newProject(app);
  repo.commit();
  await index(repo);
  repo.write({ 'a.ts': '' });
  expect(unread((await index(repo)).snapshot)).toEqual(['big.md', 'binary.md']);
  expect(await sections(await datasetOf(), 2)).toEqual(FIRST);
  expect(await expectClean(repo)).not.toContain('unread_document');
  expect(await app.view({ project }).get(META)).toMatchObject({ complete: true, gaps: [] });
  expect(unread((await index(worktree(repo), { dataset: 'branch' })).snapshot)).toEqual(['big.md', 'binary.md']);

  repo.write({ 'big.md': 'Small.' });
  expect(unread((await index(repo)).snapshot)).toEqual(['binary.md']);
  repo.write({ 'binary.md': null });
  expect(unread((await index(repo)).snapshot)).toEqual([]);
});

test('a worktree of a folder with only Markdown stores what differs, and its base sees none of it', async () => {
  const main = repository({ 'README.md': 'Old.', 'b.md': 'B.' });
  const { index, datasetOf, remove } = newProject(app);
  await index(main);
  main.write({ 'README.md': README });
  main.commit();
  expect((await index(main)).snapshot).toMatchObject({ number: 2, files: 0, documents: 2 });
  const branch = worktree(main);
  branch.write({ 'README.md': README.replace('First', 'Mine'), 'b.md': null });
  expect((await index(branch, { dataset: 'branch' })).snapshot).toMatchObject({ written: 2, closed: 4, documents: 1 });
  branch.git('checkout', '.');
  await index(branch, { dataset: 'branch' });

  const [base, overlay] = [await datasetOf(), await datasetOf('branch')];
  expect(await sections(overlay, 1)).toEqual(['README.md#one:1 Mine.', FIRST[1]]);
  expect(await sections(overlay, 2)).toEqual([...FIRST, 'b.md#:1 B.']);
  await remove('branch');
  expect(await factCount(app, overlay)).toBe(0);
  expect(await sections(base, 2)).toEqual([...FIRST, 'b.md#:1 B.']);
});

test('many files load in batches, which are undone if the run dies', async () => {
  const all = (text) => Object.fromEntries(times(1200, (at) => [`docs/${1000 + at}.md`, text]));
  const { index } = newProject(app);
  const repo = repository(all('Old.'));
  const { dataset } = await index(repo);
  repo.write(all('Lost.'));
  vi.spyOn(SnapshotWriter.prototype, 'publish').mockRejectedValueOnce(new Error('Cut'));
  await expect(index(repo)).rejects.toThrow('Cut');
  expect(await factCount(app, dataset)).toBeGreaterThan(2400);
  expect(await sections(dataset, 1)).toEqual(times(1200, (at) => `docs/${1000 + at}.md#:1 Old.`));

  repo.write({ docs: null, 'README.md': README });
  expect((await index(repo)).snapshot).toMatchObject({ number: 2, written: 3, closed: 2400 });
  expect(await sections(dataset, 2)).toEqual(FIRST);
});

test('a dataset that turns to an index file ends its documents', async () => {
  const repo = await app.indexed({ ...CODE, 'README.md': README, 'binary.md': '\0' });
  const file = path.join(scratchFolder(), 'sot.json');
  fs.writeFileSync(file, (await mapped(repo.root)).text);
  await app.index({ path: file, project: repo.project, dataset: 'local', claim: { root: repo.root, takeOver: false } });
  expect(await repo.get('snapshot { documents gaps { code } }')).toEqual({ documents: 0, gaps: [] });
  expect(await sections(repo.key, 2)).toEqual([]);
  await repo.index();
  expect(await sections(repo.key, 3)).toEqual(FIRST);
});

test('a commit names the snapshot that has its Markdown, or else one that says it has not', async () => {
  const repo = repository({ ...CODE, 'README.md': 'Old.' });
  const { index, datasetOf } = newProject(app);
  const at = async (commit, name = 'local') => {
    const { dataset, snapshot, gaps } = await selectSnapshot(app.store, await datasetOf(name), commit);
    return [dataset.name, snapshot.number, ...gaps.map(({ code }) => code)];
  };
  const first = repo.commit();
  repo.write({ 'README.md': README });
  const second = repo.commit();
  repo.write({ 'README.md': 'Not committed.' });
  await index(repo, { history: 2 });
  expect(await listSnapshots(app.store, await datasetOf())).toMatchObject(
    [first, second, second].map((commit) => ({ dirty: false, cleanCommits: [commit] })),
  );
  expect(await sections(await datasetOf(), 1)).toEqual(['README.md#:1 Old.']);
  expect([await at(first), await at(second)]).toEqual([
    ['local', 1],
    ['local', 2],
  ]);
  const branch = worktree(repo);
  branch.write({ 'new.md': 'New.' });
  await index(branch, { dataset: 'branch' });
  expect(await at(second, 'branch')).toEqual(['local', 2]);

  const third = repo.commit();
  repo.write({ 'README.md': 'Edited again.' });
  await index(repo);
  expect(await at(third)).toEqual(['local', 4, 'uncommitted_document']);
  const fourth = repo.commit();
  await index(repo);
  expect(await at(fourth)).toEqual(['local', 4]);
});

test('a watch notices a Markdown file that is saved in place', async () => {
  const repo = repository({ 'README.md': README });
  const { index, datasetOf } = newProject(app);
  await index(repo, { watch: true });
  // The watch's own first run could pick up the first save.
  for (const text of ['Saved.', 'Again.']) {
    repo.write({ 'README.md': text });
    const newest = () => datasetOf().then((dataset) => sections(dataset, dataset.head.number));
    await expect.poll(newest, { timeout: 60_000 }).toEqual([`README.md#:1 ${text}`]);
  }
});
