import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IdleGate } from '../../../src/query/search/background/idle-gate.ts';

// Fake timers do not reach this module.
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms, _, { signal } = {}) =>
    new Promise((resolve) => setTimeout(resolve, ms)).then(() => signal?.throwIfAborted()),
}));
afterAll(() => vi.doUnmock('node:timers/promises'));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function waiting({ isIndexing }) {
  const closing = new AbortController();
  const work = { isIndexing, closing, state: 'waiting', idleGate: new IdleGate(() => work.isIndexing, closing.signal) };
  work.idleGate.noteActivity();
  work.idleGate.wait().then(
    () => Object.assign(work, { state: 'running' }),
    () => Object.assign(work, { state: 'stopped' }),
  );
  return work;
}

async function stateAfter(ms, work) {
  await vi.advanceTimersByTimeAsync(ms);
  return work.state;
}

test('work waits for an ingest, however long that takes', async () => {
  const work = waiting({ isIndexing: true });
  expect(await stateAfter(60_000, work)).toBe('waiting');
  work.isIndexing = false;
  expect(await stateAfter(5000, work)).toBe('running');
});

test('queries that never pause delay work, but do not stop it', async () => {
  const work = waiting({ isIndexing: false });
  setInterval(() => work.idleGate.noteActivity(), 10);
  expect(await stateAfter(500, work)).toBe('waiting');
  expect(await stateAfter(30_000, work)).toBe('running');
});

test('a search that waits for work lets it run, until its time is up', async () => {
  const work = waiting({ isIndexing: true });
  const hurried = work.idleGate.hurry(new Promise(() => {}), 1000);
  expect(await stateAfter(1000, work)).toBe('running');
  expect(await hurried).toBeUndefined();
  const next = vi.fn();
  work.idleGate.wait().then(next);
  await vi.advanceTimersByTimeAsync(5000);
  expect(next).not.toHaveBeenCalled();
});

test('closing ends the wait', async () => {
  const work = waiting({ isIndexing: true });
  work.closing.abort();
  expect(await stateAfter(1000, work)).toBe('stopped');
});
