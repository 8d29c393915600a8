import { slices } from '../../core/collections.ts';
import type { Kept } from '../../core/records/memory.ts';
import type { OpenModel } from '../../query/search/background/model.ts';
import { readVectors, writeVectors } from '../../store/records.ts';
import type { Store } from '../../store/store.ts';
import { passageOf } from './passages.ts';
import type { Shelf } from './record-cache.ts';

const BATCH = 64;

export function vectorKey(space: string, memo: Kept): string {
  return `${space} ${passageOf(memo).hash}`;
}

/** Puts the stored vectors of these memos on the shelf, and gives the memos that have none. */
export async function loadVectors(store: Store, shelf: Shelf, space: string, memos: readonly Kept[]): Promise<Kept[]> {
  const lacking = (): Map<string, Kept> =>
    new Map(memos.map((memo) => [vectorKey(space, memo), memo] as const).filter(([key]) => !shelf.vectors.has(key)));
  const keys = [...lacking().keys()];
  if (keys.length === 0) return [];
  for (const [key, vector] of await readVectors(store, shelf.project, keys)) shelf.vectors.set(key, vector);
  return [...lacking().values()];
}

/** Gives all of a project's memos their vectors. It yields before each call of the model. */
export async function* embedMemos(store: Store, shelf: Shelf, model: OpenModel): AsyncGenerator<void> {
  const { space, embedder } = model;
  const all = (await shelf.read()).filter((memo) => !(memo.kind === 'Commit' && memo.isElsewhere));
  const lacking = await loadVectors(
    store,
    shelf,
    space,
    all.sort((a, b) => b.since - a.since),
  );
  for (const batch of slices(lacking, BATCH)) {
    const made: [key: string, memo: string, Float32Array][] = [];
    for (const memos of slices(batch, embedder.batchSize)) {
      yield;
      const vectors = await model.passages(memos.map((memo) => passageOf(memo).gist || memo.id));
      for (const [at, memo] of memos.entries())
        made.push([vectorKey(space, memo), memo.key, vectors[at] as Float32Array]);
    }
    await writeVectors(store, shelf.project, made);
    for (const [key, , vector] of made) shelf.vectors.set(key, vector);
  }
}
