import { isDocument } from '../../workspace/files/kinds.ts';
import type { Entry } from './fusion.ts';

/** What a passage gains from the best match in its file, and from the commits that changed that file. */
const FROM_FILE = 0.4;
const FROM_HISTORY = 0.5;
/** A commit that changed more is about none of them. */
const FEW_FILES = 20;

/** A passage's match from 0 to 1, by one measure or several. */
export type Scores<E> = ReadonlyMap<E, number>;

/** Scores as shares of the way from `floor` to the best, so that BM25 and cosines can be added. */
export function scaled<Key>(scores: Iterable<readonly [Key, number]>, floor = 0): Map<Key, number> {
  const all = [...scores];
  const best = all.reduce((most, [, score]) => Math.max(most, score), floor);
  return new Map(all.map(([key, score]) => [key, best > floor ? Math.max(0, score - floor) / (best - floor) : 1]));
}

/** The weighted sums of several scores. */
export function summed<E>(...parts: readonly (readonly [Scores<E>, weight: number])[]): Map<E, number> {
  const sums = new Map<E, number>();
  for (const [scores, weight] of parts)
    for (const [entry, score] of scores) sums.set(entry, (sums.get(entry) ?? 0) + weight * score);
  return sums;
}

/** A commit that matches a query, with the places that it changed. */
export type Change = readonly [places: readonly string[], score: number];

/**
 * How much each place was changed by commits that match. The square lets a few good matches outvote many poor ones.
 * Documents get no votes, because a changelog would get them all.
 */
export function votesOf(changes: Iterable<Change>): Map<string, number> {
  const votes = new Map<string, number>();
  for (const [places, score] of changes)
    for (const place of places.length > FEW_FILES ? [] : places)
      if (!isDocument(place)) votes.set(place, (votes.get(place) ?? 0) + score ** 2 / Math.sqrt(places.length));
  return votes;
}

/**
 * Raises each passage by what is known of its file. A task's words are seldom all in the function to change: some are
 * beside it, and some only in the messages of earlier changes. A record stands alone.
 */
export function inContext<E extends Entry>(scores: Scores<E>, votes: Scores<string>): Map<E, number> {
  const best = new Map<string | undefined, number>();
  for (const [{ place }, score] of scores) best.set(place, Math.max(best.get(place) ?? 0, score));
  const shares = scaled([...votes].filter(([place]) => best.has(place)));
  return new Map(
    [...scores].map(([entry, score]) => {
      const { place } = entry;
      const [ofFile = 0, ofHistory = 0] = place === undefined ? [score] : [best.get(place), shares.get(place)];
      return [entry, score + FROM_FILE * ofFile + FROM_HISTORY * ofHistory];
    }),
  );
}
