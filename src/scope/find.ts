import { lodeHome } from '../base/home.ts';
import { locate, type ScopeRequest } from './locate.ts';
import { disagreement, readDefault } from './saved-default.ts';

/** The project and dataset that a command reads. Needs no service and writes nothing. */
export function findScope(request: ScopeRequest = {}): Scope {
  const place = locate(request);
  const { project, source, root, warnings } = place;
  const datasets = place.registry.filter((entry) => entry.project === project);

  if (request.project !== undefined) {
    const chosen = request.dataset !== undefined || place.remembered;
    const dataset = (!chosen && datasets.length === 1 && datasets[0]?.dataset) || place.dataset;
    // A named project can be read from anywhere, so the working directory may have nothing to do with it.
    const indexedFrom = datasets.find((entry) => entry.dataset === dataset)?.root;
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
    const other = datasets.find((entry) => entry.dataset === dataset && entry.root !== root);
    if (other) {
      warnings.push(`${project}/${dataset} was indexed from ${other.root}. Run "lode index" to index ${root} too.`);
    }
  }
  return { project, dataset, source, root, warnings };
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
