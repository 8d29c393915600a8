import { compareText, groupBy } from '../../core/collections.ts';
import type { PossibleList, PossibleUse, Reference } from '../../core/generated/answers.ts';
import type { GraphNode, Site } from '../../core/graph/model.ts';
import { type Paging, pageOf } from '../../core/page.ts';
import { possibleList } from '../possible/possible.ts';
import { type Place, placesAt } from '../possible/subject.ts';
import { byPlace, sitesIn } from '../symbols.ts';
import type { View } from '../view.ts';
import type { Tie } from './package-uses.ts';
import type { Reach } from './projects.ts';

/* What the answers across projects share. */

/** Each project's part is worked out whole, and the page is cut from them all. */
export const WHOLE: Paging = { offset: 0, limit: Number.POSITIVE_INFINITY };

/** Says which project some entries are of, with their symbols and sites, and gives them back. */
export function noted<Entry extends { symbol: GraphNode; sites?: readonly object[]; via?: GraphNode | null }>(
  { note }: Reach,
  view: View,
  entries: Entry[],
  versions?: string,
): Entry[] {
  for (const entry of entries) {
    for (const thing of [entry.symbol, ...(entry.sites ?? [])]) note(thing, view);
    note(entry, view, versions);
  }
  return entries;
}

/** One entry for each user among some ties, in order. */
export function referencesOf(reach: Reach, view: View, ties: readonly Tie[]): Reference[] {
  const entries = [...groupBy(ties, ({ user }) => user.id).values()].flatMap((own) => {
    const { user } = own[0] as Tie;
    const entry = { symbol: user, sites: sitesIn(user.file, sitesOf(own)), via: undefined };
    return entry.sites.length > 0 ? noted(reach, view, [entry], versionsOf(own)) : [];
  });
  return entries.sort((a, b) => byPlace(a.symbol, b.symbol));
}

export function sitesOf(ties: readonly Tie[]): Site[] {
  const sites = new Map(ties.flatMap(({ site }) => (site ? [[`${site}`, site]] : [])));
  return [...sites.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1] || compareText(a[2], b[2]));
}

export function versionsOf(ties: readonly Tie[]): string | undefined {
  return [...new Set(ties.flatMap(({ versions }) => versions ?? []))].join('; ') || undefined;
}

export function placesOf(guesses: readonly Tie[]): Place[] {
  return guesses.flatMap(({ target, user, site }) => placesAt(target, user, site ? [site] : [], 'unresolved'));
}

/** The possible uses of several projects, of which each has its own in order. */
export function possibleAcross(
  { note }: Reach,
  lists: Iterable<readonly [View, readonly (Place | PossibleUse)[]]>,
  paging: Paging,
): PossibleList {
  const all = [...lists].flatMap(([view, places]) => {
    const { items } = possibleList(places as Place[], WHOLE);
    for (const item of items) for (const thing of [item, ...(item.user ? [item.user] : [])]) note(thing, view);
    return items;
  });
  return pageOf(all, paging);
}
