import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { errorCode, messageOf } from '../../core/errors.ts';
import { ANY_RATIO_BYTES, MAX_FILE_BYTES, MAX_UNPACK_RATIO, MAX_UNPACKED_BYTES, MIB } from './limits.ts';
import { Malformed } from './malformed.ts';

const CHUNK_BYTES = MIB;

/** A window on a stream of bytes: readers look at `buffer`, `skip` what they have used and `fill` it again. */
export class Bytes {
  buffer: Buffer = Buffer.alloc(0);
  /** Where `buffer` starts in the stream. */
  offset = 0;

  constructor(private readonly chunks: AsyncGenerator<Buffer>) {}

  /** Makes `buffer` at least this long. False when the stream ends before that. */
  async fill(length: number): Promise<boolean> {
    const parts = [this.buffer];
    let total = this.buffer.length;
    while (total < length) {
      const next = await this.chunks.next();
      if (next.done) break;
      parts.push(next.value);
      total += next.value.length;
    }
    if (parts.length > 1) this.buffer = Buffer.concat(parts, total);
    return total >= length;
  }

  skip(length: number): void {
    this.buffer = this.buffer.subarray(length);
    this.offset += length;
  }

  /** Hands the stream to a reader, and closes it however the reader ends. */
  async use<T>(read: (bytes: Bytes) => Promise<T>): Promise<T> {
    try {
      return await read(this);
    } finally {
      await this.chunks.return(undefined);
    }
  }
}

/** A file's content, unpacked if it is gzipped. */
export function fileBytes(path: string): Bytes {
  return new Bytes(fileChunks(path));
}

/** Refuses an unpacked size, whether declared or counted so far, that no real index has. */
export function checkUnpackedSize(unpacked: number, packed: number): void {
  if (unpacked > MAX_UNPACKED_BYTES) throw new Malformed(`unpacks to more than ${MAX_UNPACKED_BYTES / MIB} MiB`);
  if (unpacked > Math.max(ANY_RATIO_BYTES, packed * MAX_UNPACK_RATIO)) {
    throw new Malformed(`unpacks to more than ${MAX_UNPACK_RATIO} times its size; if you trust it, unpack it first`);
  }
}

async function* fileChunks(path: string): AsyncGenerator<Buffer> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory()) throw new Malformed('is a folder, not a file');
    if (!stats.isFile()) throw new Malformed('is not a regular file');
    if (stats.size > MAX_FILE_BYTES) throw new Malformed(`is larger than ${MAX_FILE_BYTES / MIB} MiB`);
    const gzipped = await isGzipped(path);
    const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
    yield* gzipped ? gunzip(file) : file;
  } catch (error) {
    throw error instanceof Malformed ? error : new Malformed(problemOf(error));
  }
}

async function isGzipped(path: string): Promise<boolean> {
  const head = await buffer(createReadStream(path, { end: 1 }));
  return head[0] === 0x1f && head[1] === 0x8b;
}

async function* gunzip(file: NodeJS.ReadableStream): AsyncGenerator<Buffer> {
  // Room for a few chunks lets zlib's thread work ahead while the reader parses.
  const options = { chunkSize: CHUNK_BYTES, readableHighWaterMark: 2 * CHUNK_BYTES };
  const unpacker = createGunzip(options);
  // A failure of either stream reaches the loop below.
  pipeline(file, unpacker, () => {});
  let unpacked = 0;
  for await (const chunk of unpacker) {
    unpacked += chunk.length;
    checkUnpackedSize(unpacked, unpacker.bytesWritten);
    yield chunk;
  }
}

function problemOf(error: unknown): string {
  const code = errorCode(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'does not exist';
  if (code === 'EACCES' || code === 'EPERM') return 'is not readable: permission denied';
  if (code === 'Z_BUF_ERROR') return 'is truncated: the gzip data ends early';
  return `${code?.startsWith('Z_') ? 'is a damaged gzip file' : 'is not readable'} (${messageOf(error)})`;
}
