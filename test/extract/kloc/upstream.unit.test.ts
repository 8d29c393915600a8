import { expect, test } from 'vitest';
import { bodyFqn } from '../../../src/core/graph/model.ts';
import { graphOfSot } from '../../../src/extract/kloc/read.ts';
import { written } from '../../support/graph.ts';

/*
 * What kloc-mapper would make of a.php, whose lines are numbered from 1 here:
 *
 *   1 class Top { function run() {} private function own() {} }
 *   2 class Mid extends Top { function run() {} private function own() {} }
 *   3 class Low extends Mid {
 *   4   function __construct(private Top $top, int $size) {}
 *   5   function run() {
 *   6     $made = new Low($this->top, 2);
 *   7     $f = function ($x) {};
 *   8   }
 *   9 }
 *  10 function make($kind) {}
 *  11 enum Suit { const WILD = 1; }
 */
function upstream({ version = 'abc', idPrefix = 'node:' } = {}) {
  const range = ([start_line, start_col, end_line, end_col]) => ({ start_line, start_col, end_line, end_col });
  const node = (id, kind, name, fqn, at, rest) => ({
    id: idPrefix + id,
    kind,
    name,
    fqn,
    symbol: '',
    file: 'a.php',
    range: at && range([at[0], at[1], at[0], at[1] + name.length]),
    enclosing_range: null,
    documentation: [],
    ...rest,
  });
  const declared = (id, kind, name, fqn, descriptor, at, signature, span?, doc = []) =>
    node(id, kind, name, fqn, at, {
      symbol: `scip-php composer a/b ${version} ${descriptor}`,
      documentation: [`\`\`\`php\n${signature}\n\`\`\``, ...doc],
      enclosing_range: span ? range(span) : null,
    });
  const method = (owner, name, at, signature, span?) =>
    declared(
      `${owner}.${name}`,
      'Method',
      name,
      `A\\${owner}::${name}()`,
      `A/${owner}#${name}().`,
      at,
      signature,
      span,
    );
  const type = (name, at, span, doc?) =>
    declared(name, 'Class', name, `A\\${name}`, `A/${name}#`, at, `class ${name}`, span, doc);
  const value = (id, name, fqn, at, value_kind, type_symbol?) =>
    node(id, 'Value', name, fqn, at, { value_kind, type_symbol });
  const edge = (source, kind, target, rest?) => ({
    type: kind,
    source: idPrefix + source,
    target: idPrefix + target,
    ...rest,
  });
  const holds = (parent, ...children) => children.map((child) => edge(parent, 'contains', child));
  const uses = (source, target, line, col) => edge(source, 'uses', target, { location: { file: 'a.php', line, col } });
  const init = 'A\\Low::__construct()';
  return {
    version: '2.0',
    metadata: { generated_at: '2025-01-01T00:00:00' },
    nodes: [
      node('file', 'File', 'a.php', 'a.php', null, { symbol: 'file:a.php' }),
      type('Top', [0, 6], [0, 0, 0, 57], ['First line.<br>Second line.']),
      type('Mid', [1, 6], [1, 0, 1, 69]),
      type('Low', [2, 6], [2, 0, 8, 1]),
      method('Top', 'run', [0, 21], 'public function run()'),
      method('Top', 'own', [0, 47], 'private function own()'),
      method('Mid', 'run', [1, 33], 'public function run()'),
      method('Mid', 'own', [1, 59], 'private function own()'),
      method(
        'Low',
        '__construct',
        [3, 11],
        'public function __construct(private \\A\\Top $top, int $size)',
        [3, 2, 3, 54],
      ),
      method('Low', 'run', [4, 11], 'public function run()', [4, 2, 7, 3]),
      declared('top', 'Property', '$top', 'A\\Low::$top', 'A/Low#$top.', [3, 35], 'private \\A\\Top $top'),
      declared('size', 'Argument', '$size', `${init}.$size`, 'A/Low#__construct().($size)', [3, 45], 'int $size'),
      declared('x', 'Argument', '$x', 'A\\anon-func-9()..$x', 'A/anon-func-9().($x)', [6, 19], '$x'),
      declared('make', 'Function', 'make', 'A\\make().', 'A/make().', [9, 9], 'function make($kind)', [9, 0, 9, 23]),
      declared('kind', 'Argument', '$kind', 'A\\make()..$kind', 'A/make().($kind)', [9, 14], '$kind'),
      declared('Suit', 'Enum', 'Suit', 'A\\Suit', 'A/Suit#', [10, 5], 'enum Suit', [10, 0, 10, 29]),
      declared('WILD', 'EnumCase', 'WILD', 'A\\Suit::WILD', 'A/Suit#WILD.', [10, 18], 'public WILD = 1'),
      value('$top', '$top', `${init}.$top`, [4, 35], 'parameter', `scip-php composer a/b ${version} A/Top#`),
      value('$size', '$size', `${init}.$size`, [4, 45], 'parameter', 'scip-php php builtin . int#'),
      value('$x', '$x', 'A\\anon-func-9().$x', [7, 19], 'parameter'),
      value('$made', '$made', 'A\\Low::run().local$made@6', [6, 4], 'local', 'scip-php synthetic union . Low|null#'),
      value('two', '(literal)', 'a.php:6:(literal)', [6, 32], 'literal'),
      value('result', '(result)', 'a.php:6:(result)', [6, 12], 'result'),
      node('new', 'Call', '__construct()', 'A\\Low::run()@6:12', [6, 12], { call_kind: 'constructor' }),
    ],
    edges: [
      ...holds('file', 'Top', 'Mid', 'Low', 'make', 'Suit'),
      ...holds('Top', 'Top.run', 'Top.own'),
      ...holds('Mid', 'Mid.run', 'Mid.own'),
      ...holds('Low', 'Low.__construct', 'Low.run', 'top'),
      ...holds('Low.__construct', 'size', '$top', '$size'),
      ...holds('Low.run', '$made', 'new'),
      ...holds('make', 'kind'),
      ...holds('Suit', 'WILD'),
      edge('Mid', 'extends', 'Top'),
      edge('Low', 'extends', 'Mid'),
      edge('Low', 'extends', 'Mid'),
      edge('Mid.run', 'overrides', 'Top.run'),
      edge('Mid.own', 'overrides', 'Top.own'),
      edge('Low.run', 'overrides', 'Top.run'),
      edge('Low.run', 'overrides', 'Mid.run'),
      uses('Low', 'Mid', 2, 18),
      uses('Low.run', 'Low', 5, 16),
      uses('Low.run', 'top', 5, 27),
      edge('top', 'assigned_from', '$top'),
      edge('new', 'calls', 'Low.__construct'),
      edge('new', 'produces', 'result'),
      edge('new', 'receiver', 'result'),
      edge('new', 'argument', 'two', { position: 1, expression: '2', parameter: `${init}.$size` }),
      edge('result', 'assigned_from', 'result'),
      edge('$made', 'assigned_from', 'result'),
    ],
  };
}

/** The converted file, which must also pass every check of our own reader. */
function convert(sot) {
  const graph = graphOfSot(sot);
  expect(written(graphOfSot(JSON.parse(written(graph))))).toBe(written(graph));
  const [{ nodes, edges }] = graph.files;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const fqnOf = (id) => byId.get(id).fqn ?? bodyFqn(byId.get(id), fqnOf(byId.get(id).parent));
  const find = (kind, fqn) => nodes.find((node) => node.kind === kind && fqnOf(node.id) === fqn);
  return {
    graph,
    nodes,
    find,
    parentOf: (kind, fqn) => fqnOf(find(kind, fqn).parent),
    edges: (type) =>
      edges
        .filter((edge) => edge.type === type)
        .map(({ source, target, sites }) => `${fqnOf(source)} -> ${fqnOf(target)}${sites ? ` ${sites}` : ''}`)
        .sort(),
  };
}

test('declarations get our lines, names and descriptions', () => {
  const { find, graph } = convert(upstream());
  expect(graph.gaps).toEqual([{ code: 'lossy_source', message: expect.stringContaining('Map the index') }]);
  expect(graph.files[0].text).toBeUndefined();
  expect(find('Class', 'A\\Top')).toMatchObject({
    range: [1, 7, 1, 10],
    span: [1, 1, 1, 58],
    signature: 'class Top',
    doc: 'First line.\nSecond line.',
    symbol: 'scip-php composer a/b . A/Top#',
  });
  expect(find('Method', 'A\\Low::__construct()').detail).toBe('constructor');
  expect(find('Function', 'A\\make()').name).toBe('make');
  expect(find('Argument', 'A\\make().$kind').position).toBe(0);
  expect(find('Const', 'A\\Suit::WILD').detail).toBe('const');
});

test('parameters are numbered, a promoted one gets an Argument, and that of a closure is only a Value', () => {
  const { find, nodes } = convert(upstream());
  expect(find('Argument', 'A\\Low::__construct().$top')).toMatchObject({ position: 0, range: [4, 36, 4, 40] });
  expect(find('Value', 'A\\Low::__construct().$top')).toMatchObject({ position: 0, type: 'A\\Top' });
  expect(find('Argument', 'A\\Low::__construct().$size').position).toBe(1);
  expect(find('Value', 'A\\Low::__construct().$size')).toMatchObject({ position: 1, type: 'int' });
  expect(nodes.filter(({ name }) => name === '$x')).toMatchObject([{ kind: 'Value', position: undefined }]);
});

test('Calls and Values are on their true lines, and each has a parent', () => {
  const { find, parentOf } = convert(upstream());
  expect(find('Call', 'A\\Low::run()@6:17')).toMatchObject({
    name: '__construct',
    detail: 'constructor',
    arguments: ['', '2'],
  });
  expect(find('Value', 'A\\Low::run().local$made@6').type).toBe('Low|null');
  for (const fqn of ['A\\Low::run()@6:17:(result)', 'A\\Low::run()@6:33:(literal)', 'A\\Low::run().$x@7'])
    expect(parentOf('Value', fqn)).toBe('A\\Low::run()');
});

test('self and duplicate edges go, and only the nearest method that is not private is overridden', () => {
  const { edges } = convert(upstream());
  expect(edges('extends')).toEqual(['A\\Low -> A\\Mid', 'A\\Mid -> A\\Top']);
  expect(edges('overrides')).toEqual(['A\\Low::run() -> A\\Mid::run()', 'A\\Mid::run() -> A\\Top::run()']);
  expect(edges('receiver')).toEqual([]);
  expect(edges('assigned_from')).toEqual([
    'A\\Low::$top -> A\\Low::__construct().$top',
    'A\\Low::run().local$made@6 -> A\\Low::run()@6:17:(result)',
  ]);
});

test('a second line of parents keeps its own nearest method', () => {
  const sot = upstream();
  sot.edges.push({ type: 'implements', source: 'node:Low', target: 'node:Top' });
  expect(convert(sot).edges('overrides')).toContain('A\\Low::run() -> A\\Top::run()');
});

test('uses get roles, and `new` uses the constructor', () => {
  expect(convert(upstream()).edges('uses')).toEqual([
    'A\\Low -> A\\Mid 3,19,type',
    'A\\Low::run() -> A\\Low 6,17,call',
    'A\\Low::run() -> A\\Low::$top 6,28,read',
    'A\\Low::run() -> A\\Low::__construct() 6,17,call',
  ]);
});

test('each Call lies at a site of its callee, and a merged chain keeps its last link', () => {
  const sot = upstream();
  const template = sot.nodes.at(-1);
  const call = (id, line, ...callees) => {
    const range = { start_line: line, start_col: 4, end_line: line, end_col: 9 };
    sot.nodes.push({ ...template, id, name: 'run()', call_kind: 'method', range });
    for (const callee of callees) sot.edges.push({ type: 'calls', source: id, target: `node:${callee}` });
  };
  call('chain', 6, 'Top.own', 'Top.run');
  call('again', 7, 'Top.run');
  for (const [name, col] of [
    ['own', 8],
    ['run', 15],
  ])
    sot.edges.push({ type: 'uses', source: 'node:Low.run', target: `node:Top.${name}`, location: { line: 5, col } });
  const { edges } = convert(sot);
  expect(edges('calls').filter((edge) => edge.includes('Top'))).toEqual([
    'A\\Low::run()@6:16 -> A\\Top::run()',
    'A\\Low::run()@7:5 -> A\\Top::run()',
  ]);
  expect(edges('uses').filter((edge) => edge.includes('Top'))).toEqual([
    'A\\Low::run() -> A\\Top::own() 6,9,call',
    'A\\Low::run() -> A\\Top::run() 6,16,call,7,5,call',
  ]);
});

test("neither upstream's ids, its order nor the package version changes the graph", () => {
  const other = upstream({ version: 'def', idPrefix: 'other:' });
  other.nodes.reverse();
  other.edges.reverse();
  expect(written(graphOfSot(other))).toBe(written(graphOfSot(upstream())));
});

test('version 1.0 says that it has no calls data, and still counts a promoted parameter', () => {
  const sot = upstream();
  const nodes = sot.nodes
    .filter(({ kind }) => kind !== 'Call' && kind !== 'Value')
    .map(({ enclosing_range: _, ...node }) => node);
  const has = (id) => nodes.some((node) => node.id === id);
  const edges = sot.edges.filter(({ source, target }) => has(source) && has(target));
  const { graph, find } = convert({ ...sot, version: '1.0', nodes, edges });
  expect(graph.gaps.map(({ code }) => code)).toEqual(['lossy_source', 'no_calls_data']);
  expect(find('Argument', 'A\\Low::__construct().$size').position).toBe(1);
});

test('a damaged file still gives a sound graph, with gaps for what is left out', () => {
  const sot = upstream();
  sot.nodes.push(
    { ...sot.nodes[1], id: 'far', file: '../b.php' },
    { ...sot.nodes[1], id: 'near', file: 'b.php' },
    sot.nodes[2],
  );
  sot.edges = sot.edges.filter(({ type, target }) => type !== 'contains' || target !== 'node:Top');
  sot.edges.push(
    { type: 'contains', source: 'node:Top.run', target: 'node:Top' },
    { type: 'contains', source: 'node:Suit', target: 'node:Low.run' },
    { type: 'contains', source: 'node:Mid', target: 'near' },
    { type: 'assigned_from', source: 'near', target: 'node:$made' },
    { type: 'uses', source: 'node:Mid', target: 'nothing' },
  );
  const { graph, parentOf } = convert(sot);
  expect(graph.files.map(({ path }) => path)).toEqual(['a.php', 'b.php']);
  expect(graph.gaps.map(({ code }) => code)).toEqual(['outside_root', 'bad_symbol', 'lossy_source']);
  expect(parentOf('Class', 'A\\Top')).toBe('a.php');
  expect(parentOf('Method', 'A\\Low::run()')).toBe('A\\Low');
});
