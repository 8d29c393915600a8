import { reaches } from '../base/caller.ts';
import { groupBy } from '../base/collections.ts';
import { type Base, type Dataset, listDatasets, type Snapshot } from '../store/catalog.ts';
import type { Operation } from './context.ts';
import { eventQueries } from './event-fields.ts';
import { graphFields, type Resolver, sourceFields } from './graph-fields.ts';
import { impactFields } from './impact-fields.ts';
import { indexFields } from './index-fields.ts';
import { isoTime } from './iso-time.ts';
import { memoryQueries, memoryTypes } from './memory-fields.ts';
import { recipeFields } from './recipe-fields.ts';
import { memoryMutations } from './remember-fields.ts';
import { searchFields } from './search-fields.ts';
import { sessionMutations, sessionQueries, sessionTypes } from './session-fields.ts';
import { snapshotCycles } from './snapshot-cycles.ts';
import { structureFields } from './structure-fields.ts';
import { siteFields } from './symbol.ts';
import { historyTypes, timeFields } from './time-fields.ts';
import { tokenMutations, tokenQueries } from './token-fields.ts';
import { upkeepFields } from './upkeep-fields.ts';

/** Everything but `Symbol`. Each only hands its arguments to `src/query`, the catalog or the indexer. */
export const resolvers = {
  Query: {
    ...graphFields,
    ...structureFields,
    ...timeFields,
    ...impactFields,
    ...searchFields,
    ...recipeFields,
    ...memoryQueries,
    ...sessionQueries,
    ...eventQueries,
    ...tokenQueries,
    snapshot: async (_, __, { lode }, info) => (await lode.scope(info)).snapshot,
    projects: async (_, __, { lode }) => {
      const projects = groupBy(await listDatasets(lode.services.store), ({ project }) => project);
      return [...projects].map(([id, datasets]) => ({ id, datasets }));
    },
    ingests: (_, __, { lode }) =>
      [...lode.services.indexer.running].filter(({ project }) => reaches(lode.services.caller, project)),
  } satisfies Record<string, Resolver<unknown, Operation>>,

  Mutation: { ...indexFields, ...upkeepFields, ...memoryMutations, ...sessionMutations, ...tokenMutations },
  Subscription: { events: (event: unknown) => event },

  ...memoryTypes,
  ...sessionTypes,
  Event: { time: isoTime },
  Token: { createdAt: isoTime },

  Snapshot: {
    snapshot: ({ number }) => number,
    time: isoTime,
    commits: ({ cleanCommits }) => cleanCommits,
    cycles: snapshotCycles,
  } satisfies Record<string, Resolver<Snapshot, Operation>>,
  Version: { time: isoTime },
  ...historyTypes,
  Site: siteFields,
  Source: sourceFields,
  Dataset: {
    watching: ({ watchedBy }) => watchedBy !== null,
    clients: (dataset, _, { lode }) => lode.services.indexer.watches.holdsOn(dataset),
  } satisfies Record<string, Resolver<Dataset, Operation>>,
  Base: { dataset: ({ name }: Base) => name },
};
