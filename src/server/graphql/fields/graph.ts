import type { QueryDepsArgs, QueryUsagesArgs } from '../../../core/generated/answers.ts';
import { callersAcross } from '../../../query/across/callers.ts';
import { grepAcross } from '../../../query/across/grep.ts';
import { impactAcross } from '../../../query/across/impact.ts';
import type { Reach } from '../../../query/across/projects.ts';
import { usagesAcross } from '../../../query/across/usages.ts';
import { architecture } from '../../../query/architecture.ts';
import { callers } from '../../../query/callers.ts';
import { completions } from '../../../query/completions.ts';
import { context } from '../../../query/context/context.ts';
import { cycles } from '../../../query/cycles.ts';
import { dependencyTree } from '../../../query/dependencies.ts';
import { excerptsOf } from '../../../query/excerpts.ts';
import { flow } from '../../../query/flow/flow.ts';
import { grep } from '../../../query/grep.ts';
import { inherit, overrides, owners } from '../../../query/hierarchy.ts';
import { impactOfSymbols } from '../../../query/impact/impact.ts';
import { imports } from '../../../query/imports.ts';
import { resolve } from '../../../query/lookup.ts';
import { mostUsed } from '../../../query/most-used.ts';
import { overview } from '../../../query/overview/overview.ts';
import { shortestPath } from '../../../query/path.ts';
import { checkTextPath } from '../../../query/path-filter.ts';
import { rename } from '../../../query/rename/rename.ts';
import { routes } from '../../../query/routes.ts';
import { sourceOf } from '../../../query/source.ts';
import { referencesIn } from '../../../query/source-references.ts';
import { unresolved } from '../../../query/unresolved.ts';
import { unused } from '../../../query/unused/unused.ts';
import { metaOf, type View } from '../../../query/view.ts';
import type { ResolverFn, Resolvers } from '../../generated/resolvers.ts';
import { reachOf } from '../across.ts';
import type { GraphContext } from '../operation.ts';

const usages = inView((view, query: QueryUsagesArgs) => dependencyTree(view, 'in', query), usagesAcross);
const deps = inView((view, query: QueryDepsArgs) => dependencyTree(view, 'out', query));

/** The questions that need only a graph, so that `--sot` answers them too. Each hands its arguments to `src/query`. */
export const graphResolvers = {
  Query: {
    meta: inView((view) => metaOf(view, 'declarations')),
    resolve: inView(resolve),
    completions: inView(completions),
    unresolved: inView(unresolved),
    callers: inView(callers, callersAcross),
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
    mostUsed: inView(mostUsed),
    source: inView(sourceOf),
    impact: inView(impactOfSymbols, impactAcross),
    flow: inView(flow),
    grep: inView(grep, grepAcross),
    routes: inView(routes),
    unused: inView(unused),
    rename: inView(rename),
    overview: inView(overview),

    async architecture(_, query, { operation }, info) {
      const answer = await architecture((await operation.scope(info)).view, query);
      operation.countResults(answer.parts.length + answer.links.length);
      return answer;
    },

    async imports(_, query, { operation }, info) {
      const answer = await imports((await operation.scope(info)).view, query);
      operation.countResults(answer.items.reduce((sum, { sites }) => sum + 1 + sites.length, 0));
      return answer;
    },
  },

  Source: {
    async references({ target }, _, { operation }, info) {
      const references = await referencesIn((await operation.scope(info)).view.reader, target);
      operation.countResults(references.length);
      return references;
    },
    excerpts: async ({ target }, _, { operation }, info) =>
      excerptsOf((await operation.scope(info)).view.reader, target),
  },
} satisfies Resolvers<GraphContext>;

/** Makes a resolver of a query. It checks the `path`, and counts the answer's `items` against the limit. `across` is its form for several projects. */
function inView<Args extends { path?: string; limit?: number; across?: boolean }, Answer extends object>(
  query: (view: View, args: Args) => Promise<Answer>,
  across?: (reach: Reach, args: Args) => Promise<Answer>,
): ResolverFn<Answer, unknown, GraphContext, Args> {
  return async (_, args, { operation }, info) => {
    const { view } = await operation.scope(info);
    const reach = across && args.across ? await reachOf(operation, info) : undefined;
    // One project is enough to have the path.
    await Promise.any((reach?.views ?? [view]).map((each) => checkTextPath(args.path, each))).catch(({ errors }) =>
      Promise.reject(errors[0]),
    );
    const answer = await (across && reach ? across(reach, args) : query({ ...view, subjects: [] }, args));
    operation.countResults('items' in answer && Array.isArray(answer.items) ? answer.items.length : 0);
    return answer;
  };
}
