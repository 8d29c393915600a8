import type { ChildProcess } from 'node:child_process';
import { LodeError } from '../../core/errors.ts';
import { afterAwake } from '../../core/timing.ts';

/** Enough to check out a very large commit on a slow disk. */
const LIMIT_MINUTES = 15;

/** Waits for a git that works on this machine, and kills one that hangs, as it would hold its dataset for good. */
export function inTime<T>(child: ChildProcess, folder: string, end: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = afterAwake(LIMIT_MINUTES * 60, () => {
      child.kill('SIGKILL');
      reject(new LodeError('UNAVAILABLE', `git did not end within ${LIMIT_MINUTES} minutes in ${folder}. Try again.`));
    });
    end.then(resolve, reject).finally(timer.stop);
  });
}
