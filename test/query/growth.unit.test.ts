import { beforeAll, describe, expect, test } from 'vitest';
import { callers } from '../../src/query/callers.ts';
import { context } from '../../src/query/context/context.ts';
import { dependencyTree } from '../../src/query/dependencies.ts';
import { flow } from '../../src/query/flow/flow.ts';
import { inherit, overrides } from '../../src/query/hierarchy.ts';
import { impactOfDiff, impactOfSymbols } from '../../src/query/impact/impact.ts';
import { shortestPath } from '../../src/query/path.ts';
import { extract } from '../support/graph.ts';
import { needs } from '../support/languages.ts';
import { repository } from '../support/repository.ts';
import { chains, viewOf } from '../support/view.ts';

const [SMALL, LARGE] = [40, 160];
/** Four times the input takes four times the work, or a little more for sorting. Its square would be sixteen. */
const MAX_GROWTH = 5.5;
const PAGE = { depth: 3, limit: 1000, offset: 0 };

const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
const COMMON = `export function lone() {}
  export function helper(x: number) { return x; }
  export function pick(table: object, key: string) { return table[key]; }\n`;
/** The text of a file, by its size and the parameters of `run`. */
const SHAPES = {
  fan: (size, more) => `export interface Job { run(x: number${more}): number }
    ${lines(size, (at) => `export class C${at} implements Job { run(x: number${more}) { return helper(x); } }`)}
    ${lines(size, (at) => `export function f${at}(job: Job) { return job.run(${at}); }`)}`,
  untyped: (size, more) => `export abstract class Job { abstract run(x: number${more}): number }
    ${lines(size, (at) => `export class C${at} extends Job { run(x: number${more}) { return helper(x); } }`)}
    ${lines(size, (at) => `export function f${at}(job: any, like: Job) { return job.run(${at}); }`)}`,
  fitting: (size, more) => `export interface Job { run(x: number${more}): number }
    export function take(job: Job) { return job.run(0); }
    ${lines(size, (at) => `export class C${at} { run(x: number${more}) { return helper(x); } }`)}
    ${lines(size, (at) => `export function f${at}(job: Job) { return take(new C${at}()) + job.run(${at}); }`)}`,
  chain: (size, more) => `export class Job { run(x: number${more}) { return helper(x); } }
    ${lines(size, (at) => `export class C${at} extends ${above(at)} { run(x: number${more}): number { return super.run(x); } }`)}`,
  'chain without calls': (size, more) => `export interface Task { run(x: number): number }
    export class Job { run(x: number${more}) { return helper(x); } }
    ${lines(size, (at) => `export class C${at} extends ${above(at)} implements Task { run(x: number${more}) { return x; } }`)}`,
};
const above = (at) => (at === 0 ? 'Job' : `C${at - 1}`);
const pathOf = (shape, size) => `${shape.replaceAll(' ', '_')}${size}.ts`;

const QUESTIONS = {
  'impact of the method': (view) => impactOfSymbols(view, { ...PAGE, symbols: ['Job.run'] }),
  'impact of its type': (view) => impactOfSymbols(view, { ...PAGE, symbols: ['Job'] }),
  'impact of what it calls': (view) => impactOfSymbols(view, { ...PAGE, symbols: ['helper'] }),
  'impact of the file': (view, { file }) => impactOfSymbols(view, { ...PAGE, symbols: [file] }),
  'impact of new signatures': (view, { edited }) => impactOfDiff(view, edited, { ...PAGE, diff: 'HEAD' }),
  'impact of a removal': (view, { empty }) => impactOfDiff(view, empty, { ...PAGE, diff: 'HEAD' }),
  callers: (view) => callers(view, { ...PAGE, symbol: 'Job.run' }),
  'callers --impl': (view, { last }) => callers(view, { ...PAGE, symbol: `${last}.run`, impl: true }),
  usages: (view) => dependencyTree(view, 'in', { ...PAGE, symbol: 'helper' }),
  'usages of the file': (view, { file }) => dependencyTree(view, 'in', { ...PAGE, symbol: file }),
  overrides: (view) => overrides(view, { ...PAGE, symbol: 'Job.run', direction: 'DOWN', depth: 30 }),
  inherit: (view) => inherit(view, { ...PAGE, symbol: 'Job', direction: 'DOWN', depth: 30 }),
  path: (view) => shortestPath(view, { ...PAGE, from: 'lone', to: 'helper' }),
  context: (view) => context(view, { ...PAGE, symbol: 'Job.run', impl: true, depth: 2, limit: 10 }),
};

/** Before and after `run` gains a parameter. */
const graphs = [];
beforeAll(async () => {
  const filesWith = (more) =>
    Object.entries(SHAPES).flatMap(([shape, text]) =>
      [SMALL, LARGE].map((size) => [pathOf(shape, size), COMMON + text(size, more)]),
    );
  for (const more of ['', ', y = 0']) graphs.push(await extract(repository(Object.fromEntries(filesWith(more))).root));
});

/**
 * A view of one file. It counts as `work` each id that is asked about, each row that is read, and each look at a node's
 * field, which shows what is done in memory. `looks` has those by field, and `reads` lists the reads of edges.
 */
function counted(graph, path, count = { work: 0, looks: {}, reads: [] }) {
  const texts = graph.texts.filter(({ file }) => file === path);
  const view = viewOf({ files: graph.files.filter((file) => file.path === path), texts, gaps: [] });
  const watched = new Map();
  const get = (node, field) => {
    count.work++;
    count.looks[field] = (count.looks[field] ?? 0) + 1;
    return node[field];
  };
  const watch = (row) => {
    if (row.node) return { ...row, node: watch(row.node) };
    return row.fqn ? (watched.get(row) ?? watched.set(row, new Proxy(row, { get })).get(row)) : row;
  };
  const reader = new Proxy(view.reader, {
    get:
      (inner, method) =>
      async (...args) => {
        const found = await inner[method](...args);
        if (method === 'links' && args[0].length > 0)
          count.reads.push({ ids: args[0], types: args[1], direction: args[2] });
        if (!Array.isArray(found)) return found;
        count.work += (Array.isArray(args[0]) ? args[0].length : 0) + found.length;
        return found.map(watch);
      },
  });
  return { ...view, reader, count };
}

/** With the fields that are worked out only if they are asked for. */
async function whole(answering) {
  const fields = Object.entries(await answering).map(async ([name, value]) => [
    name,
    typeof value === 'function' ? await value() : value,
  ]);
  return Object.fromEntries(await Promise.all(fields));
}

describe.each(Object.keys(SHAPES))('the work in a %s grows no faster than the code', (shape) => {
  test.each(Object.keys(QUESTIONS))('%s', async (question) => {
    const workAt = async (size) => {
      const file = pathOf(shape, size);
      const view = counted(graphs[0], file);
      const [edited, empty] = [counted(graphs[1], file, view.count), counted(graphs[1], 'none', view.count)];
      await whole(QUESTIONS[question](view, { file, edited, empty, last: `C${size - 1}` }));
      return view.count.work;
    };
    expect((await workAt(LARGE)) / (await workAt(SMALL))).toBeLessThan(MAX_GROWTH);
  });
});

test('so does the work among namesakes in Python, where any of them may stand in for another', async (context) => {
  needs(context, 'Python');
  const text = (size) =>
    lines(size, (at) => `class C${at}:\n    def run(self): ...`) +
    `JOBS = [${lines(size, (at) => `C${at}(),`)}]\ndef first():\n    C0().run()\n`;
  const graph = await extract(repository({ [`m${SMALL}.py`]: text(SMALL), [`m${LARGE}.py`]: text(LARGE) }).root);
  const [small, large] = [SMALL, LARGE].map((size) => counted(graph, `m${size}.py`));
  await dependencyTree(small, 'in', { ...PAGE, symbol: `m${SMALL}.py` });
  const { possible } = await dependencyTree(large, 'in', { ...PAGE, symbol: `m${LARGE}.py` });
  expect(possible.items).toMatchObject([{ reason: 'lookalike', user: { name: 'first' } }]);
  expect(large.count.work / small.count.work).toBeLessThan(MAX_GROWTH);
});

test('each caller of an interface is reached through the first implementation that changed', async () => {
  const answer = await impactOfSymbols(counted(graphs[0], pathOf('fan', SMALL)), { ...PAGE, symbols: ['helper'] });
  expect(answer.total).toBe(2 * SMALL);
  expect(chains(answer).at(-1)).toBe(`2 f${SMALL - 1} -calls-> Job.run -dispatch-> C0.run -calls-> helper (dynamic)`);
});

describe('Calls and Values are read only where they are needed', () => {
  const asked = ({ count }, type) => count.reads.flatMap(({ ids, types }) => (types.includes(type) ? ids : [])).length;

  test('not for the overrides that `impact` has found already', async () => {
    const bodiesAt = async (size) => {
      const view = counted(graphs[0], pathOf('chain', size));
      await impactOfSymbols(view, { ...PAGE, symbols: ['Job.run'], depth: 30 });
      return asked(view, 'contains');
    };
    expect(await bodiesAt(LARGE)).toBe(0);
  });

  test('not for the callers that lie beyond the depth of a flow', async () => {
    const view = counted(graphs[0], pathOf('fan', LARGE));
    const answer = await flow(view, { ...PAGE, symbol: 'helper.x', direction: 'UP', depth: 0 });
    expect(answer).toMatchObject({ total: 0, end: 'depth' });
    expect(asked(view, 'argument')).toBe(1);
  });

  test('nor for those that a full flow has no room for', async () => {
    const view = counted(graphs[0], pathOf('fan', LARGE));
    const { total, items } = await flow(view, { ...PAGE, symbol: 'helper.x', direction: 'UP', limit: 3000 });
    // The first implementations have all their callers, and the last have none.
    expect(total).toBe(3000);
    expect(items.slice(1, LARGE + 1).map(({ expression }) => Number(expression))).toEqual([...Array(LARGE).keys()]);
    expect(items.at(-1)).toMatchObject({ owner: { name: 'run' }, end: 'limit' });
    expect(view.count.looks.arguments).toBeLessThan(LARGE * LARGE);
  });
});

test('a long chain of overrides is read in a few round trips', async () => {
  const tripsAt = async (size) => {
    const view = counted(graphs[0], pathOf('chain', size));
    await whole(impactOfSymbols(view, { ...PAGE, symbols: ['Job.run'] }));
    const seen = new Set();
    // The store's reader asks about a node's edges of one type once.
    return view.count.reads.filter(({ ids, types, direction }) => {
      const { size: before } = seen;
      for (const id of ids) for (const type of types) seen.add(`${id} ${type} ${direction}`);
      return seen.size > before;
    }).length;
  };
  expect(await tripsAt(LARGE)).toBe(await tripsAt(SMALL));
});
