import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { projectId } from '../../../src/workspace/scope/ids.ts';
import { sandbox } from './sandbox.ts';

const run = promisify(execFile);

test('the history has the 50 newest roots, each once, and older ones stay indexed', async () => {
  const box = sandbox();
  const roots = Array.from({ length: 53 }, (_, n) => box.folder(`app-${n}`));
  for (const path of roots) await box.index({ path });
  await box.index({ path: roots[52], dataset: 'second' });
  await box.index({ path: roots[0] });
  expect(box.history().map((use) => use.path)).toEqual([roots[0], ...roots.slice(4).reverse()]);
  expect(box.history()[0]).toEqual({ path: roots[0], projectId: projectId(roots[0]), lastUsed: expect.any(String) });
  expect(box.find({ path: box.folder('app-1/src') }).root).toBe(roots[1]);
});

test('with autoSave off a root is registered, but stays out of the history', async () => {
  const box = sandbox();
  box.settings('quiet', { autoSave: false });
  await box.index({ path: 'quiet' });
  expect(existsSync('home/auto-scope.json')).toBe(false);
  expect(box.find({ path: box.folder('quiet/src') }).root).toBe(box.folder('quiet'));
  await box.index({ path: box.folder('loud') });
  expect(box.history().map((use) => use.path)).toEqual([box.folder('loud')]);
});

test('processes that record at once lose nothing', { timeout: 120_000 }, async () => {
  const box = sandbox();
  const groups = ['a', 'b', 'c', 'd'].map((group) => Array.from({ length: 12 }, (_, n) => box.folder(`${group}${n}`)));
  // Node 20 cannot run TypeScript, so the children load it through Vite. They start writing once all have loaded.
  const script = `
    import { readdirSync, writeFileSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    import { runnerImport } from 'vite';
    const [gate, ...roots] = process.argv.slice(1);
    const { module } = await runnerImport('./src/workspace/scope/scope.ts');
    writeFileSync(gate + '/' + process.pid, '');
    while (readdirSync(gate).length < ${groups.length}) await setTimeout(2);
    for (const path of roots) await module.claimScope({ path }, async () => {});`;
  const options = { cwd: fileURLToPath(new URL('../../..', import.meta.url)), env: box.env, timeout: 100_000 };
  await Promise.all(
    groups.map((roots) =>
      run(process.execPath, ['--input-type=module', '--eval', script, box.folder('gate'), ...roots], options),
    ),
  );
  const recorded = box.history().map((use) => use.path);
  expect(recorded.sort()).toEqual(groups.flat().sort());
  for (const root of recorded) expect(box.find({ path: box.folder(`${root}/src`) }).root).toBe(root);
});
