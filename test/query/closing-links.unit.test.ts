import { expect, test } from 'vitest';
import { fileIdentity } from '../../src/core/graph/ids.ts';
import { architecture } from '../../src/query/architecture.ts';
import { closingLinks } from '../../src/query/closing-links.ts';
import { seeded, times } from '../support/random.ts';
import { viewOf } from '../support/view.ts';

/** Whether the links lead from one part to another, by brute force. */
function leads(links, start, end) {
  const reached = new Set([start]);
  for (const part of reached) for (const { from, to } of links) if (from === part) reached.add(to);
  return reached.has(end);
}

function randomProject({ below, pick }) {
  const folders = 2 + below(60);
  const paths = times(2 + below(70), (at) => `src/d${below(folders)}/f${at}.ts`);
  const files = paths.map((path) => {
    const file = fileIdentity(path);
    const targets = [...new Set(times(below(5), () => pick(paths)))].map(fileIdentity);
    const uses = (target) => ({
      type: 'uses',
      source: file.id,
      target: target.id,
      sites: [[1, 1, pick(['import', 'import_type'])]],
    });
    return { path, nodes: [file], edges: targets.map(uses), targets, unresolved: [], gaps: [] };
  });
  return viewOf({ files, gaps: [] });
}

test.each([1, 2, 3])(
  'without the links that close cycles there is none, and each is needed (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    let closed = 0;
    for (let round = 0; round < 50; round++) {
      const { parts, links } = await architecture(randomProject(random), { runtime: round % 2 === 0, limit: 200 });
      const kept = links.filter(({ closes }) => !closes);
      expect(links.filter(({ from, to, closes }) => leads(kept, to, from) !== closes)).toEqual([]);
      expect(links.filter(({ from, to, inCycle }) => leads(links, to, from) !== inCycle)).toEqual([]);
      expect(
        parts.filter(({ path, cycle }) => links.some((link) => link.inCycle && link.from === path) !== Boolean(cycle)),
      ).toEqual([]);
      closed += links.length - kept.length;
    }
    expect(closed).toBeGreaterThan(50);
  },
);

test('a ring is opened at its lightest link, and two light links are cut before a heavy one', () => {
  const cut = (...links) =>
    closingLinks(links.map(([from, to, weight]) => ({ from, to, weight: Number(weight) })))
      .map(({ from, to }) => from + to)
      .sort();
  expect(cut('ab5', 'bc1', 'cd7', 'da4')).toEqual(['bc']);
  expect(cut('ab9', 'bc1', 'bd1', 'ca3', 'da3')).toEqual(['bc', 'bd']);
});
