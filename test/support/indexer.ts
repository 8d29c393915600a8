import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { Monitors } from '../../src/ingest/freshness.ts';
import { Ingester } from '../../src/ingest/ingester.ts';
import { listDatasets } from '../../src/store/catalog.ts';
import { sourceKey } from '../../src/workspace/scope/scope.ts';
import { exported, mapped } from './stored.ts';

/** A new project and an ingester for it, which last as long as the test. */
export function newProject({ store }) {
  const project = `test-${randomUUID()}`;
  const logged: string[] = [];
  const open = () => new Ingester(store, new Monitors(store), (message) => void logged.push(message));
  let ingester = open();
  onTestFinished(async () => {
    for (const dataset of await listDatasets(store, project)) await ingester.remove(dataset);
    await ingester.close();
  });
  const datasetOf = async (name = 'local') => (await listDatasets(store, project)).find((each) => each.name === name);
  return {
    project,
    logged,
    datasetOf,
    index: ({ root }, { dataset = 'local', ...options } = {}) =>
      ingester.index(
        { project, dataset, root, sourceKey: sourceKey(root), pathHash: null, takeOver: false },
        undefined,
        options,
      ),
    steps: () => [...ingester.running].map(({ step }) => step),
    remove: async (name) => ingester.remove(await datasetOf(name)),
    /** Loses all that is not in the database, with `meanwhile` done while there is no ingester. */
    async restart(meanwhile = () => {}) {
      await ingester.close();
      meanwhile();
      ingester = open();
      await ingester.resumeWatching();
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
