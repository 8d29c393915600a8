import { reaches } from '../../../core/caller.ts';
import { groupBy } from '../../../core/collections.ts';
import { type Base, type Dataset, listDatasets, type Snapshot } from '../../../store/catalog.ts';
import type { Operation } from '../operation.ts';
import { eventQueries } from './events.ts';
import { graphFields, type Resolver, sourceFields } from './graph.ts';
import { impactFields } from './impact.ts';
import { indexFields } from './indexing.ts';
import { isoTime } from './iso-time.ts';
import { memoryQueries, memoryTypes } from './memory.ts';
import { recipeFields } from './recipes.ts';
import { memoryMutations } from './remember.ts';
import { searchFields } from './search.ts';
import { sessionMutations, sessionQueries, sessionTypes } from './sessions.ts';
import { snapshotCycles } from './snapshot-cycles.ts';
import { structureFields } from './structure.ts';
import { siteFields } from './symbol.ts';
import { historyTypes, timeFields } from './time.ts';
import { tokenMutations, tokenQueries } from './tokens.ts';
import { upkeepFields } from './upkeep.ts';

/** Everything but `Symbol`. Each only hands its arguments to `src/query`, the catalog or the ingester. */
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
      [...lode.services.ingester.running].filter(({ project }) => reaches(lode.services.caller, project)),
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
    clients: (dataset, _, { lode }) => lode.services.ingester.watches.holdsOn(dataset),
  } satisfies Record<string, Resolver<Dataset, Operation>>,
  Base: { dataset: ({ name }: Base) => name },
};
