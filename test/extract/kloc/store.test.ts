import { expect, test } from 'vitest';
import { InMemoryReader } from '../../../src/core/graph/in-memory-reader.ts';
import { listSnapshots } from '../../../src/store/catalog.ts';
import { readGraph } from '../../../src/store/export.ts';
import { StoreReader } from '../../../src/store/reader.ts';
import { useApp } from '../../support/app.ts';
import { answers, FIXTURE, graphIn, readings, written } from './support.ts';

const app = useApp();

test('each snapshot is exported as the bytes of the graph that it was made from', async () => {
  const repo = await app.indexed(FIXTURE);
  const first = written(await graphIn(repo.root));
  await repo.index({
    'core/store.ts': `// Moved down.\n${repo.read('core/store.ts').replace('JSON.parse(text)', 'Number(text)')}`,
    'odd/broken.ts': null,
    'web/new.ts': "import { main } from './page';\nmain();",
  });
  const second = written(await graphIn(repo.root));
  expect(second).not.toBe(first);
  const exported = [];
  for (const snapshot of await listSnapshots(app.store, repo.key))
    exported.push(written(await readGraph(app.store, repo.key, snapshot)));
  expect(exported).toEqual([first, second]);
});

test('memory and the store give equal answers', async () => {
  const { root, key } = await app.indexed(FIXTURE);
  const graph = await graphIn(root);
  const stored = () => new StoreReader(app.store, key, 1, Date.now() + 170_000);
  expect(await readings(new InMemoryReader(graph), graph)).toEqual(await readings(stored(), graph));
  expect(await answers(new InMemoryReader(graph), graph)).toEqual(await answers(stored(), graph));
});
