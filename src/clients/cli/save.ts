import { once } from 'node:events';
import { type BigIntStats, chmodSync, createWriteStream, existsSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { attempt, errorCode, LodeError, reasonOf } from '../../core/errors.ts';
import { Draft } from '../../core/host/draft.ts';
import { targetOf } from '../../core/host/replace-files.ts';

/** Replaces a file only once all of it is written, by default gzipped if its name says so. A place that cannot be written fails first. */
export async function save(
  output: string,
  produce: () => Promise<Iterable<Uint8Array> | AsyncIterable<Uint8Array>>,
  { durable = false, gzip = output.endsWith('.gz') } = {},
): Promise<void> {
  if (isStandardOutput(output)) return pipeline(await produce(), process.stdout);
  if (output === '') throw new LodeError('BAD_INPUT', '-o needs the name of a file, or - for standard output.');
  const existing = statsOf(output);
  if (isFolder(output)) throw new LodeError('BAD_INPUT', `${output} is a folder. Name the file to write.`);
  // A device or pipe is written to, and can be neither replaced nor flushed.
  const isFile = existing?.isFile() ?? true;
  const draft = new Draft(attempt(() => targetOf(output)) ?? output);
  const mode = existing && Number(existing.mode);
  const file = createWriteStream(isFile ? draft.path : output, {
    highWaterMark: 2 ** 22,
    flush: durable && isFile,
    mode,
  });
  await once(file, 'open').catch((error) => {
    throw new LodeError('BAD_INPUT', `Cannot write ${output}: ${reasonOf(error)}.`);
  });
  try {
    // The umask has cut the mode that it was made with.
    if (isFile && mode) attempt(() => chmodSync(draft.path, mode));
    const content = await produce();
    await (gzip ? pipeline(content, createGzip(), file) : pipeline(content, file));
    if (!isFile) return;
    draft.publish();
    if (durable) await flushFolder(path.dirname(draft.file));
  } finally {
    file.destroy();
    draft.discard();
  }
}

/** Words the failure of a download that the service cut off. */
export function explainBreak(error: unknown): never {
  if (errorCode(error) !== 'ECONNRESET') throw error;
  throw new LodeError('UNAVAILABLE', 'The service broke off, so no file was written. Its log may have the cause.');
}

/** A file's name is on the disk only once its folder is. Windows cannot open a folder. */
async function flushFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

export function isStandardOutput(output: string): boolean {
  return output === '-' || output === '/dev/stdout';
}

/** Whether it is one, or is spelled as one. */
export function isFolder(output: string): boolean {
  return output.endsWith('/') || output.endsWith(path.sep) || statsOf(output)?.isDirectory() === true;
}

/** In full precision, as Windows' file numbers do not fit a float. */
export function statsOf(file: string | undefined): BigIntStats | undefined {
  return file !== undefined && existsSync(file) ? statSync(file, { bigint: true }) : undefined;
}
