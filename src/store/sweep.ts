import { projectLabel } from './catalog.ts';
import type { Lease } from './lease.ts';
import { int } from './store.ts';

const BATCH = 5000;

/**
 * Deletes the facts that dropped snapshots left behind, and counts them. What is dead follows from the surviving snapshots
 * alone, so a sweep that was interrupted just starts again. Edges go first, so that no node drags thousands into its batch.
 */
export async function sweep(lease: Lease, signal?: AbortSignal): Promise<number> {
  const { store, dataset, head } = lease;
  const { scope } = dataset;
  const [due] = await store.read<{ numbers: number[]; baseScope: string | null }>('ingest/upkeep/unswept', { scope });
  if (!due) return 0;

  const gaps = due.numbers.flatMap((number, at) => {
    const previous = due.numbers[at - 1] ?? 0;
    return number > previous + 1 ? [[int(previous), int(number)]] : [];
  });
  const where = { scope, scopes: [scope, due.baseScope ?? scope], label: projectLabel(dataset), head: int(head), gaps };
  let deleted = 0;
  for (const facts of ['edges', 'nodes']) {
    for await (const rows of store.stream<{ element: string }>(`ingest/upkeep/find-dead-${facts}`, where, BATCH)) {
      signal?.throwIfAborted();
      const elements = rows.map(({ element }) => element);
      const [row] = await lease.write(null, (run) =>
        run<{ deleted: number }>(`ingest/upkeep/delete-${facts}`, { elements }),
      );
      deleted += row?.deleted ?? 0;
    }
  }
  await lease.write(null, (run) => run('ingest/upkeep/swept'));
  return deleted;
}
