import { inContext, type Scores, summed } from './context.ts';
import { behindSubjects, fuse, listOf, type Ranked } from './fusion.ts';
import { SEEDS, throughUsers } from './graph-list.ts';
import type { Found, Pool } from './pool.ts';
import type { Fusion } from './settings.ts';

/** All that was found for a query. */
export interface Matches {
  text: Scores<Found>;
  vector: Scores<Found>;
  /** By place, how much the commits that match have changed it. */
  votes: Scores<string>;
  /** Those that the query names. */
  exact: readonly Found[];
}

/** Makes lists of `length` from the matches, fuses them, and puts tests behind what they exercise. */
export async function rank(
  pools: readonly Pool[],
  { text, vector, votes, exact }: Matches,
  fusion: Fusion,
  length: number,
  withGraph: boolean,
): Promise<Ranked<Found>[]> {
  const lists = { text: listOf(inContext(text, votes), length), vector: listOf(inContext(vector, new Map()), length) };
  const most = Math.max(fusion.text, fusion.vector) || 1;
  const both = summed([text, fusion.text / most], [vector, fusion.vector / most]);
  const best = withGraph ? listOf(both, SEEDS) : [];
  const secondary = fuse(lists, exact, fusion)
    .slice(0, SEEDS)
    .flatMap(({ entry }) => (entry.isSecondary ? entry : []));
  const seeds = [...new Set([...best, ...secondary])];
  const neighbours = new Map((await Promise.all(pools.map((pool) => pool.neighbours(seeds)))).flat());
  const graph = withGraph ? listOf(inContext(throughUsers(both, neighbours), votes), length) : [];
  const subjects = [...neighbours]
    .filter(([entry]) => entry.isSecondary)
    .map(([entry, { used }]) => [entry, used.filter((each) => !each.isSecondary)] as const);
  return behindSubjects(fuse({ ...lists, graph }, exact, fusion), new Map(subjects));
}
