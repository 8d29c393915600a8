import { expect, test, vi } from 'vitest';
import { LodeError } from '../../src/core/errors.ts';

test("a LodeError is known across copies of its module, and a user's subclass works as any other", async () => {
  vi.resetModules();
  const { LodeError: Copy } = await import('../../src/core/errors.ts');
  class Own extends LodeError {}
  const errors = [new Copy('REFUSED', 'no'), new Own('REFUSED', 'no'), new Error('no'), null];

  expect(Copy).not.toBe(LodeError);
  expect(errors.map((error) => error instanceof LodeError)).toEqual([true, true, false, false]);
  expect(errors.map((error) => error instanceof Own)).toEqual([false, true, false, false]);
});
