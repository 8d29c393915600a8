import { expect, test } from 'vitest';
import { listSnapshots } from '../../../src/store/catalog.ts';
import { readGraph } from '../../../src/store/export.ts';
import { useApp } from '../../support/app.ts';
import { graphIn, written } from '../../support/graph.ts';
import { FIXTURE } from '../../support/readers.ts';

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
