import { readIndexFile } from '../formats/read.ts';
import type { Graph } from '../graph/model.ts';
import { mapIndex } from './scip/map.ts';
import { graphOfSot } from './sot/read.ts';

/** An index that some other tool, or `lode map`, has written. */
export interface IndexSource {
  file: string;
  /** KLOC's calls data, where it is not beside the index. */
  calls?: string;
}

/** The graph of an index in any form, and the files that held the index. */
export async function graphOfFile({ file, calls }: IndexSource): Promise<{ graph: Graph; inputs: string[] }> {
  const read = await readIndexFile(file, { calls });
  return { graph: read.type === 'sot' ? graphOfSot(read.sot) : mapIndex(read.index), inputs: read.inputs };
}
