import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { GraphQLFieldResolver } from 'graphql';
import { LodeError } from '../base/errors.ts';
import { callers } from '../query/callers.ts';
import { cycles } from '../query/cycles.ts';
import { dependencyTree } from '../query/dependencies.ts';
import { findSymbols, type SymbolQuery } from '../query/lookup.ts';
import { type Page, type Paging, pageOf } from '../query/page.ts';
import { shortestPath } from '../query/path.ts';
import { sourceOf } from '../query/source.ts';
import { metaOf, type View } from '../query/view.ts';
import { claimScope, sourceKey } from '../scope/scope.ts';
import { type Dataset, listDatasets, listSnapshots, type Snapshot } from '../store/catalog.ts';
import type { Context } from './context.ts';
import { datasetsOf, selectDataset } from './select.ts';

// biome-ignore lint/suspicious/noExplicitAny: GraphQL has checked the arguments against the schema.
export type Resolver<Source = unknown, Args = any> = GraphQLFieldResolver<Source, Context, Args>;

interface IndexArguments {
  path: string;
  project?: string | null;
  dataset?: string | null;
  claim?: { pathHash?: string | null; takeOver: boolean } | null;
}

/** Everything but `Symbol`. Each only hands its arguments to `src/query`, the catalog or the indexer. */
export const resolvers = {
  Query: {
    meta: inView(async (view) => metaOf(view, 'declarations')),
    resolve: inView(async (view, query: SymbolQuery & Paging) => ({
      ...pageOf(await findSymbols(view, query), query),
      meta: await metaOf(view, 'references'),
    })),
    callers: inView(callers),
    dependencies: inView((view, query: Parameters<typeof dependencyTree>[2]) => dependencyTree(view, 'out', query)),
    dependents: inView((view, query: Parameters<typeof dependencyTree>[2]) => dependencyTree(view, 'in', query)),
    path: inView(shortestPath),
    cycles: inView(cycles),
    source: inView(sourceOf),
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
  } satisfies Record<string, Resolver>,

  Mutation: {
    index: async (_, { path: folder, project, dataset, claim }: IndexArguments, { lode }) => {
      const { indexer } = lode.services;
      const root = realRoot(folder);
      if (claim && !(project && dataset))
        throw new LodeError('BAD_INPUT', 'A claim needs both a project and a dataset.');
      const indexed =
        claim && project && dataset
          ? await indexer.index({
              project,
              dataset,
              root,
              sourceKey: sourceKey(root),
              pathHash: claim.pathHash ?? null,
              takeOver: claim.takeOver,
            })
          : (
              await claimScope({ path: root, project: project ?? undefined, dataset: dataset ?? undefined }, (chosen) =>
                indexer.index(chosen),
              )
            ).result;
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
  } satisfies Record<string, Resolver>,

  Snapshot: {
    snapshot: ({ number }) => number,
    time: ({ time }) => new Date(time).toISOString(),
  } satisfies Record<string, Resolver<Snapshot>>,
};

function inView<Args>(query: (view: View, args: Args) => Promise<object>): Resolver<unknown, Args> {
  return async (_, args, { lode }, info) => {
    const answer = await query((await lode.scope(info)).view, args);
    lode.spend((answer as Partial<Page<unknown>>).items?.length ?? 0);
    return answer;
  };
}

function realRoot(folder: string): string {
  if (!path.isAbsolute(folder)) throw new LodeError('BAD_INPUT', `The path must be absolute: ${folder}`);
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new LodeError('BAD_INPUT', `${folder} is not a folder on the service's machine.`);
  return realpathSync.native(folder);
}
