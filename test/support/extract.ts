import type { FileGraph, Graph } from '../../src/core/graph/model.ts';
import type { ScipIndex } from '../../src/extract/formats/scip.ts';
import { mapFiles } from '../../src/extract/scip/map.ts';
import { Compiler, type ScriptSummary } from '../../src/extract/typescript/compiler.ts';
import type { SourceTree } from '../../src/workspace/files/tree.ts';

/** The whole graph of a tree, a file at a time, from a compiler of its own. */
export function* extractTypeScript(tree: SourceTree): Generator<FileGraph, ScriptSummary> {
  const compiler = new Compiler(tree);
  try {
    return yield* compiler.extract(tree);
  } finally {
    compiler.close();
  }
}

/** The whole graph of an index in memory. */
export function mapIndex(index: ScipIndex): Graph {
  const files: FileGraph[] = [];
  const mapping = mapFiles(index);
  for (let next = mapping.next(); ; next = mapping.next()) {
    if (next.done) return { files, ...next.value };
    files.push(next.value);
  }
}
