import { append, groupBy, once } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { Affected, Meta, QueryImpactArgs, TestFile } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import { pageOf } from '../../core/page.ts';
import { type AffectedNode, chainOf, changed } from '../impact/affected.ts';
import {
  type Change,
  changeOfDiff,
  changeOfSymbols,
  checkImpactQuery,
  followed,
  type LazyImpact,
} from '../impact/impact.ts';
import { testsOf } from '../impact/tests.ts';
import { listFilter } from '../list-filter.ts';
import { parseKind } from '../lookup.ts';
import { merged, type UserDoubts, unresolvedPlaces } from '../possible/possible.ts';
import { isOfTests } from '../test-files.ts';
import { metaOf, type View } from '../view.ts';
import { possibleAcross, WHOLE } from './answers.ts';
import { Projects, type Reach, withOthers } from './projects.ts';
import { type Part, Spread } from './spread.ts';
import { findTarget } from './target.ts';

/** What a change to some symbols can break in every project. They may be of several. */
export async function impactAcross(reach: Reach, query: QueryImpactArgs): Promise<LazyImpact> {
  checkImpactQuery(query);
  if (!query.symbols?.length) throw new LodeError('BAD_INPUT', 'A diff needs the service and its snapshots.');
  const projects = new Projects(reach);
  const named = new Map<View, GraphNode[]>();
  for (const symbol of query.symbols) {
    const { view, node } = await findTarget(projects, { ...query, symbol });
    append(named, view, node);
  }
  const changes = [...named].map(
    async ([view, nodes]) =>
      [view, await changeOfSymbols({ ...view, subjects: nodes.map(({ file }) => file) }, nodes)] as const,
  );
  return answer(projects, new Map(await Promise.all(changes)), { ...query, kind: undefined });
}

/** The same for the edits that lead from one graph to that of the first project. */
export async function impactOfDiffAcross(
  reach: Reach,
  from: View<RevisionReader>,
  to: View<RevisionReader>,
  query: QueryImpactArgs,
): Promise<LazyImpact> {
  const projects = new Projects({ ...reach, views: [to, ...reach.views.slice(1)] });
  return answer(projects, new Map([[to, await changeOfDiff(from, to)]]), query, from);
}

async function answer(
  projects: Projects,
  changes: Map<View, Change>,
  query: QueryImpactArgs,
  before?: View,
): Promise<LazyImpact> {
  const { reach } = projects;
  const homes = await Promise.all(
    [...changes].map(async ([view, change]) => ({ view, change, ...(await followed(change, { ...query, ...WHOLE })) })),
  );
  const spreadTo = async (depth: number): Promise<Spread> => {
    const spread = new Spread(projects, depth);
    for (const { view, change, walk } of homes)
      spread.start(view, [...change.changes, ...walk.links], walk.with(change.shaped));
    for (const { view, change } of before ? homes : []) await spread.addLost(before as View, view, change.targets);
    await spread.run();
    return spread;
  };
  const near = await spreadTo(query.depth);

  const kind = query.kind ? parseKind(query.kind) : undefined;
  const parts = await Promise.all(
    [...near.parts].map(async ([view, { found }]) => {
      const isListed = await listFilter(view, query);
      return [...found.values()].map((entry) => ({
        view,
        entry,
        isListed: isListed(entry.symbol) && (!kind || entry.symbol.kind === kind),
      }));
    }),
  );
  const listed = parts
    .flat()
    .filter(({ isListed }) => isListed)
    .sort(({ entry: a }, { entry: b }) => Number(a.possible) - Number(b.possible) || a.depth - b.depth);
  const page = pageOf(listed, query);
  const doubts = new Map([...near.parts].map(([view, part]) => [view, doubtsOf(part)]));

  let hasAskedForTests = false;
  const findTests = once(async () => {
    hasAskedForTests = true;
    const own = await Promise.all(homes.map(async ({ view, impact }) => ({ view, files: await impact.tests() })));
    const far = [...(await spreadTo(Number.POSITIVE_INFINITY)).parts].flatMap(([view, { walks }]) =>
      walks.map(async ({ walk, seeds, wiredView }) => {
        // What was changed lies in another project, so none of this one's files is.
        const causes = new Map<NodeId, AffectedNode>(
          seeds.map(({ cause }) => [
            cause?.symbol.id as NodeId,
            changed({ ...(cause as AffectedNode).symbol, file: null }),
          ]),
        );
        return { view, ...(await testsOf(wiredView, walk, [...causes.values()], [])) };
      }),
    );
    const others = await Promise.all(far);
    const files = [...groupBy([...own, ...others], ({ view }) => view)].flatMap(([view, lists]) => {
      const all = lists.flatMap(({ files }) => files);
      const distinct = [...groupBy(all, ({ file }) => file).values()].map(
        (same) => same.find(({ possible }) => !possible) ?? (same[0] as TestFile),
      );
      for (const test of distinct) reach.note(test, view);
      return distinct;
    });
    const byView = groupBy(others, ({ view }) => view);
    return { files, doubtsOf: (view: View): UserDoubts => merged(byView.get(view)?.map(({ doubts }) => doubts) ?? []) };
  });
  const [first, ...rest] = homes as [(typeof homes)[number], ...typeof homes];
  const targets = homes.flatMap(({ view, change }) => {
    for (const { symbol } of change.targets) reach.note(symbol, view);
    return change.targets;
  });
  return {
    targets,
    since: undefined,
    maxDepth: query.depth,
    ...page,
    items: page.items.map(({ view, entry }): Affected => {
      const item = { ...entry, test: isOfTests(entry.symbol), path: chainOf(entry) };
      reach.note(item, view, near.noteChain(view, entry));
      return item;
    }),
    filteredOut: parts.flat().length - listed.length,
    files: new Set(listed.map(({ view, entry }) => `${view.project}\0${entry.symbol.file}`)).size,
    possible: possibleAcross(
      reach,
      [...doubts].map(([view, own]) => [
        view,
        [
          ...(homes.find((each) => each.view === view)?.impact.possible.items ?? []),
          ...own.possible,
          ...unresolvedPlaces(own),
        ],
      ]),
      query,
    ),
    tests: async () => (await findTests()).files,
    async testsComplete() {
      const [far, ...own] = await Promise.all([findTests(), ...homes.map(({ impact }) => impact.testsComplete())]);
      const whole: Meta = { ...(await metaOf(first.view, 'references')), complete: own.every(Boolean) };
      return (await projects.meta(whole, 'references', far.doubtsOf)).complete;
    },
    otherTests: first.impact.otherTests,
    async meta() {
      // GraphQL has started the other fields by now. If the tests are among them, what they lack counts too.
      await Promise.resolve();
      const far = hasAskedForTests ? await findTests() : undefined;
      const own = withOthers(await first.impact.meta(), await Promise.all(rest.map(({ impact }) => impact.meta())), []);
      return projects.meta(own, 'references', (view) => ({
        ...merged([doubts.get(view) ?? [], far?.doubtsOf(view) ?? []].flat()),
        harmless: undefined,
      }));
    },
  };
}

function doubtsOf({ walks, places }: Part): UserDoubts {
  const own = merged(
    walks.flatMap(({ walk, seeds }) => (seeds[0]?.possible ? [] : walk.doubts.filter(({ isSure }) => isSure))),
  );
  return { ...own, possible: [...places, ...own.possible] };
}
