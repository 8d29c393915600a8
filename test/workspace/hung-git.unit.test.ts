import { expect, onTestFinished, test, vi } from 'vitest';
import { git } from '../../src/workspace/git/git.ts';
import { script, tempFolder } from '../support/processes.ts';

test('a git that hangs is given up', async () => {
  const folder = tempFolder();
  script(folder, 'git', 'exec sleep 600');
  vi.stubEnv('PATH', folder);
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  const outcome = git(folder, 'init').catch((error) => error);
  await vi.advanceTimersByTimeAsync(16 * 60_000);
  expect(await outcome).toMatchObject({ code: 'UNAVAILABLE', message: expect.stringContaining('15 minutes') });
});
