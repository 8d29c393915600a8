import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LodeError } from '../../../src/core/errors.ts';
import { WorkQueue } from '../../../src/query/search/background/work-queue.ts';
import { startEndpoint } from '../../support/endpoint.ts';
import { NEVER, open, unavailable } from './support.ts';

let endpoint: Awaited<ReturnType<typeof startEndpoint>>;
beforeEach(async () => {
  endpoint = await startEndpoint();
});
afterEach(() => {
  vi.useRealTimers();
  return endpoint.close();
});

/** Has the endpoint refuse its next requests with these statuses and headers. Gives the times at which they all came. */
function refuse(...refusals) {
  const times = [];
  endpoint.fault = (data, response) => {
    times.push(Date.now());
    const refusal = refusals.shift();
    if (refusal) response.writeHead(...refusal).end();
    else response.end(JSON.stringify({ data }));
  };
  return times;
}

test('a request is sent again after the wait that the endpoint names, or after one of our own', async () => {
  const embedder = await open(endpoint.env);
  const times = refuse([429], [429, { 'retry-after': '0.3' }], [503, { 'retry-after': new Date(0).toUTCString() }]);
  expect(await embedder.passages(['a', 'b'], NEVER)).toHaveLength(2);
  expect(times).toHaveLength(4);
  // A timer may fire a moment early by the clock.
  expect(times[1] - times[0]).toBeGreaterThan(990);
  expect(times[2] - times[1]).toBeGreaterThan(290);
});

test('during a long wait nothing is sent, not even by a model that is opened anew', async () => {
  const embedder = await open(endpoint.env);
  const times = refuse([429, { 'retry-after': '3600' }]);
  for (const ask of [() => embedder.passages(['a'], NEVER), () => embedder.query('a', NEVER), () => open(endpoint.env)])
    expect(await unavailable(ask())).toContain('rate limit');
  expect(times).toHaveLength(1);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  expect(await embedder.passages(['a'], NEVER)).toHaveLength(1);
});

test('an endpoint that always refuses is given up, and a wait ends with its signal', async () => {
  const embedder = await open(endpoint.env);
  const times = refuse(...Array(7).fill([429, { 'retry-after': '0' }]), [429, { 'retry-after': '100' }]);
  expect(await unavailable(embedder.passages(['a'], NEVER))).toContain('rate limit');
  expect(times).toHaveLength(7);
  await expect(embedder.passages(['a'], AbortSignal.timeout(200))).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('the pause after a failed run doubles, until a run makes progress', async () => {
  vi.useFakeTimers({ now: 0 });
  const starts = [];
  const work = async (job) => {
    job.hasAdvanced = starts.push(Date.now() / 1000) === 3;
    if (starts.length < 5) throw new LodeError('UNAVAILABLE', 'Refused.');
  };
  await new WorkQueue(work, NEVER, () => {}).add({ project: 'p', name: 'local', scope: 'p' });
  await vi.runAllTimersAsync();
  expect(starts).toEqual([0, 30, 90, 120, 180]);
});
