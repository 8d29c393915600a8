import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lodeHome } from '../../src/core/host/home.ts';
import { allowBuild, isBuildAllowed } from '../../src/extract/indexers/permission.ts';
import { readRegistry, rewrite } from '../../src/workspace/scope/registry.ts';
import { findScope } from '../../src/workspace/scope/scope.ts';
import { useApp } from '../support/app.ts';
import { useLocalCli } from '../support/cli.ts';
import { repository, scratchFolder } from '../support/repository.ts';
import { remember } from '../support/work.ts';

const app = useApp();
const FILES = { 'tsconfig.json': {}, 'a.ts': 'export function save() {}' };

test('a project follows its folder, with its notes, snapshots, watch and permission', async () => {
  const repo = repository(FILES);
  const { project } = await app.index({ path: repo.root });
  const view = app.view({ project });
  await remember(view, 'Kept', { about: ['save'] });
  await app.ask('mutation ($path: String!) { index(path: $path, watch: true, allowBuild: true) { changed } }', {
    path: repo.root,
  });
  const root = path.join(scratchFolder(), 'renamed');
  fs.renameSync(repo.root, root);
  const datasets = async () =>
    (await app.ask('{ projects { id datasets { root missing watching } } }')).projects.find(({ id }) => id === project)
      .datasets;
  expect(await datasets()).toMatchObject([{ root: repo.root, missing: true }]);

  expect(findScope({ path: root })).toMatchObject({ project, dataset: 'local', root, warnings: [] });
  expect(await view.get('observations { total meta { snapshot freshness complete } }')).toEqual({
    total: 1,
    meta: { snapshot: 1, freshness: 'FRESH', complete: true },
  });
  expect(await datasets()).toEqual([{ root, missing: false, watching: true }]);
  expect([root, repo.root].map(isBuildAllowed)).toEqual([true, false]);
  allowBuild(root, false);

  fs.writeFileSync(path.join(root, 'b.ts'), "import { save } from './a';\nsave();");
  await vi.waitFor(async () => expect((await view.get('callers(symbol: "save") { total }')).total).toBe(1), 60_000);
  expect(await app.index({ path: root })).toMatchObject({ project, dataset: 'local', changed: false });

  expect(app.logged.splice(0).filter((line) => !line.startsWith(`Watching ${repo.root}`))).toEqual([]);

  const successor = repository(FILES);
  fs.renameSync(successor.root, repo.root);
  expect((await app.index({ path: repo.root })).project).not.toBe(project);
});

test('a folder that was uploaded keeps its dataset on the server', async () => {
  const repo = repository(FILES);
  const { json } = useLocalCli(repo.root, (await app.guest(undefined, { write: true })).env);
  const { project } = await json('index');
  onTestFinished(() => app.post('mutation ($project: String!) { remove(project: $project) }', { project }));
  fs.renameSync(repo.root, `${repo.root}-2`);
  expect(await json('index', 0, { cwd: `${repo.root}-2` })).toMatchObject({ project, dataset: 'local', snapshot: 1 });
});

test('a path that is another folder to the service, as from a container, moves no dataset', async () => {
  const repo = repository(FILES);
  const { project } = await app.index({ path: repo.root });
  const entry = readRegistry(lodeHome()).find((each) => each.project === project);
  rewrite(lodeHome(), { ...entry, root: scratchFolder(), firstRoot: repo.root, hasMoved: true });
  expect(await app.view({ project }).get('meta { freshness }')).toEqual({ freshness: 'FRESH' });
});

test('a backup from before a move is restored to where the folder is now', async () => {
  const repo = repository(FILES);
  const { project } = await app.index({ path: repo.root });
  const { json } = useLocalCli(scratchFolder(), { LODE_URL: app.url(), LODE_TOKEN: app.token });
  await json(`backup -o old.gz --project ${project}`);
  const root = `${repo.root}-2`;
  fs.renameSync(repo.root, root);
  await app.index({ path: root });
  await json('restore old.gz --replace');
  expect(await app.index({ path: root })).toMatchObject({ project, dataset: 'local', changed: false });
});
