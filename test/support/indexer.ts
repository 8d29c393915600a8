import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { Monitors } from '../../src/ingest/freshness.ts';
import { Indexer } from '../../src/ingest/indexer.ts';
import { listDatasets } from '../../src/store/catalog.ts';
import { sourceKey } from '../../src/workspace/scope/scope.ts';
import { exported, mapped } from './exported.ts';

/** A new project and an indexer for it, which last as long as the test. */
export function newProject({ store }) {
  const project = `test-${randomUUID()}`;
  const logged: string[] = [];
  const open = () => new Indexer(store, new Monitors(store), (message) => void logged.push(message));
  let indexer = open();
  onTestFinished(async () => {
    for (const dataset of await listDatasets(store, project)) await indexer.remove(dataset);
    await indexer.close();
  });
  const datasetOf = async (name = 'local') => (await listDatasets(store, project)).find((each) => each.name === name);
  return {
    project,
    logged,
    datasetOf,
    index: ({ root }, { dataset = 'local', ...options } = {}) =>
      indexer.index(
        { project, dataset, root, sourceKey: sourceKey(root), pathHash: null, takeOver: false },
        undefined,
        options,
      ),
    steps: () => [...indexer.running].map(({ step }) => step),
    remove: async (name) => indexer.remove(await datasetOf(name)),
    /** Loses all that is not in the database, with `meanwhile` done while there is no indexer. */
    async restart(meanwhile = () => {}) {
      await indexer.close();
      meanwhile();
      indexer = open();
      await indexer.resumeWatching();
    },
    /** Holds a dataset's head to a clean index of a folder, and gives its export. */
    async expectClean({ root }, name = 'local', label = '') {
      const dataset = await datasetOf(name);
      const [text, clean] = [await exported(store, dataset, dataset.head.number), await mapped(root)];
      expect(text.split('\n'), label).toEqual(clean.text.split('\n'));
      expect(dataset.head, label).toMatchObject({ nodes: clean.nodes, edges: clean.edges });
      return text;
    },
  };
}
