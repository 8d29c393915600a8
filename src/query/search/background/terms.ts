import { groupBy, slices } from '../../../core/collections.ts';
import { fileIdentity } from '../../../core/graph/ids.ts';
import type { GraphReader } from '../../../core/graph/reader.ts';
import type { Passage } from '../../../core/records/passage.ts';
import { type DatasetKey, type Layer, listSnapshotNumbers } from '../../../store/catalog.ts';
import {
  finishRange,
  listUnread,
  PASSAGE,
  pendingRangeOf,
  readSections,
  type Unread,
  writePassages,
} from '../../../store/passages.ts';
import { clockOf, StoreReader } from '../../../store/reader.ts';
import type { Store } from '../../../store/store.ts';
import { CodePassages, sectionPassage } from '../passage.ts';

/** Each is made on the service's thread in one go. */
const BATCH = 500;
const FILES_AT_ONCE = 16;
const READ_MS = 600_000;

type Made = [element: string, Passage];

/** Gives every published revision of a dataset its passage, newest snapshots first. It yields after each batch. */
export async function* indexTerms(store: Store, dataset: DatasetKey): AsyncGenerator<void> {
  for (;;) {
    const range = await pendingRangeOf(store, dataset, PASSAGE);
    if (!range) return;
    const [unread, numbers] = await Promise.all([
      listUnread(store, range),
      listSnapshotNumbers(store, dataset, range.head),
    ]);
    // Any snapshot that holds a revision says the same of it. One that none holds is about to be swept.
    const holders = groupBy(unread, ([, from, to]) => numbers.findLast((number) => from <= number && number < to) ?? 0);
    holders.delete(0);
    let isWhole = true;
    for (const [at, revisions] of [...holders].sort(([a], [b]) => b - a)) {
      const layer = { dataset, at };
      // Neo4j writes one batch while the next is made.
      let writing = Promise.resolve(true);
      for await (const batch of passagesOf(store, layer, revisions)) {
        isWhole = (await writing) && isWhole;
        writing = writePassages(store, layer, batch);
        writing.catch(() => {});
        yield;
      }
      isWhole = (await writing) && isWhole;
    }
    if (isWhole) await finishRange(store, range);
  }
}

async function* passagesOf(store: Store, layer: Layer, revisions: readonly Unread[]): AsyncGenerator<Made[]> {
  const sections = revisions.filter(([, , , , symbol]) => symbol === null).map(([element]) => element);
  for (const elements of slices(sections, BATCH))
    yield (await readSections(store, elements)).map(([element, { id, file, ...section }]) => [
      element,
      sectionPassage(id, file, section),
    ]);

  const files = groupBy(
    revisions.filter(([, , , file, symbol]) => file !== null && symbol !== null),
    ([, , , file]) => file as string,
  );
  const saved =
    files.size > FILES_AT_ONCE ? await store.snapshotFiles?.readersOfFirst(layer.dataset, layer.at) : undefined;
  const batch: Made[] = [];
  for (const paths of slices([...files.keys()], FILES_AT_ONCE)) {
    const read = await readFiles(saved?.() ?? new StoreReader(store, layer.dataset, layer.at, clockOf(READ_MS)), paths);
    for (const [file, passages] of read) {
      for (const [element, , , , symbol] of files.get(file) ?? []) {
        const passage = passages.of(symbol as string);
        if (passage && batch.push([element, passage]) === BATCH) yield batch.splice(0);
      }
    }
  }
  if (batch.length > 0) yield batch;
}

async function readFiles(reader: GraphReader, files: string[]): Promise<[string, CodePassages][]> {
  const ids = files.map((file) => fileIdentity(file).id);
  const [tops, declarations, texts] = await Promise.all([
    reader.nodes(ids),
    reader.declarationsIn(ids),
    Promise.all(files.map((file) => reader.text(file))),
  ]);
  const nodes = groupBy([...tops, ...declarations], ({ file }) => file);
  return files.map((file, at) => [file, new CodePassages(nodes.get(file) ?? [], texts[at])]);
}
