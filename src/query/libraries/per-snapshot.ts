import { remembered } from '../../core/collections.ts';
import type { GraphReader } from '../../core/graph/reader.ts';

/** Makes a read that runs once for each snapshot, and again only if it failed. */
export function perSnapshot<Found>(
  read: (reader: GraphReader) => Promise<Found>,
): (reader: GraphReader) => Promise<Found> {
  const kept = new WeakMap<object, Promise<Found>>();
  return (reader) => {
    const key = reader.snapshotKey ?? reader;
    return remembered(kept, key, () => read(reader)).catch((error) => {
      kept.delete(key);
      throw error;
    });
  };
}
