import { lodeHome } from '../../core/host/home.ts';
import { locate, type Place, type ScopeRequest } from './locate.ts';
import { localDataset } from './names.ts';
import type { Entry } from './registry.ts';
import { disagreement, readDefault } from './saved-default.ts';
import { isStillThere } from './worktrees.ts';

/** The project and dataset that a command reads. Needs no service and writes nothing. */
export function findScope(request: ScopeRequest = {}, { ownRoot = false } = {}): Scope {
  const place = locate(request, { ownRoot });
  const { project, source, warnings } = place;
  const datasets = place.registry.filter((entry) => entry.project === project);
  const root = datasets.find((entry) => entry.attached && entry.dataset === request.dataset)?.root ?? place.root;
  // A worktree that has moved, or whose name was used again, is no longer where the registry says.
  const rooted = datasets.filter((entry) => entry.mainRoot === undefined || isStillThere(entry));

  if (request.project !== undefined) {
    const dataset = request.dataset ?? (place.isMember ? place.dataset : usualDataset(datasets, place));
    // A named project can be read from anywhere, so the working directory may have nothing to do with it.
    const indexedFrom = (place.isMember ? rooted : datasets).find((entry) => entry.dataset === dataset)?.root;
    return { project, dataset, source, root: indexedFrom ?? root, warnings };
  }

  const saved = readDefault(lodeHome(request.env));
  if (saved && request.path === undefined && !place.anchored) {
    return request.dataset === undefined
      ? { ...saved, source: 'default', warnings }
      : { ...saved, dataset: request.dataset, source: 'override', warnings };
  }

  const { dataset } = place;
  if (request.dataset === undefined) {
    warnings.push(...disagreement(saved, place));
    const other = rooted.find((entry) => entry.dataset === dataset && entry.root !== root);
    if (other) {
      warnings.push(`${project}/${dataset} was indexed from ${other.root}. Run "lode index" to index ${root} too.`);
    }
  }
  return { project, dataset, source, root, warnings };
}

/** What a project's name means to a folder outside it. Worktrees and added sources count only if there is nothing else. */
function usualDataset(entries: Entry[], { root, mainRoot, dataset }: Place): string {
  const checkouts = entries.filter((entry) => entry.mainRoot === undefined && !entry.attached);
  const [only, second] = checkouts.length > 0 ? checkouts : entries.filter((entry) => entry.mainRoot !== root);
  if (only && !second) return only.dataset;
  return mainRoot === undefined ? dataset : localDataset();
}

export interface Scope {
  project: string;
  dataset: string;
  /** `override` for explicit names and the settings file's overrides, `detected` for a path, else the saved `default`. */
  source: 'override' | 'detected' | 'default';
  /** Absolute, with symlinks resolved. */
  root: string;
  warnings: string[];
}
