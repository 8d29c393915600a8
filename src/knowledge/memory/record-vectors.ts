import { slices } from '../../core/collections.ts';
import type { Versioned } from '../../core/records/memory.ts';
import type { OpenModel } from '../../query/search/background/model.ts';
import { readVectors, writeVectors } from '../../store/memory-records.ts';
import type { Store } from '../../store/store.ts';
import type { RecordCache } from './record-cache.ts';
import { passageOf } from './record-passage.ts';

const BATCH = 64;

export function vectorKey(space: string, record: Versioned): string {
  return `${space} ${passageOf(record).hash}`;
}

/** Puts the stored vectors of these records on the record cache, and gives the records that have none. */
export async function loadVectors(
  store: Store,
  cache: RecordCache,
  space: string,
  records: readonly Versioned[],
): Promise<Versioned[]> {
  const lacking = (): Map<string, Versioned> =>
    new Map(
      records.map((record) => [vectorKey(space, record), record] as const).filter(([key]) => !cache.vectors.has(key)),
    );
  const keys = [...lacking().keys()];
  if (keys.length === 0) return [];
  for (const [key, vector] of await readVectors(store, cache.project, keys)) cache.vectors.set(key, vector);
  return [...lacking().values()];
}

/** Gives all of a project's records their vectors. It yields before each call of the model. */
export async function* embedRecords(store: Store, cache: RecordCache, model: OpenModel): AsyncGenerator<void> {
  const { space, embedder } = model;
  const all = (await cache.read()).filter((record) => !(record.kind === 'Commit' && record.isElsewhere));
  const lacking = await loadVectors(
    store,
    cache,
    space,
    all.sort((a, b) => b.since - a.since),
  );
  for (const batch of slices(lacking, BATCH)) {
    const made: [key: string, record: string, Float32Array][] = [];
    for (const records of slices(batch, embedder.batchSize)) {
      yield;
      const vectors = await model.passages(records.map((record) => passageOf(record).embeddingText || record.id));
      for (const [at, record] of records.entries())
        made.push([vectorKey(space, record), record.key, vectors[at] as Float32Array]);
    }
    await writeVectors(store, cache.project, made);
    for (const [key, , vector] of made) cache.vectors.set(key, vector);
  }
}
