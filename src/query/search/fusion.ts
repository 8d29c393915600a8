import { compareText } from '../../core/collections.ts';
import type { Freshness } from '../../core/graph/gaps.ts';
import type { Candidate } from '../../core/records/corpus.ts';
import { type Fusion, LISTS, type List } from './settings.ts';

const FRESHNESS_WEIGHT: Record<Freshness, number> = {
  FRESH: 1,
  ACCEPTABLE: 0.9,
  STALE: 0.7,
  STALE_WITH_RISK: 0.5,
};

/** A passage on its way to being a hit. One object stands for it in every list. */
export interface Entry<Source extends { freshness: Freshness } = { freshness: Freshness }> extends Candidate {
  /** The snapshot that it is from. */
  source: Source;
  /** Its file, told apart from those of other projects. A record has none. */
  place?: string;
  /** What its scores are multiplied by within a list. */
  weight: number;
  /** 2 if the query is its name, 1 if only the case differs, else 0. */
  exactness: number;
  /** Whether it has every word of a short query. */
  hasKeywords?: boolean;
}

export interface Ranked<E extends Entry = Entry> {
  entry: E;
  score: number;
  /** From 1. Null in a list that does not have it. */
  ranks: Record<List, number | null>;
}

/** The best entries by their weighted scores. Ties go by place, so that the order is the same every time. */
export function listOf<E extends Entry>(scores: Iterable<readonly [E, number]>, length: number): E[] {
  return [...scores]
    .sort(([a, aScore], [b, bScore]) => bScore * b.weight - aScore * a.weight || byPlace(a, b))
    .slice(0, length)
    .map(([entry]) => entry);
}

/**
 * Reciprocal rank fusion, times the freshness weight. For each step of exactness a name gains as much as the top of
 * all lists gives, so nothing passes it.
 */
export function fuse<E extends Entry>(
  lists: Partial<Record<List, readonly E[]>>,
  named: readonly E[],
  fusion: Fusion,
): Ranked<E>[] {
  const { k } = fusion;
  const most = LISTS.reduce((sum, list) => sum + fusion[list] / (k + 1), 0);
  const fused = new Map<E, Ranked<E>>();
  for (const entry of [...named, ...Object.values(lists).flat()])
    fused.set(entry, { entry, score: entry.exactness * most, ranks: { text: null, vector: null, graph: null } });
  for (const list of LISTS)
    for (const [at, entry] of lists[list]?.entries() ?? []) (fused.get(entry) as Ranked<E>).ranks[list] = at + 1;
  const used = LISTS.filter((list) => lists[list]?.length);
  for (const ranked of fused.values()) {
    const { entry, ranks } = ranked;
    // A few words make a poor vector, which must not push down a passage that has them all.
    const worst = (entry.hasKeywords && ranks.text) || Number.POSITIVE_INFINITY;
    for (const list of used) ranked.score += fusion[list] / (k + Math.min(ranks[list] ?? worst, worst));
    ranked.score *= FRESHNESS_WEIGHT[entry.source.freshness];
  }
  return [...fused.values()].sort(
    (a, b) =>
      b.entry.exactness - a.entry.exactness ||
      b.score - a.score ||
      b.entry.weight - a.entry.weight ||
      byPlace(a.entry, b.entry),
  );
}

/** Moves each entry that has `subjects` behind the best of them, with no more than its score. */
export function behindSubjects<E extends Entry>(
  ranked: readonly Ranked<E>[],
  subjects: ReadonlyMap<E, readonly E[]>,
): Ranked<E>[] {
  const order = [...ranked];
  // From the back, so that those behind one subject keep their order.
  for (const moved of ranked.filter(({ entry }) => subjects.has(entry)).reverse()) {
    const from = order.indexOf(moved);
    const to = order.findIndex(({ entry }) => subjects.get(moved.entry)?.includes(entry));
    const subject = order[to];
    if (!subject || to < from || subject.entry.exactness < moved.entry.exactness) continue;
    order.splice(to + 1, 0, { ...moved, score: subject.score });
    order.splice(from, 1);
  }
  return order;
}

/** Continues a ranking with the rest of a longer one, so that no page repeats or skips a hit of those before. */
export function followedBy<E extends Entry>(first: readonly Ranked<E>[], longer: readonly Ranked<E>[]): Ranked<E>[] {
  const taken = new Set(first.map(({ entry }) => entry));
  const most = first.at(-1)?.score ?? 0;
  const rest = longer.filter(({ entry }) => !taken.has(entry));
  return [...first, ...rest.map((ranked) => ({ ...ranked, score: Math.min(ranked.score, most) }))];
}

function byPlace(a: Candidate, b: Candidate): number {
  return compareText(a.file, b.file) || compareText(a.id, b.id);
}
