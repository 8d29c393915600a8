import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Client, LodeError } from '../../src/clients/library/index.ts';
import { useApp } from '../support/app.ts';
import { isolatedEnv } from '../support/database.ts';
import { examples } from '../support/pages.ts';
import { repository } from '../support/repository.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const FILES = {
  '.gitignore': '*.mjs\n*.mts\nnode_modules\n',
  'disk.ts': 'export class Disk { save(key: string) {} }',
  'cache.ts': 'import { Disk } from "./disk";\nexport class Cache { keep(disk: Disk) { disk.save("k") } }',
};
const [asking, mapping] = examples('docs/reference/library.md', 'js');

const app = useApp();
const service = () => ({ LODE_URL: app.url(), LODE_TOKEN: app.token });

/** A project that has Lodegraph installed, and a way to run Node in it. */
function dependent(files) {
  const { root } = repository({ ...FILES, ...files });
  fs.mkdirSync(path.join(root, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(root, 'node_modules/lodegraph'), 'junction');
  const env = { ...isolatedEnv(), LODE_HOME: process.env.LODE_HOME, ...service() };
  return {
    root,
    node: async (...args) => (await promisify(execFile)(process.execPath, args, { cwd: root, env })).stdout,
  };
}

test("the page's client indexes a folder and finds the caller", async () => {
  const { node } = dependent({ 'main.mjs': asking });
  expect(await node('main.mjs')).toBe('cache.ts:Cache.keep\n');
  await node(path.join(ROOT, 'bin/lode.js'), 'remove', '--yes');
});

test("the page's mapper lists the methods and writes sot.json", async () => {
  const { root, node } = dependent({ 'main.mjs': mapping });
  expect(await node('main.mjs')).toBe('cache.ts:Cache.keep\ndisk.ts:Disk.save\n');
  const sot = JSON.parse(fs.readFileSync(path.join(root, 'sot.json'), 'utf8'));
  expect(sot.nodes.map(({ fqn }) => fqn)).toContain('disk.ts:Disk.save');
});

test('its types check by themselves, and catch a misuse', async () => {
  const { node } = dependent({
    'main.mts': `import { Client, mapSource } from 'lodegraph';
      export const snapshot: number = (await new Client().index()).snapshot;
      // @ts-expect-error
      export const kind: 'Nothing' = (await mapSource('.')).files[0].nodes[0].kind;`,
  });
  const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(await node(tsc, '--noEmit', '--strict', '--module', 'nodenext', '--lib', 'es2022', 'main.mts')).toBe('');
});

test('a client reads the present and the past, and throws errors with their codes', async () => {
  for (const [name, value] of Object.entries(service())) vi.stubEnv(name, value);
  onTestFinished(() => void vi.stubEnv('LODE_URL', undefined));
  const repo = repository(FILES);
  const project = app.newProject();
  const lode = new Client({ path: repo.root, project });
  expect(await lode.index()).toMatchObject({ project, dataset: 'local', snapshot: 1, changed: true, files: 2 });

  repo.write({ 'cache.ts': 'export {};' });
  const query = '{ callers(symbol: "Disk.save") { total } }';
  expect(await lode.ask(query, {}, { fresh: true })).toEqual({ callers: { total: 0 } });
  expect(await lode.ask(query, {}, { at: 1 })).toEqual({ callers: { total: 1 } });
  const error = await lode.ask('{ callers(symbol: "nothing") { total } }').catch((error) => error);
  expect(error).toBeInstanceOf(LodeError);
  expect(error.code).toBe('NOT_FOUND');
});

test('a client that is given a file does not index the folder around it', async () => {
  const lode = new Client({ path: path.join(repository(FILES).root, 'disk.ts') });
  await expect(lode.index()).rejects.toMatchObject({
    code: 'BAD_INPUT',
    message: expect.stringContaining('is a file'),
  });
});
