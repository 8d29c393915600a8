import path from 'node:path';
import { readIndexFile } from '../formats/read.ts';
import type { FileGraph, Graph, Summary } from '../graph/model.ts';
import { mapFiles, mapIndex } from './scip/map.ts';
import { graphOfSot } from './sot/read.ts';

/** An index that some other tool, or `lode map`, has written. */
export interface IndexSource {
  file: string;
  /** KLOC's calls data, where it is not beside the index. */
  calls?: string;
}

/** The graph of an index in any form. */
export async function graphOfFile({ file, calls }: IndexSource): Promise<{ graph: Graph }> {
  const read = await readIndexFile(file, { calls });
  return { graph: read.type === 'sot' ? graphOfSot(read.sot) : mapIndex(read.index) };
}

/** The same a file at a time. `inputs` are the files that held the index, and the sources beside it that were read. */
export async function* filesOfIndex({
  file,
  calls,
}: IndexSource): AsyncGenerator<FileGraph, Summary & { inputs: string[] }> {
  const read = await readIndexFile(file, { calls });
  if (read.type === 'sot') {
    const { files, ...summary } = graphOfSot(read.sot);
    yield* files;
    return { ...summary, inputs: read.inputs };
  }
  const beside = read.index.documents
    .filter(({ text }) => text !== undefined)
    .map((document) => path.join(path.dirname(file), document.path));
  return { ...(yield* mapFiles(read.index)), inputs: [...read.inputs, ...beside] };
}
