import { describe, expect, test } from 'vitest';
import { Lines } from '../../src/core/graph/lines.ts';
import { EDGE_TYPES, NODE_KINDS } from '../../src/core/graph/model.ts';
import { graphOfFile } from '../../src/extract/index-file.ts';
import { writeSot } from '../../src/extract/kloc/own/write.ts';
import { parseSymbol } from '../../src/extract/scip/symbol.ts';
import { mapIndex } from '../support/extract.ts';
import { marked } from '../support/marked.ts';
import { phpIndex } from '../support/php-index.ts';
import { seeded, times } from '../support/random.ts';
import { encodeCallsJson, encodeIndexJson, encodeKloc, encodeScip, gzip, saved, scipIndex } from '../support/scip.ts';

const bytesOf = (graph) => [...writeSot(graph, { sources: false })].join('');

function view(index) {
  const graph = mapIndex(index);
  const nodes = graph.files.flatMap((file) => file.nodes);
  const all = new Map([...graph.files.flatMap((file) => file.targets), ...nodes].map((node) => [node.id, node]));
  const label = (id) =>
    all.get(id).fqn?.replace('App\\', '') ?? `${all.get(id).name}@${all.get(id).range.slice(0, 2).join(':')}`;
  const edges = graph.files.flatMap((file) => file.edges);
  const lines = (type) =>
    edges
      .filter((edge) => edge.type === type)
      .map(({ source, target }) => `${label(source)} → ${label(target)}`)
      .sort();
  return {
    graph,
    nodes,
    edges,
    all,
    lines,
    declared: nodes.filter(({ fqn, kind }) => fqn && kind !== 'File').map(({ kind, id }) => `${kind} ${label(id)}`),
  };
}

describe('a PHP index with calls data', () => {
  const { nodes, edges, lines, declared } = view(phpIndex());

  test('has every kind of node and edge, and one parent for each node', () => {
    expect(new Set(nodes.map(({ kind }) => kind))).toEqual(new Set(NODE_KINDS));
    expect(new Set(['contains', ...edges.map(({ type }) => type)])).toEqual(new Set(EDGE_TYPES));
    expect(nodes.filter(({ parent }) => !parent).map(({ kind }) => kind)).toEqual(['File', 'File']);
  });

  test("tells an enum's constants from its cases, and gives a promoted parameter its Argument", () => {
    expect(declared).toEqual(
      expect.arrayContaining([
        'Const Unit::BASE',
        'EnumCase Unit::Each',
        'Argument Top::__construct().$next',
        'Function make()',
        'Argument make().$top',
      ]),
    );
  });

  test('overrides only the nearest method that is not private, in an enum too', () => {
    expect(lines('overrides')).toEqual([
      'Low::save() → Mid::save()',
      'Mid::save() → Top::save()',
      'Top::save() → Saves::save()',
      'Unit::save() → Saves::save()',
    ]);
  });

  test('pulls a chain apart, once, and reaches what an ancestor declares', () => {
    expect(lines('calls')).toEqual([
      '__construct@10:12 → Top::__construct()',
      'with@5:29 → Top::with()',
      'with@9:12 → Top::with()',
      'with@9:21 → Top::with()',
    ]);
    expect(lines('receiver')).toEqual(['with@9:12 → $top@8:15', 'with@9:21 → (result)@9:12']);
    expect(lines('assigned_from')).toEqual(['$x@9:1 → (result)@9:21', 'Top::$next → $next@10:36']);
  });

  test("keeps a union's type, a function's return type, a library's function and the use of a constructor", () => {
    expect(lines('type_of')).toEqual(['(result)@9:21 → Top']);
    expect(lines('type_hint')).toContain('make() → Low');
    expect(lines('uses')).toEqual(expect.arrayContaining(['make() → strlen()', 'make() → Top::__construct()']));
  });

  test('is the same at another commit, and in any order of documents', () => {
    const other = phpIndex('9f2c1e7');
    other.documents.reverse();
    expect(bytesOf(mapIndex(other))).toBe(bytesOf(mapIndex(phpIndex())));
  });

  test('is one graph in all its forms, and read back from its sot.json', async () => {
    const index = phpIndex();
    const expected = bytesOf(mapIndex(index));
    const forms = [
      { a: encodeIndexJson(index) },
      { a: gzip(encodeIndexJson(index, 'typed')) },
      { a: encodeKloc(index) },
      { a: encodeScip(index), 'calls.json': encodeCallsJson(index.calls) },
      { a: encodeScip(index, 'typed'), 'calls.json': encodeCallsJson(index.calls) },
      { a: expected },
    ];
    for (const files of forms) expect(bytesOf(await graphOfFile({ file: saved(files) }))).toBe(expected);
  });

  test('without enclosing ranges or relationships has the same owners and parents', () => {
    const index = phpIndex();
    for (const document of index.documents) {
      for (const occurrence of document.occurrences) occurrence.enclosing = undefined;
      for (const symbol of document.symbols) symbol.relationships = [];
    }
    const bare = view({ ...index, calls: undefined });
    for (const type of ['extends', 'implements', 'uses_trait', 'overrides'])
      expect(bare.lines(type)).toEqual(lines(type));
    expect(bare.lines('uses')).toEqual(lines('uses').filter((line) => line !== 'make() → Top::__construct()'));
    expect(bare.graph.gaps).toMatchObject([{ code: 'no_calls_data' }]);
  });
});

test('a definition without information is built from its descriptor, and the documents of one file merge', () => {
  const first = marked('a.php', '«A=A#» «f=f().»');
  const second = { ...first, occurrences: first.occurrences.splice(1) };
  const { graph, declared } = view(scipIndex([first, second]));
  expect([graph.files.length, declared]).toEqual([1, ['Class A', 'Function f()']]);
});

test('a symbol that two files define is two nodes, and each file uses its own', () => {
  const { nodes, edges, all } = view(
    scipIndex(['a.php', 'b.php'].map((path) => marked(path, '⟦«f=f().»⟧ ⟦«g=g().» «f→f().»⟧'))),
  );
  expect(new Set(nodes.filter(({ name }) => name === 'f').map(({ id }) => id)).size).toBe(2);
  expect(edges.map(({ source, target }) => [all.get(source).file, all.get(target).file])).toEqual([
    ['a.php', 'a.php'],
    ['b.php', 'b.php'],
  ]);
});

test('a path outside the project is dropped with a gap', () => {
  const { graph } = view(scipIndex(['a.php', '../cache/b.php', '/etc/c.php'].map((path) => marked(path, '«f=f().»'))));
  expect(graph.files.map(({ path }) => path)).toEqual(['a.php']);
  expect(graph.gaps).toContainEqual({ code: 'outside_root', message: expect.stringContaining('2 of') });
});

test('a source that has changed since the index was made is not stored', () => {
  const { graph } = view(scipIndex([{ ...marked('a.php', 'function «save=save().»'), text: '// new\nfunction save' }]));
  expect([graph.files[0].text, graph.gaps[0].code]).toEqual([undefined, 'source_mismatch']);
});

test('a source whose calls have moved, or that is missing, makes callers uncertain', () => {
  const document = marked('a.py', '⟦def «main=m/main().»():\n  «run→m/run().»()⟧', {
    prefix: 'scip-python python shop 1 ',
  });
  const codes = (text) => view(scipIndex([{ ...document, text }])).graph.gaps.map(({ code }) => code);
  expect(codes(document.text)).toEqual(['no_calls_data']);
  expect(codes(document.text.replace('\n', '\n# new\n'))).toContain('source_mismatch');
  expect(codes(undefined)).toContain('no_sources');
});

test("another index's calls data is refused", () => {
  expect(() => mapIndex(scipIndex([marked('other.php', '«f=f().»')], { calls: phpIndex().calls }))).toThrow(
    /another index/,
  );
});

test.each(['utf8', 'utf16', 'utf32'])(
  'a site after wide characters slices out the called name, with %s columns',
  (encoding) => {
    const prefix = 'scip-python python shop 1 ';
    const document = marked(
      'a.py',
      '\uFEFF"é面😀"; «run→m/run().»()\r\n⟦def «run=m/run().»(): "😀😀"; «run→m/run().»()⟧',
      { prefix, encoding },
    );
    const { graph, edges } = view(scipIndex([document]));
    const lines = new Lines(graph.files[0].text);
    expect(
      edges
        .flatMap(({ sites }) => sites)
        .map(([line, column, role]) => [lines.slice([line, column, line, column + 4]), role]),
    ).toEqual([
      ['run(', 'call'],
      ['run(', 'call'],
    ]);
  },
);

test.each(['semanticdb', 'scip-java'])(
  'ancestors that %s lists transitively, or in both directions, become direct edges',
  (scheme) => {
    const document = marked(
      'Shape.java',
      `
    interface «Shape=s/Shape#» { double «area=s/Shape#area().»(); }
    class «Base=s/Base#» implements «Shape→s/Shape#» {
      double «area=s/Base#area().»() {}
      double «area=s/Base#area(+1).»(int n) {}
    }
    class «Square=s/Square#» extends «Base→s/Base#» {
      double «area=s/Square#area().»(int n) {}
    }`,
      {
        prefix: `${scheme} maven . . `,
        encoding: 'utf16',
        symbols: {
          's/Shape#': 'interface Shape',
          's/Base#': ['class Base', 'implements s/Shape#'],
          's/Square#': ['class Square', 'implements s/Shape#', 'implements s/Base#'],
          's/Shape#area().': ['double area()', 'both s/Base#area().'],
          's/Base#area().': ['double area()', 'both s/Shape#area().'],
          's/Base#area(+1).': ['double area(int n)', 'both s/Square#area().'],
          's/Square#area().': ['double area(int n)', 'both s/Base#area(+1).'],
        },
      },
    );
    const { lines, edges, all } = view(scipIndex([document]));
    expect([lines('extends'), lines('implements')]).toEqual([['s.Square → s.Base'], ['s.Base → s.Shape']]);
    const overrides = edges
      .filter(({ type }) => type === 'overrides')
      .map(({ source, target }) => [all.get(source).range[0], all.get(target).range[0]]);
    expect(overrides.sort()).toEqual([
      [3, 1],
      [7, 4],
    ]);
  },
);

describe('symbols', () => {
  test('parse by the grammar, with escapes', () => {
    expect(parseSymbol('scip-x npm my  pkg 1.0 src/`a``b.ts`/T#[U]run(+1).(key)')).toMatchObject({
      package: 'my pkg',
      versionless: 'scip-x npm my  pkg . src/`a``b.ts`/T#[U]run(+1).(key)',
      descriptors: [
        { name: 'src', suffix: 'namespace' },
        { name: 'a`b.ts', suffix: 'namespace' },
        { name: 'T', suffix: 'type' },
        { name: 'U', suffix: 'typeParameter' },
        { name: 'run', suffix: 'method', tag: '+1' },
        { name: 'key', suffix: 'parameter' },
      ],
    });
    for (const bad of ['', 'local 1', 'a b c d ', 'a b c d name', 'a b c d `open#'])
      expect(parseSymbol(bad)).toBeUndefined();
  });

  test.each([1, 2, 3])('that are damaged at random still give a graph that keeps its rules (seed %i)', async (seed) => {
    const { below, pick } = seeded(seed);
    const damage = (text) => {
      const at = below(text.length + 1);
      return pick([
        text.slice(0, at),
        text.slice(0, at) + pick([...'/#.:!()[]` $', '().', '\ud800']) + text.slice(at + below(3)),
      ]);
    };
    for (const _ of times(60, String)) {
      const index = phpIndex();
      const occurrences = index.documents.flatMap((document) => document.occurrences);
      for (const occurrence of times(4, () => pick(occurrences)))
        occurrence.symbol = below(3) ? damage(occurrence.symbol) : pick(occurrences).symbol;
      pick(occurrences).enclosing = [below(9), below(20), 9 + below(9), below(20)];
      const [call, value] = [pick(index.calls.calls), pick(index.calls.values)];
      [call.callee, value.symbol] = [damage(call.callee), damage(value.symbol ?? '')];
      const written = bytesOf(mapIndex(index));
      // Reading our own file checks every id, parent and end.
      expect(bytesOf(await graphOfFile({ file: saved({ sot: written }) }))).toBe(written);
    }
  });
});
