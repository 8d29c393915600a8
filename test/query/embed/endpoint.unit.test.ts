import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startEndpoint } from '../../support/endpoint.ts';
import { dot, NEVER, open, unavailable, vectorsKey } from './support.ts';

let endpoint: Awaited<ReturnType<typeof startEndpoint>>;
beforeEach(async () => {
  endpoint = await startEndpoint();
});
afterEach(() => {
  vi.useRealTimers();
  return endpoint.close();
});

const answer = (change) => (data, response) => response.end(JSON.stringify({ data: change(data) }));
const every = (embedding) => answer((data) => data.map(({ index }) => ({ index, embedding })));

test('vectors have length 1, and follow `index`', async () => {
  const embedder = await open(endpoint.env);
  expect(embedder).toMatchObject({ dimensions: 64, id: expect.stringMatching(/^stand-in@[0-9a-f]{12}$/) });
  const query = await embedder.query('parse config', NEVER);
  endpoint.fault = answer((data) => data.reverse());
  const [near, far] = await embedder.passages(['parseConfig file', 'draw circle'], NEVER);
  expect(dot(near, near)).toBeCloseTo(1, 5);
  expect(dot(query, near)).toBeGreaterThan(dot(query, far) + 0.5);
});

test('texts are sent with their prefix, and in a form that servers take', async () => {
  const embedder = await open({ ...endpoint.env, LODE_MODEL_QUERY_PREFIX: 'query: ' });
  await embedder.query('a', NEVER);
  await embedder.passages([], NEVER);
  await embedder.passages(['', '\ud800', 'x'.repeat(2 ** 20)], NEVER);
  const inputs = endpoint.requests.slice(1).map(({ input }) => input);
  expect(inputs).toEqual([['query: a'], [' ', '\ufffd', 'x'.repeat(1000)]]);
});

test('the id follows what shapes a passage, and no secret', async () => {
  const key = async (env) => vectorsKey(await open({ ...endpoint.env, ...env }));
  const plain = await key({});
  expect(await key({ LODE_MODEL_KEY: 'secret', LODE_MODEL_QUERY_PREFIX: 'q' })).toBe(plain);
  expect(endpoint.requests.at(-1).authorization).toBe('Bearer secret');
  expect(await key({ LODE_MODEL_URL: `${endpoint.url.replace('//', '//me:p%40ss@')}?key=secret` })).toBe(plain);
  expect(endpoint.requests.at(-1)).toMatchObject({
    url: '/v1/embeddings?key=secret',
    authorization: `Basic ${btoa('me:p@ss')}`,
  });
  expect(await key({ LODE_MODEL_PASSAGE_PREFIX: 'passage: ' })).not.toBe(plain);
  expect(endpoint.texts.at(-1)).toMatch(/^passage: /);
  endpoint.dimensions = 8;
  expect(await key({})).not.toBe(plain);
});

test.each([
  ['HTTP 401: set LODE_MODEL_KEY', 401],
  ['has the embedding model stand-in', 404],
  ['check your quota', (_, response) => response.writeHead(429).end('{"error":{"code":"insufficient_quota"}}')],
  ['HTTP 500: look in its log', 500],
  ['redirects are not followed', (_, response) => response.writeHead(307, { location: '/v1/embeddings' }).end()],
  ['the connection broke', (_, response) => response.destroy()],
  ['not JSON', (_, response) => response.end('<html>secret')],
  ['no list of vectors', answer(() => null)],
  ['1 vectors for 2 texts', answer((data) => data.slice(1))],
  ['no vector has the index 1', answer(([first]) => [first, first])],
  ['not a list of numbers', every([1, null])],
  ['not a list of numbers', every('AAAA')],
  ['has length 0', every([0, 0])],
  ['has 0 dimensions', every([])],
  ['has 4097 dimensions', every(Array(4097).fill(1))],
  ['changed from 64 to 2 dimensions', every([1, 2])],
])('a failure says "%s", hides secrets and is not retried', async (text, fault) => {
  const embedder = await open({
    ...endpoint.env,
    LODE_MODEL_URL: `${endpoint.url}?k=secret`,
    LODE_MODEL_KEY: 'secret',
  });
  endpoint.fault = fault;
  const message = await unavailable(embedder.passages(['a', 'b'], NEVER));
  expect(message).toContain(text);
  expect(message).not.toContain('secret');
  expect(endpoint.requests).toHaveLength(2);
  endpoint.fault = undefined;
  expect(await embedder.passages(['a', 'b'], NEVER)).toHaveLength(2);
});

test('an endpoint that is down cannot be opened', async () => {
  await endpoint.close();
  expect(await unavailable(open(endpoint.env))).toContain(`${endpoint.url} did not answer (ECONNREFUSED): start it`);
});

test('a request that hangs ends with its signal, or after 30 seconds', async () => {
  const embedder = await open(endpoint.env);
  endpoint.fault = 'hang';
  await expect(embedder.query('a', AbortSignal.timeout(20))).rejects.toMatchObject({ name: 'TimeoutError' });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const message = unavailable(embedder.passages(['a'], NEVER));
  vi.advanceTimersByTime(30_000);
  expect(await message).toContain('no answer for 30 s');
});

test('a text that the server refuses is cut until it is taken, and costs the others nothing', async () => {
  const embedder = await open(endpoint.env);
  const wanted = await embedder.passages(['parse config', 'draw circle', 'write file'], NEVER);
  endpoint.fault = (data, response) =>
    endpoint.requests.at(-1).input.some((text) => text.includes('BAD'))
      ? response.writeHead(400).end()
      : response.end(JSON.stringify({ data }));
  expect(await embedder.passages(['parse config', 'draw circle BAD BAD BAD', 'write file'], NEVER)).toEqual(wanted);
  expect(await embedder.query('write file BAD BAD BAD', NEVER)).toEqual(wanted[2]);
});
