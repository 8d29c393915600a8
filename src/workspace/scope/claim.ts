import { statSync } from 'node:fs';
import { LodeError, reasonOf } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import type { Scope } from './find.ts';
import { updateHistory } from './history.ts';
import { sha256, sourceKey } from './ids.ts';
import { freeId, locate, type ScopeRequest } from './locate.ts';
import { ownDataset } from './names.ts';
import { realFolder } from './paths.ts';
import { type Entry, readRegistry, register, unregister } from './registry.ts';
import { clearDefault, disagreement, readDefault } from './saved-default.ts';
import { mainRootOf } from './worktrees.ts';

/**
 * Chooses where a folder is indexed. Only the service knows which names are free, so `attempt` runs again with other
 * names for as long as it throws PROJECT_TAKEN or DATASET_TAKEN. The names that succeed are remembered for `findScope`.
 */
export async function claimScope<T>(
  request: ScopeRequest,
  attempt: (claim: Claim) => Promise<T>,
  { ownRoot = namesAnotherFolder(request.path) } = {},
): Promise<{ scope: Scope; result: T }> {
  const place = locate(request, { ownRoot });
  const { root, mainRoot, worktree, source, namedBy, wanted, settings, warnings } = place;
  const fixed = {
    root,
    pathHash: namedBy === 'path' && settings.verifyCollisions ? sha256(place.namedAfter) : null,
    sourceKey: sourceKey(root),
    takeOver: request.dataset !== undefined || place.hasMoved,
  };
  let { project, dataset } = place;
  const refusedProjects: string[] = [];
  let refusedDatasets = 0;
  let result: T;

  for (;;) {
    try {
      result = await attempt({ project, dataset, ...fixed });
      break;
    } catch (error) {
      const code = error instanceof LodeError ? error.code : undefined;
      if (code === 'PROJECT_TAKEN' && namedBy === 'path') {
        refusedProjects.push(project);
        project = freeId(mainRoot ?? root, settings.hashLength, place.registry, warnings, refusedProjects);
        dataset = wanted;
      } else if (code === 'DATASET_TAKEN' && !fixed.takeOver && refusedDatasets < MAX_DATASET_RETRIES) {
        const taken = dataset;
        dataset = ownDataset(wanted, fixed.sourceKey, ++refusedDatasets);
        if (dataset === taken) dataset = ownDataset(wanted, fixed.sourceKey, ++refusedDatasets);
        warnings.push(
          `The dataset ${taken} of ${project} belongs to another folder or machine, so ${root} gets ${dataset}.`,
        );
      } else {
        throw error;
      }
    }
  }

  const home = lodeHome(request.env);
  try {
    register(home, { root, mainRoot, worktree, project, dataset, namedBy, wanted }, { inHistory: settings.autoSave });
    if (settings.autoSave) updateHistory(home);
  } catch (error) {
    // The work is done. A sandbox may reach the service and still not write to the home.
    warnings.push(
      `${home} could not note this folder's names (${reasonOf(error)}), so other commands may need --project and --dataset.`,
    );
  }
  if (request.project === undefined && request.dataset === undefined) {
    warnings.push(...disagreement(readDefault(home), { root, project, dataset }));
  }
  return { scope: { project, dataset, source, root, warnings }, result };
}

export interface Claim {
  project: string;
  dataset: string;
  root: string;
  /**
   * The SHA-256 in hex of the root, or for a worktree of the main checkout's, which the project stores. Null for a named
   * project, or with collision checks off.
   */
  pathHash: string | null;
  /** Identifies this root on this machine. The dataset stores it. */
  sourceKey: string;
  /** The dataset follows this source even if another one made it, as the user named it or its folder has moved here. */
  takeOver: boolean;
}

export const MAX_DATASET_RETRIES = 5;

function namesAnotherFolder(named: string | undefined): boolean {
  if (named === undefined) return false;
  const folder = realFolder(named);
  return statSync(named).isDirectory() && !isWorkingDirectory(folder);
}

function isWorkingDirectory(folder: string): boolean {
  try {
    return folder === realFolder();
  } catch {
    // A deleted working directory is no reason to refuse a folder that was named in full.
    return false;
  }
}

/** Whether this home has indexed a root, or the main checkout of the worktree that it lies in. */
export function isRegistered(root: string): boolean {
  const roots = [root, mainRootOf(root)];
  return readRegistry(lodeHome()).some((entry) => !entry.attached && roots.includes(entry.root));
}

/** The folders of this machine that a project was indexed from. */
export function rootsOf(project: string): string[] {
  return readRegistry(lodeHome()).flatMap((entry) => (entry.project === project && !entry.attached ? entry.root : []));
}

/**
 * Drops what this home remembers of a removed dataset or, without `dataset`, of a whole project. With `keepsWay`, the
 * project's last folder goes on leading to it, as it still has observations or other datasets.
 */
export function forgetScope(
  removed: { project: string; dataset?: string; env?: NodeJS.ProcessEnv },
  { keepsWay = false } = {},
): void {
  const home = lodeHome(removed.env);
  const matches = (scope: { project: string; dataset: string }) =>
    scope.project === removed.project && (removed.dataset === undefined || scope.dataset === removed.dataset);

  const registry = readRegistry(home);
  const isCheckout = ({ mainRoot, attached }: Entry): boolean => !(mainRoot || attached);
  const isOnlyWay = (entry: Entry): boolean =>
    isCheckout(entry) &&
    !registry.some((other) => other !== entry && other.project === entry.project && isCheckout(other));
  const entries = registry.filter((entry) => matches(entry) && !(keepsWay && isOnlyWay(entry)));
  for (const entry of entries) unregister(home, entry);
  if (entries.some((entry) => entry.lastUsed)) updateHistory(home);

  const saved = readDefault(home);
  if (saved && matches(saved)) clearDefault(home);
}
