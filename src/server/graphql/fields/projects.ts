import { checkProject } from '../../../core/caller.ts';
import { groupBy } from '../../../core/collections.ts';
import { listDatasets } from '../../../store/catalog.ts';
import { dropJournal } from '../../../store/journal.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { datasetsOf, selectDataset } from '../../scope/dataset.ts';

export const projectResolvers = {
  Query: {
    async projects(_, __, { operation }) {
      const projects = groupBy(await listDatasets(operation.services.store), ({ project }) => project);
      return [...projects].map(([id, datasets]) => ({ id, datasets }));
    },
  },

  Mutation: {
    async remove(_, choice, { operation }) {
      const { caller, store, ingester } = operation.services;
      const { project, dataset: name } = choice;
      checkProject(caller, project);
      // A project's observations and sessions outlast its last dataset.
      const isLeftOver = name === undefined && (await listDatasets(store, project)).length === 0;
      if (isLeftOver && (await dropJournal(store, project))) return [];
      const datasets = name !== undefined ? [await selectDataset(store, choice)] : await datasetsOf(store, project);
      const removed: string[] = [];
      // A base takes its overlays with it.
      for (const dataset of datasets)
        if (!removed.includes(dataset.name)) removed.push(...(await ingester.remove(dataset)));
      if (name === undefined) await dropJournal(store, project);
      return removed.sort();
    },
  },

  Dataset: {
    watching: ({ watchedBy }) => watchedBy !== null,
    clients: (dataset, _, { operation }) => operation.services.ingester.watches.holdsOn(dataset),
  },
  Base: { dataset: ({ name }) => name },
} satisfies Resolvers;
