import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { LodeError } from '../../../src/core/errors.ts';
import { MAX_ELEMENT_BYTES, MAX_FILE_BYTES, MIB } from '../../../src/extract/formats/limits.ts';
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
const json = encodeIndexJson(index);
const calls = encodeCallsJson(index.calls);
const sot = JSON.stringify(sampleSot());
const OLD_CALLS = '{"calls": [{"id": "a.php:1:1", "kind": "variable"}], "version": "2.0"}';

/** The message, without the folder. */
async function refusal(file: string, options = {}) {
  const error = await readIndexFile(file, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LodeError);
  expect(error.code).toBe('BAD_INPUT');
  return error.message.replaceAll(path.dirname(file) + path.sep, '');
}

function withRange(range) {
  return encodeScip(scipIndex([scipDocument('a', { occurrences: [{ symbol: 's', roles: 0, range }] })]));
}

/** A ZIP of one entry whose table of contents holds a false number at this offset. */
function forged(offset: number, value: number) {
  const archive = zip({ 'index.scip': scip });
  archive.writeUInt32LE(value, archive.lastIndexOf('PK\x01\x02') + offset);
  return archive;
}
const [CHECKSUM, UNPACKED_SIZE] = [16, 24];

test.each([
  ['is empty', ''],
  ['is empty', gzip(' \n')],
  ['is not a SCIP index, a .kloc archive, an index.json or a sot.json', '<?php echo 1;'],
  ['is JSON of another kind', '{"name": "shop", "version": "4.0"}'],
  ['is JSON of another kind', '[1]'],
  ['is UTF-16 text; save it as UTF-8', Buffer.from(`\ufeff${json}`, 'utf16le')],
  ['is UTF-16 text; save it as UTF-8', Buffer.from(sot, 'utf16le').swap16()],
  ['is a calls.json, not an index; name the .scip file, and give this one with --calls', calls],
  ['is a calls.json, not an index', OLD_CALLS],
  ['holds no documents', encodeScip(scipIndex([]))],
  ['holds no documents', encodeIndexJson(scipIndex([]))],
  ['holds no nodes', '{"version": "2.0", "nodes": [], "edges": []}'],
  ['is truncated: the SCIP data ends inside a message', scip.subarray(0, -3)],
  ['is truncated: the JSON ends early', json.slice(0, 300)],
  ['is truncated: the JSON ends early', sot.slice(0, -1)],
  ['is truncated: the gzip data ends early', gzip(json).subarray(0, -20)],
  ['is a truncated or damaged ZIP', encodeKloc(index).subarray(0, -30)],
  ['is a damaged gzip file', Buffer.concat([gzip(json).subarray(0, -8), Buffer.alloc(8, 1)])],
  ['is not valid SCIP in the message at byte 0', Buffer.from([0x12, 2, 0x0a, 9])],
  ['is not valid JSON: expected the end of the file at byte', sot + sot],
  ['is not valid JSON: expected a value at byte', sot.replace(/]}$/, ',]}')],
  ['is not valid JSON between bytes', sot.replace('null', 'None')],
  ['is nested more than 64 levels deep', `{"a": ${'['.repeat(100_000)}`],
  ['holds a SCIP message of more than 128 MiB', Buffer.from([0x12, 0xff, 0xff, 0xff, 0xff, 0x07])],
  ['occurrences[0].range.line should be a whole number from 0 to 100000000, but is -1', withRange([-1, 0, 0, 1])],
  ['range.end_line should be a whole number from 0 to 100000000, but is 2000000000', withRange([0, 0, 2e9, 1])],
  ['documents[0].occurrences[0].range ends at 1:0, before its start at 2:0', withRange([2, 0, 1, 0])],
  ['scip.documents[0].occurrences[0].range should be a list of 3 or 4 numbers', json.replace('[0,0,4]', '[0,0]')],
  ['scip.documents[0].occurrences[0].range is missing', json.replace('[0,0,4]', '[]')],
  ['scip.documents[1].relative_path should be a string, but is 7', json.replace('"b.ts"', '7')],
  ['scip.documents should be a list, but is an object', '{"scip": {"documents": {}}}'],
  ['scip should be an object, but is missing', '{"version": "4.0", "calls": []}'],
  ['calls[1].location.line should be a whole number', json.replace('"line":6', '"line":"6"')],
  ['version should be 1.x or 2.x in a sot.json, but is "3.0"', sot.replace('"2.0"', '"3.0"')],
  ['nodes[1].range.start_col should be a whole number', sot.replace('"start_col":6', '"start_col":1.5')],
  ['edges[0].source should be a string, but is null', sot.replace('"source":"node:1"', '"source":null')],
  ['edges should be a list, but is missing', sot.replace('"edges"', '"links"')],
  ['is a ZIP without a .scip entry', zip({ 'calls.json': calls })],
  ['holds 2 .scip entries', zip({ 'a.scip': scip, 'b.scip': scip })],
  ['is a ZIP of more than 1000 entries', zip(Object.fromEntries(times(1001, (at) => [`f${at}`, ''])))],
  ['unpacks to more than 2048 MiB', forged(UNPACKED_SIZE, 4e9)],
  ['unpacks to more than 200 times its size', forged(UNPACKED_SIZE, 1e9)],
  ['cannot be unpacked (too many bytes', forged(UNPACKED_SIZE, 10)],
  ['its checksum is wrong', forged(CHECKSUM, 1)],
])('%s (%#)', async (cause, x) => {
  const message = await refusal(saved({ x }));
  expect(message).toMatch(/^Cannot read (index.scip in )?x: /);
  expect(message).toContain(cause);
});

test('a gzip of 8 GiB is refused after its first megabytes', async () => {
  const spaces = gzip(Buffer.alloc(8 * MIB, ' '));
  const x = Buffer.concat([gzip('{"nodes": ['), ...times(1024, () => spaces)]);
  expect(await refusal(saved({ x }))).toContain('unpacks to more than 200 times its size');
});

test('an element or a file over its limit', async () => {
  const file = saved({ x: '{"nodes": ["' });
  fs.truncateSync(file, MAX_ELEMENT_BYTES + MIB);
  expect(await refusal(file)).toBe('Cannot read x: it holds a value of more than 128 MiB at byte 11.');
  fs.truncateSync(file, MAX_FILE_BYTES + 1);
  expect(await refusal(file)).toBe('Cannot read x: it is larger than 2048 MiB.');
});

test('deep nesting far into a long list', async () => {
  const long = sampleSot();
  long.nodes = times(3000, (at) => ({ ...long.nodes[0], further: at === 2500 ? 'deep' : 0 }));
  const x = JSON.stringify(long).replace('"deep"', '['.repeat(99) + ']'.repeat(99));
  expect(await refusal(saved({ x }))).toContain('is nested more than 64 levels deep');
});

test('a folder, a missing file and a link to itself', async () => {
  const folder = path.dirname(saved({ 'x/y': '' }));
  fs.symlinkSync('loop', path.join(folder, 'loop'));
  expect(await refusal(folder)).toBe('Cannot read x: it is a folder, not a file.');
  expect(await refusal(path.join(folder, 'z'))).toBe('Cannot read z: it does not exist.');
  expect(await refusal(path.join(folder, 'loop'))).toContain('Cannot read loop: it is not readable');
});

test('calls.json 2 is refused with a way to go on, wherever it lies', async () => {
  const file = saved({ x: scip, 'calls.json': OLD_CALLS });
  expect(await refusal(file)).toBe(
    'Cannot read calls.json: it is calls.json version 2, which does not tell values from calls. ' +
      'Index again with scip-php 0.2 or later, or move this file away to get a graph without calls and values.',
  );
  expect(await refusal(file, { calls: path.join(file, '../calls.json') })).toContain('or leave out --calls');
  expect(await refusal(saved({ x: zip({ 'a.scip': scip, 'calls.json': OLD_CALLS }) }))).toMatch(
    /^Cannot read calls.json in x: .* or unzip the .scip file alone/,
  );
});

test.each([
  ['Cannot read c: it is not a calls.json', { x: scip, c: sot }],
  ['Cannot read c: it does not exist', { x: scip }],
  ['Cannot read c: version should be 3.x in a calls.json', { x: scip, c: calls.replace('3.0', '5.0') }],
  ['Cannot read x: it holds its own calls; leave out --calls', { x: json, c: calls }],
])('with --calls: %s', async (message, files) => {
  const file = saved(files);
  expect(await refusal(file, { calls: path.join(file, '../c') })).toContain(message);
});
