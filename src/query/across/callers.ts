import { once } from '../../core/collections.ts';
import type { QueryCallersArgs, Reference } from '../../core/generated/answers.ts';
import { type GraphNode, isCall, type Role } from '../../core/graph/model.ts';
import { checkPaging, pageOf } from '../../core/page.ts';
import { callersOf, type LazyCallers } from '../callers.ts';
import { overriddenBy } from '../dispatch.ts';
import { callersOfLibrary } from '../libraries/callers.ts';
import type { LibraryUsers } from '../libraries/users.ts';
import { listFilter } from '../list-filter.ts';
import { Memo } from '../memo.ts';
import type { Place } from '../possible/subject.ts';
import { isCallable } from '../symbols.ts';
import type { View } from '../view.ts';
import { noted, placesOf, possibleAcross, referencesOf, WHOLE } from './answers.ts';
import type { Tie } from './package-uses.ts';
import { type Joined, Projects, type Reach } from './projects.ts';
import { findStart } from './target.ts';

const NO_USERS: LibraryUsers = { entries: [], possible: [], gaps: [], subjects: [] };

/** The callers of a symbol in its own project, and then in each other. */
export async function callersAcross(reach: Reach, query: QueryCallersArgs): Promise<LazyCallers> {
  checkPaging(query);
  const projects = new Projects(reach);
  const { view, node: target, users } = await findStart(projects, query);
  if (users) return ofLibrary(projects, new Map([[view, NO_USERS], ...users]), query);
  reach.note(target, view);
  const listed = (all: Joined[]): Promise<Joined[]> =>
    Promise.all(
      all.map(async ({ view, ties, guesses, possible }) => {
        const isListed = await listFilter(view, query);
        const kept = (some: Tie[]): Tie[] => some.filter(({ user }) => isListed(user));
        return {
          view,
          ties: kept(ties),
          guesses: kept(guesses),
          possible: possible.filter((each) => isListed(each.user ?? each)),
        };
      }),
    );
  const [own, joined] = await Promise.all([
    callersOf({ ...view, subjects: [target.file] }, target, { ...query, ...WHOLE, impl: false }),
    projects.usersOf(view, [target]).then(listed),
  ]);
  const isPassed = (role: Role): boolean => role === 'read' && (isCallable(target) || target.kind === 'Class');
  const having = (ties: readonly Tie[], test: (role: Role) => boolean): Tie[] =>
    ties.filter(({ site }) => site && test(site[2]));
  const all = (first: Reference[], tiesOf: (each: Joined) => Tie[]): Reference[] => [
    ...noted(reach, view, first),
    ...joined.flatMap((each) => referencesOf(reach, each.view, tiesOf(each))),
  ];
  const indirect = once(async (): Promise<Reference[]> => {
    const above = (await overriddenBy(new Memo(view.reader), [target])).get(target.id) ?? [];
    const through = above
      .filter(({ file }) => file !== null)
      .map(async (via: GraphNode) => {
        reach.note(via, view);
        return (await projects.usersOf(view, [via]).then(listed)).flatMap((each) =>
          referencesOf(
            reach,
            each.view,
            having(each.ties, (role) => isCall(role) || isPassed(role)),
          ).map((entry) => Object.assign(entry, { via })),
        );
      });
    return [...noted(reach, view, (await own.indirectCallers()).items), ...(await Promise.all(through)).flat()];
  });
  const added = query.impl ? await indirect() : [];
  const calls = added.filter(({ sites }) => sites.some(({ role }) => isCall(role)));
  const unsure = new Map(
    joined.map(({ view, guesses, possible }) => [
      view,
      [...possible, ...placesOf(having(guesses, (role) => role === 'import' || isPassed(role)))],
    ]),
  );
  return {
    ...own,
    ...pageOf([...all(own.items, ({ ties }) => having(ties, isCall)), ...calls], query),
    passedAsValue: pageOf(
      [
        ...all(own.passedAsValue.items, ({ ties }) => having(ties, isPassed)),
        ...added.filter((each) => !calls.includes(each)),
      ],
      query,
    ),
    unresolved: pageOf(
      all(own.unresolved.items, ({ guesses }) => having(guesses, isCall)),
      query,
    ),
    possible: possibleAcross(reach, [[view, own.possible.items], ...unsure], query),
    indirect: async () => (await indirect()).length,
    indirectCallers: async () => pageOf(await indirect(), query),
    meta: await projects.meta(own.meta, 'callers', (other) => ({
      possible: [
        ...(unsure.get(other) ?? []),
        ...placesOf(having(joined.find((each) => each.view === other)?.guesses ?? [], isCall)),
      ],
    })),
  };
}

/** The first of `users` is the project in scope. */
async function ofLibrary(
  projects: Projects,
  users: Map<View, LibraryUsers>,
  query: QueryCallersArgs,
): Promise<LazyCallers> {
  const { reach } = projects;
  const found = [...users].map(async ([view, own]) => {
    const answer = await callersOfLibrary(view, own, { ...query, ...WHOLE });
    const versions = await projects.versionsOf(view, answer.target.name);
    noted(reach, view, [...answer.items, ...answer.passedAsValue.items], versions);
    for (const subject of own.subjects) projects.involve(view, subject, own.gaps);
    return [view, answer] as const;
  });
  const byView = new Map(await Promise.all(found));
  const all = [...byView.values()];
  const [own] = all as [LazyCallers];
  return {
    ...own,
    ...pageOf(
      all.flatMap(({ items }) => items),
      query,
    ),
    passedAsValue: pageOf(
      all.flatMap(({ passedAsValue }) => passedAsValue.items),
      query,
    ),
    possible: possibleAcross(
      reach,
      [...byView].map(([view, { possible }]) => [view, possible.items]),
      query,
    ),
    meta: await projects.meta(own.meta, 'callers', (view) => ({
      possible: byView.get(view)?.possible.items as Place[] | undefined,
    })),
  };
}
