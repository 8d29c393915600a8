import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { newProject } from '../support/indexer.ts';
import { callersOf, fqns } from '../support/questions.ts';
import { times } from '../support/random.ts';
import { repository } from '../support/repository.ts';

const app = useApp();
const caller = (name, from = './lib') => `import { log } from '${from}';\nexport function ${name}() { log() }`;
const FILES = {
  'tsconfig.json': { compilerOptions: { lib: ['es2020'] } },
  'lib.ts': 'export function log() {}',
  'a.ts': caller('a'),
};

async function watched() {
  const [project, repo] = [newProject(app), repository(FILES)];
  repo.commit();
  expect(await project.index(repo, { watch: true })).toMatchObject({ watching: true });
  const view = app.view({ project: project.project });
  async function catchesUp(callers) {
    const state = async () => {
      const answer = await callersOf(view, 'log');
      return [fqns(answer), answer.meta.freshness];
    };
    await expect.poll(state, { timeout: 60_000 }).toEqual([callers, 'FRESH']);
    await project.expectClean(repo);
  }
  return { ...project, repo, view, catchesUp };
}

test('saves, new folders, renames and deletions are indexed unasked', async () => {
  const { repo, catchesUp, logged } = await watched();
  repo.write({ 'a.ts': caller('saved') });
  await catchesUp(['a.ts:saved']);
  repo.write({ 'deep/er/b.ts': caller('b', '../../lib') });
  await catchesUp(['a.ts:saved', 'deep/er/b.ts:b']);
  // As editors save: a new file, renamed over the old.
  repo.write({ 'deep/er/b.ts~': caller('again', '../../lib') });
  fs.renameSync(path.join(repo.root, 'deep/er/b.ts~'), path.join(repo.root, 'deep/er/b.ts'));
  await catchesUp(['a.ts:saved', 'deep/er/b.ts:again']);
  repo.write({ deep: null });
  repo.write({ 'deep/er/c.ts': '' });
  await catchesUp(['a.ts:saved']);
  repo.write({ 'deep/er/c.ts': caller('c', '../../lib') });
  await catchesUp(['a.ts:saved', 'deep/er/c.ts:c']);
  expect(logged).toEqual([]);
});

test('a burst of saves ends in its last state, with fewer snapshots than saves', async () => {
  const { repo, catchesUp, datasetOf } = await watched();
  for (const at of times(60, (each) => each)) {
    repo.write({ 'a.ts': caller(`v${at}`) });
    await sleep(at % 10 === 0 ? 50 : 1);
  }
  await catchesUp(['a.ts:v59']);
  expect((await datasetOf()).head.number).toBeLessThan(40);
});

test('a commit names the snapshot, and a switch of branch is followed', async () => {
  const { repo, catchesUp, datasetOf } = await watched();
  repo.git('switch', '-qc', 'feature');
  repo.write({ 'a.ts': null, 'sub/b.ts': caller('b', '../lib') });
  await catchesUp(['sub/b.ts:b']);
  const commit = repo.commit();
  await expect.poll(async () => (await datasetOf()).head.cleanCommits, { timeout: 60_000 }).toEqual([commit]);
  repo.git('switch', '-q', 'main');
  await catchesUp(['a.ts:a']);
  expect((await datasetOf()).head).toMatchObject({ branch: 'main', dirty: false, origin: 'watch' });
});

test('a watch outlasts a restart and catches up, until it is stopped', async () => {
  const { repo, catchesUp, restart, index, view } = await watched();
  await restart(() => repo.write({ 'a.ts': caller('meanwhile') }));
  await catchesUp(['a.ts:meanwhile']);
  expect(await index(repo)).toMatchObject({ watching: true });
  repo.write({ 'a.ts': caller('later') });
  await catchesUp(['a.ts:later']);

  expect(await index(repo, { watch: false })).toMatchObject({ watching: false });
  await restart();
  repo.write({ 'a.ts': caller('unseen') });
  await sleep(1500);
  expect(await callersOf(view, 'log')).toMatchObject({ meta: { freshness: 'STALE_WITH_RISK' } });
});
