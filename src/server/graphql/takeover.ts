import { type Dataset, listDatasets } from '../../store/catalog.ts';
import type { Store } from '../../store/store.ts';
import { type Claim, hasWorktreeLeft, isWorktreeOf } from '../../workspace/scope/scope.ts';

/**
 * Settles a claim on a dataset that another source made. A worktree inherits the one that was left under its name.
 * `held` is the dataset as it stands, and `takenFrom` the root that loses its dataset because the user named it.
 */
export async function settleClaim(
  store: Store,
  claim: Claim,
): Promise<{ claim: Claim; held?: Dataset; takenFrom?: string }> {
  const [held] = await listDatasets(store, claim.project, claim.dataset);
  if (!held || held.sourceKey === claim.sourceKey) return { claim, held };
  if (isWorktreeOf(claim.dataset, claim.root) && hasWorktreeLeft(held))
    return { claim: { ...claim, takeOver: true }, held };
  return { claim, held, takenFrom: claim.takeOver ? held.root : undefined };
}
