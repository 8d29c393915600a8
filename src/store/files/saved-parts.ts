import { attempt } from '../../core/errors.ts';
import type { FileGraph, GraphNode, NodeId } from '../../core/graph/model.ts';
import { type GraphPart, type GraphParts, type KeyKind, PartsIndex } from '../../core/graph/parts.ts';
import type { GraphFiles } from './graph-files.ts';

/** The saved graphs of some files, and which of them a question has to read. */
export class SavedParts {
  /** By file. */
  readonly keys = new Map<string, string>();
  private readonly index = new PartsIndex();
  /** Those that the index lacks, as an index that nobody asks is not worth making. */
  private unindexed: string[] = [];

  constructor(private readonly files: GraphFiles) {}

  add(file: string, key: string): void {
    this.keys.set(file, key);
    this.unindexed.push(file);
  }

  whole(file: string): GraphParts {
    return this.files.read(this.keys.get(file) as string, 'keys', 'declarations', 'references', 'bodies', 'text');
  }

  /** Nothing, for a file that has no graph. */
  read(file: string, part: GraphPart | 'text'): Partial<FileGraph> {
    const key = this.keys.get(file);
    return key === undefined ? {} : JSON.parse(this.files.read(key, part)[part]);
  }

  declaring(ids: readonly NodeId[]): string[] {
    return ids.flatMap((id) => this.find('declares', [id])[0] ?? []);
  }

  pointingAt(nodes: readonly GraphNode[]): string[] {
    return this.find(
      'pointsAt',
      nodes.map(({ id }) => id),
    );
  }

  find(kind: KeyKind, values: readonly string[]): string[] {
    // All are read even if one fails, so that all the damaged ones are deleted.
    this.unindexed = this.unindexed.filter((file) => {
      const { keys } = attempt(() => this.files.read(this.keys.get(file) as string, 'keys')) ?? {};
      if (keys !== undefined) this.index.add(file, keys);
      return keys === undefined;
    });
    if (this.unindexed.length > 0) throw new Error(`The saved graph of ${this.unindexed[0]} cannot be read.`);
    return values.flatMap((value) => this.index.find(kind, value));
  }
}
