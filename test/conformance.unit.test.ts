import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Judge } from '../conformance/answers/compare.js';
import { ask, viewOf } from '../conformance/ask.js';
import { compareGraphs } from '../conformance/graph/compare.js';
import { graphOfFile } from '../src/extract/index-file.ts';
import { writeSot } from '../src/extract/kloc/own/write.ts';

/*
 * An index of this file, with what upstream makes of it. Lines count from 0.
 *
 *  1 class Top {
 *  2   function run() {}
 *  3 }
 *  4 class Mid extends Top {
 *  5   function run() {}
 *  6 }
 *  7 class Low extends Mid {
 *  8   function run() {
 *  9     Top::run();
 * 10     Top::run();
 * 11     Log::add();
 * 12   }
 * 13   function all($n) {
 * 14     foreach ($n->run() as $n) {}
 * 15   }
 * 16 }
 */
const FILE = 'a.php';
const own = (descriptor) => `scip-php composer demo/app 1.0 ${descriptor}`;
const LOG = 'scip-php composer demo/log 2.0 Log#add().';
const EXTENDS = { is_reference: true };
const OVERRIDES = { is_reference: true, is_implementation: true };

// The ids stand for upstream's hashes, whose order is not that of the source.
const DECLARED = [
  ['t', 'Class', 'Top', 'Top', 'Top#', [1, 6, 1, 9], [1, 0, 3, 1], 'class Top', []],
  ['t1', 'Method', 'run', 'Top::run()', 'Top#run().', [2, 11, 2, 14], [2, 2, 2, 19], 'function run()', []],
  ['m', 'Class', 'Mid', 'Mid', 'Mid#', [4, 6, 4, 9], [4, 0, 6, 1], 'class Mid extends Top', ['Top#']],
  ['m1', 'Method', 'run', 'Mid::run()', 'Mid#run().', [5, 11, 5, 14], [5, 2, 5, 19], 'function run()', ['Top#run().']],
  ['l', 'Class', 'Low', 'Low', 'Low#', [7, 6, 7, 9], [7, 0, 16, 1], 'class Low extends Mid', ['Mid#']],
  [
    'l2',
    'Method',
    'run',
    'Low::run()',
    'Low#run().',
    [8, 11, 8, 14],
    [8, 2, 12, 3],
    'function run()',
    ['Mid#run().', 'Top#run().'],
  ],
  ['l1', 'Method', 'all', 'Low::all()', 'Low#all().', [13, 11, 13, 14], [13, 2, 15, 3], 'function all($n)', []],
  ['l3', 'Argument', '$n', 'Low::all().$n', 'Low#all().($n)', [13, 15, 13, 17], undefined, '$n', []],
].map(([id, kind, name, fqn, descriptor, range, enclosing, signature, related]) => {
  const documentation = [`\`\`\`php\n${signature}\n\`\`\``];
  return { id, kind, name, fqn, symbol: own(descriptor), range, enclosing, documentation, related };
});

const at = (line, col) => ({ id: `${FILE}:${line}:${col}`, location: { file: FILE, line, col } });
const RUN = {
  ...at(15, 13),
  kind: 'method',
  kind_type: 'invocation',
  caller: own('Low#all().'),
  callee: own('Top#run().'),
};
const [PARAMETER, LOCAL] = [own('Low#all().($n)'), own('Low#all().local$n@15')];

const index = {
  version: '4.0',
  scip: {
    metadata: { tool_info: { name: 'scip-php' } },
    documents: [
      {
        relative_path: FILE,
        occurrences: [
          ...DECLARED.map(({ symbol, range, enclosing }) => ({
            symbol,
            range,
            symbol_roles: 1,
            enclosing_range: enclosing,
          })),
          { symbol: own('Top#'), range: [4, 18, 4, 21] },
          { symbol: own('Mid#'), range: [7, 18, 7, 21] },
          { symbol: own('Top#run().'), range: [9, 9, 9, 12] },
          { symbol: own('Top#run().'), range: [10, 9, 10, 12] },
          { symbol: LOG, range: [11, 9, 11, 12] },
          { symbol: own('Top#run().'), range: [14, 17, 14, 20] },
        ],
        symbols: DECLARED.map(({ kind, symbol, documentation, related }) => ({
          symbol,
          documentation,
          relationships: related.map((each) => ({ symbol: own(each), ...(kind === 'Class' ? EXTENDS : OVERRIDES) })),
        })),
      },
    ],
  },
  // The indexer records the subject of a `foreach` twice, the second time with the new variable.
  calls: [at(14, 15), at(15, 26)].map(({ id }) => ({ ...RUN, receiver_value_id: id, arguments: [] })),
  values: [
    { ...at(14, 15), kind: 'parameter', symbol: PARAMETER },
    { ...at(15, 13), kind: 'result', source_call_id: RUN.id },
    { ...at(15, 26), kind: 'local', symbol: LOCAL, source_call_id: RUN.id },
  ],
};

const rangeOf = (range) =>
  range ? { start_line: range[0], start_col: range[1], end_line: range[2], end_col: range[3] } : null;
const body = (id, name, fqn, symbol, [line, col], more) => {
  const range = rangeOf([line, col, line, col + name.length]);
  return { id, kind: 'Value', name, fqn, symbol, file: FILE, range, documentation: [], ...more };
};
const upstream = {
  nodes: [
    { id: 'f', kind: 'File', name: FILE, fqn: FILE, symbol: `file:${FILE}`, file: FILE, documentation: [] },
    ...DECLARED.map((node) => ({
      ...node,
      file: FILE,
      range: rangeOf(node.range),
      enclosing_range: rangeOf(node.enclosing),
    })),
    body('c', 'run()', 'Low::all()@15:13', '', [15, 13], { kind: 'Call', call_kind: 'method' }),
    body('vp', '$n', 'Low::all().$n', PARAMETER, [14, 15], { value_kind: 'parameter' }),
    body('vl', '$n', 'Low::all().local$n@15', LOCAL, [15, 26], { value_kind: 'local' }),
    body('vr', '(result)', 'a.php:15:(result)', '', [15, 13], { value_kind: 'result' }),
  ],
  edges: `c calls t1, c produces vr, c receiver vl, c receiver vp, f contains l, f contains m, f contains t,
    l contains l1, l contains l2, l extends m, l uses m 7 18, l1 contains c, l1 contains l3, l1 contains vl,
    l1 contains vp, l1 uses t1 14 17, l2 overrides m1, l2 overrides t1, l2 uses t1 9 9, m contains m1, m extends t,
    m uses t 4 18, m1 overrides t1, t contains t1, vl assigned_from vr, vr assigned_from vr`
    .split(/,\s+/)
    .map((text) => {
      const [source, type, target, line, col] = text.split(' ');
      return { source, type, target, location: line && { file: FILE, line: Number(line), col: Number(col) } };
    }),
};

const entry = (fqn, line) => ({ depth: 1, fqn, file: FILE, line, children: [] });
const recorded = (args, head, tree) => ({
  args: args.split(' '),
  exit: 0,
  output: { ...head, max_depth: Number(/--depth (\d)/.exec(args)?.[1] ?? 1), total: tree.length, tree },
});
const about = (fqn) => ({ fqn, file: FILE });
const USAGES = recorded('usages Top::run()', { target: about('Top::run()') }, [
  entry('Low::all()', 15),
  entry('Low::run()', 10),
]);
const DEPS = recorded('deps Low::run()', { target: about('Low::run()') }, [entry('Top::run()', 10)]);
const OVERRIDDEN = recorded(
  'overrides Top::run() --direction down --depth 5',
  { root: about('Top::run()'), direction: 'down' },
  [entry('Low::run()', 9), entry('Mid::run()', 6)],
);

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'lode-conformance-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));
fs.writeFileSync(path.join(folder, 'index.json'), JSON.stringify(index));
const mapped = await graphOfFile({ file: path.join(folder, 'index.json') });

/** Compares our graph after a change to it, as if the mapper had gone wrong. */
function compared(change = (_tools) => {}) {
  const graph = structuredClone(mapped);
  const [file] = graph.files;
  const node = (fqn) => [...file.nodes, ...file.targets].find((each) => each.fqn === fqn || each.kind === fqn);
  const edge = (source, type, target) =>
    file.edges.find((each) => each.source === node(source).id && each.type === type && each.target === node(target).id);
  const drop = (...ends) => file.edges.splice(file.edges.indexOf(edge(...ends)), 1);
  const add = (source, type, target, sites) =>
    file.edges.push({ source: node(source).id, type, target: node(target).id, sites });
  change({ node, edge, drop, add });
  const graphs = compareGraphs({
    index,
    upstream,
    ours: JSON.parse([...writeSot(graph, { sources: false })].join('')),
  });
  const items = [...graphs.nodes, ...graphs.edges];
  return {
    faults: new Set(items.flatMap(({ faults }) => faults)),
    unexplained: [...items.flatMap(({ unexplained }) => unexplained), ...graphs.omissions],
    async judge(answer, spoil = (_output) => {}) {
      const ours = await ask(viewOf(graph), answer.args);
      spoil(ours.output);
      return new Judge(graphs).compare(answer.args, answer, ours);
    },
  };
}

describe('the rules for graphs', () => {
  test('explain a right graph by the faults in upstream’s', () => {
    const { faults, unexplained } = compared();
    expect(unexplained).toEqual([]);
    expect(faults).toEqual(new Set(['1', '3', '4', '5', '10', '13', '16']));
  });

  test.each([
    ['a dropped usage', ({ drop }) => drop('Low::all()', 'uses', 'Top::run()')],
    ['a dropped usage that upstream lacks too', ({ drop }) => drop('Low::run()', 'uses', 'Log::add()')],
    ['a dropped second site', ({ edge }) => edge('Low::run()', 'uses', 'Top::run()').sites.pop()],
    ['an invented usage', ({ add }) => add('Mid::run()', 'uses', 'Top::run()', [[6, 12, 'call']])],
    ['an invented use of a library', ({ add }) => add('Low::all()', 'uses', 'Log::add()', [[12, 10, 'call']])],
    ['an invented site', ({ edge }) => edge('Low::run()', 'uses', 'Top::run()').sites.push([12, 1, 'call'])],
    ['a wrong line of a usage', ({ edge }) => edge('Low::run()', 'uses', 'Log::add()').sites[0][0]--],
    ['a wrong line of a declaration', ({ node }) => node('Mid').range[0]++],
    ['a wrong line of a call', ({ node }) => node('Call').range[0]++],
    ['a wrong parent', ({ node }) => Object.assign(node('Mid::run()'), { parent: node('Top').id })],
    [
      'a wrong parent class',
      ({ node, edge }) => Object.assign(edge('Low', 'extends', 'Mid'), { target: node('Top').id }),
    ],
    ['a dropped nearest override', ({ drop }) => drop('Low::run()', 'overrides', 'Mid::run()')],
    ['a wrong kind', ({ node }) => Object.assign(node('Mid'), { kind: 'Interface' })],
  ])('reject %s', (_, change) => {
    expect(compared(change).unexplained).not.toEqual([]);
  });
});

describe('the rules for answers', () => {
  test.each([
    ['the order of hashed ids', USAGES, ['11']],
    ['a library that upstream loses', DEPS, ['10']],
    ['an override of every ancestor', OVERRIDDEN, ['5', '11']],
  ])('explain %s', async (_, answer, faults) => {
    expect(await compared().judge(answer)).toEqual({ faults, unexplained: [] });
  });

  const counted = (change) => (output) => {
    change(output.tree);
    output.total = JSON.stringify(output.tree).match(/"fqn"/g).length;
  };
  test.each([
    ['a dropped usage', USAGES, counted((tree) => tree.pop())],
    ['an invented usage', USAGES, counted((tree) => tree.push(entry('Mid::run()', 6)))],
    ['an invented library', DEPS, counted((tree) => tree.push(entry('Log::clear()', 12)))],
    ['a wrong line', USAGES, ({ tree }) => tree[0].line++],
    ['a wrong line of a library', DEPS, ({ tree }) => tree[1].line++],
    ['a wrong parent', USAGES, ({ tree }) => tree[0].children.push({ ...tree.pop(), depth: 2 })],
    ['a wrong depth', OVERRIDDEN, ({ tree }) => tree.push({ ...tree[0].children.pop(), depth: 1 })],
    ['a wrong order', DEPS, ({ tree }) => tree.reverse()],
    ['a wrong total', USAGES, (output) => output.total++],
  ])('reject %s', async (_, answer, spoil) => {
    expect((await compared().judge(answer, spoil)).unexplained).toHaveLength(1);
  });

  test.each([
    ['dropped', ({ drop }) => drop('Low::all()', 'uses', 'Top::run()')],
    ['invented', ({ add }) => add('Mid::run()', 'uses', 'Top::run()', [[6, 12, 'call']])],
  ])('reject a usage that the mapper has %s', async (_, change) => {
    expect((await compared(change).judge(USAGES)).unexplained).toHaveLength(1);
  });

  test('reject a recorded answer that upstream’s graph does not give', async () => {
    const answer = structuredClone(USAGES);
    answer.output.tree[0].line++;
    expect((await compared().judge(answer)).unexplained).toEqual([expect.stringContaining('does not follow')]);
  });
});
