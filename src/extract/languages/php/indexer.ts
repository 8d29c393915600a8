import { foldersWith, joined } from '../../../core/paths.ts';
import { extractorVersion } from '../../incremental-state.ts';
import type { Indexer, Job } from '../indexer.ts';
import { parserFor } from '../tree.ts';
import { MANIFEST, manifestIn } from './composer.ts';
import { Resolver } from './resolver/resolver.ts';

export const indexer: Indexer = {
  name: 'php-resolver',
  builds: false,
  readsAll: false,
  leavesOut: 'Its code could not be followed.',
  errors: /(?!)/,

  // One module, as any file can name any class that is loaded, whatever its package asks for.
  modules({ settings, text }) {
    const packages = foldersWith(settings, MANIFEST).map((folder) => {
      const { name } = manifestIn(text(joined(folder, 'composer.json')));
      return { folder, name: typeof name === 'string' ? name : folder };
    });
    return [{ folder: '', name: packages.find(({ folder }) => folder === '')?.name ?? '', needs: [], packages }];
  },

  async find() {
    const parse = await parserFor('php');
    const resolverOf = (job: Job): Resolver => job.keep('resolver', () => new Resolver(parse));
    return {
      version: extractorVersion(),
      index: async (job) => resolverOf(job).index(job),
      update: async (job, edits) => ({ ...resolverOf(job).update(job, edits), isContained: true }),
    };
  },
};
