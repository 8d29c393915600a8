import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { downloadModel } from '../../../src/query/embed/download.ts';
import { modelSettings } from '../../../src/query/embed/settings.ts';
import { serve } from '../../support/endpoint.ts';
import { scratchFolder } from '../../support/repository.ts';
import { NEVER, unavailable } from './support.ts';

const QUANTIZED = 'onnx/model_quantized.onnx';
/** A version, then a graph of four bytes. */
const ONNX = Buffer.from([8, 7, 58, 4, 1, 2, 3, 4]);

/** Each is its content, or a function that answers. */
let files: Record<string, unknown>;
let hub: Awaited<ReturnType<typeof serve>>;
let cache: string;
beforeEach(async () => {
  cache = scratchFolder();
  fs.mkdirSync(path.join(cache, 'models'));
  files = { 'tokenizer.json': '{}', 'tokenizer_config.json': '{}', [QUANTIZED]: ONNX, 'onnx/model.onnx': ONNX };
  hub = await serve((request, response) => {
    const file = files[request.url.replace('/own/er/resolve/main/', '')];
    if (typeof file === 'function') file(response);
    else response.writeHead(file === undefined ? 404 : 200).end(file);
  });
});
afterEach(() => {
  vi.useRealTimers();
  return hub.close();
});

const download = (signal = NEVER) =>
  downloadModel('own/er', modelSettings({ HF_ENDPOINT: hub.url }).hub, cache, signal);
const cached = () =>
  fs
    .readdirSync(path.join(cache, 'models'), { recursive: true })
    .filter((name) => name !== 'own')
    .sort();
const begin = (response, then) => response.writeHead(200, { 'content-length': 8 }).write(ONNX.subarray(0, 5), then);

test('downloads at once leave one copy, which then needs no hub', async () => {
  const [folder, ...others] = await Promise.all([download(), download(), download()]);
  await hub.close();
  expect([...others, await download()]).toEqual([folder, folder, folder]);
  expect(cached().filter((name) => name.includes('.'))).toEqual(
    [QUANTIZED, 'tokenizer.json', 'tokenizer_config.json'].map((file) => path.join('own/er', file)),
  );
});

test('it takes the plain weights if there are no others, and the pooling, and follows redirects', async () => {
  delete files[QUANTIZED];
  files['/store'] = '{"pooling_mode":"cls"}';
  files['1_Pooling/config.json'] = (response) => response.writeHead(302, { location: '/store' }).end();
  const folder = await download();
  expect(fs.readFileSync(path.join(folder, 'onnx/model.onnx'))).toEqual(ONNX);
  expect(fs.readFileSync(path.join(folder, '1_Pooling/config.json'), 'utf8')).toBe(files['/store']);
});

test.each([
  ['has no tokenizer.json: set LODE_MODEL', { 'tokenizer.json': undefined }],
  [`has no ${QUANTIZED} or onnx/model.onnx`, { [QUANTIZED]: undefined, 'onnx/model.onnx': undefined }],
  ['is private or does not exist', { 'tokenizer.json': (response) => response.writeHead(401).end() }],
  [
    '(HTTP 503 for model_quantized.onnx): check the network',
    { [QUANTIZED]: (response) => response.writeHead(503).end() },
  ],
  ['(HTTP 500 for config.json)', { '1_Pooling/config.json': (response) => response.writeHead(500).end() }],
  ['tokenizer.json came cut off or as a web page', { 'tokenizer.json': '<html>Sign in</html>' }],
  ['.onnx came cut off or as a web page', { [QUANTIZED]: '<html>Sign in</html>' }],
  ['.onnx came cut off', { [QUANTIZED]: ONNX.subarray(0, 6) }],
  ['.onnx came cut', { [QUANTIZED]: '' }],
  ['the connection broke', { [QUANTIZED]: (response) => begin(response, () => response.destroy()) }],
])('a failure says "%s", and leaves nothing', async (text, faults) => {
  Object.assign(files, faults);
  expect(await unavailable(download())).toContain(text);
  expect(cached()).toEqual([]);
});

test('a stalled download ends with its signal, or after 60 seconds, and leaves nothing', async () => {
  files[QUANTIZED] = begin;
  const stalled = async () => {
    while (!cached().some((name) => name.endsWith('.onnx'))) await tick();
  };
  const stop = new AbortController();
  void stalled().then(() => stop.abort(new Error('Stopped.')));
  await expect(download(stop.signal)).rejects.toThrow(/^Stopped\.$/);
  expect(cached()).toEqual([]);

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  void stalled().then(() => vi.advanceTimersByTime(60_000));
  expect(await unavailable(download())).toContain('no answer for 60 s');
  expect(cached()).toEqual([]);
});

test('a hub that is down, and a cache that cannot be written, each name their fix', async () => {
  await hub.close();
  expect(await unavailable(download())).toMatch(/ECONNREFUSED.*HF_ENDPOINT/);
  cache = path.join(cache, 'file');
  fs.writeFileSync(cache, '');
  expect(await unavailable(download())).toMatch(/could not be saved.*LODE_CACHE/);
});

test('what a killed download left is removed, and the draft of another model kept', async () => {
  const drafts = ['er', 'other'].map((name) => path.join(cache, 'models/own', `.${name}.draft-abc`));
  for (const draft of drafts) fs.mkdirSync(draft, { recursive: true });
  await download();
  expect(drafts.map((draft) => fs.existsSync(draft))).toEqual([false, true]);
});
