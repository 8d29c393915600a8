import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { lodeCache } from '../../../src/core/host/home.ts';
import type { Embedder } from '../../../src/query/embed/embedder.ts';
import { openEmbedder } from '../../../src/query/embed/open.ts';
import { modelSettings } from '../../../src/query/embed/settings.ts';
import { scratchFolder } from '../../support/repository.ts';
import { defaultModel, dot, NEVER, open, unavailable, vectorsKey } from './support.ts';

const TEXTS = ['remove an account from the database', 'draw a red circle on the canvas', 'retry the http request'];

const workers = [];
const record = (worker) => workers.push(worker);
let model: string;
let embedder: Embedder;
beforeAll(async () => {
  process.on('worker', record);
  model = await defaultModel();
  embedder = await openEmbedder(modelSettings({}), { cache: lodeCache(), signal: NEVER });
});
afterEach(() => vi.useRealTimers());
afterAll(() => {
  process.off('worker', record);
  return embedder?.close();
});

/** The default model with its weights at the top, and some files replaced, or left out if null. */
function copy(changes = {}) {
  const folder = scratchFolder();
  for (const file of ['tokenizer.json', 'tokenizer_config.json', 'onnx/model_quantized.onnx']) {
    if (!(path.basename(file) in changes))
      fs.copyFileSync(path.join(model, file), path.join(folder, path.basename(file)));
  }
  fs.mkdirSync(path.join(folder, '1_Pooling'));
  for (const [file, text] of Object.entries(changes))
    if (text !== null) fs.writeFileSync(path.join(folder, file), text);
  return folder;
}

test('related texts are nearer than unrelated ones', async () => {
  expect(embedder).toMatchObject({ dimensions: 384, id: expect.stringMatching(/^all-MiniLM-L6-v2@[0-9a-f]{12}$/) });
  const query = await embedder.query('delete user', NEVER);
  const [near, ...far] = (await embedder.passages(TEXTS, NEVER)).map((vector) => dot(query, vector));
  expect(near).toBeGreaterThan(Math.max(...far) + 0.3);
});

test('a vector does not depend on its batch', async () => {
  expect((await embedder.passages(TEXTS, NEVER))[1]).toEqual((await embedder.passages([TEXTS[1]], NEVER))[0]);
});

test('odd texts get unit vectors', async () => {
  const vectors = await embedder.passages(['', '\ud800', '\0', 'x'.repeat(2 ** 20), '語'.repeat(2 ** 20)], NEVER);
  expect(vectors.map((vector) => dot(vector, vector).toFixed(4))).toEqual(Array(5).fill('1.0000'));
});

test('a long passage keeps its closing token, and a query may be longer', async () => {
  const words = (count) => 'cat '.repeat(count);
  const [shorter, full, cut] = await embedder.passages([words(61), words(62), `${words(62)}dog dog`], NEVER);
  expect(cut).toEqual(full);
  expect(shorter).not.toEqual(full);
  expect(await embedder.query(`${words(62)}dog dog`, NEVER)).not.toEqual(full);
});

test('a query waits only for the passage that is being computed', async () => {
  const order = [];
  await Promise.all([
    ...TEXTS.map((text) => embedder.passages([text], NEVER).then(() => order.push('passage'))),
    embedder.query('delete user', NEVER).then(() => order.push('query')),
  ]);
  expect(order).toEqual(['passage', 'query', 'passage', 'passage']);
});

test('an aborted call ends at once, and its vector goes to no other', async () => {
  const expected = await embedder.query(TEXTS[1], NEVER);
  const stop = new AbortController();
  const aborted = embedder.passages(TEXTS, stop.signal).catch((error) => error);
  const next = embedder.query(TEXTS[1], NEVER);
  stop.abort('stopped');
  expect(await Promise.race([aborted, tick()])).toBe('stopped');
  expect(await next).toEqual(expected);
});

test('a crash fails what is pending, and the next call starts a new thread', async () => {
  const expected = await embedder.passages(TEXTS, NEVER);
  // A request without a text makes the thread throw.
  workers.at(-1).postMessage({});
  const messages = await Promise.all([embedder.passages(TEXTS, NEVER), embedder.query('a', NEVER)].map(unavailable));
  expect(messages).toEqual(Array(2).fill(expect.stringContaining('could not be run')));
  expect(await embedder.passages(TEXTS, NEVER)).toEqual(expected);
});

test('a folder with the same files has the same key and vectors, until it changes under an idle thread', async () => {
  const folder = copy();
  const copied = await open({ LODE_MODEL: folder, LODE_MODEL_QUERY_PREFIX: 'query: ' });
  expect(vectorsKey(copied)).toBe(vectorsKey(embedder));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  expect(await copied.query('a', NEVER)).toEqual(await embedder.query('query: a', NEVER));
  expect(await copied.passages(TEXTS, NEVER)).toEqual(await embedder.passages(TEXTS, NEVER));

  fs.writeFileSync(path.join(folder, '1_Pooling/config.json'), '{"pooling_mode_cls_token":true}');
  vi.advanceTimersByTime(10 * 60_000);
  await once(workers.at(-1), 'exit');
  expect(await unavailable(copied.query('a', NEVER))).toContain('has changed');
  await copied.close();
  expect(await unavailable(copied.query('a', NEVER))).toContain('has been closed');
});

test('CLS pooling gives other vectors, under another key', async () => {
  const cls = await open({ LODE_MODEL: copy({ '1_Pooling/config.json': '{"pooling_mode_cls_token":true}' }) });
  expect(vectorsKey(cls)).not.toBe(vectorsKey(embedder));
  expect(dot(await cls.query(TEXTS[0], NEVER), await embedder.query(TEXTS[0], NEVER))).toBeLessThan(0.9);
});

test('a passage prefix changes the key, and an open model lets its process end', async () => {
  const script = `
    import { openEmbedder } from '${new URL('../../../dist/query/embed/open.js', import.meta.url)}';
    const settings = ${JSON.stringify(modelSettings({ LODE_MODEL: model, LODE_MODEL_PASSAGE_PREFIX: 'passage: ' }))};
    console.log((await openEmbedder(settings, { signal: new AbortController().signal })).id);`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    timeout: 60_000,
  });
  expect(stdout).toMatch(/^all-MiniLM-L6-v2@/);
  expect(stdout).not.toContain(embedder.id);
});

test.each([
  ['there is no such folder', () => path.join(scratchFolder(), 'missing')],
  ['it has no tokenizer.json', () => copy({ 'tokenizer.json': null })],
  ['tokenizer_config.json is not JSON', () => copy({ 'tokenizer_config.json': '<html>' })],
  ['it has no onnx/model_quantized.onnx or', () => copy({ 'model_quantized.onnx': null })],
  ['protobuf parsing failed', () => copy({ 'model_quantized.onnx': 'version https://git-lfs' })],
])('a bad folder says "%s"', async (text, folder) => {
  const message = await unavailable(open({ LODE_MODEL: folder() }));
  expect(message).toContain(text);
  expect(message).toContain('point LODE_MODEL at');
});
