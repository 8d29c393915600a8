import { slices } from '../../../core/collections.ts';
import {
  finishRange,
  listUnembedded,
  PASSAGE,
  pendingRangeOf,
  reuseVectors,
  writeVectors,
} from '../../../store/passages.ts';
import type { Store } from '../../../store/store.ts';
import type { OpenModel } from './model.ts';
import type { Job } from './work-queue.ts';

/** Each commit costs the vector index a segment, and a stop loses no more than this. */
const BATCH = 128;

/**
 * Gives a dataset's passages their vectors, as far as its snapshots have passages. Before each call of the model it
 * yields how many are left.
 */
export async function* embedPassages(
  store: Store,
  job: Pick<Job, 'dataset' | 'isOutdated'>,
  model: OpenModel,
): AsyncGenerator<number> {
  const { dataset } = job;
  const { embedder, space } = model;
  const range = await pendingRangeOf(store, dataset, space);
  if (!range) return;
  // A snapshot that came since the terms were indexed has passages still to come.
  const isWhole = ((await pendingRangeOf(store, dataset, PASSAGE))?.reached ?? range.head) >= range.head;
  const elements = await listUnembedded(store, range);
  let left = elements.length;
  for (const batch of slices(elements, BATCH)) {
    yield left;
    const lacking = await reuseVectors(store, space, batch);
    const vectors = new Map<string, Float32Array>();
    try {
      for (const texts of slices([...new Set(lacking.map(([, embeddingText]) => embeddingText))], embedder.batchSize)) {
        if (vectors.size > 0) yield left - vectors.size;
        for (const [at, vector] of (await model.passages(texts)).entries()) vectors.set(texts[at] as string, vector);
      }
    } finally {
      // What an endpoint has given before it failed is paid for.
      const made = lacking.filter(([, embeddingText]) => vectors.has(embeddingText));
      await writeVectors(
        store,
        space,
        made.map(([element, embeddingText]) => [element, embeddingText, vectors.get(embeddingText) as Float32Array]),
      );
    }
    left -= batch.length;
    // A new snapshot's few passages go before the rest.
    if (left > 0 && job.isOutdated && (await pendingRangeOf(store, dataset, space))?.head !== range.head) return;
  }
  if (isWhole) await finishRange(store, range);
}
