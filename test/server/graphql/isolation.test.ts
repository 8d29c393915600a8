import { beforeAll, describe, expect, test } from 'vitest';
import { useApp } from '../../support/app.ts';
import { extract } from '../../support/graph.ts';
import { beads, commitAs, remember, startSession } from '../../support/work.ts';

const app = useApp();

/**
 * Every world has the same paths and shares many ids with the others. What is its own carries its tag, and is tied to
 * the shared nodes by every type of edge.
 */
const world = (tag) => ({
  'lib.ts': `
    export interface Port { run(n: number): unknown }
    export class Base { run(n: number) { return n } ${tag}Member() {} }
    /** Made by ${tag}. */
    export function hub(base: Base, ${tag}Given: ${tag}Kind) {
      const shared = base.run(${tag}Given.size);
      return ${tag}Helper(shared);
    }
    export function ${tag}Helper(n: number): number { return hub(new Base(), { size: n }) }
    export interface ${tag}Kind { size: number }
    function ${tag}Dead() {}`,
  'use.ts': `
    import { Base, hub, type Port } from './lib';
    import './${tag}-missing';
    export class ${tag}Child extends Base implements Port { run(n: number) { return hub(this, { size: n }) } }
    export function ${tag}Loose(base: Base, ${tag}Any: any) { ${tag}Any.hub(); return [hub, JSON.parse('1')] }`,
  'app/ping/route.ts': `export function GET() { return '${tag}' }`,
});

const TAGS = ['before', 'current', 'later', 'sibling', 'foreign'];
const EDGE_FIELDS = {
  contains: ['contains', 'containedBy'],
  extends: ['extends', 'extendedBy'],
  implements: ['implements', 'implementedBy'],
  uses_trait: ['usesTrait', 'traitUsedBy'],
  overrides: ['overrides', 'overriddenBy'],
  uses: ['uses', 'usedBy'],
  type_hint: ['typeHint', 'typeHintOf'],
  calls: ['calls', 'calledBy'],
  receiver: ['receiver', 'receiverOf'],
  argument: ['argument', 'argumentOf'],
  produces: ['produces', 'producedBy'],
  assigned_from: ['assignedFrom', 'assignedTo'],
  type_of: ['typeOf', 'typeOfValues'],
};
const HUB = 'where: { name: { eq: "hub" } }';
const QUERIES = [
  '{ symbols { fqn doc signature source } }',
  `{ a: symbols(${HUB}) { x: usedBy { y: uses { z: usedBy { id: fqn, fqn: name, source } } } } b: symbols { id: name } }`,
  `{ ...Root } fragment Root on Query { symbols(${HUB}) { ...Near } }
   fragment Near on Symbol { ... on Symbol { containedBy { contains { fqn contains { name } } } } }`,
  '{ symbols(where: { OR: [{ kind: { eq: "Class" } }, { NOT: { kind: { eq: "Class" } } }] }) { fqn } }',
  '{ symbols(where: { NOT: { AND: [{ name: { eq: "hub" } }, { external: { eq: true } }] } }, sort: { name: DESC }) { fqn } }',
  '{ symbolsConnection { edges { node { fqn usedBy { fqn } } n: node { id: name source } } } }',
  '{ symbolsConnection(where: { kind: { eq: "Function" } }) { aggregate { node { name { longest shortest } } } } }',
  '{ resolve(symbol: "run") { items { fqn overriddenBy { fqn } } } }',
  '{ resolve(symbol: "shared") { items { assignedFrom { producedBy { argument { producedBy { calls { fqn } } } } } } } }',
  '{ resolve(symbol: "lib.ts:8") { items { fqn } } }',
  '{ callers(symbol: "hub") { items { symbol { fqn } } } }',
  '{ callers(symbol: "hub") { passedAsValue { items { symbol { fqn } } } } }',
  '{ callers(symbol: "hub") { unresolved { items { symbol { fqn } } } } }',
  '{ callers(symbol: "JSON.parse") { items { symbol { fqn } } } }',
  '{ dependents(symbol: "Base", depth: 10) { items { symbol { fqn source } } } }',
  '{ dependencies(symbol: "use.ts", depth: 10) { items { symbol { fqn } } } }',
  '{ path(from: "hub", to: "Base.run") { from { doc } items { to { fqn calledBy { containedBy { uses { fqn } } } } } } }',
  '{ usages(symbol: "Base", depth: 10) { items { symbol { fqn } } } }',
  '{ deps(symbol: "use.ts", depth: 10) { items { symbol { fqn } } } }',
  '{ context(symbol: "hub", depth: 3, impl: true) { definition usedBy uses } }',
  '{ owners(symbol: "Base.run") { chain { source } } }',
  '{ inherit(symbol: "Base", direction: DOWN, depth: 3) { items { symbol { fqn } } } }',
  '{ overrides(symbol: "Base.run", direction: DOWN, depth: 3) { items { symbol { fqn } } } }',
  '{ impact(symbols: ["Base.run"], depth: 5) { items { symbol { fqn source } path { to { fqn } } } } }',
  '{ flow(symbol: "Base.run.n", depth: 5) { items { expression symbol { fqn } owner { source } } } }',
  '{ grep(text: "hub") { items { file text owner { fqn source } } } }',
  '{ routes { items { path handler { fqn source } } } }',
  '{ cycles(level: SYMBOL) { items { members path } } }',
  '{ source(symbol: "lib.ts") { text target { contains { fqn } } } }',
  '{ source(symbol: "use.ts") { references { symbol { fqn } } } }',
  '{ completions(text: "") { items { fqn } } }',
  '{ unresolved { items { name site { text } } } }',
  '{ source(symbol: "hub") { excerpts { text } } }',
  '{ mostUsed { items { symbol { fqn } } } }',
  '{ architecture { parts { path } meta { gaps { message } } } }',
  '{ imports(from: "use.ts", to: "lib.ts") { items { sites { text } } meta { gaps { message } } } }',
  '{ search(text: "hub", limit: 50) { items { title snippet symbol { source usedBy { fqn } } } } }',
  '{ search(text: "helper kind child", near: "hub", path: "lib.ts") { items { title snippet } } }',
  '{ overview { keyTypes { symbol { fqn } } parts { keySymbols { fqn source } } meta { gaps { message } } } }',
  '{ unused { items { symbol { fqn source } } meta { gaps { message } } } }',
  '{ check { violations { message } } }',
  '{ rename(symbol: "hub", name: "centre") { patch possible { items { text } } } }',
  '{ meta { gaps { message } } }',
  '{ snapshot { gaps { message } } }',
  // These two fail, with suggestions and with candidates.
  '{ resolve(symbol: "Helper") { total } }',
  '{ source(symbol: "run") { text } }',
];

const worlds = {};

beforeAll(async () => {
  const main = await app.indexed(world('before'));
  worlds.before = { view: main.at(1), graph: await extract(main.root), project: main.project };
  await main.index(world('current'));
  worlds.current = { view: main.at(2), graph: await extract(main.root) };
  await main.index(world('later'));
  worlds.later = { view: main, graph: await extract(main.root) };
  const sibling = await app.indexed(world('sibling'), { project: main.project, dataset: 'other' });
  worlds.sibling = { view: sibling, graph: await extract(sibling.root) };
  const foreign = await app.indexed(world('foreign'));
  worlds.foreign = { view: foreign, graph: await extract(foreign.root), project: foreign.project };
});

const tagsIn = (reply) => TAGS.filter((tag) => JSON.stringify(reply).includes(tag));

test('the worlds share ids', async () => {
  const found = await Promise.all(TAGS.map((tag) => worlds[tag].view.get(`symbols(${HUB}) { id }`)));
  expect(found).toEqual(TAGS.map(() => [{ id: worlds.before.graph.named('lib.ts:hub')[0].id }]));
});

describe.each(TAGS)('in the world "%s"', (tag) => {
  const listed = () =>
    [...worlds[tag].graph.nodes.values()].filter(({ kind, file }) => file && kind !== 'Call' && kind !== 'Value');

  test('each query sees it and no other', async () => {
    for (const query of QUERIES) expect.soft(tagsIn(await worlds[tag].view.post(query)), query).toEqual([tag]);
  });

  test('all 26 edge fields, and edges, hold exactly its edges', async () => {
    const { view, graph } = worlds[tag];
    for (const [type, fields] of Object.entries(EDGE_FIELDS)) {
      const edges = graph.edges.filter((edge) => edge.type === type);
      expect(edges.length > 0, type).toBe(type !== 'uses_trait');
      for (const [field, direction, near, far] of [
        [fields[0], 'OUT', 'source', 'target'],
        [fields[1], 'IN', 'target', 'source'],
      ]) {
        const ends = `id ends: ${field} { id } edges(type: ${type.toUpperCase()}, direction: ${direction}) { total items { symbol { id } } }`;
        const symbols = await view.get(`symbols { ${ends} inner: contains { ${ends} } used: uses { ${ends} } }`);
        const nodes = symbols.flatMap((symbol) => [symbol, ...symbol.inner, ...symbol.used]);
        expect(new Set(nodes.map(({ id }) => id))).toEqual(new Set(graph.nodes.keys()));
        for (const node of nodes) {
          const expected = edges.filter((edge) => edge[near] === node.id).map((edge) => edge[far]);
          expect(node.ends.map(({ id }) => id).sort(), field).toEqual(expected.sort());
          expect(node.edges.items.map(({ symbol }) => symbol.id).sort(), field).toEqual(expected);
          expect(node.edges.total).toBe(expected.length);
        }
      }
    }
  });

  test('counts cover it alone', async () => {
    const counts = 'totalCount aggregate { count { nodes } }';
    const count = (nodes) => ({ totalCount: nodes, aggregate: { count: { nodes } } });
    const others = TAGS.filter((other) => other !== tag).map((other) => `{ name: { contains: "${other}" } }`);
    expect(
      await worlds[tag].view.ask(`{
        all: symbolsConnection(first: 1) { ${counts} }
        hub: symbolsConnection(${HUB}) { ${counts} }
        others: symbolsConnection(where: { OR: [${others}] }) { ${counts} }
      }`),
    ).toEqual({ all: count(listed().length), hub: count(1), others: count(0) });
  });

  test("another's names and ids are not found", async () => {
    for (const other of TAGS.filter((each) => each !== tag)) {
      const { id } = worlds[other].graph.named(`lib.ts:${other}Helper`)[0];
      for (const symbol of [id, `${other}Helper`, `${other}Given`]) {
        const error = await worlds[tag].view.get(`resolve(symbol: "${symbol}") { total }`).catch((thrown) => thrown);
        expect(error.code, symbol).toBe('NOT_FOUND');
        expect(tagsIn(error.suggestions)).not.toContain(other);
      }
    }
  });
});

test('the queries above cover every root field that reads a graph', async () => {
  const { __type } = await app.ask('{ __type(name: "Query") { fields { name } } }');
  const untested = __type.fields.filter(({ name }) => !QUERIES.some((query) => query.includes(` ${name}`)));
  expect(untested.map(({ name }) => name).sort()).toEqual([
    'commits',
    'diff',
    'embeddings',
    'events',
    'history',
    'hotspots',
    'ingests',
    'loads',
    'observations',
    'projects',
    'recipe',
    'removedCopies',
    'review',
    'session',
    'sessions',
    'snapshots',
    'tasks',
    'tokens',
    'validate',
  ]);
});

test("no field of memory or sessions shows another project's", async () => {
  const own = (tag) => ({
    'a.ts': 'export function hub() {}',
    '.beads/issues.jsonl': beads({ id: 'app-1', title: tag }),
  });
  const repos = [];
  for (const tag of ['current', 'foreign']) {
    const repo = await app.indexed(own(tag));
    commitAs(repo, 'Start');
    repo.write({ 'a.ts': `export function hub() { return '${tag}' }` });
    commitAs(repo, `${tag} hub app-1`, `${tag} <${tag}@example.invalid>`);
    await repo.index();
    await remember(repo, `${tag} hub`, { about: ['hub'] });
    repos.push({ ...repo, session: await startSession(repo, { title: tag, task: 'app-1' }) });
  }
  const [current, foreign] = repos;
  for (const field of [
    'observations(about: "hub") { items { text } }',
    'commits(about: "hub") { items { title } }',
    'hotspots { items { authors symbol { source } } }',
    'tasks { items { title commits { title } sessions { title } } }',
    'sessions { items { title } }',
    'search(text: "hub current foreign") { items { title } }',
    'symbols { observations { text } commits { title } }',
  ])
    expect(tagsIn(await current.get(field)), field).toEqual(['current']);
  expect(JSON.stringify(await current.get('events { items { project } }'))).not.toContain(foreign.project);
  for (const field of ['session', 'validate'])
    await expect(current.get(`${field}(id: "${foreign.session.id}") { __typename }`)).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
});

test('diff sees its two snapshots, and each symbol in it sees one', async () => {
  const near = '{ fqn source usedBy { source containedBy { contains { fqn } } } }';
  const { items, dependencies } = await worlds.later.view.get(`diff(from: "1", to: "2") {
    items { change symbol ${near} previous ${near} } dependencies { items { change from ${near} to ${near} } }
  }`);
  expect(new Set(items.map(({ change }) => change))).toEqual(new Set(['added', 'removed', 'changed']));
  for (const { change, previous, ...ends } of [...items, ...dependencies.items]) {
    expect(tagsIn(ends)).toEqual([change === 'removed' ? 'before' : 'current']);
    if (previous) expect(tagsIn(previous)).toEqual(['before']);
  }
});

test('a review sees its two snapshots', async () => {
  const { items } = await worlds.current.view.get('review(diff: "1") { items { change symbol { fqn source } } }');
  expect(new Set(items.map(({ change }) => change))).toEqual(new Set(['added', 'removed', 'changed']));
  for (const { change, symbol } of items) expect(tagsIn(symbol)).toEqual([change === 'removed' ? 'before' : 'current']);
});

test('history ends at the snapshot in scope, and each entry sees its own', async () => {
  const seen = async (tag) =>
    (await worlds[tag].view.get('history(symbol: "hub") { items { text symbol { uses { source } } } }')).items.map(
      tagsIn,
    );
  expect(await seen('current')).toEqual([['before'], ['current']]);
  expect(await seen('later')).toEqual([['before'], ['current'], ['later']]);
  expect(await seen('sibling')).toEqual([['sibling']]);
  for (const gone of ['laterHelper', 'siblingHelper', 'foreignHelper'])
    await expect(worlds.current.view.get(`history(symbol: "${gone}") { total }`)).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
});

test('snapshots lists those of one dataset', async () => {
  const totals = ['later', 'sibling', 'foreign'].map((tag) => worlds[tag].view.get('snapshots { total }'));
  expect(await Promise.all(totals)).toEqual([{ total: 3 }, { total: 1 }, { total: 1 }]);
});

test.each(['scope: { contains: "s" }', 'validTo: { gt: 0 }', 'validFrom: { gt: 0 }'])(
  'a filter cannot test %s',
  async (filter) => {
    const { current } = worlds;
    await expect(current.view.get(`symbols(where: { ${filter} }) { fqn }`)).rejects.toThrow(/not defined/);
    await expect(
      current.view.ask(`query ($where: SymbolWhere = { NOT: { ${filter} } }) { symbols(where: $where) { fqn } }`),
    ).rejects.toThrow(/not defined/);
    await expect(current.view.get(`symbols { ${filter.split(':')[0]} }`)).rejects.toThrow(/Cannot query/);
  },
);

test('the directive chooses before the headers do', async () => {
  const [project, foreign] = [worlds.before.project, worlds.foreign.project];
  const seen = async (directive, headers) =>
    tagsIn(await app.ask(`query ${directive} { symbols { fqn } }`, {}, headers));
  expect(await seen('', { project })).toEqual(['later']);
  expect(await seen(`@scope(project: "${project}", at: "2")`, {})).toEqual(['current']);
  expect(await seen('@scope(at: "1")', { project, at: 2 })).toEqual(['before']);
  expect(await seen('@scope(dataset: "other")', { project })).toEqual(['sibling']);
  expect(await seen(`@scope(project: "${foreign}")`, { project, dataset: 'other', at: 2 })).toEqual(['foreign']);
  await expect(seen('', {})).rejects.toMatchObject({ code: 'AMBIGUOUS' });
  await expect(seen('', { project: foreign, dataset: 'other' })).rejects.toMatchObject({ code: 'NOT_INDEXED' });
});
