import { lodeHome } from '../../core/host/home.ts';
import { updateHistory } from './history.ts';
import { readRegistry, unregister } from './registry.ts';
import { clearDefault, readDefault } from './saved-default.ts';

/** Drops what this home remembers of a removed dataset or, without `dataset`, of a whole project. */
export function forgetScope(removed: { project: string; dataset?: string; env?: NodeJS.ProcessEnv }): void {
  const home = lodeHome(removed.env);
  const matches = (scope: { project: string; dataset: string }) =>
    scope.project === removed.project && (removed.dataset === undefined || scope.dataset === removed.dataset);

  const entries = readRegistry(home).filter(matches);
  for (const entry of entries) unregister(home, entry);
  if (entries.some((entry) => entry.lastUsed)) updateHistory(home);

  const saved = readDefault(home);
  if (saved && matches(saved)) clearDefault(home);
}
