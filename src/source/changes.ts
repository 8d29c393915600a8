import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { GAP_HIDES } from '../graph/gaps.ts';
import { digest } from '../graph/ids.ts';
import { readTree, type SourceTree } from './tree.ts';

// A file system's clock ticks coarsely, so a stamp this young could survive another edit.
const SETTLE_MS = 50;
/** What npm, pnpm and Yarn rewrite when they install. */
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];

/** Tells what a folder's inputs are now, for the price of a `stat` of each file and folder when nothing has changed. */
export class SourceMonitor {
  private tree: SourceTree | undefined;
  /** The stamps of whatever can change the listing: folders and ignore files. */
  private listing = new Map<string, string>();
  private hashes = new Map<string, { stamp: string; hash: string }>();

  constructor(private readonly root: string) {}

  /** The tree, and the hash of each script and setting in it. `relist` also notices ignore rules from outside the root. */
  async read({ relist = false } = {}): Promise<{ tree: SourceTree; inputs: Map<string, string> }> {
    let { tree } = this;
    if (!tree || relist || [...this.listing].some(([file, stamp]) => stamp === '' || stampOf(file) !== stamp)) {
      const started = Date.now();
      tree = await readTree(this.root);
      this.listing = new Map(watchedPaths(tree).map((file) => [file, stampOf(file, started)]));
      this.tree = tree;
    }
    const hashes: typeof this.hashes = new Map();
    const inputs = new Map<string, string>();
    const note = (name: string, stamp: string, hash: () => string): void => {
      const known = this.hashes.get(name);
      const entry = stamp !== '' && known?.stamp === stamp ? known : { stamp, hash: hash() };
      hashes.set(name, entry);
      inputs.set(name, entry.hash);
    };
    for (const file of [...tree.scripts, ...tree.settings]) {
      const absolute = `${this.root}${path.sep}${file}`;
      note(file, stampOf(absolute), () => hashOf(absolute));
    }
    for (const name of new Set(
      ['package.json', ...tree.settings].map((file) => path.posix.join(file, '../node_modules')),
    )) {
      const folder = path.join(this.root, name);
      if (!existsSync(folder)) continue;
      const stamps = [
        folder,
        path.join(folder, '@types'),
        ...INSTALL_RECORDS.map((file) => path.join(folder, file)),
      ].map((file) => stampOf(file));
      note(name, stamps.includes('') ? '' : stamps.join(), () => hashOfInstalled(folder));
    }
    // A file that cannot be indexed may still call what is.
    for (const { code, file, message } of tree.gaps)
      if (GAP_HIDES[code] === 'references') inputs.set(file ?? `The number of ${message.split(' ')[1]} files`, message);
    this.hashes = hashes;
    return { tree, inputs };
  }
}

/** The files that were added, edited or deleted between two sets of inputs. */
export function changedFiles(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  const changed = [...before.keys()].filter((file) => !after.has(file));
  for (const [file, hash] of after) if (before.get(file) !== hash) changed.push(file);
  return changed.sort();
}

/** Stands in for the hashes of files that are too big, or too many, to read again. One that changed after `since` never matches. */
export function stampsOf(files: Iterable<string>, since = Number.POSITIVE_INFINITY): Map<string, string> {
  return new Map(
    [...files].map((file) => {
      const stats = existsSync(file) ? statSync(file) : undefined;
      return [file, !stats ? 'missing' : stats.ctimeMs > since + 1 ? 'changing' : `${stats.mtimeMs} ${stats.size}`];
    }),
  );
}

/** Empty if the file may have changed since `now` without its stamp showing it. */
function stampOf(file: string, now = Date.now()): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    const { ctimeMs, mtimeMs, size, ino } = stats;
    return Math.abs(now - ctimeMs) < SETTLE_MS || (ctimeMs > now && ctimeMs <= Date.now())
      ? ''
      : `${ctimeMs} ${mtimeMs} ${size} ${ino}`;
  } catch {
    return 'missing';
  }
}

function hashOf(file: string): string {
  try {
    return digest(readFileSync(file));
  } catch {
    return 'unreadable';
  }
}

/** Tools keep caches in `node_modules` too, under names that start with a dot. */
function hashOfInstalled(folder: string): string {
  const names = [...readFolder(folder), ...readFolder(path.join(folder, '@types'))]
    .map(({ name }) => name)
    .filter((name) => !name.startsWith('.'));
  return digest([...names.sort(), ...INSTALL_RECORDS.map((file) => hashOf(path.join(folder, file)))].join());
}

function watchedPaths({ root, listed }: SourceTree): string[] {
  const folders = new Set([root]);
  for (const file of listed) {
    for (let folder = path.dirname(path.join(root, file)); !folders.has(folder); folder = path.dirname(folder))
      folders.add(folder);
  }
  // git lists no empty folder, and a file may yet appear in one. One with files that git does not list is ignored.
  const withFiles = new Set(folders);
  for (const folder of folders) {
    const entries = readFolder(folder);
    if (!withFiles.has(folder) && entries.some((entry) => !entry.isDirectory())) continue;
    for (const entry of entries) {
      if (entry.isDirectory() && entry.name !== '.git' && entry.name !== 'node_modules')
        folders.add(path.join(folder, entry.name));
    }
  }
  const rules = ['.lodeignore', ...listed.filter((file) => path.basename(file) === '.gitignore')];
  return [...folders, ...rules.map((file) => path.join(root, file))];
}

function readFolder(folder: string): { name: string; isDirectory(): boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
