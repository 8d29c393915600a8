import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { LodeError } from '../../core/errors.ts';
import { countItems } from '../../extract/formats/json-scan.ts';
import { checkLineNesting } from '../graphql/nesting.ts';

/** A line is parsed whole. It holds one file's graph, or some thousands of a backup's records. */
const MAX_LINE = 2 ** 28;
export const MAX_REMOTE_LINE = 2 ** 26;
/** Keys and values in a line. A graph has one for every ten bytes, so it meets the limit on a remote line's length first. */
const MAX_ITEMS = 7_000_000;
/** Graphs shrink about tenfold. */
const MAX_INFLATION = 32;
/** A client that stops sending or reading must not keep a project from being indexed. */
export const STALLED_MS = 120_000;

/** Gives `read` the lines of a gzipped body of at most `maxBytes`. */
export async function withLines<T>(
  request: IncomingMessage,
  maxBytes: number,
  read: (lines: AsyncIterator<string>) => Promise<T>,
): Promise<T> {
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  const text = request.pipe(createGunzip());
  // Reading the next line fails then, and also after an error of its own.
  request.on('error', (error) => text.destroy(error));
  text.on('error', () => {});
  // Counted as they come, since bytes may unpack to nothing, or follow a line that was refused.
  let sent = 0;
  const overflow = new Promise<void>((resolve) =>
    request.on('data', ({ length }: Buffer) => {
      sent += length;
      if (sent <= maxBytes || sent - length > maxBytes) return;
      text.destroy(tooLarge(maxBytes));
      resolve();
    }),
  );
  if (request.destroyed) text.destroy(new Error('The client has left.'));

  async function* chunks(): AsyncGenerator<Buffer> {
    const source: AsyncIterator<Buffer> = text[Symbol.asyncIterator]();
    for (let inflated = 0; ; ) {
      const timer = setTimeout(() => request.destroy(new Error('The client has stalled.')), STALLED_MS);
      const { done, value } = await source.next().finally(() => clearTimeout(timer));
      if (done) return;
      inflated += value.length;
      if (inflated > MAX_INFLATION * maxBytes) throw tooLarge(maxBytes);
      yield value;
    }
  }

  try {
    return await read(linesOf(chunks(), maxBytes === Infinity ? MAX_LINE : MAX_REMOTE_LINE));
  } catch (error) {
    if (error instanceof LodeError && error.code === 'TOO_LARGE') throw error;
    // A client that is still sending would not get to read why it was refused.
    const drained = finished(request.unpipe().resume(), { signal: AbortSignal.timeout(STALLED_MS) }).catch(() => {});
    await Promise.race([drained, overflow]);
    throw sent > maxBytes ? tooLarge(maxBytes) : error;
  } finally {
    text.destroy();
    request.unpipe().resume();
  }
}

function tooLarge(maxBytes: number): LodeError {
  return new LodeError(
    'TOO_LARGE',
    `The service takes up to ${maxBytes.toLocaleString('en-US')} bytes of gzip in one request, and ${MAX_INFLATION} times that unpacked. LODE_UPLOAD_LIMIT sets that there.`,
  );
}

/** `readline` has no limit on a line, and reads a thousand of them ahead. */
export async function* linesOf(bytes: AsyncIterable<Buffer>, maxLine = MAX_LINE): AsyncGenerator<string> {
  let [pieces, length] = [[] as Buffer[], 0];
  for await (let chunk of bytes) {
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n')) {
      yield lineOf([...pieces, chunk.subarray(0, end)]);
      [pieces, length, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > maxLine) throw new LodeError('TOO_LARGE', `A line of the body has over ${maxLine / 2 ** 20} MB.`);
  }
  if (length > 0) yield lineOf(pieces);
}

function lineOf(pieces: Buffer[]): string {
  const bytes = Buffer.concat(pieces);
  checkLineNesting(bytes);
  const line = bytes.toString();
  if (line.length > MAX_ITEMS && countItems(line) > MAX_ITEMS)
    throw new LodeError('TOO_LARGE', `A line of the body has over ${MAX_ITEMS / 1e6} million keys and values.`);
  return line;
}
