import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { projectId } from '../../../src/workspace/scope/ids.ts';
import { badInput, sandbox } from './sandbox.ts';

describe('overrides', () => {
  test('are relative to the folder that holds .context, and the nearest wins', () => {
    const box = sandbox();
    const repository = box.repository('repo');
    box.settings('repo', {
      overrides: {
        '.': { project: 'team' },
        'packages/web/': { project: 'web', dataset: 'ui' },
        gone: { project: 'x' },
      },
    });
    const at = (name) => box.find({ path: box.folder(name) });
    expect(at('repo/packages/website')).toEqual({
      project: 'team',
      dataset: 'local',
      source: 'override',
      root: repository,
      warnings: [],
    });
    const web = { project: 'web', dataset: 'ui', root: box.folder('repo/packages/web') };
    expect(at('repo/packages/web/src')).toMatchObject(web);
  });

  test('may be absolute, go through a symlink or use backslashes', () => {
    const box = sandbox();
    symlinkSync(box.folder('real'), 'link');
    box.settings('.', { overrides: { [`${box.top}/link`]: { project: 'linked' }, 'a\\b': { project: 'windows' } } });
    expect(box.find({ path: 'real' }).project).toBe('linked');
    expect(box.find({ path: box.folder('a/b') }).project).toBe('windows');
  });

  test('leave a repository below them its own root', () => {
    const box = sandbox();
    box.settings('.', { overrides: { '.': { project: 'team' } } });
    const root = box.repository('repo');
    expect(box.find({ path: box.folder('repo/src') })).toMatchObject({ project: 'team', root });
  });

  test('beat an earlier index, and end when they are deleted', async () => {
    const box = sandbox();
    const { scope } = await box.index();
    const file = box.settings('.', { overrides: { '.': { project: 'team' } } });
    expect((await box.index()).scope.project).toBe('team');
    await box.index({ path: box.folder('sub') });
    rmSync(file);
    expect(box.find({ path: 'sub' })).toEqual(scope);
  });

  test('keep the subfolders of an indexed root, even one with a file of its own', async () => {
    const box = sandbox();
    box.settings('.', { overrides: { '.': { project: 'team' } } });
    box.settings('sub', { autoSave: false });
    await box.index();
    expect(box.find({ path: 'sub' })).toMatchObject({ project: 'team', root: box.top });
  });
});

describe('the file', () => {
  test('is the nearest one, unmerged, and the environment beats it', () => {
    const box = sandbox();
    box.settings('.', { enabled: false });
    box.settings('app', { hashLength: 12 });
    const path = box.folder('app/src');
    expect(box.find({ path }).project).toBe(projectId(path, 12));
    expect(box.find({ path, env: { ...box.env, AUTO_SCOPE_HASH_LENGTH: '4' } }).project).toBe(projectId(path, 4));
    expect(box.find({ path, env: { ...box.env, AUTO_SCOPE_HASH_LENGTH: '' } }).project).toBe(projectId(path, 12));
    expect(box.find({ env: { ...box.env, AUTO_SCOPE_ENABLED: 'TRUE' } }).source).toBe('detected');
  });

  test('may have a byte-order mark and CRLF', () => {
    const box = sandbox();
    box.settings('.', '\ufeff{\r\n"overrides": {".": {"project": "订单"}}\r\n}\r\n');
    expect(box.find().project).toBe('订单');
  });

  test('gives a warning for a misspelt key', () => {
    const box = sandbox();
    const file = box.settings('.', { hashlength: 4, history: [] });
    expect(box.find().warnings).toEqual([`${file} has an unknown key, "hashlength", which is ignored.`]);
  });

  test('is refused if it is huge', () => {
    const box = sandbox();
    box.settings('.', '{}'.padEnd(2 ** 20 + 1));
    expect(badInput(() => box.find())).toContain('it is over 1 MB');
  });

  test.each([
    ['{"enabled": true,}', ' cannot be read as JSON'],
    ['', ' cannot be read as JSON'],
    [Buffer.from('{"overrides": {".": {"project": "café"}}}', 'latin1'), ': line 1 is not valid UTF-8'],
    ['[]', ' must be an object, not a list.'],
    [{ enabled: 'no' }, ': "enabled" must be true or false, not "no".'],
    [{ autoSave: null }, ': "autoSave" must be true or false, not null.'],
    [{ hashLength: 0 }, ': "hashLength" must be a whole number from 1 to 32, not 0.'],
    [{ hashLength: 33 }, ': "hashLength" must be'],
    [{ hashLength: 7.5 }, ': "hashLength" must be'],
    [{ overrides: [] }, ': "overrides" must be an object'],
    [{ overrides: { a: 'team' } }, ': overrides["a"] must be an object, not "team".'],
    [{ overrides: { a: {} } }, ': overrides["a"].project must be a string.'],
    [{ overrides: { a: { project: 'p', dataset: '' } } }, ': overrides["a"].dataset must not be empty.'],
  ])('is named when it is broken (%#)', (content, problem) => {
    const box = sandbox();
    const file = box.settings('.', content);
    expect(badInput(box.find)).toContain(file + problem);
  });
});

test.each([
  ['AUTO_SCOPE_ENABLED', 'maybe'],
  ['AUTO_SCOPE_AUTO_SAVE', '2'],
  ['AUTO_SCOPE_VERIFY_COLLISIONS', 'nope'],
  ['AUTO_SCOPE_HASH_LENGTH', '8x'],
  ['AUTO_SCOPE_HASH_LENGTH', '99'],
])('%s=%s is refused', (variable, value) => {
  expect(badInput(sandbox({ [variable]: value }).find)).toMatch(new RegExp(`^${variable} must be .*, not "${value}"`));
});

test('with automatic scopes off, a project must be named', async () => {
  const box = sandbox({ AUTO_SCOPE_ENABLED: 'false' });
  expect(badInput(box.find)).toBe('Automatic scopes are off (AUTO_SCOPE_ENABLED). Name a project with --project.');
  await expect(box.index({ dataset: 'main' })).rejects.toMatchObject({ code: 'BAD_INPUT' });
  expect(box.find({ project: 'named' }).project).toBe('named');
  box.settings('.', { overrides: { '.': { project: 'team' } } });
  expect(box.find().project).toBe('team');
});
