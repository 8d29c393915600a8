import { digest } from '../core/graph/ids.ts';
import type { Store } from './store.ts';

/** For each project, a text that differs whenever anything that is stored of it does. */
export async function readRevisions(store: Store): Promise<Map<string, string>> {
  const rows = await store.read<{ project: string; state: unknown }>('store/catalog/revisions', {});
  return new Map(rows.map(({ project, state }) => [project, digest(JSON.stringify(state))]));
}
