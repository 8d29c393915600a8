import type { Statistics } from '../../core/records/corpus.ts';
import { FIELD_WEIGHTS, FIELDS, type Field } from '../../core/records/passage.ts';

/** Each field's usual number of terms, and how much a longer one counts against a match. */
const FIELD_SHAPES: Record<Field, [length: number, b: number]> = {
  name: [2, 0.75],
  place: [4, 0.75],
  signature: [6, 0.75],
  doc: [20, 0.75],
  body: [30, 0.9],
  compound: [10, 0.75],
};
const K1 = 1;
/** How soon more fields with the same word stop counting, so that a passage with more of the words wins. */
const SATURATION = 0.4;

/**
 * BM25, summed over the fields. Lucene finds the candidates, but its own scores rest on all that the index holds, so they
 * would shift with other projects and with a function's past versions. These rest on the searched snapshots alone.
 */
export function bm25(statistics: readonly Statistics[]): (terms: Record<Field, readonly string[]>) => number {
  const size = statistics.reduce((sum, each) => sum + each.size, 0);
  const rarity = new Map<string, number>();
  for (const term of statistics[0]?.counts.keys() ?? []) {
    const count = statistics.reduce((sum, { counts }) => sum + (counts.get(term) ?? 0), 0);
    rarity.set(term, Math.log(1 + (Math.max(0, size - count) + 0.5) / (count + 0.5)));
  }
  return (terms) => {
    const matches = new Map<string, number>();
    for (const field of FIELDS) {
      const weight = FIELD_WEIGHTS[field];
      const [length, b] = FIELD_SHAPES[field];
      const damping = K1 * (1 - b + (b * terms[field].length) / length);
      const times = new Map<string, number>();
      for (const term of terms[field]) if (rarity.has(term)) times.set(term, (times.get(term) ?? 0) + 1);
      for (const [term, count] of times)
        matches.set(term, (matches.get(term) ?? 0) + (weight * count) / (count + damping));
    }
    let score = 0;
    for (const [term, match] of matches) score += ((rarity.get(term) as number) * match) / (1 + SATURATION * match);
    return score;
  };
}
