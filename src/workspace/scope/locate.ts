import { existsSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { inMainCheckout } from '../git/worktree.ts';
import { projectId } from './ids.ts';
import { followMoves } from './moves.ts';
import { checkName, localDataset, worktreeDataset } from './names.ts';
import { ancestors, realFolder } from './paths.ts';
import type { Entry } from './registry.ts';
import type { Settings } from './settings.ts';
import { isStillThere, mainRootOf, settingsOf, worktreeAround } from './worktrees.ts';

/**
 * What reading and indexing have in common: the root and names that follow from explicit names, an override or the
 * path, in that order. `ownRoot` makes the folder the root, whatever lies above it. In a linked worktree nothing
 * above the worktree counts, and a folder counts as indexed if its counterpart in the main checkout is.
 */
export function locate(request: ScopeRequest, { ownRoot = false } = {}): Place {
  if (request.project !== undefined) checkName(request.project, 'The project name');
  if (request.dataset !== undefined) checkName(request.dataset, 'The dataset name');
  const folder = realFolder(request.path);
  const around = worktreeAround(folder);
  const checkouts = [folder, ...(around ? [inMainCheckout(around, folder)] : [])];
  const entries = followMoves(lodeHome(request.env), checkouts.flatMap(ancestors));
  const registry = entries.filter((entry) => !entry.attached);
  const above = upTo(ancestors(folder), around?.root);
  // A folder that was indexed by itself keeps its project, even if a worktree has since been made in its place.
  const isOrdinary = registry.some(
    (entry) => !entry.mainRoot && above.includes(entry.root) && stillApplies(entry, request.env),
  );
  const worktree = isOrdinary ? undefined : around;
  const settings = settingsOf(folder, worktree, request.env);
  const { override } = settings;
  const named = request.project ?? override?.project;
  if (named === undefined && !settings.enabled) {
    throw new LodeError(
      'BAD_INPUT',
      `Automatic scopes are off (${settings.enabledBy}). Name a project with --project.`,
    );
  }

  const indexedAt = (root: string | undefined): Entry[] =>
    registry.filter((entry) => entry.root === root && stillApplies(entry, request.env));
  const folders = upTo(above, override?.folder);
  const indexed = folders.flatMap((root) =>
    [...indexedAt(root), ...indexedAt(worktree && inMainCheckout(worktree, root))].map(({ project }) => ({
      root,
      project,
    })),
  );
  const anchor =
    (indexed.find(({ project }) => project === request.project) ?? indexed[0])?.root ??
    folders.find((root) => existsSync(path.join(root, '.git'))) ??
    override?.folder;
  const root = ownRoot ? folder : (anchor ?? folder);
  const mainRoot = worktree && mainRootOf(root);

  // Indexing a folder once under other names must not redirect plain commands, so automatic names are preferred.
  const here = [...indexedAt(root), ...indexedAt(mainRoot)];
  const known =
    here.find((entry) => entry.namedBy === 'path') ??
    here[0] ??
    registry.find((entry) => entry.namedBy === 'path' && entry.mainRoot === (mainRoot ?? root));
  const warnings = [...settings.warnings];
  const automatic = (collected: string[]): string => freeId(mainRoot ?? root, settings.hashLength, registry, collected);
  const project = named ?? known?.project ?? automatic(warnings);

  // An override's dataset is the main checkout's.
  const asked = request.dataset ?? (project === override?.project && !mainRoot ? override.dataset : undefined);
  const wanted = asked ?? (worktree && mainRoot ? worktreeDataset(worktree.name) : localDataset());
  const own = registry.filter(
    (entry) => entry.root === root && entry.mainRoot === mainRoot && entry.project === project && isStillThere(entry),
  );
  const remembered = own.find((entry) => entry.wanted === wanted) ?? (asked === undefined ? own[0] : undefined);
  const isOfMain =
    mainRoot !== undefined &&
    (here.some((entry) => entry.project === project) ||
      project === (override?.project ?? known?.project ?? automatic([])));

  let namedBy = known?.namedBy ?? 'path';
  if (named !== undefined) namedBy = request.project === undefined ? 'override' : 'user';
  return {
    project,
    dataset: request.dataset ?? remembered?.dataset ?? wanted,
    source: named === undefined && request.dataset === undefined ? 'detected' : 'override',
    root,
    mainRoot,
    worktree: mainRoot && worktree?.name,
    warnings,
    namedBy,
    wanted: remembered?.wanted ?? wanted,
    isMember: remembered !== undefined || isOfMain,
    namedAfter: here.find((entry) => entry.project === project && entry.firstRoot)?.firstRoot ?? mainRoot ?? root,
    hasMoved: remembered?.hasMoved ?? false,
    anchored: anchor !== undefined,
    settings,
    registry: entries,
  };
}

export interface ScopeRequest {
  /** The folder or file that the user named. Without it, the working directory. */
  path?: string;
  project?: string;
  dataset?: string;
  env?: NodeJS.ProcessEnv;
}

export interface Place
  extends Pick<Entry, 'project' | 'dataset' | 'root' | 'mainRoot' | 'worktree' | 'namedBy' | 'wanted'> {
  source: 'override' | 'detected';
  warnings: string[];
  /** Whether this root was indexed into the project, or is a worktree of a checkout that belongs to it. */
  isMember: boolean;
  /** The path that an automatic id was made from. */
  namedAfter: string;
  hasMoved: boolean;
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
  const others = registry.filter((entry) => entry.namedBy === 'path' && (entry.mainRoot ?? entry.root) !== root);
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

/** A name that came from an override goes away with the override, and a worktree's with the worktree. */
function stillApplies({ root, mainRoot, namedBy, project }: Entry, env?: NodeJS.ProcessEnv): boolean {
  if (mainRoot !== undefined && mainRoot !== mainRootOf(root)) return false;
  if (namedBy !== 'override') return true;
  return settingsOf(root, mainRoot === undefined ? undefined : worktreeAround(root), env).override?.project === project;
}

/** The folders as far as `last`, or all if it is not among them. */
function upTo(folders: string[], last: string | undefined): string[] {
  return last !== undefined && folders.includes(last) ? folders.slice(0, folders.indexOf(last) + 1) : folders;
}
