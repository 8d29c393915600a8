import { Neo4jError } from 'neo4j-driver';
import { LodeError } from '../core/errors.ts';
import type { Section } from '../core/graph/document.ts';
import { digest } from '../core/graph/ids.ts';
import type { NodeId } from '../core/graph/model.ts';
import type { Passage } from '../core/records/passage.ts';
import type { DatasetKey, Layer } from './catalog.ts';
import { markedTerms, propertyOf } from './search-corpus.ts';
import { int, type Parameters, type Store } from './store.ts';

/* What search adds to published revisions. It follows from their text alone, so it is written without a lease. */

/** The property that a revision has once it has a passage. */
export const PASSAGE = 'gistHash';

/** The snapshots of a dataset whose revisions may lack a property: those after `reached`, up to `head`. */
export interface PendingRange {
  dataset: DatasetKey;
  property: string;
  reached: number;
  head: number;
  /** The head's, which tells it from the snapshot with that number after a removal. */
  time: number;
}

export type Unread = [element: string, validFrom: number, validTo: number, file: string | null, symbol: NodeId | null];

/** Nothing, if no revision lacks it. */
export async function pendingRangeOf(
  store: Store,
  dataset: DatasetKey,
  property: string,
): Promise<PendingRange | undefined> {
  const [row] = await store.read<PendingRange>('query/search/reached', { scope: dataset.scope, property });
  return row && row.reached < row.head ? { ...row, dataset, property } : undefined;
}

export async function finishRange(store: Store, range: PendingRange): Promise<void> {
  await store.write((run) => run('query/search/set-reached', parametersOf(range)));
}

/** How many revisions of these snapshots lack a property. */
export function countLacking(store: Store, layers: readonly Layer[], property: string): Promise<number> {
  return count(store, 'lacking', layers, { property });
}

export function countRevisions(store: Store, layers: readonly Layer[]): Promise<number> {
  return count(store, 'size', layers, {});
}

export function listUnread(store: Store, range: PendingRange): Promise<Unread[]> {
  return list(store, 'unread', parametersOf(range));
}

export function readSections(
  store: Store,
  elements: readonly string[],
): Promise<[element: string, Pick<Section, 'title' | 'text'> & { id: string; file: string }][]> {
  return list(store, 'section-texts', { elements });
}

/** False if the snapshot that they were read from has been pruned, and so nothing was written. */
export async function writePassages(
  store: Store,
  { dataset, at }: Layer,
  passages: readonly (readonly [element: string, Passage])[],
): Promise<boolean> {
  const rows = passages.map(([element, { id, kind, name, file, generated, terms, embeddingText }]) => {
    const fields = Object.entries(terms).map(([field, list]) => [
      propertyOf(field),
      markedTerms(dataset, list) || null,
    ]);
    const subject = { subjectId: id, subjectKind: kind, subjectName: name, subjectPath: `${file}/` };
    const rest = { generated: generated || null, gist: embeddingText, [PASSAGE]: digest(embeddingText) };
    return [element, { ...Object.fromEntries(fields), ...subject, ...rest }];
  });
  store.checkSpace();
  const written = await store.write((run) =>
    run('query/search/set-passages', { scope: dataset.scope, at: int(at), rows }),
  );
  return written.length > 0;
}

/** Makes sure of a model's vector index, and gives its space: the name of the property that holds its vectors. */
export async function openSpace(store: Store, { id, dimensions }: { id: string; dimensions: number }): Promise<string> {
  const space = `vector_${digest(id.slice(id.lastIndexOf('@'))).slice(0, 12)}`;
  const parameters = { space, model: id, dimensions: int(dimensions) };
  await store.define(['query/search/create-space'], parameters).catch((error) => {
    if (!(error instanceof Neo4jError && /\.Statement\./.test(error.code))) throw error;
    throw new LodeError(
      'UNAVAILABLE',
      'This Neo4j cannot filter inside a vector index. Upgrade it to 2026.08 or newer.',
    );
  });
  await store.write((run) => run('query/search/name-space', parameters));
  await store.read('store/catalog/await-indexes');
  return space;
}

export function listUnembedded(store: Store, range: PendingRange): Promise<string[]> {
  return list(store, 'unembedded', { ...parametersOf(range), space: range.property });
}

/** Copies the vectors that other revisions with the same embedding text have, and gives the passages that are left. */
export async function reuseVectors(
  store: Store,
  space: string,
  elements: readonly string[],
): Promise<[element: string, embeddingText: string][]> {
  store.checkSpace();
  const [row] = await store.write((run) =>
    run<{ found: [string, string][] }>('query/search/reuse-vectors', { space, elements }),
  );
  return row?.found ?? [];
}

export async function writeVectors(
  store: Store,
  space: string,
  vectors: readonly (readonly [element: string, embeddingText: string, Float32Array])[],
): Promise<void> {
  const rows = vectors.map(([element, embeddingText, values]) => [element, embeddingText, [...values]]);
  if (rows.length > 0) await store.write((run) => run('query/search/set-vectors', { space, rows }));
}

function parametersOf({ dataset, property, reached, head, time }: PendingRange): Parameters {
  return { scope: dataset.scope, property, reached: int(reached), head: int(head), time: int(time) };
}

async function list<Item>(store: Store, name: string, parameters: Parameters): Promise<Item[]> {
  return (await store.read<{ found: Item[] }>(`query/search/${name}`, parameters))[0]?.found ?? [];
}

async function count(store: Store, name: string, layers: readonly Layer[], parameters: Parameters): Promise<number> {
  const rows = await Promise.all(
    layers.map(({ dataset, at }) =>
      store.read<{ count: number }>(`query/search/${name}`, { ...parameters, layer: dataset.scope, at: int(at) }),
    ),
  );
  return rows.flat().reduce((sum, row) => sum + row.count, 0);
}
