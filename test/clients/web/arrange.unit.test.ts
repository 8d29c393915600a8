import { expect, test } from 'vitest';
import { inLayers, readableSubgraph } from '../../../src/clients/web/architecture/arrange.ts';

const part = (path) => ({ path, name: path });
const names = Array.from({ length: 60 }, (_, at) => `p${at}`);
/** Every part uses every other. The links towards earlier ones close cycles, and one link is heavy. */
const CROWDED = {
  parts: names.map(part),
  links: names.flatMap((from, a) =>
    names.flatMap((to, b) => (a === b ? [] : [{ from, to, closes: b < a, weight: a === 50 && b === 59 ? 9 : 1 }])),
  ),
};

test('a crowded folder is cut to its heaviest links, each with both its ends', () => {
  const { parts, links } = readableSubgraph(CROWDED, null);
  expect(links.length).toBeLessThan(25);
  expect(links[0]).toMatchObject({ from: 'p50', to: 'p59' });
  expect(links.some(({ closes }) => closes)).toBe(true);
  expect(new Set(links.flatMap(({ from, to }) => [from, to]))).toEqual(new Set(parts.map(({ path }) => path)));
});

test('in a crowded folder, a chosen part shows only its own links', () => {
  const { links } = readableSubgraph(CROWDED, 'p40');
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(({ from, to }) => from !== 'p40' && to !== 'p40')).toEqual([]);
});

test('in layers, only closing links point backwards', () => {
  expect(inLayers({ ...CROWDED, parts: CROWDED.parts.toReversed() }).map(({ path }) => path)).toEqual(names);
});
