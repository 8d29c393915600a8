import type { IndexSource } from '../extract/index-file.ts';
import type { Dataset } from '../store/catalog.ts';
import type { Services } from './context.ts';
import type { Answering, ScopeChoice } from './select.ts';

/** The chosen dataset, after indexing whatever has changed in its source. A worktree gets a dataset of its own. */
export async function refresh({ heads, monitors, indexer }: Services, choice: ScopeChoice): Promise<Answering> {
  const dataset = await heads.read(choice);
  const { project, name, root, sourceKey, head, standsInFor } = dataset;
  if (!standsInFor && (!head || (await monitors.freshness(dataset, head)).freshness !== 'STALE_WITH_RISK'))
    return dataset;
  const claim = { project, dataset: standsInFor ?? name, root, sourceKey, pathHash: null, takeOver: false };
  await indexer.index(claim, indexSourceOf(dataset));
  return heads.read(choice);
}

/** The index file that a dataset was last read from, if it was not extracted from its folder. */
export function indexSourceOf({ file, calls }: Dataset): IndexSource | undefined {
  return file === null ? undefined : { file, calls: calls ?? undefined };
}
