import { isProvisional } from '../../core/graph/gaps.ts';
import type { IndexSource } from '../../extract/index-file.ts';
import type { Monitors } from '../../ingest/freshness.ts';
import type { Dataset } from '../../store/catalog.ts';
import { isHere, isHistoryOf } from '../../workspace/scope/scope.ts';
import type { Services } from '../services.ts';
import { type AnsweringDataset, type ScopeChoice, settleClaim } from './dataset.ts';

/** The chosen dataset, after indexing whatever has changed in its source. A worktree gets a dataset of its own. */
export async function refresh(
  { store, scopeCache, monitors, ingester }: Pick<Services, 'store' | 'scopeCache' | 'monitors' | 'ingester'>,
  choice: ScopeChoice,
): Promise<AnsweringDataset> {
  const behind = async (dataset: AnsweringDataset): Promise<boolean> =>
    dataset.standsInFor !== undefined || isBehind(monitors, dataset);
  const first = await scopeCache.read(choice);
  if (!(await behind(first))) return first;
  await ingester.catchUp(first.project, first.standsInFor ?? first.name, async () => {
    const dataset = await scopeCache.read(choice);
    if (!(await behind(dataset))) return;
    const { project, name, root, standsInFor } = dataset;
    const claim = {
      project,
      dataset: standsInFor ?? name,
      root,
      sourceKey: dataset.sourceKey,
      pathHash: null,
      takeOver: false,
    };
    await ingester.index((await settleClaim(store, claim)).claim, indexSourceOf(dataset), { session: choice.session });
  });
  return scopeCache.read(choice);
}

/** Whether an index on this machine would give a better snapshot. */
async function isBehind(monitors: Monitors, dataset: Dataset): Promise<boolean> {
  const { head } = dataset;
  if (!head || !isHere(dataset) || isHistoryOf(dataset.name)) return false;
  if (head.invalidated !== null || isProvisional(head.gaps)) return true;
  const { freshness, documents = [] } = await monitors.freshness(dataset, head);
  return freshness === 'STALE_WITH_RISK' || documents.length > 0;
}

/** The index file that a dataset was last read from, if it was not extracted from its folder. */
export function indexSourceOf({ file, calls }: Dataset): IndexSource | undefined {
  return file === null ? undefined : { file, calls: calls ?? undefined };
}
