import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { MAX_SOURCE_BYTES } from '../../../src/extract/formats/limits.ts';
import { readIndexFile } from '../../../src/extract/formats/read.ts';
import { times } from '../../support/random.ts';
import {
  encodeCallsJson,
  encodeIndexJson,
  encodeKloc,
  encodeScip,
  gzip,
  sampleIndex,
  sampleSot,
  saved,
  scipDocument,
  scipIndex,
  zip,
} from '../../support/scip.ts';

const index = sampleIndex();
const scip = encodeScip(index);
const calls = encodeCallsJson(index.calls);
const json = encodeIndexJson(index);

async function read(files) {
  const file = await readIndexFile(saved(files));
  return file.type === 'scip' ? file.index : file.sot;
}

const reversed = (_key, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

const LAYOUTS: [string, (value: unknown) => string][] = [
  ['compact', (value) => JSON.stringify(value)],
  ['indented', (value) => JSON.stringify(value, null, 4)],
  ['with a BOM, tabs and CRLF', (value) => `\ufeff${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}\r\n`],
  ['after a line feed', (value) => `\n${JSON.stringify(value, null, 1)}`],
  ['with reversed keys', (value) => JSON.stringify(value, reversed)],
];

describe('all forms give one index', () => {
  test.each([
    ['protobuf', { x: scip, 'calls.json': calls }],
    ['protobuf with typed ranges', { x: encodeScip(index, 'typed'), 'calls.json': calls }],
    ['gzipped protobuf', { x: gzip(scip), 'calls.json.gz': gzip(calls) }],
    ['calls.json 3.2', { x: scip, 'calls.json': calls.replace('"3.0"', '"3.2"') }],
    ['index.json with typed ranges', { x: encodeIndexJson(index, 'typed') }],
    ['gzipped index.json', { x: gzip(json) }],
    ['index.json under a misleading name', { 'index.scip': json, 'calls.json': 'not read' }],
    ['.kloc', { x: encodeKloc(index) }],
    ['gzipped .kloc', { x: gzip(encodeKloc(index)) }],
    ['a folder zipped on macOS', { x: zip({ 'a/b.scip': scip, 'a/calls.json': calls, '__MACOSX/a/._b.scip': '' }) }],
  ])('%s', async (_name, files) => {
    expect(await read(files)).toStrictEqual(index);
  });

  test.each(LAYOUTS)('JSON %s', async (_name, write) => {
    expect(await read({ x: write(JSON.parse(json)) })).toStrictEqual(index);
    expect(await read({ x: scip, 'calls.json': write(JSON.parse(calls)) })).toStrictEqual(index);
  });

  test('without calls', async () => {
    const { calls: _, ...bare } = index;
    for (const x of [scip, encodeIndexJson(bare), encodeKloc(bare)]) expect(await read({ x })).toStrictEqual(bare);
  });

  test('protobuf whose first bytes look like JSON', async () => {
    const lookalike = scipIndex([scipDocument('a')], { tool: 't'.repeat(119) });
    expect(encodeScip(lookalike).toString('latin1', 0, 2)).toBe('\n{');
    expect(await read({ x: encodeScip(lookalike) })).toEqual(lookalike);
  });
});

test('reads protobuf by its field numbers, lets typed ranges win and skips unknown fields', async () => {
  const field = (number, ...bytes) => [(number << 3) | 2, bytes.length, ...bytes];
  const old = [...field(1, 9, 9, 9), ...field(2, 0x73), ...field(7, 9, 9, 9)];
  const first = field(2, ...old, ...field(8, 8, 1, 16, 2, 24, 3), ...field(11, 8, 1, 16, 0, 24, 5, 32, 6));
  const second = field(2, ...old, ...field(9, 8, 1, 16, 2, 24, 3, 32, 4), ...field(10, 24, 7));
  const x = Buffer.from([...field(2, ...field(1, 0x61), ...first, ...second), ...field(9, 1), 10 << 3, 1]);
  expect((await read({ x })).documents[0].occurrences).toEqual([
    { symbol: 's', roles: 0, range: [1, 2, 1, 3], enclosing: [1, 0, 5, 6] },
    { symbol: 's', roles: 0, range: [1, 2, 3, 4], enclosing: [0, 0, 0, 7] },
  ]);
});

test('a byte that is not UTF-8 becomes a replacement character, in protobuf as in JSON', async () => {
  for (const form of [scip, json]) {
    const x = Buffer.from(form);
    x[x.indexOf('export')] = 0xe9;
    expect((await read({ x })).documents[1].text).toBe('\ufffdxport {};\n');
  }
});

test('reads an early index.json: no version, named enums, lists left out, calls nested', async () => {
  const document = {
    relative_path: 'a.php',
    language: 'text/x-php',
    position_encoding: 'UTF8CodeUnitOffsetFromLineStart',
  };
  const metadata = { version: 'UnspecifiedProtocolVersion', text_document_encoding: 'UTF8' };
  const x = JSON.stringify({ scip: { metadata, documents: [document] }, calls: JSON.parse(calls) });
  expect(await read({ x })).toStrictEqual(
    scipIndex([scipDocument('a.php', { encoding: 'utf8' })], { tool: '', calls: index.calls }),
  );
});

test('a named calls file wins over the one beside the index, and `inputs` lists what was read', async () => {
  const file = saved({ x: scip, 'calls.json': encodeCallsJson({ calls: [], values: [] }), other: calls });
  const [beside, other] = ['calls.json', 'other'].map((name) => path.join(file, '..', name));
  expect((await readIndexFile(path.relative('.', file))).inputs).toEqual([file, beside]);
  expect(await readIndexFile(file, { calls: other })).toEqual({ type: 'scip', index, inputs: [file, other] });
});

test('takes sources from the index, else from inside its folder', async () => {
  const paths = ['a.php', 'inner-link', 'missing', '../secret', 'outer-link', 'up/secret', 'big', '.', 'nul\0'];
  const file = saved({
    'in/x': '',
    'in/a.php': '\ufeffé',
    'in/own': 'disk',
    'in/big': Buffer.alloc(MAX_SOURCE_BYTES + 1),
    secret: 's',
  });
  const folder = path.dirname(file);
  for (const [link, target] of Object.entries({ 'inner-link': 'a.php', 'outer-link': '../secret', up: '..' })) {
    fs.symlinkSync(target, path.join(folder, link));
  }
  const documents = [...paths, path.join(folder, '../secret')].map((name) => scipDocument(name));
  fs.writeFileSync(file, encodeScip(scipIndex([...documents, scipDocument('own', { text: 'index' })])));
  const withText = (await readIndexFile(file)).index.documents.filter(({ text }) => text !== undefined);
  expect(withText.map(({ path, text }) => [path, text])).toEqual([
    ['a.php', '\ufeffé'],
    ['inner-link', '\ufeffé'],
    ['own', 'index'],
  ]);
});

describe('sot.json', () => {
  test.each(LAYOUTS)('%s keeps further keys', async (_name, write) => {
    const sot = { calls: [1], ...sampleSot(), values: [2], sources: { 'a.php': 'text' }, count: 3 };
    for (const part of [sot.metadata, sot.nodes[0], sot.edges[0]]) part.further = { list: [null] };
    expect(await read({ x: write(sot) })).toEqual(sot);
  });

  test('version 1, gzipped', async () => {
    const sot = { ...sampleSot(), version: '1.0' };
    for (const node of sot.nodes) delete node.enclosing_range;
    expect(await read({ x: gzip(JSON.stringify(sot)) })).toEqual(sot);
  });

  test.each(LAYOUTS)('%s, over many chunks and with false boundaries between elements', async (_name, write) => {
    const sot = sampleSot();
    sot.nodes = times(4000, (at) => ({
      ...sot.nodes[at % 2],
      name: '😀"},{"id"\\'.repeat(at === 2000 ? 50_000 : at % 5),
      nested: at > 1000 ? [{ id: 1 }, { id: 2 }, { id: 3 }] : [],
    }));
    expect(await read({ x: write(sot) })).toEqual(sot);
  });
});
