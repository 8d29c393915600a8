import { append, groupBy, remembered } from '../../core/collections.ts';
import type { QueryUsagesArgs, Tree, TreeEntry } from '../../core/generated/answers.ts';
import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import { checkDepth, checkPaging, pageOf } from '../../core/page.ts';
import { TreeWalk } from '../dependencies.ts';
import { listFilter } from '../list-filter.ts';
import { unresolvedPlaces } from '../possible/possible.ts';
import type { Place } from '../possible/subject.ts';
import { metaOf, type View } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { noted, placesOf, possibleAcross, referencesOf } from './answers.ts';
import { Projects, type Reach } from './projects.ts';
import { findStart } from './target.ts';

/** What uses a symbol or a library in all projects, level by level. A level may pass from any project to any other. */
export async function usagesAcross(reach: Reach, query: QueryUsagesArgs): Promise<Tree> {
  checkDepth(query.depth);
  checkPaging(query);
  const projects = new Projects(reach);
  const { view: home, node: target, users } = await findStart(projects, query);
  reach.note(target, home);
  const walks = new Map<View, TreeWalk>();
  const walkOf = (view: View): TreeWalk => remembered(walks, view, () => new TreeWalk(wired(view), 'in'));
  const found: [View, TreeEntry][] = [];
  const take = (view: View, entries: TreeEntry[]): void => {
    for (const entry of entries) found.push([view, entry]);
  };
  if (!users) walkOf(home).from(target);
  for (const [view, own] of users ?? []) {
    take(view, noted(reach, view, walkOf(view).fromLibrary(own), await projects.versionsOf(view, target.name)));
    for (const subject of own.subjects) projects.involve(view, subject);
  }

  const unsure = new Map<View, Place[]>();
  for (let depth = users ? 2 : 1; depth <= query.depth; depth++) {
    const open = [...walks].filter(([, { isDone }]) => !isDone);
    const levels = await Promise.all(open.map(async ([view, walk]) => ({ view, ...(await walk.next(depth)) })));
    for (const { view, entries } of levels) take(view, noted(reach, view, entries));
    for (const { view: provider, entryIds } of levels) {
      const nodes = [...entryIds.keys()].map((id) => walkOf(provider).expanded.get(id) as GraphNode);
      for (const node of nodes) reach.note(node, provider);
      for (const { view, ties, guesses, possible } of await projects.usersOf(provider, nodes)) {
        for (const place of [...possible, ...placesOf(guesses)]) append(unsure, view, place);
        for (const [id, own] of groupBy(ties, (tie) => entryIds.get(tie.target.id) as NodeId)) {
          const place = { depth, parent: depth === 1 ? null : id };
          take(view, walkOf(view).add(referencesOf(reach, view, own).map((entry) => Object.assign(entry, place))));
        }
      }
    }
  }

  const parts = [...new Set([home, ...walks.keys(), ...unsure.keys()])].map(async (view) => {
    const isListed = await listFilter(view, query);
    const doubts = await walkOf(view).doubts(query.depth > 1 ? () => true : isListed, unsure.get(view));
    return [view, { isListed, doubts }] as const;
  });
  const byView = new Map(await Promise.all(parts));
  const subjects = users?.get(home)?.subjects ?? [target.file];
  const own = await metaOf({ ...home, subjects }, 'references', byView.get(home)?.doubts);
  return {
    target,
    maxDepth: query.depth,
    ...pageOf(
      found.flatMap(([view, entry]) => (byView.get(view)?.isListed(entry.symbol) ? entry : [])),
      query,
    ),
    possible: possibleAcross(
      reach,
      [...byView].map(([view, { doubts }]) => [view, [...doubts.possible, ...unresolvedPlaces(doubts)]]),
      query,
    ),
    meta: await projects.meta(own, 'references', (view) => ({ ...byView.get(view)?.doubts, harmless: undefined })),
  };
}
