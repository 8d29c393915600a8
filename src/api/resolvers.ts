import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../base/errors.ts';
import type { Indexed } from '../ingest/indexer.ts';
import { type Paging, pageOf } from '../query/page.ts';
import { type Claim, claimScope, sourceKey } from '../scope/scope.ts';
import { type Dataset, listDatasets, listSnapshots, type Snapshot } from '../store/catalog.ts';
import type { Operation } from './context.ts';
import { graphFields, type Resolver } from './graph-fields.ts';
import { datasetsOf, selectDataset } from './select.ts';

interface IndexArguments {
  path: string;
  calls?: string | null;
  project?: string | null;
  dataset?: string | null;
  claim?: { root?: string | null; pathHash?: string | null; takeOver: boolean } | null;
}

/** Everything but `Symbol`. Each only hands its arguments to `src/query`, the catalog or the indexer. */
export const resolvers = {
  Query: {
    ...graphFields,
    snapshot: async (_, __, { lode }, info) => (await lode.scope(info)).snapshot,
    snapshots: async (_, paging: Paging, { lode }, info) =>
      pageOf(await listSnapshots(lode.services.store, (await lode.scope(info)).dataset), paging),
    projects: async (_, __, { lode }) => {
      const projects = new Map<string, Dataset[]>();
      for (const dataset of await listDatasets(lode.services.store))
        projects.set(dataset.project, [...(projects.get(dataset.project) ?? []), dataset]);
      return [...projects].map(([id, datasets]) => ({ id, datasets }));
    },
    ingests: (_, __, { lode }) => [...lode.services.indexer.running],
  } satisfies Record<string, Resolver<unknown, Operation>>,

  Mutation: {
    index: async (_, args: IndexArguments, { lode }) => {
      const { project, dataset, claim } = args;
      const source = realPath(args.path);
      const index = statSync(source).isDirectory()
        ? undefined
        : { file: source, calls: args.calls ? realPath(args.calls) : undefined };
      if (args.calls && !index)
        throw new LodeError('BAD_INPUT', '`calls` goes with a SCIP index, and not with a folder.');
      if (claim && !(project && dataset))
        throw new LodeError('BAD_INPUT', 'A claim needs both a project and a dataset.');
      const run = (chosen: Claim): Promise<Indexed> => lode.services.indexer.index(chosen, index);
      const root = index ? realPath(claim?.root ?? path.dirname(source)) : source;
      const indexed =
        claim && project && dataset
          ? await run({
              project,
              dataset,
              root,
              sourceKey: sourceKey(root),
              pathHash: claim.pathHash ?? null,
              takeOver: claim.takeOver,
            })
          : (await claimScope({ path: source, project: project ?? undefined, dataset: dataset ?? undefined }, run))
              .result;
      return { ...indexed, project: indexed.dataset.project, dataset: indexed.dataset.name };
    },
    remove: async (_, choice: { project: string; dataset?: string | null }, { lode }) => {
      const { store, indexer } = lode.services;
      const datasets =
        typeof choice.dataset === 'string'
          ? [await selectDataset(store, choice)]
          : await datasetsOf(store, choice.project);
      for (const dataset of datasets) await indexer.remove(dataset);
      return datasets.map(({ name }) => name);
    },
  } satisfies Record<string, Resolver<unknown, Operation>>,

  Snapshot: {
    snapshot: ({ number }) => number,
    time: ({ time }) => new Date(time).toISOString(),
  } satisfies Record<string, Resolver<Snapshot>>,
};

function realPath(given: string): string {
  if (!path.isAbsolute(given)) throw new LodeError('BAD_INPUT', `The path must be absolute: ${given}`);
  if (!existsSync(given)) throw new LodeError('BAD_INPUT', `${given} does not exist on the service's machine.`);
  return realpathSync.native(given);
}
