import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { useApp } from '../support/app.ts';
import { callersOf, fqns, META } from '../support/questions.ts';
import { extracted, stored } from '../support/stored.ts';

const app = useApp();

const FILES = {
  'lib.ts': 'export function log(text: string) {}\nexport interface Options { loud: boolean }',
  'main.ts': `
    import { log, type Options } from './lib';
    log('starting');
    export class Job {
      tries = 0;
      run(options: Options, input: any) { this.tries++; input.close(); log(JSON.stringify(options)) }
    }
    export function start() { new Job().run({ loud: true }, null) }
    start();`,
  'user.ts': "import { start } from './main';\nexport function again() { start() }",
};

/** The intervals of the stored nodes with a name. */
const lives = async ({ key }, name) =>
  (
    await app.cypher(
      'MATCH (n:Symbol {scope: $scope, name: $name}) RETURN n.id AS id, n.validFrom AS from, n.validTo AS to ORDER BY from',
      { scope: key.scope, name },
    )
  ).map((row) => ({ ...row, to: row.to > 1e9 ? 'open' : row.to }));

test('there is no snapshot when nothing changed', async () => {
  const repo = await app.indexed(FILES);
  expect(repo.first).toMatchObject({ changed: true, snapshot: { snapshot: 1, files: 3, commit: null } });
  const graph = await extracted(repo.root);
  expect(repo.first.snapshot).toMatchObject({ nodes: graph.nodes.length, edges: graph.edges.length });
  for (const changes of [{}, FILES, { 'logo.png': 'No text' }])
    expect(await repo.index(changes)).toMatchObject({ changed: false, snapshot: { snapshot: 1 } });
  expect(await repo.get('snapshots { total }')).toEqual({ total: 1 });
});

test("a line added at the top writes the file's text and one fact a declaration", async () => {
  const repo = await app.indexed(FILES);
  const { snapshot } = await repo.index({ 'main.ts': `// A new line.\n${repo.read('main.ts')}` });
  const nodes = await app.cypher('MATCH (n {scope: $scope, validFrom: 2}) RETURN n.text AS text', repo.key);
  const edges = await app.cypher(
    'MATCH (a {scope: $scope})-[r {validFrom: 2}]->(b) RETURN a.file AS file, coalesce(b.fqn, b.text) AS about',
    repo.key,
  );
  const text = repo.read('main.ts');
  const allowed = [text, 'main.ts:Job', 'main.ts:Job.tries', 'main.ts:Job.run', 'main.ts:start'];
  expect(nodes).toEqual([{ text }]);
  expect(edges.filter(({ file, about }) => file !== 'main.ts' || !allowed.includes(about))).toEqual([]);
  expect(new Set(edges.map(({ about }) => about)).size).toBe(edges.length);
  expect(snapshot.written).toBe(nodes.length + edges.length);

  const lines = async (view) => (await callersOf(view, 'log')).items.map(({ sites }) => sites[0].line);
  expect([await lines(repo.at(1)), await lines(repo)]).toEqual([
    [2, 5],
    [3, 6],
  ]);
});

test('every node is labelled with its project and dataset', async () => {
  const repo = await app.indexed(FILES, { dataset: 'my docs' });
  const rows = await app.cypher('MATCH (n {scope: $scope}) WHERE NOT n:Dataset RETURN labels(n) AS labels', repo.key);
  expect(rows.length).toBeGreaterThanOrEqual(repo.first.snapshot.nodes);
  const both = [`Project:${repo.project}`, 'Dataset:my docs'];
  expect(rows.filter(({ labels }) => !both.every((label) => labels.includes(label)))).toEqual([]);
});

test('an id that is deleted and restored gets a new node', async () => {
  const repo = await app.indexed(FILES);
  await repo.index({ 'lib.ts': null });
  await repo.index(FILES);
  const [{ id }] = await repo.get('symbols(where: { name: { eq: "log" } }) { id }');
  expect(await lives(repo, 'log')).toEqual([
    { id, from: 1, to: 2 },
    { id, from: 3, to: 'open' },
  ]);
  await expect(callersOf(repo.at(2), id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect(await stored(app, repo.key, 3)).toEqual(await stored(app, repo.key, 1));
});

test('an external ends with its last use', async () => {
  const use = "export const n = parseInt('1');";
  const repo = await app.indexed({ 'a.ts': use, 'b.ts': use });
  await repo.index({ 'a.ts': '' });
  expect(await lives(repo, 'parseInt')).toMatchObject([{ from: 1, to: 'open' }]);
  await repo.index({ 'b.ts': null });
  expect(await lives(repo, 'parseInt')).toMatchObject([{ from: 1, to: 3 }]);
});

test('a call in an untouched file follows an inferred type, two imports away', async () => {
  const make = (name) => `import { A, B } from './kinds';\nexport function make() { return new ${name}() }`;
  const repo = await app.indexed({
    'kinds.ts': 'export class A { run() {} }\nexport class B { run() {} }',
    'make.ts': make('A'),
    'index.ts': "export * from './make';",
    'job.ts': "import { make } from './index';\nexport function job() { make().run() }",
  });
  await repo.index({ 'make.ts': make('B') });
  const callers = async (view) => [fqns(await callersOf(view, 'A.run')), fqns(await callersOf(view, 'B.run'))];
  expect(await callers(repo)).toEqual([[], ['job.ts:job']]);
  expect(await callers(repo.at(1))).toEqual([['job.ts:job'], []]);
});

test('at takes a number, a time or a commit', async () => {
  const repo = await app.indexed({ 'a.ts': 'export const one = 1;' });
  const commits = [];
  for (const name of ['two', 'three']) {
    repo.write({ 'a.ts': `export const ${name} = 1;` });
    commits.push(repo.commit());
    await repo.index();
  }
  repo.git('tag', 'v2', commits[0]);
  await repo.index({ 'a.ts': 'export const edited = 1;' });
  const { items } = await repo.get('snapshots { items { snapshot time commit branch dirty } }');
  expect(items).toMatchObject([
    { snapshot: 1, commit: null },
    { snapshot: 2, commit: commits[0], branch: 'main', dirty: false },
    { snapshot: 3, commit: commits[1], dirty: false },
    { snapshot: 4, commit: commits[1], dirty: true },
  ]);

  const justBefore = ({ time }) => new Date(Date.parse(time) - 1).toISOString();
  const nameAt = (when) =>
    repo
      .at(when)
      .get('symbols(where: { kind: { eq: "Const" } }) { name }')
      .then(
        ([{ name }]) => name,
        ({ code }) => code,
      );
  const unindexed = repo.git('commit-tree', '-m', 'Elsewhere', 'HEAD^{tree}');
  for (const [when, expected] of [
    [1, 'one'],
    [4, 'edited'],
    [items[1].time, 'two'],
    [justBefore(items[1]), 'one'],
    ['2999-01-01', 'edited'],
    [commits[0], 'two'],
    [commits[0].slice(0, 8), 'two'],
    ['v2', 'two'],
    ['HEAD~1', 'two'],
    ['HEAD', 'three'],
    [0, 'NOT_FOUND'],
    [5, 'NOT_FOUND'],
    ['2w', 'NOT_FOUND'],
    [justBefore(items[0]), 'NOT_FOUND'],
    [unindexed, 'NOT_FOUND'],
    ['no-such-ref', 'BAD_INPUT'],
    ['--all', 'BAD_INPUT'],
  ])
    expect.soft(await nameAt(when), `at ${when}`).toBe(expected);
});

describe('freshness', () => {
  const BASE = { '.gitignore': 'out', 'src/a.ts': 'export const a = 1;', 'src/b.ts': '', 'tsconfig.json': {} };

  test.each([
    ['an edit of the same length', 'src/a.ts', 'export const a = 2;'],
    ['a new file', 'src/c.ts', ''],
    ['a new file in a new folder', 'src/new/deep/c.ts', ''],
    ['a new file in an empty folder', 'empty/inner/c.ts', ''],
    ['a new file in a folder of ignored files', 'scripts/c.ts', ''],
    ['a deleted file', 'src/b.ts', null],
    ['a changed tsconfig', 'tsconfig.json', { include: ['src'] }],
  ])('%s is named until it is indexed', async (_, file, content) => {
    const repo = await app.indexed({ ...BASE, 'scripts/out': '' });
    fs.mkdirSync(path.join(repo.root, 'empty/inner'), { recursive: true });
    // Young stamps are never trusted, so the folder has to settle for the quick check to be the one under test.
    await new Promise((resolve) => setTimeout(resolve, 120));
    expect(await repo.get(META)).toEqual({ snapshot: 1, freshness: 'FRESH', complete: true, gaps: [] });
    repo.write({ [file]: content });
    expect(await repo.get(META)).toMatchObject({
      freshness: 'STALE_WITH_RISK',
      complete: false,
      gaps: [{ code: 'stale', file }],
    });
    await repo.index();
    expect(await repo.get(META)).toMatchObject({ freshness: 'FRESH', gaps: [] });
  });

  test('files that are not indexed change nothing', async () => {
    const repo = await app.indexed(BASE);
    repo.write({ 'out/a.js': '', 'notes.txt': '', 'src/a.ts': BASE['src/a.ts'] });
    expect(await repo.get(META)).toMatchObject({ freshness: 'FRESH' });
  });

  test('a stale answer has the stored text, even once the folder is gone', async () => {
    const body = 'export function refund() { return 1 }';
    const repo = await app.indexed({ 'a.ts': body });
    const expected = { text: body, startLine: 1, meta: { freshness: 'STALE_WITH_RISK' } };
    const source = () => repo.get('source(symbol: "refund") { text startLine meta { freshness } }');
    repo.write({ 'a.ts': '// Above.\n'.repeat(40) + body });
    expect(await source()).toEqual(expected);
    fs.rmSync(repo.root, { recursive: true });
    expect(await source()).toEqual(expected);
  });
});
