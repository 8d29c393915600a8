import { type Entry, listOf } from './fusion.ts';

/** How many of the best hits pass their score on. */
export const SEEDS = 20;
/** What has more users than this is a utility, and says nothing about any of them. */
export const MOST_NEIGHBOURS = 30;

const TO_USERS = 0.7;
const TO_USED = 0.1;
/** As in fusion, it keeps the first hits from outweighing the next. */
const DAMPING = 60;

/**
 * The hits again, each raised by the best hit that it uses or is used by, followed by those hits' other neighbours. So the
 * public function rises when its helper matches. A list of the neighbours alone would push the hits themselves down.
 * A hit that `isSettled` keeps its place.
 */
export function graphList<E extends Entry>(
  hits: readonly E[],
  neighbours: ReadonlyMap<E, { users: readonly E[]; used: readonly E[] }>,
  isSettled: (entry: E) => boolean,
  length: number,
): E[] {
  const own = new Map(hits.slice(0, length).map((entry, at) => [entry, 1 / (DAMPING + at + 1)]));
  const gained = new Map<E, number>();
  for (const [seed, { users, used }] of neighbours) {
    for (const [entries, share] of [
      [users, TO_USERS],
      [used, TO_USED],
    ] as const) {
      const gain = ((own.get(seed) ?? 0) * share) / Math.sqrt(entries.length);
      for (const entry of entries) gained.set(entry, Math.max(gained.get(entry) ?? 0, gain));
    }
  }
  const settled = new Set([...own.keys()].filter(isSettled));
  const all = [...new Set([...own.keys(), ...gained.keys()])].filter((entry) => !settled.has(entry));
  const list = listOf(
    all.map((entry) => [entry, (own.get(entry) ?? 0) + (gained.get(entry) ?? 0)]),
    length,
  );
  for (const entry of settled) list.splice(hits.indexOf(entry), 0, entry);
  return list.slice(0, length);
}
