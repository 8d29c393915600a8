import type { GraphQLFieldResolver, GraphQLResolveInfo } from 'graphql';
import { type Page, type Paging, pageOf } from '../../../core/page.ts';
import { callers } from '../../../query/callers.ts';
import { context } from '../../../query/context/context.ts';
import { cycles } from '../../../query/cycles.ts';
import { dependencyTree } from '../../../query/dependencies.ts';
import { flow } from '../../../query/flow/flow.ts';
import { inherit, overrides, owners } from '../../../query/hierarchy.ts';
import { impactOfSymbols } from '../../../query/impact/impact.ts';
import { findSymbols, type SymbolQuery } from '../../../query/lookup.ts';
import { shortestPath } from '../../../query/path.ts';
import { checkPath } from '../../../query/path-filter.ts';
import { type Source, sourceOf } from '../../../query/source.ts';
import { referencesIn } from '../../../query/source-references.ts';
import { metaOf, type View } from '../../../query/view.ts';

/** What the graph's fields need of an operation, whether it reads the store or a file. */
export interface Reading {
  scope(info: GraphQLResolveInfo): Promise<{ view: View }>;
  /** Counts results against a limit. */
  spend(results: number): void;
}

// biome-ignore lint/suspicious/noExplicitAny: GraphQL has checked the arguments against the schema.
export type Resolver<Source = unknown, Lode = Reading, Args = any> = GraphQLFieldResolver<Source, { lode: Lode }, Args>;

type TreeQuery = Parameters<typeof dependencyTree>[2];

const usages = inView((view, query: TreeQuery) => dependencyTree(view, 'in', query));
const deps = inView((view, query: TreeQuery) => dependencyTree(view, 'out', query));

/** The root fields that need only a graph. Each hands its arguments to `src/query`. */
export const graphFields: Record<string, Resolver> = {
  meta: inView((view) => metaOf(view, 'declarations')),
  resolve: inView(async (view, query: SymbolQuery & Paging) => ({
    ...pageOf(await findSymbols(view, query), query),
    meta: await metaOf(view, 'references'),
  })),
  callers: inView(callers),
  usages,
  deps,
  dependents: usages,
  dependencies: deps,
  context: inView(context),
  owners: inView(owners),
  inherit: inView(inherit),
  overrides: inView(overrides),
  path: inView(shortestPath),
  cycles: inView(cycles),
  source: inView(sourceOf),
  impact: inView(impactOfSymbols),
  flow: inView(flow),
};

export const sourceFields: Record<string, Resolver<Source>> = {
  async references({ target }, _, { lode }, info) {
    const references = await referencesIn((await lode.scope(info)).view.reader, target);
    lode.spend(references.length);
    return references;
  },
};

export function inView<Args>(query: (view: View, args: Args) => Promise<object>): Resolver<unknown, Reading, Args> {
  return async (_, args, { lode }, info) => {
    const { view } = await lode.scope(info);
    await checkPath((args as { path?: string }).path, view);
    const answer = await query({ ...view, subjects: [] }, args);
    lode.spend((answer as Partial<Page<unknown>>).items?.length ?? 0);
    return answer;
  };
}
