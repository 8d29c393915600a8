import fs from 'node:fs';
import path from 'node:path';
import { deserialize } from 'node:v8';
import { inflateSync } from 'node:zlib';
import { afterAll, expect, test, vi } from 'vitest';
import { storeSize } from '../../../src/store/neo4j/store-folder.ts';
import { useLocalCli } from '../../support/cli.ts';
import { overStdio } from '../../support/mcp.ts';
import { cypher, fakeJava } from '../../support/processes.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

// Each test goes on from the one before, as every start of Neo4j is dear.
const FILES = {
  'lib.ts': 'export function save(n: number) { return n }\nexport function load() { return save(1) }',
  'barrel.ts': "export { save as store } from './lib';",
  'far.ts': "import { store } from './barrel';\nexport const run = () => store(2);",
  'other.ts': 'export function idle() {}',
};
const repo = repository(FILES);
const { lode, json, settings } = useLocalCli(repo.root);
const inNeo4j = (...file) => path.join(settings.LODE_HOME, 'neo4j', ...file);
const objects = path.join(settings.LODE_HOME, 'graphs', 'objects');
const EARLY = { snapshot: 0, complete: false, gaps: [{ code: 'indexing' }] };
const QUESTIONS = [
  'callers save',
  'usages save',
  'deps run',
  'source load',
  'impact save',
  'flow run',
  'cycles',
  'grep save',
];
afterAll(() => lode('stop'));

/** With this Java the database never starts, so whatever is answered does not come from it. */
const noNeo4j = { env: { LODE_JAVA: fakeJava(scratchFolder(), '25.0.1', 'exec sleep 600') } };
/** With this one it fails at once, and so does whatever needs it. */
const failing = { env: { LODE_JAVA: fakeJava(scratchFolder(), '25.0.1', 'sleep 3; exit 1') } };
const withoutMeta = ({ meta: _, ...answer }) => answer;

test('a question in a new checkout is answered before Neo4j has started, with every site that the index finds', async () => {
  const early = await json('callers save', 0, noNeo4j);
  expect(early).toMatchObject({ total: 2, meta: EARLY });
  expect(await json('callers sav', 1)).toMatchObject({ code: 'NOT_FOUND' });
  await lode('stop');

  // Search needs the snapshot, so it waits for the index that it starts.
  expect((await json('search save')).meta.snapshot).toBe(1);
  const whole = await json('callers save');
  expect([withoutMeta(whole), whole.meta.complete]).toEqual([withoutMeta(early), true]);
});

test('so is one to a running service, over the CLI, GraphQL and MCP, and the index follows', async () => {
  const [forCli, forGraphql, forMcp] = [repository(FILES), repository(FILES), repository(FILES)];
  expect(await json('callers save', 0, { cwd: forCli.root })).toMatchObject({ total: 2, meta: EARLY });

  const response = await fetch(`${(await json('status')).url}/graphql`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${(await lode('token')).stdout.trim()}`,
      'content-type': 'application/json',
      'lode-root': encodeURIComponent(forGraphql.root),
    },
    body: JSON.stringify({ query: '{ callers(symbol: "save") { total meta { snapshot complete gaps { code } } } }' }),
  });
  expect(await response.json()).toEqual({ data: { callers: { total: 2, meta: EARLY } } });

  const mcp = await overStdio(forMcp.root, settings);
  expect(await mcp.call('context', { symbol: 'save' })).toMatch(/far\.ts.*for the first time/s);

  for (const { root: cwd } of [forCli, forGraphql, forMcp])
    await vi.waitFor(async () => expect((await json('callers save', 0, { cwd })).meta.snapshot).toBe(1), 120_000);
});

test('a folder that is no checkout, or a project that is named, is not indexed by a question', async () => {
  const plain = repository(FILES, { git: false });
  expect(await json('callers save', 1, { cwd: plain.root })).toMatchObject({ code: 'NOT_INDEXED' });
  expect(await json('callers save --project typo', 1)).toMatchObject({ code: 'NOT_INDEXED' });
  const cwd = repository(FILES).root;
  await json(['graphql', 'query @scope(project: "typo") { search(text: "save") { total } }'], 1, { cwd });
  expect(await json('callers save --at 1', 1, { cwd })).toMatchObject({ code: 'NOT_INDEXED' });
});

test('remove leaves no source in the files', async () => {
  const cwd = repository({ 'secret.ts': 'export function hidden() {}' }).root;
  await json('index', 0, { cwd });
  const texts = () =>
    fs.readdirSync(objects).map((name) => deserialize(fs.readFileSync(path.join(objects, name))).text ?? []);
  const isKept = () =>
    texts()
      .flat()
      .some((text) => inflateSync(text).includes('function hidden'));
  expect(isKept()).toBe(true);
  await json('remove --yes', 0, { cwd });
  await vi.waitFor(() => expect(isKept()).toBe(false), 20_000);
});

test('after a stop, questions get the answers of the newest snapshot while Neo4j starts', async () => {
  repo.write({ 'lib.ts': FILES['lib.ts'].replace('save(1)', 'save(save(1))') });
  await json('index');
  await json('remember Slow --about idle');
  const expected = await Promise.all(QUESTIONS.map((question) => json(question)));
  await lode('stop');
  const [first, ...rest] = QUESTIONS;
  expect([await json(first, 0, noNeo4j), ...(await Promise.all(rest.map((each) => json(each))))]).toEqual(expected);
  const notes = ['graphql', '{ source(symbol: "save") { target { observations { text } } } }'];
  expect((await json(notes)).data.source.target.observations).toEqual([]);

  repo.write({ 'other.ts': "import { save } from './lib';\nexport function idle() { save(3) }" });
  expect((await json('callers save')).meta).toMatchObject({ snapshot: 2, complete: false, gaps: [{ code: 'stale' }] });
  await lode('stop');
});

test.each([
  ['--fresh in a changed folder', ['callers', 'save', '--fresh']],
  ['the notes of a file that has some', ['graphql', '{ source(symbol: "idle") { target { observations { text } } } }']],
])('%s waits for the database', async (_, command) => {
  expect(await json(command, 3, failing)).toMatchObject({ code: 'UNAVAILABLE' });
});

test('damaged files cost only a wait, and the room of what was deleted comes back', async () => {
  for (const name of fs.readdirSync(objects)) fs.truncateSync(path.join(objects, name), 20);
  expect((await json('callers save --fresh')).total).toBe(3);
  const state = () => Promise.all(['callers save --at 2', 'search save', 'observations'].map((each) => json(each)));
  await json('index --wait');
  const before = await state();

  const { bolt } = JSON.parse(fs.readFileSync(inNeo4j('ports.json'), 'utf8'));
  const password = fs.readFileSync(inNeo4j('password'), 'utf8').trim();
  const database = { uri: `bolt://127.0.0.1:${bolt}`, username: 'neo4j', password };
  await cypher(database, `UNWIND range(1, 30000) AS at CREATE (n:Filler {text: '${'x'.repeat(600)}'})-[:FILLS]->(n)`);
  await cypher(database, 'MATCH (n:Filler) DETACH DELETE n');
  const grown = storeSize(inNeo4j());
  await lode('stop');
  expect(storeSize(inNeo4j())).toBeLessThan(Math.min(grown / 2, 15e6));
  expect(await state()).toEqual(before);
  expect(fs.readFileSync(inNeo4j('password'), 'utf8').trim()).toBe(password);
});

test('a snapshot that was marked as wrong is not answered from its files', async () => {
  await json('snapshots invalidate 3 --reason Wrong');
  await lode('stop');
  expect(await json('callers save', 3, failing)).toMatchObject({ code: 'UNAVAILABLE' });
});
