import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { listSnapshots } from '../../src/store/catalog.ts';
import { PastCheckout } from '../../src/workspace/git/past.ts';
import { useApp } from '../support/app.ts';
import { newProject } from '../support/indexer.ts';
import { repository } from '../support/repository.ts';
import { exported, mapped } from '../support/stored.ts';
import { remember } from '../support/work.ts';

const app = useApp();
const STEPS = [
  { 'app/tsconfig.json': { compilerOptions: { lib: ['es2020'] } }, 'app/job.ts': "import { go } from 'pkg';\ngo();" },
  { 'app/lib.ts': 'export function retry() {}', 'app/job.ts': "import { retry } from './lib';\nretry();" },
  { 'logo.png': 'No text.' },
  { 'app/lib.ts': null, 'app/lib/index.ts': "import { go } from 'pkg';\nexport function retry() { go() }" },
];

/** A repository with a commit for each step, a day apart, and the map of `folder` at each. */
async function committed(folder) {
  const repo = repository({
    '.gitignore': 'node_modules',
    'node_modules/pkg/index.d.ts': 'export function go(): void;',
  });
  const root = path.join(repo.root, folder);
  const commits = [];
  for (const [at, step] of STEPS.entries()) {
    const time = Date.UTC(2024, 0, at + 1);
    repo.write(step);
    commits.push({ id: repo.commit(new Date(time)), time, text: (await mapped(root)).text });
  }
  return { repo, root, commits };
}

test.each(['.', 'app'])(
  'each past commit of %s is stored as it would have been, and no file is touched',
  async (folder) => {
    const { repo, root, commits } = await committed(folder);
    repo.write({ 'app/job.ts': '// Not committed.' });
    const { index, datasetOf, expectClean } = newProject(app);
    const stamps = () =>
      ['app/job.ts', 'app/lib/index.ts', '.git/index', '.git/HEAD'].map(
        (file) => fs.statSync(path.join(repo.root, file)).ctimeMs,
      );
    const before = stamps();

    expect(await index({ root }, { history: 50 })).toMatchObject({ snapshot: { number: 4, dirty: true } });
    expect(stamps()).toEqual(before);
    const dataset = await datasetOf();
    const [first, second, picture, last] = commits;
    expect((await listSnapshots(app.store, dataset)).slice(0, 3)).toMatchObject([
      { time: first.time, cleanCommits: [first.id], origin: 'history' },
      { time: second.time, cleanCommits: [second.id, picture.id] },
      { time: last.time, cleanCommits: [last.id], branch: 'main' },
    ]);
    for (const [at, { text }] of [first, second, last].entries())
      expect(await exported(app.store, dataset, at + 1)).toBe(text);
    await expectClean({ root });
    expect(await app.view({ project: dataset.project }).get('meta { freshness }')).toEqual({ freshness: 'FRESH' });
  },
);

test('an interrupted history goes on where it stopped, and a finished one adds nothing', async () => {
  const { repo, commits } = await committed('.');
  const { index, datasetOf } = newProject(app);
  const { show } = PastCheckout.prototype;
  vi.spyOn(PastCheckout.prototype, 'show').mockImplementationOnce(show).mockRejectedValueOnce(new Error('Cut'));
  await expect(index(repo, { history: 3 })).rejects.toThrow('Cut');
  repo.write({ 'app/new.ts': '' });
  await index(repo, { history: 3 });
  const snapshots = await listSnapshots(app.store, await datasetOf());
  expect(snapshots.flatMap(({ cleanCommits }) => cleanCommits)).toEqual(commits.slice(1).map(({ id }) => id));
  expect(await index(repo, { history: 3 })).toMatchObject({ changed: false, commits: 0 });
});

test('a commit from the future does not date later snapshots', async () => {
  const { repo } = await committed('.');
  repo.write({ 'app/new.ts': '' });
  repo.commit(new Date(Date.now() + 30 * 86_400_000));
  const { index } = newProject(app);
  expect(await index(repo, { history: 2 })).toMatchObject({ changed: true, commits: 2 });
  repo.write({ 'app/newer.ts': '' });
  expect((await index(repo)).snapshot.time).toBeLessThanOrEqual(Date.now());
});

test('a folder without commits, or a count out of range, is refused and leaves no dataset', async () => {
  const { index, datasetOf } = newProject(app);
  const repo = repository({ 'a.ts': '' });
  await expect(index(repo, { history: 3 })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  repo.commit();
  for (const history of [0, 10_001])
    await expect(index(repo, { history })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  expect(await datasetOf()).toBeUndefined();
});

test('commits are added beside a dataset that has snapshots, and are read as its past', async () => {
  const repo = repository({});
  const commits = [1, 2, 3].map((day) => {
    repo.write({ 'a.ts': `export function save() { return ${day} }` });
    return repo.commit(new Date(`2020-01-0${day}T12:00Z`));
  });
  const project = app.newProject();
  const index = (history?) => app.index({ path: repo.root, project, history });
  const at = (when?) => app.view({ project, ...(when && { at: when }) });
  await index();
  await remember(at(), 'Kept', { about: ['save'] });
  const versions = async () => (await at().get('history(symbol: "save") { items { commit madeIn { origin } } }')).items;

  for (const count of [2, 3]) {
    expect(await index(count)).toMatchObject({ changed: true, snapshot: { snapshot: 1 } });
    expect(await versions()).toEqual(
      commits.slice(-count).map((commit) => ({ commit, madeIn: { origin: 'history' } })),
    );
  }
  expect((await index(2)).changed).toBe(false);
  for (const when of ['HEAD~2', '2020-01-01'])
    expect((await at(when).get('source(symbol: "save") { text }')).text).toContain('return 1');
  const gapsAt = async (when) => (await at(when).get('meta { gaps { code } }')).gaps;
  expect(await gapsAt('2020-02-01')).toEqual([]);
  repo.write({ 'b.txt': 'Another snapshot' });
  await index();
  await at().ask('mutation { prune(olderThan: "0s") { kept } }');
  expect(await gapsAt('2020-02-01')).toEqual([{ code: 'pruned' }]);
  expect((await at().get('diff(from: "HEAD~1") { items { change } }')).items).toEqual([{ change: 'changed' }]);
  expect((await at().get('observations { items { text outdated } }')).items).toEqual([
    { text: 'Kept', outdated: false },
  ]);
});

test('commits that a dataset has missed come between its snapshots, whatever their dates', async () => {
  const repo = repository({});
  const commit = (value, date, more = '') => {
    repo.write({ 'a.ts': `export function save() { return ${value} }\n${more}` });
    repo.commit(date);
  };
  const project = app.newProject();
  const view = (at?) => app.view({ project, ...(at && { at }) });
  const changes = async (symbol) =>
    (await view().get(`history(symbol: "${symbol}") { items { change text } }`)).items.map(
      ({ change, text }) => /\d/.exec(text ?? '')?.[0] ?? change,
    );
  commit(1, new Date('2020-01-01'));
  await app.index({ path: repo.root, project });
  commit(2, new Date('2020-01-02'));
  commit(3, new Date('2020-01-03'));
  await app.index({ path: repo.root, project, history: 2 });
  expect(await changes('save')).toEqual(['1', '2', '3']);

  // A commit's date has whole seconds.
  await sleep(1000);
  commit(3, new Date(), 'export function brief() { return 7 }');
  const between = new Date().toISOString();
  await sleep(1000);
  commit(3, new Date());
  await app.index({ path: repo.root, project, history: 5 });
  expect([await changes('save'), await changes('brief')]).toEqual([
    ['1', '2', '3'],
    ['7', 'removed'],
  ]);
  expect(await view(between).get('meta { gaps { code } }')).toEqual({ gaps: [{ code: 'later_commit' }] });

  commit(4, new Date());
  await app.index({ path: repo.root, project });
  await view().ask('mutation { prune(olderThan: "0s") { kept } }');
  expect(await changes('save')).toEqual(['1', '2', '3', '4']);
});
