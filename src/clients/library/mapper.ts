import { realpathSync } from 'node:fs';
import { compareText } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import type { FileGraph, Graph } from '../../core/graph/model.ts';
import { type GraphParts, joinParts } from '../../core/graph/parts.ts';
import { writeSot } from '../../extract/kloc/own/write.ts';
import { withAdvice } from '../../ingest/advice.ts';
import { isIndexFile } from '../../workspace/files/kinds.ts';

/** The graph of a folder, or of a SCIP, KLOC or sot.json file. It needs no service. */
export async function mapSource(source: string, options: MapOptions = {}): Promise<Graph> {
  if (!isIndexFile(source, options.calls)) return graphOfFolder(source, options);
  if (options.allowBuild !== undefined)
    throw new LodeError('BAD_INPUT', '--allow-build goes with a folder, and not with an index file.');
  const { graphOfFile } = await import('../../extract/index-file.ts');
  return graphOfFile({ file: source, calls: options.calls });
}

/** A graph as the bytes of sot.json, in pieces, as the whole may be too long for a string. `sources` adds the files' text. */
export function toSot(graph: Graph, { sources = false }: { sources?: boolean } = {}): Iterable<Uint8Array> {
  return writeSot(graph, { sources });
}

export interface MapOptions {
  /** A SCIP index's calls.json, if it is not beside it. */
  calls?: string;
  /** Lets indexers run the folder's build from now on, as Java and Rust need, or takes that back. */
  allowBuild?: boolean;
  /** Hears of slow steps, such as an indexer's run. */
  onProgress?: (message: string) => void;
  /** Hears how many of a folder's files are done. */
  onFile?: (done: number, total: number) => void;
}

async function graphOfFolder(
  folder: string,
  { allowBuild: isAllowed, onProgress, onFile }: MapOptions,
): Promise<Graph> {
  const [{ readTree, sourceCount }, { extractInThread }, { allowBuild }, { readTextFiles }] = await Promise.all([
    import('../../workspace/files/tree.ts'),
    import('../../extract/thread.ts'),
    import('../../extract/indexers/permission.ts'),
    import('../../extract/texts/text-file.ts'),
  ]);
  const tree = await readTree(realpathSync.native(folder));
  const files: FileGraph[] = [];
  if (isAllowed !== undefined) allowBuild(tree.root, isAllowed);
  const take = async ({ parts }: { parts?: GraphParts }): Promise<void> => {
    files.push(joinParts(parts as GraphParts));
    onFile?.(files.length, sourceCount(tree));
  };
  const { gaps, packages } = await extractInThread({ tree, redo: 'failed' }, new Map(), take, { onStep: onProgress });
  const { texts, gaps: unread } = readTextFiles(tree);
  return {
    files: files.sort((a, b) => compareText(a.path, b.path)),
    gaps: [...withAdvice(gaps), ...unread],
    packages,
    texts,
  };
}
