import { existsSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../base/errors.ts';
import { lodeHome } from '../base/home.ts';
import { projectId } from './ids.ts';
import { checkName, localDataset } from './names.ts';
import { ancestors, realFolder } from './paths.ts';
import { type Entry, readRegistry } from './registry.ts';
import { readSettings, type Settings } from './settings.ts';

/**
 * What reading and indexing have in common: the root and names that follow from explicit names, an override or the
 * path, in that order. `ownRoot` makes the folder the root, whatever lies above it.
 */
export function locate(request: ScopeRequest, { ownRoot = false } = {}): Place {
  if (request.project !== undefined) checkName(request.project, 'The project name');
  if (request.dataset !== undefined) checkName(request.dataset, 'The dataset name');
  const folder = realFolder(request.path);
  const settings = readSettings(folder, request.env);
  const { override } = settings;
  const named = request.project ?? override?.project;
  if (named === undefined && !settings.enabled) {
    throw new LodeError(
      'BAD_INPUT',
      `Automatic scopes are off (${settings.enabledBy}). Name a project with --project.`,
    );
  }

  const registry = readRegistry(lodeHome(request.env));
  const above = ancestors(folder);
  const folders = override ? above.slice(0, above.indexOf(override.folder) + 1) : above;
  const indexed = registry.filter((entry) => folders.includes(entry.root) && stillApplies(entry, request.env));
  const anchor =
    folders.find((root) => indexed.some((entry) => entry.root === root && entry.project === request.project)) ??
    folders.find((root) => indexed.some((entry) => entry.root === root)) ??
    folders.find((root) => existsSync(path.join(root, '.git'))) ??
    override?.folder;
  const root = ownRoot ? folder : (anchor ?? folder);

  // Indexing a folder once under other names must not redirect plain commands, so automatic names are preferred.
  const here = indexed.filter((entry) => entry.root === root);
  const known = here.find((entry) => entry.namedBy === 'path') ?? here[0];
  const warnings = [...settings.warnings];
  const project = named ?? known?.project ?? freeId(root, settings.hashLength, registry, warnings);

  const asked = request.dataset ?? (project === override?.project ? override.dataset : undefined);
  const wanted = asked ?? localDataset();
  const own = registry.filter((entry) => entry.root === root && entry.project === project);
  const remembered = own.find((entry) => entry.wanted === wanted) ?? (asked === undefined ? own[0] : undefined);

  let namedBy = known?.namedBy ?? 'path';
  if (named !== undefined) namedBy = request.project === undefined ? 'override' : 'user';
  return {
    project,
    dataset: request.dataset ?? remembered?.dataset ?? wanted,
    source: named === undefined && request.dataset === undefined ? 'detected' : 'override',
    root,
    warnings,
    namedBy,
    wanted: remembered?.wanted ?? wanted,
    remembered: remembered !== undefined,
    anchored: anchor !== undefined,
    settings,
    registry,
  };
}

export interface ScopeRequest {
  /** The folder or file that the user named. Without it, the working directory. */
  path?: string;
  project?: string;
  dataset?: string;
  env?: NodeJS.ProcessEnv;
}

export interface Place extends Pick<Entry, 'project' | 'dataset' | 'root' | 'namedBy' | 'wanted'> {
  source: 'override' | 'detected';
  warnings: string[];
  /** Whether the dataset's name comes from an earlier index of this root. */
  remembered: boolean;
  /** Whether an indexed root, a git root or an override says that the folder is part of a project. */
  anchored: boolean;
  settings: Settings;
  registry: Entry[];
}

/** With one-character hashes a folder has few ids, and all of them can be taken. */
const MAX_ATTEMPTS = 100;

/** The root's first id that is neither another registered root's nor among those that the service `refused`. */
export function freeId(
  root: string,
  hashLength: number,
  registry: Entry[],
  warnings: string[],
  refused: string[] = [],
): string {
  const others = registry.filter((entry) => entry.namedBy === 'path' && entry.root !== root);
  const taken = new Set([...refused, ...others.map((entry) => entry.project)]);
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const id = projectId(root, hashLength, attempt);
    if (taken.has(id)) continue;
    const lost = refused.at(-1) ?? (attempt > 1 ? projectId(root, hashLength) : undefined);
    if (lost) warnings.push(`The project id ${lost} belongs to another folder, so ${root} gets ${id}.`);
    return id;
  }
  throw new LodeError(
    'PROJECT_TAKEN',
    `Every project id tried for ${root} belongs to another folder. Raise hashLength, or name a project with --project.`,
  );
}

/** A name that came from an override goes away with the override. */
function stillApplies(entry: Entry, env?: NodeJS.ProcessEnv): boolean {
  return entry.namedBy !== 'override' || readSettings(entry.root, env).override?.project === entry.project;
}
