import { beforeAll, expect, test } from 'vitest';
import { graphOfSot } from '../../../src/extract/kloc/read.ts';
import { graphIn, written } from '../../support/graph.ts';
import { canonical, FIXTURE } from '../../support/readers.ts';
import { repository } from '../../support/repository.ts';

let root: string;
let graph: Awaited<ReturnType<typeof graphIn>>;
beforeAll(async () => {
  root = repository(FIXTURE).root;
  graph = await graphIn(root);
});

/** Without order, and without the `file` that an extractor leaves on its facts. */
function contents({ files, gaps, packages }) {
  const unordered = (items) => items.map(canonical).sort();
  return {
    files: files
      .toSorted((a, b) => (a.path < b.path ? -1 : 1))
      .map(({ path, text, nodes, edges, targets, unresolved }) => ({
        path,
        text,
        nodes: unordered(nodes.map(({ file: _, ...fact }) => fact)),
        edges: unordered(edges),
        targets: unordered(targets),
        unresolved: unordered(unresolved),
      })),
    gaps: unordered([...gaps, ...files.flatMap((file) => file.gaps)]),
    packages,
  };
}

test('reading it back gives the same graph, and the same bytes again', () => {
  const text = written(graph);
  const sot = JSON.parse(text);
  for (const key of ['externals', 'external_edges', 'unresolved', 'gaps', 'packages']) expect(sot[key]).not.toEqual([]);
  const back = graphOfSot(sot);
  expect(contents(back)).toEqual(contents(graph));
  expect(written(back)).toBe(text);
  for (const { nodes } of back.files) {
    expect(nodes[0].kind).toBe('File');
    const ids = nodes.map(({ id }) => id);
    expect(nodes.filter(({ parent }, at) => parent && ids.indexOf(parent) > at)).toEqual([]);
  }
});

test('the text is written only when asked for', () => {
  const back = graphOfSot(JSON.parse(written(graph, false)));
  expect(contents(back)).toEqual(contents({ ...graph, files: graph.files.map(({ text: _, ...file }) => file) }));
});

test('no order of files, nodes, edges, gaps or keys changes a byte', () => {
  const flipped = (object) => Object.fromEntries(Object.entries(object).reverse());
  const reversed = (items) => items.map(flipped).reverse();
  const other = {
    texts: graph.texts.map(flipped),
    packages: flipped(graph.packages),
    gaps: reversed([...graph.gaps, ...graph.files.flatMap((file) => file.gaps)]),
    files: reversed(graph.files).map((file) => ({
      ...file,
      nodes: reversed(file.nodes),
      edges: reversed(file.edges),
      targets: reversed(file.targets),
      unresolved: reversed(file.unresolved),
      gaps: [],
    })),
  };
  expect(written(other)).toBe(written(graph));
});

test('it is sorted, has one entry a line, and tells nothing of the machine', () => {
  const text = written(graph);
  const { version, metadata, nodes, edges } = JSON.parse(text);
  expect({ version, metadata }).toEqual({ version: '2.0', metadata: { generator: { name: 'lodegraph', format: 2 } } });
  const ids = nodes.map(({ id }) => id);
  expect(ids).toEqual(ids.toSorted());
  const keys = edges.map(({ source, type, target, position }) => `${source} ${type} ${target} ${position}`);
  expect(keys).toEqual(keys.toSorted());
  expect(edges.filter(({ source, target }) => !ids.includes(source) || !ids.includes(target))).toEqual([]);
  expect(text.split('\n').filter((line) => /^\{"id":.*"documentation"/.test(line))).toHaveLength(nodes.length);
  expect(text).not.toContain(root);
});

test("it keeps KLOC's keys and spellings, and counts from 0", () => {
  const { nodes, edges } = JSON.parse(written(graph));
  const node = (fqn) => nodes.find((each) => each.fqn === fqn);
  expect(node('core/cache.ts')).toMatchObject({ symbol: 'file:core/cache.ts', range: null, documentation: [] });
  expect(node('core/cache.ts:Cache')).toMatchObject({
    kind: 'Class',
    symbol: '',
    file: 'core/cache.ts',
    range: { start_line: 2, start_col: 13, end_line: 2, end_col: 18 },
    enclosing_range: { start_line: 2, start_col: 0, end_line: 7, end_col: 1 },
    documentation: [expect.stringMatching(/^```ts\n.*class Cache implements Store\n```$/), 'Keeps things.'],
  });
  const call = node('web/page.ts:direct@4:9');
  expect(call).toMatchObject({ name: 'save()', call_kind: 'method', range: { start_line: 3, start_col: 8 } });
  expect(call).not.toHaveProperty('arguments');
  const from = (source, type) => edges.filter((edge) => edge.source === source.id && edge.type === type);
  expect(from(call, 'argument')).toMatchObject([
    { position: 0, expression: "'a'", parameter: 'core/cache.ts:Cache.save.key' },
  ]);
  const use = from(node('web/page.ts:direct'), 'uses').find((edge) => edge.role === 'call');
  expect(use.location).toEqual({ file: 'web/page.ts', line: 3, col: 8 });
  const [variadic] = nodes.filter(({ name }) => name === 'join()');
  expect(from(variadic, 'argument').find(({ position }) => position === 2).parameter).toBe('odd/names.ts:join.rest');
});

test.each([
  [{ doc: '```ts\nexample\n```' }],
  [{ doc: '' }],
  [{ signature: '' }],
  [{ signature: 'a\n```', doc: '```\nb\n```' }],
  [{ symbol: 'scip-php composer a/b . A#', exported: false }],
])('a declaration with %j comes back as it was', (description) => {
  const [file] = graph.files;
  const { id, kind, name, fqn, parent } = file.nodes[1];
  const node = { id, kind, name, fqn, parent, ...description };
  const files = [{ ...file, nodes: [file.nodes[0], node], edges: [], targets: [], unresolved: [] }];
  expect(graphOfSot(JSON.parse(written({ ...graph, files }))).files[0].nodes[1]).toEqual(node);
});

test('half a surrogate pair is replaced, and a backslash before `ud83d` is left alone', () => {
  const gaps = [{ code: 'config_error', message: '\ud83d \\ud83d \\\ud83d 😀' }];
  expect(JSON.parse(written({ files: [], gaps, packages: {} })).gaps[0].message).toBe('\ufffd \\ud83d \\\ufffd 😀');
});
