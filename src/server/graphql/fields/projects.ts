import { checkProject, checkWriter, reaches } from '../../../core/caller.ts';
import { groupBy, once } from '../../../core/collections.ts';
import { dropSavedFiles } from '../../../knowledge/sessions/checkpoint.ts';
import { type Dataset, isFolderGone, isLocal, listDatasets, listSnapshotNumbers } from '../../../store/catalog.ts';
import { readCounts } from '../../../store/journal.ts';
import { listRemoved } from '../../../store/notebook/removed.ts';
import { readRevisions } from '../../../store/revisions.ts';
import { listOwnSessions } from '../../../store/sessions.ts';
import { rootsOf } from '../../../workspace/scope/scope.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import { datasetsOf, selectDataset } from '../../scope/dataset.ts';

/** GraphQL calls `revision` only if it is asked for. */
export interface ListedProject {
  id: string;
  datasets: Dataset[];
  revision(): Promise<string>;
}

export const projectResolvers = {
  Query: {
    async projects(_, { all }, { operation }) {
      const { store, caller } = operation.services;
      const projects = groupBy(await listDatasets(store), ({ project }) => project);
      for (const id of all ? (await operation.notebookSizes()).keys() : [])
        if (!projects.has(id) && reaches(caller, id)) projects.set(id, []);
      const revisions = once(() => readRevisions(store));
      return [...projects].map(([id, datasets]) => ({
        id,
        datasets,
        revision: async () => (await revisions()).get(id) ?? '',
      }));
    },

    removedCopies(_, { project }, { operation }) {
      checkProject(operation.services.caller, project);
      checkWriter(operation.services.caller);
      return listRemoved(project);
    },
  },

  Mutation: {
    async remove(_, choice, { operation }) {
      const { caller, store, copies, ingester } = operation.services;
      const { project, dataset: name } = choice;
      checkProject(caller, project);
      // A project's observations and sessions outlast its last dataset.
      const hasJournal = (await readCounts(store, project)) !== undefined;
      const datasets =
        name !== undefined
          ? [await selectDataset(store, choice)]
          : await (hasJournal ? listDatasets(store, project) : datasetsOf(store, project));
      const removed: string[] = [];
      async function removeDatasets(): Promise<void> {
        // A base takes its overlays with it.
        for (const dataset of datasets)
          if (!removed.includes(dataset.name)) removed.push(...(await ingester.remove(dataset)));
      }
      const roots = [...datasets.filter(isLocal).map(({ root }) => root), ...(caller.isLocal ? rootsOf(project) : [])];
      if (name !== undefined) await removeDatasets();
      else
        await copies.remove(project, async () => {
          await dropSavedFiles(roots, await listOwnSessions(store, project));
          await removeDatasets();
        });
      return removed.sort();
    },
  },

  Project: {
    observationCount: async ({ id }, _, { operation }) => (await operation.notebookSizes()).get(id)?.observations ?? 0,
    sessionCount: async ({ id }, _, { operation }) => (await operation.notebookSizes()).get(id)?.sessions ?? 0,
  },
  Dataset: {
    snapshotCount: async (dataset, _, { operation }) =>
      (await listSnapshotNumbers(operation.services.store, dataset, dataset.head?.number ?? 0)).length,
    missing: isFolderGone,
    watching: ({ watchedBy }) => watchedBy !== null,
    clients: (dataset, _, { operation }) => operation.services.ingester.watches.holdsOn(dataset),
  },
  Base: { dataset: ({ name }) => name },
} satisfies Resolvers;
