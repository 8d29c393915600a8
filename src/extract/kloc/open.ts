import { open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { LodeError } from '../../core/errors.ts';
import { InMemoryReader } from '../../core/graph/in-memory-reader.ts';
import type { Summary } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { summaryOf } from './own/decode.ts';
import { footer, hasOwnHeader, headerOf } from './own/format.ts';
import { LineReader } from './own/line-reader.ts';
import { splitSections } from './own/row-list.ts';

/** The most that Node reads into one buffer. */
const MAX_BYTES = 2 ** 31 - 1;

/**
 * Opens a sot.json for queries. One that is byte for byte as we wrote it is parsed only where a query looks.
 * Any other is read and checked whole.
 */
export async function openSot(file: string): Promise<Summary & { reader: GraphReader }> {
  const bytes = await readIfUntouched(file);
  if (bytes) {
    const sections = splitSections(bytes);
    return { reader: new LineReader(sections), ...summaryOf(sections.gaps.all(), sections.packages.all()) };
  }
  const [{ readIndexFile }, { graphOfSot }] = await Promise.all([import('../formats/read.ts'), import('./read.ts')]);
  const index = await readIndexFile(file);
  if (index.type !== 'sot')
    throw new LodeError('BAD_INPUT', `${file} is an index, not a sot.json. Make one from it with \`lode map\`.`);
  const graph = graphOfSot(index.sot);
  return { reader: new InMemoryReader(graph), gaps: graph.gaps, packages: graph.packages };
}

async function readIfUntouched(file: string): Promise<Buffer | undefined> {
  // The full reader words the failure to open a file.
  const handle = await open(file).catch(() => undefined);
  if (!handle) return undefined;
  try {
    const stats = await handle.stat();
    if (!stats.isFile() || stats.size > MAX_BYTES) return undefined;
    const { length } = headerOf(true);
    const { buffer: start } = await handle.read(Buffer.alloc(length), 0, length, 0);
    if (!hasOwnHeader(start.toString())) return undefined;
    const bytes = await handle.readFile();
    const end = bytes.length - footer(0).length;
    return bytes.toString('utf8', end) === footer(crc32(bytes.subarray(0, end))) ? bytes : undefined;
  } finally {
    await handle.close();
  }
}
