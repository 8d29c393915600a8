import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, inject, onTestFinished, test, vi } from 'vitest';
import { MB } from '../../src/core/host/disk.ts';
import { setting } from '../../src/core/settings.ts';
import { Monitors } from '../../src/ingest/freshness.ts';
import { Ingester } from '../../src/ingest/ingester.ts';
import { Upkeep } from '../../src/ingest/upkeep.ts';
import { prepareHome } from '../../src/server/process/home.ts';
import { Disk } from '../../src/store/neo4j/disk.ts';
import { Store } from '../../src/store/store.ts';
import { saveDefault } from '../../src/workspace/scope/scope.ts';
import { useApp } from '../support/app.ts';
import { scratchFolder } from '../support/repository.ts';
import { exported, factCount } from '../support/stored.ts';

const app = useApp();
afterEach(() => vi.restoreAllMocks());

/** The shared database, as if it were the private one of a new home. */
function privateStore(LODE_DISK_RESERVE) {
  const home = scratchFolder();
  const folder = path.join(home, 'neo4j');
  fs.mkdirSync(folder);
  const disk = new Disk(home, setting('LODE_DISK_RESERVE', { LODE_DISK_RESERVE }));
  const store = new Store(inject('neo4j'), disk);
  onTestFinished(() => store.close());
  const ingester = new Ingester(store, new Monitors(store), console.error);
  onTestFinished(() => ingester.close());
  return { home, folder, disk, store, ingester };
}

test('below the reserve new facts are refused, while reads, prunes and removals work', async () => {
  const repo = await app.indexed({ 'a.ts': 'export function a() {}' });
  await repo.index({ 'a.ts': 'export function b() {}' });
  const { folder, store, ingester } = privateStore('999999999g');
  repo.write({ 'a.ts': 'export function c() {}' });
  const claim = { ...repo.key, dataset: 'local', pathHash: null, takeOver: false };
  const indexing = ingester.index(claim);
  await expect(indexing).rejects.toThrow(folder);
  await expect(indexing).rejects.toThrow(/has [\d,]+ MB free.*lode snapshots prune.*lode remove/s);
  expect(() => privateStore('1m').store.checkSpace()).not.toThrow();

  const pruned = await new Upkeep(store, ingester, () => {}).prune(repo.key, { before: Number.MAX_SAFE_INTEGER });
  expect(pruned).toMatchObject({ kept: 1 });
  expect(await exported(store, repo.key, 2)).toContain('function b');
  await ingester.remove(repo.key);
  expect(await factCount(app, repo.key)).toBe(0);
});

test('on a full disk the spare file goes first, and then every write is refused while reads work', async () => {
  const { home, folder, disk, store } = privateStore('1m');
  const spare = path.join(folder, 'spare');
  disk.setSpareAside();
  expect(fs.statSync(spare).size).toBe(16 * MB);
  let freeWithoutSpare = 64;
  vi.spyOn(fs, 'statfsSync').mockImplementation(() => ({
    blocks: 1000,
    bsize: MB,
    bavail: fs.existsSync(spare) ? 0 : freeWithoutSpare,
  }));
  const write = () => store.write((run) => run('store/catalog/ping'));
  await write();
  expect(fs.existsSync(spare)).toBe(false);

  freeWithoutSpare = 0;
  await expect(write()).rejects.toThrow(`The disk that holds ${folder} is full.`);
  expect(() => prepareHome(home)).toThrow(`The disk that holds ${home} is full.`);
  expect(await store.read('store/catalog/ping')).toEqual([{ one: 1 }]);
});

test("a full disk under the home's own files is named, and the old file stays whole", () => {
  const env = { LODE_HOME: scratchFolder() };
  const save = (project) => saveDefault({ project, dataset: 'local', root: '/src' }, env);
  save('first');
  vi.spyOn(fs, 'writeFileSync').mockImplementation((file) => {
    fs.closeSync(fs.openSync(file, 'w'));
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  });
  expect(() => save('second')).toThrow(`The disk that holds ${env.LODE_HOME} is full.`);
  expect(fs.readdirSync(env.LODE_HOME)).toEqual(['default-scope.json']);
  expect(fs.readFileSync(path.join(env.LODE_HOME, 'default-scope.json'), 'utf8')).toContain('first');
});
