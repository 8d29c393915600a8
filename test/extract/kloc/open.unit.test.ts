import { crc32, gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { InMemoryReader } from '../../../src/core/graph/in-memory-reader.ts';
import { openSot } from '../../../src/extract/kloc/open.ts';
import { footer } from '../../../src/extract/kloc/own/format.ts';
import { LineReader } from '../../../src/extract/kloc/own/line-reader.ts';
import { graphIn, written } from '../../support/graph.ts';
import { answers, FIXTURE, readings } from '../../support/readers.ts';
import { repository } from '../../support/repository.ts';
import { saved } from '../../support/scip.ts';

const fileWith = (content) => saved({ 'sot.json': content });

let graph: Awaited<ReturnType<typeof graphIn>>;
let text: string;
beforeAll(async () => {
  graph = await graphIn(repository(FIXTURE).root);
  text = written(graph);
});

test.each([
  ['as written', (same) => same, LineReader],
  ['gzipped', gzipSync, InMemoryReader],
  ['reformatted', (json) => JSON.stringify(JSON.parse(json), null, 2), InMemoryReader],
  ['with other line ends', (json) => json.replaceAll('\n', '\r\n'), InMemoryReader],
])('a file %s answers as its graph does', async (_, change, Reader) => {
  const { reader, gaps, packages } = await openSot(fileWith(change(text)));
  expect(reader).toBeInstanceOf(Reader);
  expect(packages).toEqual(graph.packages);
  expect(gaps).toContainEqual(expect.objectContaining({ code: 'syntax_error', file: 'odd/broken.ts' }));
  expect(await readings(reader, graph)).toEqual(await readings(new InMemoryReader(graph), graph));
  expect(await answers(reader, graph)).toEqual(await answers(new InMemoryReader(graph), graph));
});

test('a file with empty lists opens', async () => {
  const { reader, gaps } = await openSot(fileWith(written({ files: [], gaps: [], packages: {} })));
  expect([gaps, await reader.names(), await reader.named(['a']), await reader.text('a')]).toEqual([
    [],
    [],
    [],
    undefined,
  ]);
});

test('an edited file is checked whole', async () => {
  const edited = text.replace(/("type":"calls","target":")[^"]+/, '$1node:0000000000000000');
  await expect(openSot(fileWith(edited))).rejects.toThrow('which is not a node');
});

test('a cycle under a checksum that fits is still refused when a query meets it', async () => {
  const { id, parent } = graph.files.flatMap(({ nodes }) => nodes).find(({ fqn }) => fqn === 'core/cache.ts:Cache');
  const edge = (source) => `{"source":"${source}","type":"contains","target":"${id}"}`;
  const body = text.slice(0, -footer(0).length).replace(edge(parent), edge(id));
  const { reader } = await openSot(fileWith(body + footer(crc32(body))));
  await expect(reader.nodes([id])).rejects.toThrow('form a cycle');
});

test.each([
  ['cut short', () => fileWith(text.slice(0, 5000))],
  ['empty', () => fileWith('')],
  ['missing', () => `${fileWith('')}.absent`],
  [
    'an index',
    () => fileWith('{"version":"4.0","scip":{"documents":[{"relative_path":"a.php"}]},"calls":[],"values":[]}'),
  ],
])('a file that is %s is a BAD_INPUT', async (_, file) => {
  await expect(openSot(file())).rejects.toMatchObject({ code: 'BAD_INPUT' });
});
