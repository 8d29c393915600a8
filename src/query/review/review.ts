import { groupBy } from '../../core/collections.ts';
import type { QueryReviewArgs, Review, Reviewed } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { RevisionReader } from '../../core/graph/reader.ts';
import { checkPaging, pageOf } from '../../core/page.ts';
import { compare, withGapsOf } from '../diff.ts';
import { startsOf } from '../impact/starts.ts';
import { testsOf } from '../impact/tests.ts';
import { ImpactWalk } from '../impact/walk.ts';
import { generatedFilter, listFilter } from '../list-filter.ts';
import { parseKind } from '../lookup.ts';
import { merged } from '../possible/possible.ts';
import { byPlace, sitesIn } from '../symbols.ts';
import { isOfTests } from '../test-files.ts';
import { metaOf, type View } from '../view.ts';
import { type CodeChange, changesOf } from './changes.ts';
import { keyOf, Leftovers } from './leftovers.ts';
import { type Reaching, reachingOf } from './reaching.ts';
import { riskOf } from './risks.ts';
import { routeChangesOf } from './routes.ts';
import { Side } from './side.ts';
import { newCyclesOf, newDependenciesOf } from './structure.ts';
import { usersOfChanges } from './users.ts';

/** The change that leads from one graph to another, riskiest first. `differing` are the files that git says it has. */
export async function review(
  from: View<RevisionReader>,
  to: View<RevisionReader>,
  query: Omit<QueryReviewArgs, 'diff'>,
  differing: readonly string[] = [],
): Promise<Omit<Review, 'since'>> {
  checkPaging(query);
  const kind = query.kind ? parseKind(query.kind) : undefined;
  const sides = { from: new Side(from), to: new Side(withGapsOf(from, to)) };
  const both = { ...to, packages: { ...from.packages, ...to.packages } };
  const [comparison, isInPath, isListed, ...generated] = await Promise.all([
    compare(from.reader, to.reader),
    listFilter(both, { path: query.path }),
    listFilter(both, query),
    generatedFilter(from.reader),
    generatedFilter(to.reader),
  ]);
  const files = new Set([
    ...differing,
    ...comparison.files.flatMap(({ before, after }) => (after ?? before)?.file ?? []),
  ]);
  const all = await changesOf(sides, comparison);
  const changes = all.filter(
    ({ symbol, previous }) => (!kind || symbol.kind === kind) && (isInPath(symbol) || (previous && isInPath(previous))),
  );
  const [removed, present] = [true, false].map((isGone) =>
    changes.filter(({ change }) => (change === 'removed') === isGone),
  ) as [CodeChange[], CodeChange[]];

  const view = sides.to.wired;
  const starts = await startsOf(from, to, comparison, changes);
  const walk = new ImpactWalk(view, starts.changes, starts.known);
  const leftovers = new Leftovers(sides, comparison);
  const [tests, oldUsers, users, lost, mentioned, routes, dependencies, cycles] = await Promise.all([
    testsOf(view, walk, starts.changes, starts.shaped),
    usersOfChanges(sides.from.wired.reader, removed),
    usersOfChanges(view.reader, present),
    leftovers.broken(starts.known),
    leftovers.doubts(removed.flatMap(({ parts }) => parts).filter((node) => !isOfTests(node))),
    routeChangesOf(sides, leftovers, files),
    newDependenciesOf(sides, comparison),
    newCyclesOf(sides, comparison, query),
  ]);
  const reaching = await reachingOf(sides.to, walk, starts, tests.files, changes);
  // Possible uses are doubts about single changes, and `reachingOf` has those. Any other gap is one about all.
  const gaps = tests.doubts.gaps.filter(({ code }) => code !== 'possible_use');
  const isSure = (await metaOf(view, 'references', { ...tests.doubts, gaps })).complete;

  const touched = new Set(
    all
      .flatMap(({ previous, symbol, parts, isRewritten, isOfImports }) =>
        previous ? (isRewritten && !isOfImports ? symbol : []) : parts,
      )
      .map(({ id }) => id),
  );
  const untouchedOf = (code: CodeChange): NodeId[] =>
    (users.get(code) ?? oldUsers.get(code) ?? []).filter((id) => !touched.has(id));
  const outdated = await view.reader.nodes([
    ...new Set(changes.filter(({ signature }) => signature).flatMap(untouchedOf)),
  ]);
  const nodeOf = new Map(outdated.map((node) => [node.id, node]));
  const namesOf = (ids: readonly NodeId[]): string[] =>
    ids
      .flatMap((id) => nodeOf.get(id) ?? [])
      .sort((a, b) => Number(isOfTests(a)) - Number(isOfTests(b)) || byPlace(a, b))
      .map(({ name }) => name);
  const broken = groupBy(lost, ({ target }) => target.id);
  const mentions = groupBy(
    mentioned.possible.filter(({ reason }) => !reason.startsWith('computed_')),
    ({ target }) => target.id,
  );
  const lostRoutes = groupBy(
    routes.routes.filter(({ change }) => change === 'removed'),
    ({ handler }) => handler.id,
  );
  const isAside = (node: GraphNode): boolean => isOfTests(node) || generated.some((test) => test(node.file ?? ''));
  const ranked = changes
    .filter(({ symbol, previous }) => isListed(symbol) || (previous && isListed(previous)))
    .map((code) => {
      const { symbol, previous, change, signature, isPublic, parts } = code;
      const own = users.get(code) ?? oldUsers.get(code) ?? [];
      const old = (previous ? [previous] : parts).map(({ id }) => id);
      const { tests, isInDoubt } = reaching.get(code) as Reaching;
      const untouched = untouchedOf(code);
      const untouchedUsers = untouched.length;
      const { points, risks } = riskOf(code, {
        tests,
        isInDoubt: isInDoubt || !isSure,
        untouchedUsers,
        outdated: signature ? namesOf(untouched) : [],
        broken: old.flatMap((id) => broken.get(id) ?? []).length,
        mentions: old.flatMap((id) => mentions.get(id) ?? []).length,
        lostRoutes: old.flatMap((id) => lostRoutes.get(id) ?? []),
      });
      const aside = isAside(symbol);
      const item: Reviewed = {
        symbol,
        change,
        signature,
        before: signature ? previous?.signature : undefined,
        public: isPublic,
        users: own.length,
        untouchedUsers,
        tests,
        risks: aside ? [isOfTests(symbol) ? 'test' : 'generated'] : risks,
      };
      return { item, points, aside };
    })
    .sort(
      (a, b) =>
        Number(a.aside) - Number(b.aside) ||
        b.points - a.points ||
        b.item.users - a.item.users ||
        byPlace(a.item.symbol, b.item.symbol),
    );

  const doubts = merged([...walk.doubts.slice(0, 1), tests.doubts, ...(removed.length > 0 ? [mentioned] : [])]);
  // A reference that is listed as broken is no doubt.
  const explained = new Set(lost.map(({ site }) => keyOf(site)));
  const unresolved = doubts.unresolved.filter(({ node, sites }) =>
    sitesIn(node.file, sites).some((site) => !explained.has(keyOf(site))),
  );
  return {
    ...pageOf(
      ranked.map(({ item }) => item),
      query,
    ),
    files: [...files].filter((file) => isListed({ file })).length,
    routes: routes.routes.filter(({ handler }) => isListed(handler)),
    dependencies: dependencies.filter(isListed),
    cycles,
    broken: lost
      .filter(({ site, target }) => isListed(site) || (!query.excludeTests && isListed(target)))
      .map(({ site }) => site),
    tests: tests.files,
    meta: await metaOf(view, 'references', {
      ...doubts,
      unresolved,
      gaps: [...new Map([...doubts.gaps, ...routes.gaps].map((gap) => [gap.message, gap])).values()],
    }),
  };
}
