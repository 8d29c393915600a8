import { expect, test } from 'vitest';
import { behindSubjects, fuse } from '../../../src/query/search/fusion.ts';
import { searchSettings } from '../../../src/query/search/settings.ts';
import { seeded, times } from '../../support/random.ts';

const { fusion } = searchSettings({});
const FRESHNESS = ['FRESH', 'ACCEPTABLE', 'STALE', 'STALE_WITH_RISK'];
const SEEDS = times(200, (seed) => seed);

/** Three random lists over some entries. Only the datasets of a `mixed` search differ in freshness. */
function drawn(seed, { mixed = false } = {}) {
  const { below, pick } = seeded(seed);
  const shared = pick(FRESHNESS);
  const entries = times(1 + below(40), (at) => ({
    id: `${at}`,
    file: `${below(5)}.ts`,
    weight: pick([0.7, 1]),
    exactness: pick([0, 0, 0, 0, 1, 2]),
    source: { freshness: mixed ? pick(FRESHNESS) : shared },
  }));
  const some = (most) => [...new Set(times(below(most), () => pick(entries)))];
  const lists = { text: some(40), vector: some(40), graph: some(40) };
  const named = entries.filter(({ exactness }) => exactness === 2);
  const followers = some(10);
  const subjects = new Map(followers.map((entry) => [entry, some(4).filter((each) => !followers.includes(each))]));
  return { lists, named, subjects, ranked: fuse(lists, named, fusion) };
}

const entriesOf = (ranked) => ranked.map(({ entry }) => entry);
const ids = (entries) => entries.map(({ id }) => id).sort();

function expectFalling(numbers, seed) {
  expect(numbers, `seed ${seed}`).toEqual(numbers.toSorted((a, b) => b - a));
}

test('each entry is ranked once, with its place in each list, whatever order the lists come in', () => {
  for (const seed of SEEDS) {
    const { lists, named, ranked } = drawn(seed, { mixed: true });
    expect(ids(entriesOf(ranked)), `seed ${seed}`).toEqual(ids([...new Set([named, ...Object.values(lists)].flat())]));
    for (const [name, list] of Object.entries(lists))
      expect(ranked.map(({ ranks }) => ranks[name])).toEqual(
        ranked.map(({ entry }) => list.indexOf(entry) + 1 || null),
      );
    const reversed = Object.fromEntries(Object.entries(lists).reverse());
    expect(fuse(reversed, named.toReversed(), fusion), `seed ${seed}`).toEqual(ranked);
  }
});

test('scores never rise down the list', () => {
  for (const seed of SEEDS) {
    const { ranked, subjects } = drawn(seed);
    for (const list of [ranked, behindSubjects(ranked, subjects)])
      expectFalling(
        list.map(({ score }) => score),
        seed,
      );
  }
});

test('exact names come first, however stale they are and whatever they exercise', () => {
  for (const seed of SEEDS) {
    const { ranked, subjects } = drawn(seed, { mixed: true });
    for (const list of [ranked, behindSubjects(ranked, subjects)])
      expectFalling(
        list.map(({ entry }) => entry.exactness),
        seed,
      );
  }
});

test('followers move behind a subject, and nothing else moves or is lost', () => {
  for (const seed of SEEDS) {
    const { ranked, subjects } = drawn(seed);
    const [before, after] = [ranked, behindSubjects(ranked, subjects)].map(entriesOf);
    expect(ids(after), `seed ${seed}`).toEqual(ids(before));
    const others = (entries) => entries.filter((entry) => !subjects.has(entry));
    expect(others(after), `seed ${seed}`).toEqual(others(before));
    for (const [follower, own] of subjects) {
      const best = after.findIndex((entry) => own.includes(entry));
      if (after.includes(follower) && follower.exactness === 0)
        expect(after.indexOf(follower), `seed ${seed}`).toBeGreaterThan(best);
    }
  }
});

test.each(['K', 'TEXT_WEIGHT', 'VECTOR_WEIGHT', 'GRAPH_WEIGHT'])('LODE_SEARCH_%s takes only a number', (ending) => {
  const name = `LODE_SEARCH_${ending}`;
  for (const value of ['-1', 'high', '1,5', 'NaN', 'Infinity', '0x10', '1001', '.'])
    expect(() => searchSettings({ [name]: value }), value).toThrow(
      expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(name) }),
    );
  expect(searchSettings({ [name]: ' ' }).fusion).toEqual(fusion);
  expect(searchSettings({ [name]: '0' }).fusion).toEqual({ ...fusion, [ending.split('_')[0].toLowerCase()]: 0 });
});

test('a passage with every word of a short query ranks in no list below its place by text', () => {
  const entry = (id, hasKeywords) => ({
    id,
    file: id,
    weight: 1,
    exactness: 0,
    hasKeywords,
    source: { freshness: 'FRESH' },
  });
  const order = (hasKeywords) => {
    const [whole, near] = [entry('whole', hasKeywords), entry('near', false)];
    return fuse({ text: [whole, near], vector: [near] }, [], fusion).map(({ entry, ranks }) => [
      entry.id,
      ranks.vector,
    ]);
  };
  expect(order(false)).toEqual([
    ['near', 1],
    ['whole', null],
  ]);
  expect(order(true)).toEqual([
    ['whole', null],
    ['near', 1],
  ]);
});
