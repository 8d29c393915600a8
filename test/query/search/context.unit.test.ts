import { expect, test } from 'vitest';
import { groupBy } from '../../../src/core/collections.ts';
import { inContext, scaled, votesOf } from '../../../src/query/search/context.ts';
import { listOf } from '../../../src/query/search/fusion.ts';
import { weightOf } from '../../../src/query/search/weight.ts';
import { seeded, times } from '../../support/random.ts';

const entry = (id, place) => ({ id, file: place ?? '', place, weight: 1 });

/** The ids by their raised scores. An id that starts with `a` lies in a.ts. */
function order(scores, changes = []) {
  const entries = Object.entries(scores).map(([id, score]) => [entry(id, `${id[0]}.ts`), score]);
  return listOf(inContext(new Map(entries), votesOf(changes)), 10).map(({ id }) => id);
}

test('of two equal matches, the one beside a better match comes first', () => {
  expect(order({ a1: 0.5, b1: 0.5, b2: 1 })).toEqual(['b2', 'b1', 'a1']);
});

test('one commit that matches well outvotes several that match poorly', () => {
  expect(order({ a: 1, b: 1 }, [...times(3, () => [['a.ts'], 1]), [['b.ts'], 2]])).toEqual(['b', 'a']);
});

test('a sweeping commit and a changelog get no votes', () => {
  const sweeping = [times(21, (at) => `${at}.ts`), 9];
  expect([...votesOf([sweeping, [['CHANGELOG.md', 'a.ts'], 1]]).keys()]).toEqual(['a.ts']);
});

test('votes for a file that is gone take nothing from those for the others', () => {
  const changes = [
    [['gone.ts'], 100],
    [['b.ts'], 1],
  ];
  expect(order({ a: 1, b: 0.9 }, changes)).toEqual(['b', 'a']);
});

test('records do not raise each other', () => {
  const [strong, weak] = [entry('strong'), entry('weak')];
  const raised = (...scores) => inContext(new Map(scores), new Map()).get(weak);
  expect(raised([strong, 1], [weak, 0.2])).toBe(raised([weak, 0.2]));
});

test('context adds no passage, and keeps the order within a file', () => {
  for (const seed of times(100, (seed) => seed)) {
    const { below } = seeded(seed);
    const scores = scaled(times(1 + below(30), (at) => [entry(`${at}`, `${below(4)}.ts`), below(20)]));
    const raised = inContext(scores, votesOf(times(below(8), () => [[`${below(6)}.ts`], below(5) + 1])));
    const byFile = (some) => groupBy(listOf(some, 99), ({ place }) => place);
    expect([...raised.values()].every(Number.isFinite), `seed ${seed}`).toBe(true);
    expect(byFile(raised), `seed ${seed}`).toEqual(byFile(scores));
  }
});

test('a longer function weighs more, up to a limit', () => {
  const [short, usual, long, huge] = [3, 30, 150, 9000].map((size) =>
    weightOf({ kind: 'Function', exported: true, size }, false),
  );
  expect([short < usual, usual < long, huge]).toEqual([true, true, long]);
});
