import { existsSync } from 'node:fs';
import path from 'node:path';
import { type DatasetKey, listDatasets } from '../store/catalog.ts';
import type { Store } from '../store/store.ts';
import { inMainCheckout, worktreeOf } from '../workspace/git/worktree.ts';
import { type Claim, isManualDataset, localDataset, sourceKey } from '../workspace/scope/scope.ts';

/** The dataset for a worktree's to lie over: that of its main checkout, which `index` makes if there is none yet. */
export async function baseFor(
  store: Store,
  claim: Claim,
  index: (main: Claim) => Promise<DatasetKey | undefined>,
): Promise<DatasetKey | undefined> {
  const worktree = worktreeOf(claim.root);
  if (!worktree || isManualDataset(claim.dataset)) return undefined;
  const root = inMainCheckout(worktree, claim.root);
  const main = { ...claim, root, dataset: localDataset(), sourceKey: sourceKey(root), takeOver: false };
  const bases = (await listDatasets(store, claim.project)).filter(
    (each) => each.sourceKey === main.sourceKey && each.head && each.file === null && !each.base,
  );
  // A bare repository has no files of its own.
  const canIndex = claim.dataset !== main.dataset && existsSync(path.join(worktree.main, '.git')) && existsSync(root);
  return bases.find(({ name }) => name === main.dataset) ?? bases[0] ?? (canIndex ? index(main) : undefined);
}
