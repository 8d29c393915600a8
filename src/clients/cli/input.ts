import { createInterface } from 'node:readline/promises';
import type { Readable } from 'node:stream';
import { LodeError } from '../../core/errors.ts';
import { MB } from '../../core/host/disk.ts';
import { textOf } from '../../core/text.ts';

/** By default it may be as large as a request to the service. */
export function readInputText(maxMb = 1): Promise<string> {
  return readStream(process.stdin, 'standard input', maxMb);
}

/** Counts as it reads, since a pipe has no size and may have no end. */
export async function readStream(input: Readable, name: string, maxMb: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    bytes += chunk.length;
    if (bytes > maxMb * MB) throw new LodeError('BAD_INPUT', `Cannot read ${name}: it is over ${maxMb} MB.`);
    chunks.push(chunk);
  }
  return textOf(name, () => Buffer.concat(chunks));
}

/** Asks on the terminal. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
