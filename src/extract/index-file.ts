import path from 'node:path';
import type { FileGraph, Graph, Summary } from '../core/graph/model.ts';
import { readIndexFile } from './formats/read.ts';
import { graphOfSot } from './kloc/read.ts';
import { mapFiles } from './scip/map.ts';
import { withSyntax } from './syntax/of-index.ts';

/** An index that some other tool, or `lode map`, has written. */
export interface IndexSource {
  file: string;
  /** KLOC's calls data, where it is not beside the index. */
  calls?: string;
}

/** The graph of an index in any form. */
export async function graphOfFile(source: IndexSource): Promise<Graph> {
  const files: FileGraph[] = [];
  const mapping = filesOfIndex(source);
  for (let next = await mapping.next(); ; next = await mapping.next()) {
    if (next.done) return { files, gaps: next.value.gaps, packages: next.value.packages, texts: next.value.texts };
    files.push(next.value);
  }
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
  return { ...(yield* withSyntax(read.index) ?? mapFiles(read.index)), inputs: [...read.inputs, ...beside] };
}
