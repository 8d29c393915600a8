import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { LodeError, messageOf } from '../../core/errors.ts';
import { gitCommand, gitProgram } from './git.ts';
import { inTime } from './time-limit.ts';

/** Feeds git its input, and gives what it prints as bytes. A failure must stop the work. */
export async function pipe(
  root: string,
  args: string[],
  input?: string[] | AsyncIterable<string | Buffer>,
): Promise<Buffer> {
  const { argv, env } = await gitCommand(root, args);
  const child = spawn(gitProgram(), argv, {
    env,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const feeding = input && child.stdin ? pipeline(input, child.stdin) : undefined;
  const [output, errors, [status], fed] = await Promise.all([
    buffer(child.stdout as Readable),
    text(child.stderr as Readable),
    inTime(child, root, once(child, 'close')),
    feeding?.catch((error) => (error.code === 'EPIPE' ? undefined : messageOf(error))),
  ]);
  if (status === 0 && !fed) return output;
  throw new LodeError('REFUSED', `git ${args[0]} failed in ${root}: ${fed ?? errors.trim()}`);
}
