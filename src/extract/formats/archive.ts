import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf } from '../../core/errors.ts';
import { Bytes, checkUnpackedSize } from './bytes.ts';
import { readCalls } from './json.ts';
import { MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES, MIB } from './limits.ts';
import { Malformed, reading } from './malformed.ts';
import { readProtobuf } from './protobuf.ts';
import type { ScipIndex } from './scip.ts';

/** Reads a .kloc: a ZIP of one `*.scip` and, usually, a `calls.json`. Nothing is written to disk. */
export async function readArchive(bytes: Bytes, file: string): Promise<ScipIndex> {
  if (await bytes.fill(MAX_ARCHIVE_BYTES + 1)) {
    throw new Malformed(`is a ZIP of more than ${MAX_ARCHIVE_BYTES / MIB} MiB; unzip it and name the .scip file`);
  }
  const { zip, entries } = await openZip(bytes.buffer);
  const scip = single(entries, '.scip', (name) => name.endsWith('.scip'));
  const calls = single(entries, 'calls.json', (name) => name === 'calls.json');
  if (!scip) throw new Malformed('is a ZIP without a .scip entry, so not a .kloc archive');
  // The declared sizes can be trusted, since yauzl stops an entry that outgrows its own.
  checkUnpackedSize(scip.uncompressedSize + (calls?.uncompressedSize ?? 0), bytes.buffer.length);

  const read = <T>(entry: Entry, reader: (content: Bytes) => Promise<T>) =>
    reading(`${entry.fileName} in ${file}`, () => new Bytes(entryChunks(zip, entry)).use(reader));
  const index = await read(scip, readProtobuf);
  if (calls) index.calls = await read(calls, (content) => readCalls(content, 'unzip the .scip file alone'));
  return index;
}

async function openZip(buffer: Buffer): Promise<{ zip: ZipFile; entries: Entry[] }> {
  try {
    const zip = await yauzl.fromBufferPromise(buffer, { validateEntrySizes: true });
    if (zip.entryCount > MAX_ARCHIVE_ENTRIES) {
      throw new Malformed(`is a ZIP of more than ${MAX_ARCHIVE_ENTRIES} entries, so not a .kloc archive`);
    }
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    return { zip, entries };
  } catch (error) {
    throw error instanceof Malformed ? error : new Malformed(`is a truncated or damaged ZIP (${messageOf(error)})`);
  }
}

function single(entries: Entry[], what: string, matches: (name: string) => boolean): Entry | undefined {
  const found = entries.filter(({ fileName }) => {
    const name = posix.basename(fileName);
    // macOS adds a "._" twin to each file that it zips.
    return matches(name) && !name.startsWith('._');
  });
  if (found.length > 1) throw new Malformed(`holds ${found.length} ${what} entries, where a .kloc archive has one`);
  return found[0];
}

async function* entryChunks(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0;
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (error) {
    throw new Malformed(`cannot be unpacked (${messageOf(error)})`);
  }
  // yauzl leaves this check to its callers.
  if (checksum !== entry.crc32) throw new Malformed('is damaged: its checksum is wrong');
}
