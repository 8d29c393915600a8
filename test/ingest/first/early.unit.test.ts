import { expect, onTestFinished, test, vi } from 'vitest';
import { InMemoryReader } from '../../../src/core/graph/in-memory-reader.ts';
import { joinParts, splitGraph } from '../../../src/core/graph/parts.ts';
import { PartsReader } from '../../../src/core/graph/parts-reader.ts';
import { extractInThread } from '../../../src/extract/thread.ts';
import { Wishes } from '../../../src/extract/wishes.ts';
import { CompilerPool } from '../../../src/ingest/compiler-pool.ts';
import { FirstSource } from '../../../src/ingest/first/first-source.ts';
import { HeadStart } from '../../../src/ingest/first/head-start.ts';
import { GraphFiles } from '../../../src/store/files/graph-files.ts';
import { SnapshotSource, textParts } from '../../../src/store/files/snapshot-source.ts';
import { readTree } from '../../../src/workspace/files/tree.ts';
import { graphIn } from '../../support/graph.ts';
import { times } from '../../support/random.ts';
import { answers, canonical, FIXTURE, readings } from '../../support/readers.ts';
import { repository, scratchFolder } from '../../support/repository.ts';

const FILLER = Object.fromEntries(
  times(150, (at) => [`a/f${String(at).padStart(3, '0')}.ts`, `export const f${at} = () => parseInt('${at}');`]),
);

test('saved graphs read as the whole graph does, also if each read starts with nothing loaded', async () => {
  const graph = await graphIn(repository(FIXTURE).root);
  const files = new GraphFiles(scratchFolder());
  for (const file of graph.files) await files.save(file.path, splitGraph(file));
  await files.save('texts', textParts(graph.texts));
  const source = new SnapshotSource(files, { graphs: graph.files.map(({ path }) => [path, path]), texts: 'texts' });
  const forgetful = new Proxy(
    {},
    {
      get:
        (_, method) =>
        (...given) =>
          new PartsReader(source)[method](...given),
    },
  );
  const memory = new InMemoryReader(graph);
  expect(await readings(forgetful, graph)).toEqual(await readings(memory, graph));
  expect(await answers(new PartsReader(source), graph)).toEqual(await answers(memory, graph));
});

test('a question has its files extracted before the others, and gets all their edges', async () => {
  const { root } = repository({ ...FIXTURE, ...FILLER });
  const graph = await graphIn(root);
  const headStart = new HeadStart(new GraphFiles(scratchFolder()));
  onTestFinished(() => headStart.compilers.close());
  const { extraction } = headStart.begin({ root, project: 'p', dataset: 'local' });
  const usersOf = async (reader) => {
    const named = (await reader.named(['log'])).filter(({ kind }) => kind === 'Function');
    return (
      await reader.links(
        named.map(({ id }) => id),
        ['uses'],
        'in',
      )
    )
      .map(canonical)
      .sort();
  };
  const early = await extraction.wishes.during(async () =>
    usersOf(new PartsReader(new FirstSource(extraction, (await extraction.reading).tree))),
  );
  expect(early.length).toBeGreaterThan(0);
  expect(early).toEqual(await usersOf(new InMemoryReader(graph)));

  const replayed: string[] = [];
  const summary = await extraction.replay(
    async ({ parts }) => void replayed.push(joinParts(parts).path),
    () => {},
  );
  expect(replayed.toSorted()).toEqual(graph.files.map(({ path }) => path).sort());
  expect(summary.files).toBe(replayed.length);
});

test('a wish goes first, whatever the order of the files', async () => {
  const tree = await readTree(repository(FILLER).root);
  const [compilers, wishes, order] = [new CompilerPool(), new Wishes(), [] as string[]];
  onTestFinished(() => compilers.close());
  const granted = wishes.make({ graphs: ['a/f149.ts', 'a/f070.ts'] }).then(() => [...order]);
  await compilers.extract(
    { source: { tree }, known: new Map() },
    async ({ path }) => void order.push(path),
    undefined,
    wishes,
  );
  expect(await granted).toEqual(['a/f149.ts', 'a/f070.ts']);
  expect(order).toHaveLength(150);
});

test('several compilers give the graphs that one does', async () => {
  // Enough work that the others have started before the first is through.
  const work = times(40, (at) => `export const g${at} = (x: string[]) => x.map((y) => y.trim()).join(f0());`).join(
    '\n',
  );
  const files = Object.entries(FILLER).map(([file, text], at) => [
    file,
    `${at ? "import { f0 } from './f000';" : ''}\n${text}\n${work}`,
  ]);
  const tree = await readTree(repository(Object.fromEntries(files)).root);
  onTestFinished(() => void vi.unstubAllEnvs());
  const run = async (compilers) => {
    vi.stubEnv('LODE_COMPILERS', compilers);
    const digests: string[] = [];
    const { incrementalState: _, ...summary } = await extractInThread({ tree }, new Map(), async ({ path, digest }) => {
      digests.push(`${path} ${digest}`);
    });
    return { digests, summary };
  };
  const [one, two] = [await run('1'), await run('2')];
  expect(two.digests).not.toEqual(one.digests);
  expect({ ...two, digests: two.digests.toSorted() }).toEqual(one);
});
