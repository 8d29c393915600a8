import { rmSync } from 'node:fs';
import path from 'node:path';
import { lodeHome } from '../../core/host/home.ts';
import { readState, writeState } from './state-file.ts';

/** Makes `scope` the one that is read from a working directory that belongs to no project. */
export function saveDefault({ project, dataset, root }: SavedScope, env?: NodeJS.ProcessEnv): void {
  writeState(fileIn(lodeHome(env)), { project, dataset, root });
}

interface SavedScope {
  project: string;
  dataset: string;
  root: string;
}

export function readDefault(home: string): SavedScope | undefined {
  return readState<SavedScope>(fileIn(home), ['project', 'dataset', 'root']);
}

export function clearDefault(home: string): void {
  rmSync(fileIn(home), { force: true });
}

/** The warning, if one is due, that a path's scope won over the saved default. */
export function disagreement(saved: SavedScope | undefined, { project, dataset, root }: SavedScope): string[] {
  if (!saved || (saved.project === project && saved.dataset === dataset)) return [];
  return [`Using ${project}/${dataset} for ${root}, not the saved default ${saved.project}/${saved.dataset}.`];
}

function fileIn(home: string): string {
  return path.join(home, 'default-scope.json');
}
