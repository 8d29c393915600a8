import { expect, test } from 'vitest';
import { TimeLimit } from '../../../src/server/graphql/time-limit.ts';

test('a read has time while the clock is stopped, and only then', async () => {
  const limit = new TimeLimit({ limits: { timeMs: -1 } } as never);
  const hasTime = () => limit.deadline > Date.now();
  expect([hasTime(), await limit.without(Promise.resolve().then(hasTime)), hasTime()]).toEqual([false, true, false]);
});
