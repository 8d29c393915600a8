import { type DatasetKey, hiddenKey, scopesOf } from './catalog.ts';
import { OPEN } from './facts.ts';
import { int, type Store } from './store.ts';

type DependencyRow = [from: string, to: string, validFrom: number, validTo: number];

/** Which files use which in any of a dataset's snapshots. One read serves them all, and costs about as much as one. */
export async function readFileDependencies(
  store: Store,
  dataset: DatasetKey,
  timeoutMs: number,
): Promise<(snapshot: number) => { from: string; to: string }[]> {
  const parameters = {
    scope: dataset.scope,
    scopes: scopesOf(dataset),
    baseSnapshot: int(dataset.base?.snapshot ?? 0),
    hiddenKey: hiddenKey(dataset),
    open: int(OPEN),
  };
  const [row] = await store.read<{ dependencies: DependencyRow[] }>('query/read/file-dependencies', parameters, {
    timeoutMs,
  });
  return (snapshot) =>
    (row?.dependencies ?? [])
      .filter(([, , validFrom, validTo]) => validFrom <= snapshot && snapshot < validTo)
      .map(([from, to]) => ({ from, to }));
}
