import { remembered } from '../../core/collections.ts';
import type { Site } from '../../core/generated/answers.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { Loaders } from '../../query/loaders.ts';

export type Place = Pick<Site, 'file' | 'line' | 'column'>;

const loaders = new WeakMap<GraphReader, Loaders>();
const readers = new WeakMap<object, GraphReader>();

/** A reader lives for one operation, and so do its loaders. */
export function loadersOf(reader: GraphReader): Loaders {
  return remembered(loaders, reader, () => new Loaders(reader));
}

/** Has a node's or site's fields read from the snapshot that it came from, which in `diff` and `history` is not the operation's. */
export function readFrom(reader: GraphReader, node: object): void {
  readers.set(node, reader);
}

export function readerOf(node: GraphNode | Place): GraphReader | undefined {
  return readers.get(node);
}
