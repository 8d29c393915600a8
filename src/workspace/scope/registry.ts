import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { type FolderIdentity, identityOf, placeOf } from './identity.ts';
import { sha256 } from './ids.ts';
import { readState, writeState } from './state-file.ts';

/**
 * Every indexed root of a home, newest first. Each dataset has a file of its own, so writers need no lock, and a
 * dataset that moves to another root leaves its old one in the same step.
 */
export function readRegistry(home: string): Entry[] {
  const folder = path.join(home, FOLDER);
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readState<Entry>(path.join(folder, name), REQUIRED_KEYS) ?? [])
    .sort((a, b) => Date.parse(b.indexedAt) - Date.parse(a.indexedAt));
}

/** Changes whenever an entry does. */
export function registryStamp(home = lodeHome()): string {
  return `${attempt(() => statSync(path.join(home, FOLDER), { bigint: true, throwIfNoEntry: false })?.mtimeNs)}`;
}

export interface Entry {
  root: string;
  /** For a root in a linked worktree: its counterpart in the main checkout, whose path names the project. */
  mainRoot?: string;
  /** git's name for that worktree, which tells it from a later one in the same folder. */
  worktree?: string;
  project: string;
  dataset: string;
  /** Where the project's name came from. */
  namedBy: 'path' | 'override' | 'user';
  /** The dataset name that was asked for. It differs from `dataset` when another source had it. */
  wanted: string;
  indexedAt: string;
  /** When it was last indexed with `autoSave` on. The history is made from this. */
  lastUsed?: string;
  /** Set for a dataset that was added to another folder's project. Its root then gives no folder a scope. */
  attached?: Attached;
  /** By which the root is known again after a move. A worktree has git's name for that. */
  folder?: FolderIdentity;
  /** Where it was first indexed, if it has moved since. An automatic id was made from that path. */
  firstRoot?: string;
  /** Set from a move until the next index. A remote service knows the old root until then. */
  hasMoved?: boolean;
}

/** What it takes to read such a dataset again. */
export interface Attached {
  kind: 'clone' | 'crawl' | 'path';
  /** An address with no credentials, or an absolute path. */
  location: string;
  /** The same for every way to write the location. */
  identity: string;
  /** The limits that a crawl was given. */
  pages?: number;
  rate?: number;
}

const FOLDER = 'roots';
const REQUIRED_KEYS: (keyof Entry)[] = ['root', 'project', 'dataset', 'namedBy', 'wanted', 'indexedAt'];

export function register(
  home: string,
  entry: Omit<Entry, 'indexedAt' | 'lastUsed'>,
  { inHistory }: { inHistory: boolean },
): void {
  const registry = readRegistry(home);
  const held = registry.find((old) => old.project === entry.project && old.dataset === entry.dataset);
  // To take over the dataset of a folder that is gone is to tell of a move that was not recognised.
  const isMove = held?.folder !== undefined && held.root !== entry.root && !entry.attached && !placeOf(held.root);
  const previous = isMove || held?.root === entry.root ? held : undefined;
  // The order of entries decides between them, so it has to survive a tie or a clock that was set back.
  const newest = Date.parse(registry[0]?.indexedAt ?? '') || 0;
  const indexedAt = new Date(Math.max(Date.now(), newest + 1)).toISOString();
  rewrite(home, {
    ...entry,
    // Spelling out an automatic id with --project does not make it any less the folder's own.
    namedBy: previous?.namedBy === 'path' ? 'path' : entry.namedBy,
    attached: entry.attached ?? previous?.attached,
    folder: entry.mainRoot || entry.attached || previous?.attached ? undefined : identityOf(entry.root),
    firstRoot: previous?.firstRoot ?? (isMove ? held.root : undefined),
    indexedAt,
    lastUsed: inHistory ? indexedAt : previous?.lastUsed,
  });
}

export function rewrite(home: string, entry: Entry): void {
  writeState(fileOf(home, entry), entry);
}

export function unregister(home: string, entry: Entry): void {
  rmSync(fileOf(home, entry), { force: true });
}

function fileOf(home: string, { project, dataset }: Pick<Entry, 'project' | 'dataset'>): string {
  return path.join(home, FOLDER, `${sha256(`${project}\0${dataset}`).slice(0, 32)}.json`);
}
