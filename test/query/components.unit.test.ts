import { expect, test } from 'vitest';
import { components, shortestCycle } from '../../src/query/components.ts';
import { seeded, times } from '../support/random.ts';

test.each([1, 2, 3])('components and their cycles agree with brute force (seed %i)', (seed) => {
  const { below } = seeded(seed);
  for (let round = 0; round < 200; round++) {
    const size = 1 + below(10);
    const graph = new Map<string, Set<string>>();
    const steps = times(size, () => times(size, () => Number.POSITIVE_INFINITY));
    for (const [from, to] of times(below(2 * size + 2), () => [below(size), below(size)])) {
      graph.set(`${from}`, (graph.get(`${from}`) ?? new Set<string>()).add(`${to}`));
      steps[from][to] = 1;
    }
    const all = times(size, (node) => node);
    for (const via of all)
      for (const from of all)
        for (const to of all) steps[from][to] = Math.min(steps[from][to], steps[from][via] + steps[via][to]);
    const groups = all.map((a) => all.filter((b) => Number.isFinite(steps[a][b] + steps[b][a])));
    const expected = new Set(groups.filter((group) => group.length > 1).map((group) => group.join()));

    const found = components(graph);
    expect(found.map((members) => members.toSorted().join()).sort()).toEqual([...expected].sort());
    for (const members of found) {
      for (const start of members) {
        const cycle = shortestCycle(graph, new Set(members), start);
        expect([cycle[0], cycle.at(-1), cycle.length - 1]).toEqual([start, start, steps[start][start]]);
        expect(cycle.slice(1).every((node, at) => graph.get(cycle[at])?.has(node))).toBe(true);
      }
    }
  }
});

test('a ring of 100,000 does not overflow the stack', () => {
  const ring = new Map<string, Set<string>>(times(100_000, (at) => [`${at}`, new Set([`${(at + 1) % 100_000}`])]));
  expect(components(ring).map((members) => members.length)).toEqual([100_000]);
});
