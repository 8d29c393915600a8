import { type Claim, isVacated, isWorktreeOf } from '../scope/scope.ts';
import { listDatasets } from '../store/catalog.ts';
import type { Store } from '../store/store.ts';

/**
 * Settles a claim on a dataset that another source made. A worktree inherits the one that was left under its name.
 * `takenFrom` is the root that loses its dataset because the user named it.
 */
export async function settleClaim(store: Store, claim: Claim): Promise<{ claim: Claim; takenFrom?: string }> {
  const [held] = await listDatasets(store, claim.project, claim.dataset);
  if (!held || held.sourceKey === claim.sourceKey) return { claim };
  if (isWorktreeOf(claim.dataset, claim.root) && isVacated(held)) return { claim: { ...claim, takeOver: true } };
  return { claim, takenFrom: claim.takeOver ? held.root : undefined };
}
