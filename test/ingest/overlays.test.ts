import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { SnapshotWriter } from '../../src/store/snapshot-writer.ts';
import { useApp } from '../support/app.ts';
import { newProject } from '../support/indexer.ts';
import { times } from '../support/random.ts';
import { repository, worktree } from '../support/repository.ts';
import { exported, factCount, mapped } from '../support/stored.ts';

const app = useApp();
const BRANCH = { dataset: 'worktree-branch' };
const user = (at, work = '') =>
  `import { log } from './lib';\nexport function f${at}() { ${work} log(parseInt('${at}')) }`;
const FILES = {
  'tsconfig.json': { compilerOptions: { lib: ['es2020'] } },
  'lib.ts': 'export function log(it: number) {}',
  ...Object.fromEntries(times(20, (at) => [`f${at}.ts`, user(at)])),
};

function checkouts(files = FILES) {
  const main = repository(files);
  main.commit();
  return { main, branch: worktree(main), ...newProject(app) };
}

async function marksOf({ project }) {
  const [{ marks }] = await app.cypher(
    `MATCH (n:$($label)) UNWIND [n] + [(n)-[r]->() | r] AS fact
     WITH fact WHERE any(key IN keys(fact) WHERE key STARTS WITH 'hiddenIn') RETURN count(*) AS marks`,
    { label: `Project:${project}` },
  );
  return marks;
}

test('a worktree extracts and stores only what differs, and its main checkout is indexed first', async () => {
  const { main, branch, index, datasetOf, expectClean } = checkouts();
  expect(await index(branch, BRANCH)).toMatchObject({ extracted: 0, snapshot: { number: 1, written: 0, files: 21 } });
  branch.write({ 'f3.ts': user(3, 'log(0);') });
  expect(await index(branch, BRANCH)).toMatchObject({ extracted: 1 });
  await expectClean(branch, BRANCH.dataset);
  await expectClean(main);
  const [own, base] = [await datasetOf(BRANCH.dataset), await datasetOf()];
  expect(await factCount(app, own)).toBeLessThan((await factCount(app, base)) / 20);
});

test('two worktrees hide the same facts apart, and removing one leaves no trace', async () => {
  const { main, branch, index, remove, datasetOf, expectClean } = checkouts();
  const other = worktree(main, path.join(main.root, '../other'));
  await index(main);
  other.write({ 'f1.ts': null });
  await index(other, { dataset: 'worktree-other' });
  const marks = await marksOf(await datasetOf());
  branch.write({ 'f1.ts': null, 'lib.ts': 'export const log = 1;' });
  await index(branch, BRANCH);
  const removed = await datasetOf(BRANCH.dataset);
  await expectClean(branch, BRANCH.dataset);

  expect(await remove(BRANCH.dataset)).toEqual([BRANCH.dataset]);
  expect([await factCount(app, removed), await marksOf(removed)]).toEqual([0, marks]);
  await expectClean(other, 'worktree-other');
  await expectClean(main);
});

test("undoing a dead writer's work, in a worktree or in its base, leaves the other whole", async () => {
  const { main, branch, index, expectClean } = checkouts();
  await index(main);
  for (const work of ['log(1);', 'log(2); log(3);']) {
    branch.write({ 'f1.ts': user(1, work), 'new.ts': user(99, work) });
    await index(branch, BRANCH);
  }
  for (const [repo, options] of [
    [main, {}],
    [branch, BRANCH],
  ]) {
    const text = repo.read('f2.ts');
    // Written ahead of the transaction that publishes, as a large change is.
    vi.spyOn(SnapshotWriter.prototype, 'stage').mockImplementationOnce(async function (graphs, removed) {
      await (await this.prepare(graphs, removed))();
      throw new Error('Killed');
    });
    repo.write({ 'f2.ts': 'export const ghost = JSON.parse("1");' });
    await expect(index(repo, options)).rejects.toThrow('Killed');
    repo.write({ 'f2.ts': text, 'f4.ts': user(4, 'log(4);') });
    await index(repo, options);
    await expectClean(main);
    await expectClean(branch, BRANCH.dataset);
  }
});

const WORKSPACE = {
  '.gitignore': 'node_modules\ndist\n.worktrees',
  'package.json': { workspaces: ['packages/*'], dependencies: { pkg: '1', base: '1' } },
  'tsconfig.json': { extends: 'base/tsconfig.json', exclude: ['**/dist'] },
  'node_modules/base/tsconfig.json': { compilerOptions: { lib: ['es2020'] } },
  'node_modules/pkg/index.d.ts': 'export function go(): { run(): void };',
  'node_modules/@types/env/index.d.ts': 'declare function ambient(): void;',
  'node_modules/sibling': { link: '../packages/util' },
  'packages/util/package.json': { name: 'sibling', types: 'dist/index.d.ts' },
  'packages/util/dist/index.d.ts': 'export declare function slug(): void;',
  'packages/util/src/index.ts': 'export function slug() {}',
  'packages/app/main.ts':
    "import { go } from 'pkg';\nimport { slug } from 'sibling';\ngo().run();\nslug();\nambient();",
};

test.each([
  ['has no node_modules', (main) => worktree(main)],
  ['lies inside it', (main) => worktree(main, path.join(main.root, '.worktrees/branch'))],
  ['has only a cache there', (main) => withFiles(worktree(main), { 'node_modules/.vite/deps.json': '{}' })],
  [
    'links to them',
    (main) => withFiles(worktree(main), { node_modules: { link: path.join(main.root, 'node_modules') } }),
  ],
])("a worktree uses its main checkout's packages, and its own sources, when it %s", async (_, make) => {
  const main = repository(WORKSPACE);
  main.commit();
  const branch = make(main);
  const { index, datasetOf } = newProject(app);
  await index(main);
  expect((await mapped(branch.root)).text).toBe((await mapped(main.root)).text);
  expect(await index(branch, BRANCH)).toMatchObject({ extracted: 0, snapshot: { gaps: [] } });

  const edit = { 'packages/util/src/index.ts': 'export class slug {}' };
  for (const repo of [main, branch]) repo.write(edit);
  expect(await index(branch, BRANCH)).toMatchObject({ extracted: 2 });
  expect(await exported(app.store, await datasetOf(BRANCH.dataset), 2)).toBe((await mapped(main.root)).text);
});

function withFiles(repo, files) {
  repo.write(files);
  return repo;
}
