import { expect, onTestFinished, test, vi } from 'vitest';
import { showingProgress } from '../../../src/clients/cli/progress.ts';

test('a service that is too busy to tell its progress is not asked again meanwhile', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const api = { askOptional: vi.fn(() => new Promise(() => {})) };
  await showingProgress(api, { project: 'p', dataset: 'local' }, () => vi.advanceTimersByTimeAsync(60_000));
  expect(api.askOptional).toHaveBeenCalledOnce();
});
