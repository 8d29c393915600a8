/* The tests of queries run on the in-memory reader. These hold the store's reader to it. */

import fs from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { InMemoryReader } from '../../src/core/graph/in-memory-reader.ts';
import { graphOfFile } from '../../src/extract/index-file.ts';
import { listDatasets } from '../../src/store/catalog.ts';
import { clockOf, StoreReader } from '../../src/store/reader.ts';
import { useApp } from '../support/app.ts';
import { editedProject } from '../support/edits.ts';
import { graphIn } from '../support/graph.ts';
import { inMemory } from '../support/in-memory.ts';
import { phpIndex } from '../support/php-index.ts';
import { META, REFERENCES } from '../support/questions.ts';
import { times } from '../support/random.ts';
import { answers, FIXTURE, readings } from '../support/readers.ts';
import { encodeIndexJson, saved } from '../support/scip.ts';
import { viewOf } from '../support/view.ts';

const app = useApp();

const open = (key, snapshot, cache?) => new StoreReader(app.store, key, snapshot, clockOf(170_000), cache);

/** A reader remembers what it has read, which can hide a fault or cause one. This one is new for each call. */
function forgetful(key, snapshot, cache?) {
  return new Proxy(
    {},
    {
      get(_, method) {
        const reader = open(key, snapshot, cache);
        return reader[method].bind(reader);
      },
    },
  );
}

async function expectSame(key, snapshot, graph) {
  const { reader } = viewOf(graph);
  const expected = await readings(reader, graph);
  const cache = {};
  expect(await readings(forgetful(key, snapshot, cache), graph), 'new readers').toEqual(expected);
  expect(await readings(open(key, snapshot, cache), graph), 'one reader, with their cache').toEqual(expected);
  expect(await open(key, snapshot).revisions()).toEqual(await reader.revisions());
}

describe('in a project with gaps, odd names, a much used function and a long text', () => {
  const users = times(130, (at) => `export const f${at} = () => hub();`);
  const files = { ...FIXTURE, 'hub.ts': `/* ${'x'.repeat(1.5e6)} */\nfunction hub() {}\n${users.join('\n')}` };
  let repo: Awaited<ReturnType<typeof app.indexed>>;
  let memory: Awaited<ReturnType<typeof inMemory>>;
  let graph: Awaited<ReturnType<typeof graphIn>>;
  beforeAll(async () => {
    repo = await app.indexed(files);
    memory = await inMemory(files);
    graph = await graphIn(repo.root);
  });

  test('every method reads the same', () => expectSame(repo.key, 1, graph));

  test('no method is left out of that', async () => {
    const source = fs.readFileSync(new URL('../../src/core/graph/reader.ts', import.meta.url), 'utf8');
    const declared = /interface GraphReader \{.*?^\}/ms.exec(source)[0].match(/(?<=^ {2})\w+(?=\()/gm);
    const compared = Object.keys(await readings(new InMemoryReader(graph), graph)).map((key) => key.split(' ')[0]);
    expect(new Set(compared)).toEqual(new Set(declared));
  });

  test('the queries on each symbol do not depend on the order of what is read', async () => {
    const asked = { ...graph, files: graph.files.filter(({ path }) => path !== 'hub.ts') };
    expect(await answers(open(repo.key, 1), asked)).toEqual(await answers(new InMemoryReader(graph), asked));
  });

  test.each([
    `callers(symbol: "hub", limit: 50, offset: 70) { ${REFERENCES} ${META} }`,
    `callers(symbol: "Disk.save", impl: true, path: "@shop/core") { ${REFERENCES} unresolved { ${REFERENCES} } ${META} }`,
    'impact(symbols: ["log", "Store"], depth: 3) { items { symbol { fqn } depth path { type to { fqn } } } }',
    'architecture { parts { name files cycle } links { from to weight typeOnly closes } }',
    'imports(from: "", to: "core") { items { from to typeOnly sites { line role text } } }',
    'mostUsed { items { symbol { fqn } users files } }',
    'source(symbol: "odd/names.ts") { text references { line column length role symbol { fqn } } }',
  ])('the service answers as memory does: %s', async (field) => {
    expect(await repo.get(field)).toEqual(await memory.get(field));
  });
});

test('every method reads the same in an index with all kinds of node and edge', async () => {
  const file = saved({ 'index.json': encodeIndexJson(phpIndex()) });
  const { project } = await app.index({ path: file, project: app.newProject() });
  const [key] = await listDatasets(app.store, project);
  await expectSame(key, 1, await graphOfFile({ file }));
});

test.each([21])('every method reads the same in each snapshot of random edits (seed %i)', async (seed) => {
  const source = editedProject(seed, 4);
  const repo = await app.indexed(source.files());
  const graphs = new Map([[1, await graphIn(repo.root)]]);
  while (graphs.size < 3) {
    const { snapshot } = await repo.index(source.edit());
    graphs.set(snapshot.snapshot, await graphIn(repo.root));
  }
  for (const [snapshot, graph] of graphs) await expectSame(repo.key, snapshot, graph);
});
