import { compareText } from '../../core/collections.ts';
import type { TestFile } from '../../core/generated/answers.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { isTestPath } from '../test-files.ts';
import type { AffectedNode } from './affected.ts';
import { casesOf } from './test-cases.ts';
import { type Likeness, likenessOf } from './test-likeness.ts';
import type { TestReason } from './test-reasons.ts';
import { TestTies } from './test-ties.ts';

/** No score lifts a file into an earlier group. */
const GROUPS: Record<TestReason, number> = {
  changed: 0,
  calls: 1,
  names: 1,
  reaches: 2,
  common: 2,
  may_reach: 2,
  own: 2,
  starts: 3,
  outside: 3,
};
/** Rounded from a fit to commits that `bench/measure/fixes.js` does not ask about. */
const WEIGHTS = { share: 2, words: 2.5, identifiers: 2, name: 2, place: 0.5 };
/** A share counts by its logarithm, down to this part of the largest. */
const LEAST_SHARE = 0.001;
/** Comparing texts is the costly part, and nobody reads further down the list. */
const MAX_COMPARED = 300;

/** A test file to run, with the reason that holds if no dependency leads to it. */
export type Selected = Omit<TestFile, 'cases' | 'reason'> & { reason: TestReason };

/** Gives each file its reason and cases, and puts the likeliest to fail first. `links` are all that the change was followed along. */
export async function inOrder(
  reader: GraphReader,
  selected: readonly Selected[],
  changes: readonly AffectedNode[],
  links: readonly AffectedNode[],
): Promise<TestFile[]> {
  if (selected.length === 0) return [];
  const graph = new TestTies(changes, links, new Set(selected.map(({ file }) => file)));
  const ties = graph.byFile((await reader.files()).filter(isTestPath).length);
  const shares = graph.shares();
  const largest = [...shares.values()].reduce((most, share) => Math.max(most, share), Number.MIN_VALUE);
  const ranked = selected.map((test) => {
    const [tie] = ties.get(test.file) ?? [];
    const share = Math.log1p((shares.get(test.file) ?? 0) / largest / LEAST_SHARE) / -Math.log(LEAST_SHARE);
    return { test: tie ? { ...test, reason: tie.reason, via: tie.via?.fqn } : test, score: WEIGHTS.share * share };
  });
  const sort = (): typeof ranked =>
    ranked.sort(
      (a, b) =>
        GROUPS[a.test.reason] - GROUPS[b.test.reason] ||
        b.score - a.score ||
        a.test.depth - b.test.depth ||
        compareText(a.test.file, b.test.file),
    );
  const compared = sort().slice(0, MAX_COMPARED);
  const [cases, likenesses] = await Promise.all([
    casesOf(reader, ties),
    likenessOf(
      reader,
      changes.map(({ symbol }) => symbol),
      compared.map(({ test }) => test.file),
    ),
  ]);
  for (const [at, entry] of compared.entries())
    for (const [signal, value] of Object.entries(likenesses[at] as Likeness))
      entry.score += WEIGHTS[signal as keyof Likeness] * value;
  return sort().map(({ test }) => ({ ...test, cases: cases.get(test.file) ?? [] }));
}
