import type { Scores } from './context.ts';
import type { Entry } from './fusion.ts';

/** How many of the best hits pass their score on. */
export const SEEDS = 20;
/** What has more users than this is a utility, and says nothing about any of them. */
export const MOST_NEIGHBOURS = 30;

const TO_USERS = 0.2;

/**
 * The scores again, each raised by the best hit that it uses, and with those hits' other users. So the public function
 * rises when its helper matches. A list of the neighbours alone would push the hits themselves down.
 */
export function throughUsers<E extends Entry>(
  scores: Scores<E>,
  neighbours: ReadonlyMap<E, { users: readonly E[] }>,
): Map<E, number> {
  const raised = new Map(scores);
  for (const [seed, { users }] of neighbours) {
    const gain = (TO_USERS * (scores.get(seed) ?? 0) * Math.min(1, seed.weight)) / Math.sqrt(users.length);
    for (const user of users) raised.set(user, Math.max(raised.get(user) ?? 0, (scores.get(user) ?? 0) + gain));
  }
  return raised;
}
