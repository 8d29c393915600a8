import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { projectId } from '../../../src/workspace/scope/ids.ts';
import { saveDefault } from '../../../src/workspace/scope/scope.ts';
import { badInput, sandbox } from './sandbox.ts';

describe('a path', () => {
  test('is its own project when nothing above it is one, and looking writes nothing', () => {
    const box = sandbox();
    const root = box.folder('app');
    const scope = { project: projectId(root), dataset: 'local', source: 'detected', root, warnings: [] };
    expect(box.find({ path: 'app/' })).toEqual(scope);
    box.cd('app');
    expect(box.find()).toEqual(scope);
    expect(existsSync(box.env.LODE_HOME)).toBe(false);
  });

  test('keeps its script, and is the same project through a symlink', () => {
    const box = sandbox();
    symlinkSync(box.folder('订单'), 'link');
    box.folder('支付');
    const [orders, payments, linked] = ['订单', '支付', 'link'].map((path) => box.find({ path }).project);
    expect(orders).toMatch(/^\w{8}-订单-\w{8}$/);
    expect(payments).toMatch(/^\w{8}-支付-\w{8}$/);
    expect(linked).toBe(orders);
  });

  test('belongs to the nearest indexed ancestor, else to the git root', async () => {
    const box = sandbox();
    const repository = box.repository('all/repo');
    const path = box.folder('all/repo/lib/src');
    expect(box.find({ path }).root).toBe(repository);
    await box.index({ path: 'all' });
    expect(box.find({ path }).root).toBe(box.folder('all'));
    const { scope } = await box.index({ path: 'all/repo/lib' });
    expect(box.find({ path })).toEqual(scope);
    expect(box.find({ path: box.folder('all/repo/library') }).root).toBe(box.folder('all'));
  });

  test("of a file has its folder's scope", () => {
    const box = sandbox();
    writeFileSync(`${box.folder('app')}/a.ts`, '');
    expect(box.find({ path: 'app/a.ts' })).toEqual(box.find({ path: 'app' }));
  });

  test('must exist', () => {
    const box = sandbox();
    symlinkSync('loop', 'loop');
    expect(badInput(() => box.find({ path: 'nowhere' }))).toBe('nowhere does not exist.');
    expect(badInput(() => box.find({ path: 'loop' }))).toContain('loop cannot be opened');
    expect(badInput(() => box.find({ path: '' }))).toContain('empty');
  });

  test('still resolves when the registry is damaged', async () => {
    const box = sandbox();
    const { scope } = await box.index();
    for (const name of readdirSync('home/roots')) writeFileSync(`home/roots/${name}`, '{"root');
    writeFileSync('home/roots/other.json', 'null');
    expect(box.find()).toEqual(scope);
  });
});

describe('explicit names', () => {
  test('beat an override, one by one', () => {
    const box = sandbox();
    box.settings('.', { overrides: { '.': { project: 'team', dataset: 'main' } } });
    expect(box.find({ project: 'mine' })).toMatchObject({ project: 'mine', dataset: 'local', source: 'override' });
    expect(box.find({ dataset: 'draft' })).toMatchObject({ project: 'team', dataset: 'draft', source: 'override' });
  });

  test("a project alone takes this root's dataset, else its only one, else local", async () => {
    const box = sandbox();
    await box.index({ path: box.folder('a'), project: 'shop', dataset: 'api' });
    expect(box.find({ project: 'shop' })).toMatchObject({ dataset: 'api', root: box.folder('a') });
    await box.index({ path: box.folder('b'), project: 'shop', dataset: 'web' });
    expect(box.find({ project: 'shop' }).dataset).toBe('local');
    box.cd('a/src');
    expect(box.find({ project: 'shop' }).dataset).toBe('api');
  });

  test.each([
    ['', 'must not be empty.'],
    ['  ', 'must not be empty.'],
    ['x'.repeat(201), 'must have at most 200 characters.'],
    ['a\nb', 'must not contain control characters.'],
  ])('%j is refused', (name, problem) => {
    const box = sandbox();
    expect(badInput(() => box.find({ project: name }))).toBe(`The project name ${problem}`);
    expect(badInput(() => box.find({ dataset: name }))).toBe(`The dataset name ${problem}`);
  });

  test('may hold any other character', async () => {
    const box = sandbox();
    const names = { project: '../a `b` 订单', dataset: '𠮷'.repeat(200) };
    await box.index(names);
    expect(box.find()).toMatchObject(names);
  });
});

describe('the saved default', () => {
  const saved = { project: 'saved', dataset: 'main', root: '/src/saved' };

  test('answers where the working directory belongs to no project', () => {
    const box = sandbox();
    saveDefault(saved, box.env);
    expect(box.find()).toEqual({ ...saved, source: 'default', warnings: [] });
    expect(box.find({ dataset: 'other' })).toMatchObject({ project: 'saved', dataset: 'other', source: 'override' });
    expect(box.find({ project: 'named' })).toMatchObject({ project: 'named', warnings: [] });
  });

  test.each([
    ['a named path', () => ({ path: '.' })],
    ['a git root', (box) => void box.repository('.')],
    ['an indexed root', async (box) => void (await box.index())],
    ['an override', (box) => void box.settings('.', { overrides: { '.': { project: 'team' } } })],
  ])('loses to %s, with a warning', async (_, prepare) => {
    const box = sandbox();
    saveDefault(saved, box.env);
    const scope = box.find(await prepare(box));
    expect(scope.root).toBe(box.top);
    expect(scope.warnings).toEqual([`Using ${scope.project}/local for ${box.top}, not the saved default saved/main.`]);
  });

  test('gives no warning when the path agrees', () => {
    const box = sandbox();
    saveDefault(box.find(), box.env);
    expect(box.find({ path: '.' })).toMatchObject({ source: 'detected', warnings: [] });
  });
});
