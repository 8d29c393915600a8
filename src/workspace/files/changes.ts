import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../core/errors.ts';
import { GAPS } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';
import { gitFolderOf } from '../git/worktree.ts';
import { readDocument } from './document.ts';
import { inLender, packageFolders, packagesIn } from './installed.ts';
import { isCode, isDocument } from './kinds.ts';
import { installsOf } from './source-sets.ts';
import { readTree, type SourceTree } from './tree.ts';

// A file system's clock ticks coarsely, so a stamp this young could survive another edit.
const SETTLE_MS = 25;
/** What npm, pnpm and Yarn rewrite when they install. */
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];

const TEXT_INPUT = 'text://';

/** In place of the hash or stamp of a file that was saved during a run. It has to be compared again. */
export const SAVED = 'changing';
/** In place of the hash of a file that is missing or closed to us. */
export const UNREADABLE = 'unreadable';

/** An input that stands for the way in which mentions are found. Raise it, and all files are scanned again. */
export const MENTIONS_VERSION = [textInput(''), '3'] as const;

/** A folder at one moment. */
export interface SourceState {
  tree: SourceTree;
  /** The hash of each source, setting and Markdown file, and of what is installed. */
  inputs: Map<string, string>;
  /** What `stat` said of each source and Markdown file when it was hashed. */
  stamps: Map<string, string>;
  /** Where a change to any of that would show. */
  folders: string[];
}

/** Tells what a folder's inputs are now, for the price of a `stat` of each file and folder when nothing has changed. */
export class SourceMonitor {
  private listed: { tree: SourceTree; folders: string[]; installs: [name: string, folder: string][] } | undefined;
  /** The stamps of whatever can change the listing: folders and ignore files. */
  private listing = new Map<string, string>();
  private hashes = new Map<string, { stamp: string; hash: string }>();

  constructor(
    private readonly root: string,
    private readonly origin?: string,
  ) {}

  /** `relist` also notices ignore rules from outside the root. */
  async read({ relist = false } = {}): Promise<SourceState> {
    const isOutdated = relist || [...this.listing].some(([file, stamp]) => stamp === '' || stampOf(file) !== stamp);
    const { tree, folders, installs } = (!isOutdated && this.listed) || (await this.list());
    const hashes: typeof this.hashes = new Map();
    const state: SourceState = { tree, inputs: new Map(), stamps: new Map(), folders: [...folders] };
    state.inputs.set(...MENTIONS_VERSION);
    const addInput = (name: string, stamp: string, hash: () => string): void => {
      const known = this.hashes.get(name);
      const entry = stamp !== '' && known?.stamp === stamp ? known : { stamp, hash: hash() };
      hashes.set(name, entry);
      state.inputs.set(name, entry.hash);
    };
    const sources = [...tree.scripts, ...tree.sourceSets.flatMap((sourceSet) => sourceSet.sources)];
    const settings = [...tree.settings, ...tree.sourceSets.flatMap((sourceSet) => sourceSet.settings)];
    for (const files of [sources, settings, tree.documents]) {
      for (const file of files) {
        const absolute = `${this.root}${path.sep}${file}`;
        const stamp = stampOf(absolute);
        addInput(file, stamp, () => (files === tree.documents ? readDocument(absolute).hash : hashOf(absolute)));
        if (files !== settings) state.stamps.set(file, stamp);
      }
    }
    for (const file of tree.texts) {
      const absolute = `${this.root}${path.sep}${file}`;
      addInput(textInput(file), stampOf(absolute), () => readDocument(absolute).hash);
      if (tree.untracked.has(file)) state.inputs.set(textInput(file), `${state.inputs.get(textInput(file))} untracked`);
    }
    for (const [name, folder] of installs.filter(([, folder]) => existsSync(folder))) {
      const stamps = ['.', '@types', ...INSTALL_RECORDS].map((file) => stampOf(path.join(folder, file)));
      addInput(name, stamps.includes('') ? '' : stamps.join(), () => hashOfInstalled(folder));
      state.folders.push(folder);
    }
    for (const [name, folder] of tree.sourceSets.flatMap((sourceSet) => [...installsOf(sourceSet, tree.checkouts)])) {
      addInput(name, stampOf(folder), () => hashOfPackages(folder));
      state.folders.push(attempt(() => statSync(folder).isFile()) ? path.dirname(folder) : folder);
    }
    // A file that cannot be indexed may still call what is.
    for (const { file, code, message } of tree.gaps)
      if (file !== undefined && GAPS[code].hides === 'references') state.inputs.set(file, message);
    this.hashes = hashes;
    return state;
  }

  /** A state after which any write shows in `savedSince`, unless the file is being written all the time. */
  async readSettled(): Promise<SourceState> {
    const state = await this.read();
    if (![...state.stamps.values()].includes('')) return state;
    await sleep(SETTLE_MS);
    return this.read();
  }

  /** The sources and Markdown files that may have been written since a state was read, even with the same text. */
  savedSince({ stamps }: SourceState): string[] {
    const isSaved = (file: string, stamp: string): boolean =>
      stamp === '' || stampOf(`${this.root}${path.sep}${file}`) !== stamp;
    return [...stamps].filter(([file, stamp]) => isSaved(file, stamp)).map(([file]) => file);
  }

  private async list(): Promise<NonNullable<typeof this.listed>> {
    const started = Date.now();
    const tree = await readTree(this.root, this.origin);
    const { folders } = tree;
    const rules = ['.lodeignore', ...tree.listed.filter((file) => path.basename(file) === '.gitignore')];
    const names = packageFolders(this.root, tree.settings);
    // A checkout stops borrowing packages when some are installed in its own `node_modules`.
    const others = [...rules, ...(tree.borrowed ? names : [])].map((file) => path.join(this.root, file));
    // Adding a file to git decides whether its text is kept.
    const gitFolder = tree.untracked.size > 0 ? gitFolderOf(this.root)?.path : undefined;
    if (gitFolder) others.push(path.join(gitFolder, 'index'));
    this.listing = new Map([...folders, ...others].map((file) => [file, stampOf(file, started)]));
    this.listed = {
      tree,
      folders,
      installs: names.map((name) => [name, inLender(tree.borrowed, path.join(this.root, name))]),
    };
    return this.listed;
  }
}

/** The files that were added, edited or deleted between two sets of inputs. */
export function changedFiles(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  const changed = [...before.keys()].filter((file) => !after.has(file));
  for (const [file, hash] of after) if (before.get(file) !== hash) changed.push(file);
  return changed.sort();
}

/** The name of a text file among the inputs. It may be there under its own name too, as a setting. */
export function textInput(file: string): string {
  return TEXT_INPUT + file;
}

/** The file of an input that is there for its text. Any other is there because the code's graph rests on it. */
export function documentOfInput(name: string): string | undefined {
  if (name.startsWith(TEXT_INPUT)) return name.slice(TEXT_INPUT.length);
  return isDocument(name) && !isCode(name) && !path.isAbsolute(name) ? name : undefined;
}

/** Stands in for the hashes of files that are too big, or too many, to read again. One that changed after `since` never matches. */
export function stampsOf(files: Iterable<string>, since = Number.POSITIVE_INFINITY): Map<string, string> {
  return new Map(
    [...files].map((file) => {
      const stats = existsSync(file) ? statSync(file) : undefined;
      return [file, !stats ? 'missing' : stats.ctimeMs > since + 1 ? SAVED : `${stats.mtimeMs} ${stats.size}`];
    }),
  );
}

/** Empty if the file may have changed since `now` without its stamp showing it. */
export function stampOf(file: string, now = Date.now()): string {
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

export function hashOf(file: string): string {
  return attempt(() => digest(readFileSync(file))) ?? UNREADABLE;
}

/** Of a folder whose entries are named after packages and their versions. Caches there have names like `__cache__`. */
export function hashOfPackages(folder: string): string {
  const stats = attempt(() => statSync(folder));
  if (stats?.isFile()) return digest(`${stats.size} ${stats.mtimeMs}`);
  const names = packagesIn(folder).filter((name) => !name.startsWith('__'));
  return digest(names.sort().join());
}

function hashOfInstalled(folder: string): string {
  const names = [...packagesIn(folder), ...packagesIn(path.join(folder, '@types'))];
  return digest([...names.sort(), ...INSTALL_RECORDS.map((file) => hashOf(path.join(folder, file)))].join());
}
