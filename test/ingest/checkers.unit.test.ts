import { expect, onTestFinished, test, vi } from 'vitest';
import { Extractor } from '../../src/extract/thread.ts';
import { Checkers } from '../../src/ingest/checkers.ts';
import { readTree } from '../../src/source/tree.ts';
import { repository } from '../support/repository.ts';

/** Indexes small folders that claim a size, and tells which extractor served each run. */
function useCheckers() {
  const checkers = new Checkers();
  const run = vi.spyOn(Extractor.prototype, 'run');
  onTestFinished(() => {
    checkers.close();
    run.mockRestore();
  });
  return async ({ root }, megabytes = 0) => {
    const tree = { ...(await readTree(root)), bytes: megabytes * 2 ** 20 };
    await checkers.extract({ source: { tree }, known: new Map() }, async () => {});
    return run.mock.contexts.at(-1) as Extractor;
  };
}

const folder = () => repository({ 'tsconfig.json': { compilerOptions: { lib: ['es5'] } }, 'a.ts': '' });

test('small folders stay warm side by side, and a large one takes their room', async () => {
  const extract = useCheckers();
  const [one, two, large] = [folder(), folder(), folder()];
  const [first, second] = [await extract(one), await extract(two)];
  expect(await extract(one)).toBe(first);
  const third = await extract(large, 50);
  expect([first, second, third].map(({ isClosed }) => isClosed)).toEqual([true, true, false]);
  expect(await extract(large, 50)).toBe(third);
});

test('a warm compiler that has failed is replaced', async () => {
  const extract = useCheckers();
  const repo = folder();
  const first = await extract(repo);
  vi.mocked(Extractor.prototype.run).mockImplementationOnce(async function () {
    this.close();
    throw new Error('Gone');
  });
  expect(await extract(repo)).not.toBe(first);
});
