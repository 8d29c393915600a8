import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readIndexFile } from '../../../src/extract/formats/read.ts';
import { seeded } from '../../support/random.ts';
import {
  encodeCallsJson,
  encodeIndexJson,
  encodeKloc,
  encodeScip,
  gzip,
  sampleIndex,
  sampleSot,
  saved,
  zip,
} from '../../support/scip.ts';

const ROUNDS = 200;
const WRONG_VALUES = [null, undefined, true, -1, 0.5, 1e300, '', 'text', [], [null], [[]], {}, { toString: 1 }];

const index = sampleIndex();
const JSON_FORMS = [
  ['index.json', 'x', encodeIndexJson(index)],
  ['index.json with typed ranges', 'x', encodeIndexJson(index, 'typed')],
  ['calls.json', 'calls.json', encodeCallsJson(index.calls)],
  ['sot.json', 'x', JSON.stringify(sampleSot())],
] as const;

test.each([
  ...JSON_FORMS,
  ['protobuf', 'x', encodeScip(index)],
  ['protobuf with typed ranges', 'x', encodeScip(index, 'typed')],
  ['.kloc', 'x', encodeKloc(index)],
  ['an uncompressed .kloc', 'x', zip({ 'index.scip': encodeScip(index) }, 0)],
  ['gzip', 'x', gzip(encodeIndexJson(index))],
])('%s, cut short or with changed bytes', (_form, name, content) =>
  fuzz(name, ({ below }) => {
    const bytes = Buffer.from(content);
    if (below(4) === 0) return bytes.subarray(0, below(bytes.length));
    for (let left = below(3); left >= 0; left--) bytes[below(bytes.length)] = below(256);
    return bytes;
  }),
);

test.each(JSON_FORMS)('%s with a value of the wrong type', (_form, name, content) =>
  fuzz(name, ({ pick }) => {
    const data = JSON.parse(content);
    const [owner, key] = pick(places(data));
    owner[key] = pick(WRONG_VALUES);
    return JSON.stringify(data);
  }),
);

/** Every damaged file gives a result, or a BAD_INPUT that names it. */
async function fuzz(name: string, damage) {
  const file = saved({ x: encodeScip(index) });
  const target = path.join(file, '..', name);
  let refused = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    fs.writeFileSync(target, damage(seeded(seed)));
    await readIndexFile(file).catch((error) => {
      expect(error.code, `seed ${seed}: ${error.stack}`).toBe('BAD_INPUT');
      expect(error.message).toContain(target);
      refused++;
    });
  }
  expect(refused).toBeGreaterThan(ROUNDS / 4);
}

function places(owner) {
  if (typeof owner !== 'object' || owner === null) return [];
  return Object.keys(owner).flatMap((key) => [[owner, key], ...places(owner[key])]);
}
