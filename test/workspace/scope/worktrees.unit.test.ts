import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { projectId, sha256 } from '../../../src/workspace/scope/ids.ts';
import { register } from '../../../src/workspace/scope/registry.ts';
import { sandbox } from './sandbox.ts';

function git(cwd, ...args) {
  const settings = ['user.name=Test', 'user.email=test@example.invalid', 'protocol.file.allow=always'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd, env, stdio: 'pipe' });
}

/** A repository `main` with one commit, which holds `settings` if there are any. */
function checkout(settings?) {
  const box = sandbox();
  const main = box.repository('main');
  if (settings) box.settings('main', settings);
  git(main, 'add', '-A');
  git(main, 'commit', '--allow-empty', '-m', 'First');
  function worktree(name, of = main) {
    git(of, 'worktree', 'add', '--detach', path.join(box.top, name));
    return box.folder(name);
  }
  return { ...box, main, project: projectId(main), worktree };
}

describe("a worktree is a dataset of its main checkout's project", () => {
  test.each([
    ['beside it, indexed first', 'Fix_Login', false],
    ['beside it', 'Fix_Login', true],
    ['inside it, indexed first', 'main/.worktrees/Fix_Login', false],
    ['inside it', 'main/.worktrees/Fix_Login', true],
  ])('%s', async (_, name, mainFirst) => {
    const box = checkout();
    const { main, project } = box;
    const root = box.worktree(name);
    if (mainFirst) await box.index({ path: main });
    const scope = { project, dataset: 'worktree-fix-login', source: 'detected', root, warnings: [] };
    expect(box.find({ path: root })).toEqual(scope);
    expect(await box.index({ path: root })).toMatchObject({ scope, result: { pathHash: sha256(main) } });

    box.cd(`${name}/src/deep`);
    expect(box.find()).toEqual(scope);
    expect((await box.index()).scope).toEqual(scope);
    expect((await box.index({ path: main })).scope).toEqual({ ...scope, dataset: 'local', root: main });
  });

  test('whose root is the counterpart of an indexed subfolder', async () => {
    const box = checkout();
    const root = box.worktree('x');
    await box.index({ path: root });
    const web = box.folder('main/web');
    await box.index({ path: web });
    box.cd('x/web/src');
    expect((await box.index()).result).toMatchObject({
      project: projectId(web),
      dataset: 'worktree-x',
      root: box.folder('x/web'),
      pathHash: sha256(web),
    });
    expect(box.find({ path: box.folder('x/api') })).toMatchObject({ project: box.project, root });
  });

  test.each(['main', 'x'])('whose id came from a collision when %s was indexed', async (first) => {
    const box = checkout();
    for (const name of ['x', 'y']) box.worktree(name);
    box.pathHashes.set(box.project, 'another');
    await box.index({ path: first });
    for (const path of ['main', 'x', 'y'])
      expect(box.find({ path })).toMatchObject({ project: projectId(box.main, 8, 2), warnings: [] });
  });

  test('which the user named', async () => {
    const box = checkout();
    await box.index({ path: 'main', project: 'shop', dataset: 'api' });
    const { result } = await box.index({ path: box.worktree('x') });
    expect(result).toMatchObject({ project: 'shop', dataset: 'worktree-x', pathHash: null });
    expect(box.find({ project: 'shop' }).dataset).toBe('api');
  });

  test.each(['x', 'main/.worktrees/x'])('which an override names, committed or not (%s)', async (name) => {
    const overrides = { '.': { project: 'team', dataset: 'trunk' }, web: { project: 'team-web' } };
    for (const box of [checkout({ overrides }), checkout()]) {
      const root = box.worktree(name);
      box.settings(box.main, { overrides });
      const scope = { project: 'team', dataset: 'worktree-x', source: 'override', root, warnings: [] };
      expect((await box.index({ path: root })).scope).toEqual(scope);
      expect(box.find({ path: box.folder(`${name}/src`) })).toEqual(scope);
      const web = { ...scope, project: 'team-web', root: path.join(root, 'web') };
      expect(box.find({ path: box.folder(`${name}/web/src`) })).toEqual(web);
      expect((await box.index({ path: box.main })).scope).toMatchObject({ project: 'team', dataset: 'trunk' });
    }
  });

  test('whose hash length is not committed', () => {
    const box = checkout();
    box.settings('main', { hashLength: 4 });
    expect(box.find({ path: box.worktree('x') }).project).toBe(projectId(box.main, 4));
  });

  test('or of a bare repository', async () => {
    const box = checkout();
    git(box.top, 'clone', '--bare', 'main', 'shop.git');
    const bare = box.folder('shop.git');
    for (const name of ['x', 'y']) {
      const { scope } = await box.index({ path: box.worktree(name, bare) });
      expect(scope).toMatchObject({ project: projectId(bare), dataset: `worktree-${name}`, warnings: [] });
    }
  });
});

test('a submodule is no worktree, but can have one and lie in one', async () => {
  const box = checkout();
  git(box.top, 'clone', 'main', 'library');
  git(box.main, 'submodule', 'add', box.folder('library'), 'lib');
  git(box.main, 'commit', '-m', 'Add a submodule');
  const root = box.worktree('main/.worktrees/x');
  git(root, 'submodule', 'update', '--init');
  const [inMain, inWorktree] = [box.folder('main/lib'), path.join(root, 'lib')];
  for (const path of [inMain, inWorktree])
    expect(box.find({ path })).toMatchObject({ project: projectId(path), dataset: 'local', root: path });
  const ofSubmodule = box.find({ path: box.worktree('y', inMain) });
  expect(ofSubmodule).toMatchObject({ project: projectId(inMain), dataset: 'worktree-y' });

  await box.index({ path: box.main });
  expect(box.find({ path: inWorktree })).toMatchObject({ project: box.project, dataset: 'worktree-x', root });
});

test.each(['path', 'user'] as const)('a worktree that is a project of its own (by %s) keeps it', async (namedBy) => {
  const box = checkout();
  const root = box.worktree('x');
  const own = { root, project: projectId(root), dataset: 'local' };
  register(box.env.LODE_HOME, { ...own, namedBy, wanted: 'local' }, { inHistory: true });
  await box.index({ path: box.main });
  await box.index({ path: box.folder('main/web') });
  box.cd('x/web');
  expect((await box.index()).result).toMatchObject({ ...own, pathHash: namedBy === 'path' ? sha256(root) : null });
  expect(box.find()).toMatchObject(own);
});

test('--project in a worktree reads the worktree only if the project is its own', async () => {
  const box = checkout();
  const { main, project } = box;
  const root = box.worktree('x');
  await box.index({ path: box.folder('other'), project: 'other', dataset: 'api' });
  box.cd('x');
  expect(box.find({ project })).toMatchObject({ dataset: 'worktree-x', root });
  await box.index({ path: main });
  expect(box.find({ project })).toMatchObject({ dataset: 'worktree-x', root });
  expect(box.find({ project, dataset: 'local' })).toMatchObject({ dataset: 'local', root: main });
  expect(box.find({ project: 'other' })).toMatchObject({ dataset: 'api', root: box.folder('other') });
  expect(box.find({ project: 'unknown' }).dataset).toBe('local');

  expect((await box.index({ project: 'trial' })).scope).toMatchObject({ dataset: 'worktree-x', root });
  expect(box.find({ project: 'trial' }).dataset).toBe('worktree-x');
  expect(box.find()).toMatchObject({ project, dataset: 'worktree-x' });
  expect(box.find({ path: main, project: 'trial' }).dataset).toBe('local');
});

test("a deleted worktree's place can be taken by another folder", async () => {
  const box = checkout();
  const root = box.worktree('x');
  await box.index({ path: root });
  rmSync(root, { recursive: true });
  expect(box.find({ path: box.repository('x') })).toMatchObject({ project: projectId(root), dataset: 'local' });
});

test('a moved worktree is read with no warning about its old folder', async () => {
  const box = checkout();
  await box.index({ path: box.worktree('fix') });
  git(box.main, 'worktree', 'move', box.folder('fix'), path.join(box.top, 'moved'));
  const root = box.folder('moved');
  for (const project of [undefined, box.project])
    expect(box.find({ path: root, project })).toMatchObject({ dataset: 'worktree-fix', root, warnings: [] });
});
