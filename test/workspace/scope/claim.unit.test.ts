import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LodeError } from '../../../src/core/errors.ts';
import { projectId } from '../../../src/workspace/scope/ids.ts';
import { claimScope, forgetScope, saveDefault } from '../../../src/workspace/scope/scope.ts';
import { sandbox } from './sandbox.ts';

describe('indexing', () => {
  test('claims the root of the working directory, or exactly the folder named', async () => {
    const box = sandbox();
    const root = box.repository('repo');
    box.cd('repo/src');
    for (const path of [undefined, '.', box.folder('repo/src')]) {
      expect((await box.index({ path })).result).toEqual({
        project: projectId(root),
        dataset: 'local',
        root,
        pathHash: createHash('sha256').update(root).digest('hex'),
        sourceKey: expect.stringMatching(/^[0-9a-f]{64}$/),
        takeOver: false,
      });
    }
    const lib = box.folder('repo/lib');
    expect((await box.index({ path: '../lib' })).scope).toMatchObject({ root: lib, project: projectId(lib) });
    expect(readdirSync(root).sort()).toEqual(['.git', 'lib', 'src']);
  });

  test('never uses the saved default', async () => {
    const box = sandbox();
    saveDefault({ project: 'saved', dataset: 'local', root: '/src/saved' }, box.env);
    expect((await box.index()).scope).toMatchObject({ project: projectId(box.top), source: 'detected' });
  });

  test('sends no path hash for a named project, or with collision checks off', async () => {
    const box = sandbox();
    expect((await box.index({ env: { ...box.env, AUTO_SCOPE_VERIFY_COLLISIONS: '0' } })).result.pathHash).toBeNull();
    expect((await box.index({ project: 'named' })).result.pathHash).toBeNull();
    await box.index({ project: projectId(box.top) });
    expect((await box.index()).result.pathHash).not.toBeNull();
  });

  test('is the same source from two homes', async () => {
    const box = sandbox();
    expect(await box.index({ env: { LODE_HOME: box.folder('other-home') } })).toEqual(await box.index());
  });

  test('under other names redirects plain commands only until there are automatic ones', async () => {
    const box = sandbox();
    await box.index({ path: box.folder('named'), project: 'shop', dataset: 'api' });
    expect((await box.index({ path: 'named' })).scope).toMatchObject({ project: 'shop', dataset: 'api' });

    const { scope } = await box.index();
    await box.index({ project: 'trial' });
    await box.index({ dataset: 'trial' });
    expect(box.find()).toEqual(scope);
  });

  test('keeps an id when the hash length changes later', async () => {
    const box = sandbox();
    const { scope } = await box.index();
    box.settings('.', { hashLength: 4 });
    expect(box.find()).toEqual(scope);
  });

  test.each([
    ['UNAVAILABLE', {}],
    ['PROJECT_TAKEN', {}],
    ['PROJECT_TAKEN', { project: 'named' }],
    ['DATASET_TAKEN', {}],
    ['DATASET_TAKEN', { dataset: 'named' }],
  ])('gives up on a lasting %s for %j, and records nothing', async (code, names) => {
    const { env } = sandbox();
    const refuse = () => Promise.reject(new LodeError(code, 'No.'));
    await expect(claimScope({ env, ...names }, refuse)).rejects.toMatchObject({ code });
    expect(existsSync(env.LODE_HOME)).toBe(false);
  });
});

describe('collisions', () => {
  test('move a project to the next suffix, which is remembered', async () => {
    const box = sandbox();
    const [first, second, third] = [1, 2, 3].map((attempt) => projectId(box.top, 8, attempt));
    box.pathHashes.set(first, 'another').set(second, 'yet another');
    const { scope } = await box.index();
    expect(scope.project).toBe(third);
    expect(scope.warnings.at(-1)).toBe(
      `The project id ${second} belongs to another folder, so ${box.top} gets ${third}.`,
    );
    expect(box.find()).toEqual({ ...scope, warnings: [] });
    expect((await box.index()).scope).toEqual({ ...scope, warnings: [] });
  });

  test("never lead a path to another root's project", async () => {
    const box = sandbox({ AUTO_SCOPE_HASH_LENGTH: '1' });
    const [first, second] = box.collidingFolders();
    const { scope } = await box.index({ path: first });
    const found = box.find({ path: second });
    expect(found.project).not.toBe(scope.project);
    expect(found.warnings).toHaveLength(1);
    expect((await box.index({ path: second })).scope).toEqual(found);
    expect(box.find({ path: first })).toEqual(scope);
  });

  test.each([undefined, 'main'])(
    "give a second checkout its own copy of an override's dataset (%s)",
    async (dataset) => {
      const box = sandbox();
      const name = dataset ?? 'local';
      for (const clone of ['a', 'b']) box.settings(clone, { overrides: { '.': { project: 'team', dataset } } });
      await box.index({ path: 'a' });
      expect(box.find({ path: 'b' }).warnings).toEqual([expect.stringContaining(`indexed from ${box.folder('a')}`)]);

      const { scope } = await box.index({ path: 'b' });
      expect(scope.dataset).toMatch(new RegExp(`^${name}-[0-9a-f]{8}$`));
      expect(scope.warnings).toEqual([expect.stringContaining('belongs to another folder or machine')]);
      expect(box.find({ path: 'b' })).toEqual({ ...scope, warnings: [] });
      expect((await box.index({ path: 'b' })).scope).toEqual({ ...scope, warnings: [] });
      expect(box.find({ path: 'a' }).dataset).toBe(name);
    },
  );

  test('give another machine its own local dataset, until the user takes the first over', async () => {
    const box = sandbox();
    box.sourceKeys.set(`${projectId(box.top)}/local`, 'another machine');
    expect((await box.index()).scope.dataset).toMatch(/^local-/);
    expect((await box.index({ dataset: 'local' })).result).toMatchObject({ dataset: 'local', takeOver: true });
    expect(box.find().dataset).toBe('local');
  });

  test('a dataset that is taken over leaves its old root', async () => {
    const box = sandbox();
    for (const name of ['old', 'new']) await box.index({ path: box.folder(name), project: 'shop', dataset: 'main' });
    expect(box.find({ path: 'new' }).project).toBe('shop');
    expect(box.find({ path: 'old' }).project).toBe(projectId(box.folder('old')));
  });
});

test('forgetting drops a dataset or a project, with its history and default', async () => {
  const box = sandbox();
  for (const name of ['a', 'b']) await box.index({ path: box.folder(name), project: 'shop', dataset: name });
  await box.index({ path: box.folder('c'), project: 'other' });
  saveDefault(box.find({ path: 'b' }), box.env);
  const inShop = () => ['a', 'b', undefined].map((path) => box.find({ path }).project === 'shop');

  forgetScope({ project: 'shop', dataset: 'a', env: box.env });
  expect(inShop()).toEqual([false, true, true]);
  forgetScope({ project: 'shop', env: box.env });
  expect(inShop()).toEqual([false, false, false]);
  expect(box.history().map((use) => use.projectId)).toEqual(['other']);
});
