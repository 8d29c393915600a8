import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { isInside } from '../../core/paths.ts';
import { updateHistory } from './history.ts';
import { type FolderIdentity, identityOf, isCopyOnOtherDisk, isSameFolder, placeOf } from './identity.ts';
import { ancestors } from './paths.ts';
import { type Entry, readRegistry, rewrite } from './registry.ts';
import { readDefault, saveDefault } from './saved-default.ts';

/*
 * A project follows its folder. Whichever command notices a move changes the registry, and the service changes its
 * datasets to match before it answers anything.
 */

export interface FolderMove {
  from: string;
  to: string;
}

type Checkout = Entry & { folder: FolderIdentity };

/** The registry, after following what has been moved to one of these folders, or away from it. */
export function followMoves(home: string, folders: readonly string[]): Entry[] {
  let registry = readRegistry(home);
  for (const folder of folders) {
    const found = placeOf(folder);
    const [here, elsewhere] = [true, false].map((isHere) =>
      checkoutsIn(registry).filter(({ root }) => (root === folder) === isHere),
    ) as [Checkout[], Checkout[]];
    const hasLeft = (entry: Checkout): boolean => !isSameFolder(entry.folder, entry.root);
    const arrived =
      elsewhere.find((entry) => isSameFolder(entry.folder, folder, found) && hasLeft(entry)) ??
      elsewhere.find(
        (entry) => here.length === 0 && isCopyOnOtherDisk(entry.folder, folder, found) && isDeleted(entry),
      );
    // Another folder has taken its place, and must not take its project.
    for (const entry of here.filter(hasLeft)) registry = followRename(home, registry, entry);
    if (arrived) registry = move(home, registry, arrived, folder);
  }
  return registry;
}

/** Follows each indexed folder that has been renamed in place, and learns the identity of those that have none yet. */
export function findMoved(home = lodeHome()): void {
  let registry = readRegistry(home);
  for (const entry of checkoutsIn(registry))
    if (!isSameFolder(entry.folder, entry.root)) registry = followRename(home, registry, entry);
  for (const entry of registry.filter(({ folder, mainRoot, attached }) => !(folder || mainRoot || attached))) {
    const folder = identityOf(entry.root);
    if (folder) attempt(() => rewrite(home, { ...entry, folder }));
  }
}

/** The folders that have ever been moved, and are where the registry says. A client in a container may have written a path that means nothing here. */
export function movedFolders(home = lodeHome()): Entry[] {
  return checkoutsIn(readRegistry(home)).filter(
    ({ firstRoot, folder, root }) => firstRoot && isSameFolder(folder, root),
  );
}

/** Where a path is after a move. */
export function movedPath(file: string, { from, to }: Pick<FolderMove, 'from' | 'to'>): string {
  return path.isAbsolute(file) && isInside(file, from) ? path.join(to, path.relative(from, file)) : file;
}

/** Looks beside the folder, and beside each one above it that is gone. */
function followRename(home: string, registry: Entry[], entry: Checkout): Entry[] {
  for (const renamed of ancestors(entry.root).filter((each) => each === entry.root || !placeOf(each))) {
    const parent = path.dirname(renamed);
    const to = (attempt(() => readdirSync(parent, { withFileTypes: true })) ?? [])
      .filter((sibling) => sibling.isDirectory())
      .map(({ name }) => movedPath(entry.root, { from: renamed, to: path.join(parent, name) }))
      .find((root) => isSameFolder(entry.folder, root));
    if (to) return move(home, registry, entry, to);
  }
  return registry;
}

function move(home: string, registry: Entry[], { root: from }: Checkout, to: string): Entry[] {
  const moved = (file: string): string => movedPath(file, { from, to });
  const hasCome = ({ root, folder }: Entry): boolean =>
    isInside(root, from) &&
    (folder ? isSameFolder(folder, moved(root)) || isCopyOnOtherDisk(folder, moved(root)) : existsSync(moved(root)));
  const projects = [
    ...new Set(registry.filter((entry) => entry.folder && hasCome(entry)).map(({ project }) => project)),
  ];
  if (projects.length === 0) return registry;

  const now = new Date().toISOString();
  const changed = registry
    .filter(({ project }) => projects.includes(project))
    .map((entry): Entry => {
      const { root, mainRoot, attached } = entry;
      const named = { ...entry, mainRoot: mainRoot && moved(mainRoot) };
      if (!hasCome(entry)) return named;
      return {
        ...named,
        root: moved(root),
        folder: entry.folder && identityOf(moved(root)),
        attached: attached && { ...attached, location: moved(attached.location), identity: moved(attached.identity) },
        firstRoot: entry.firstRoot ?? (entry.folder && root),
        hasMoved: true,
        // It comes before what was once indexed in the place that it has come to.
        indexedAt: registry.some((other) => other.root === moved(root)) ? now : entry.indexedAt,
      };
    });
  // A sandbox may keep this process from writing to the home. The scope is right all the same.
  attempt(() => {
    for (const entry of changed) rewrite(home, entry);
    if (changed.some(({ lastUsed }) => lastUsed)) updateHistory(home);
    const saved = readDefault(home);
    if (saved && projects.includes(saved.project))
      saveDefault({ ...saved, root: moved(saved.root) }, { LODE_HOME: home });
  });
  return [...changed, ...registry.filter(({ project }) => !projects.includes(project))].sort(
    (a, b) => Date.parse(b.indexedAt) - Date.parse(a.indexedAt),
  );
}

/** A folder on a disk that is unplugged is gone too, but what is left above it is then on another device. */
function isDeleted({ root, folder }: Checkout): boolean {
  return !placeOf(root) && ancestors(root).map(placeOf).find(Boolean)?.device === folder.device;
}

function checkoutsIn(registry: readonly Entry[]): Checkout[] {
  return registry.filter((entry): entry is Checkout => entry.folder !== undefined);
}
