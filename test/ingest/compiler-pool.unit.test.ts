import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { joinParts } from '../../src/core/graph/parts.ts';
import { Extractor } from '../../src/extract/thread.ts';
import { CompilerPool } from '../../src/ingest/compiler-pool.ts';
import { readTree } from '../../src/workspace/files/tree.ts';
import { repository } from '../support/repository.ts';

/** Indexes small folders that claim a size, and tells which thread served each run. */
function useCheckers() {
  const compilers = new CompilerPool();
  const run = vi.spyOn(Extractor.prototype, 'run');
  const forget = vi.spyOn(Extractor.prototype, 'forget');
  onTestFinished(() => {
    compilers.close();
    run.mockRestore();
    forget.mockRestore();
  });
  const extract = async ({ root }, { megabytes = 0, take = async (_file) => {} } = {}) => {
    const tree = { ...(await readTree(root)), bytes: megabytes * 2 ** 20 };
    await compilers.extract({ source: { tree }, known: new Map() }, take);
    return run.mock.contexts[run.mock.calls.findLastIndex(([{ source }]) => source.tree === tree)] as Extractor;
  };
  return { compilers, extract, forgotten: () => forget.mock.calls.flat() };
}

const folder = (text = '') => repository({ 'tsconfig.json': { compilerOptions: { lib: ['es5'] } }, 'a.ts': text });

test('small folders stay warm side by side on one thread, and a large one takes their room', async () => {
  const { extract, forgotten } = useCheckers();
  const [one, two, large] = [folder(), folder(), folder()];
  const thread = await extract(one);
  expect([await extract(two), await extract(one)].map((each) => each === thread)).toEqual([true, true]);
  expect(forgotten()).toEqual([]);
  expect(await extract(large, { megabytes: 50 })).toBe(thread);
  expect(forgotten()).toEqual([two.root, one.root]);
});

test('a thread ends with its last folder', async () => {
  const { compilers, extract } = useCheckers();
  const [one, two] = [folder(), folder()];
  await extract(one);
  const thread = await extract(two);
  compilers.drop(one.root);
  expect(thread.isClosed).toBe(false);
  compilers.drop(two.root);
  expect(thread.isClosed).toBe(true);
});

test('a folder whose thread is at work for another does not wait, and has its own from then on', async () => {
  const { extract, forgotten } = useCheckers();
  const [one, two] = [folder(), folder()];
  const shared = await extract(one);
  let own: Extractor;
  const take = async () => {
    own = await extract(one);
  };
  expect(await extract(two, { take })).toBe(shared);
  expect(own).not.toBe(shared);
  expect(forgotten()).toEqual([one.root]);
  expect([(await extract(one)) === own, (await extract(two)) === shared]).toEqual([true, true]);
});

test('folders with equal incremental states keep their own compilers on one thread', async () => {
  const { compilers } = useCheckers();
  const text = 'export function same() {}';
  const [one, two] = [folder(text), folder(text)];
  const names = async ({ root }, since?) => {
    const found = [];
    const source = { tree: await readTree(root), since };
    const { incrementalState } = await compilers.extract({ source, known: new Map() }, async ({ parts }) => {
      found.push(...joinParts(parts).nodes.map(({ name }) => name));
    });
    return { found, incrementalState };
  };
  const { incrementalState } = await names(one);
  two.write({ 'a.ts': 'export function other() {}' });
  expect((await names(two, { incrementalState, edited: new Map([['a.ts', text]]) })).found).toEqual(['a.ts', 'other']);
  one.write({ 'a.ts': 'export function third() {}' });
  expect((await names(one, { incrementalState, edited: new Map([['a.ts', text]]) })).found).toEqual(['a.ts', 'third']);
});

test('a warm compiler that has failed is replaced', async () => {
  const { extract } = useCheckers();
  const repo = folder();
  const first = await extract(repo);
  vi.mocked(Extractor.prototype.run).mockImplementationOnce(async function () {
    this.close();
    throw new Error('Gone');
  });
  expect(await extract(repo)).not.toBe(first);
});

test.runIf(process.platform === 'linux')('a compiler that was killed while idle fails no other folder', async () => {
  const { extract } = useCheckers();
  const [one, large] = [folder(), folder()];
  const thread = await extract(one);
  const children = execFileSync('ps', ['-ww', '-o', 'pid,args', '--ppid', String(process.pid)], { encoding: 'utf8' });
  const compilers = children.split('\n').filter((line) => line.includes(one.root));
  expect(compilers).not.toEqual([]);
  for (const line of compilers) process.kill(Number.parseInt(line, 10), 'SIGKILL');
  expect(await extract(large, { megabytes: 50 })).toBe(thread);
});
