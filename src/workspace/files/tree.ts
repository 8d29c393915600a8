import { lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { remembered } from '../../core/collections.ts';
import { attempt, LodeError } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { isInside, liesInAny } from '../../core/paths.ts';
import { readText } from '../../core/text.ts';
import { counted } from '../../core/wording.ts';
import { commonFolderOf, gitFolderOf, inMainCheckout, worktreeOf } from '../git/worktree.ts';
import { foldersOf, missingGaps } from './coverage.ts';
import { type BorrowedPackages, borrowedPackagesOf, isInstalled } from './installed.ts';
import {
  angularTemplatesIn,
  isBundle,
  isCode,
  isDocument,
  isInput,
  isScript,
  isSetting,
  unsupportedLanguage,
} from './kinds.ts';
import { vendoredLanguage } from './languages.ts';
import { exists, listFiles } from './listing.ts';
import { type SourceSet, SourceSetBuilder } from './source-sets.ts';
import { textKindOf } from './texts.ts';

export const MAX_FILE_BYTES = 4 * 2 ** 20;
const MAX_SOURCES = 200_000;

/** The files of a folder that an index rests on. Paths are sorted, relative to the root, with `/`. */
export interface SourceTree {
  root: string;
  /** The folder that it is a past state of, or else the root. */
  origin: string;
  /** The root, then the other checkouts of it, whose installed packages and indexes it may use. */
  checkouts: string[];
  scripts: string[];
  /** tsconfigs, package.json files and lock files. */
  settings: string[];
  /** The files of the languages that have an indexer. */
  sourceSets: SourceSet[];
  /** Markdown files. */
  documents: string[];
  /** The other text files: templates, configuration, prose, and code that is not indexed. */
  texts: string[];
  /** The configuration among those that git does not track. It may hold anything, so its text is not kept. */
  untracked: Set<string>;
  /** Where a change to any listed file would show. */
  folders: string[];
  /** Every listed file, whatever it holds. */
  listed: string[];
  /** On this process's clock. It tells one listing from another. */
  listedAt: number;
  /** The size of the scripts and other sources. */
  bytes: number;
  borrowed?: BorrowedPackages;
  gaps: Gap[];
}

/** Lists what git would, less `node_modules` and the patterns in `.lodeignore`. `origin` is what a scratch checkout stands for. */
export async function readTree(root: string, origin = root): Promise<SourceTree> {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new LodeError('BAD_INPUT', `${root} is not a folder.`);
  const ignored = readIgnoreFile(root);
  const standings = await listFiles(root);
  const all = [...standings.keys()].filter((file) => !isInstalled(file)).sort();
  const listed = all.filter((file) => !ignored.ignores(file));
  const worktree = worktreeOf(origin);
  const tree: SourceTree = {
    root,
    origin,
    checkouts: [...new Set([root, origin, worktree ? inMainCheckout(worktree, origin) : origin])],
    scripts: [],
    sourceSets: [],
    settings: [],
    documents: [],
    texts: [],
    untracked: new Set(),
    folders: [],
    listed,
    listedAt: performance.now(),
    bytes: 0,
    gaps: [],
  };
  const languages = new Map<string, number>();
  const vendored: string[] = [];
  const isReal = realFolders();
  const statsOf = (file: string): Stats | undefined => {
    const absolute = path.join(root, file);
    return isReal(path.dirname(absolute)) ? attempt(() => lstatSync(absolute)) : undefined;
  };
  const sourceSets = new SourceSetBuilder(all);
  // The code that is indexed may not compile without what is ignored.
  for (const file of all)
    if (ignored.ignores(file) && isInput(file) && !isScript(file) && statsOf(file)?.isFile())
      sourceSets.add(file, () => false);
  // In a new repository or a plain folder, tracking says nothing about a file.
  const tracksAny = all.some((file) => standings.get(file) !== 'untracked');
  const isOutput = liesInAny(sourceSets.outputs());
  const templates = angularTemplatesIn(listed);
  for (const file of listed) {
    const standing = standings.get(file);
    if (standing === 'submodule' || (standing === 'untracked' && isOutput(file))) continue;
    const absolute = path.join(root, file);
    const stats = statsOf(file);
    if (!stats) {
      if (file.includes('\uFFFD') && isCode(file))
        tree.gaps.push({
          code: 'extraction_failed',
          file,
          message: `${file} has a name that is not UTF-8, so it is not indexed. Rename it.`,
        });
      if (file.includes('\uFFFD') && isDocument(file)) tree.documents.push(file);
      continue;
    }
    const language = unsupportedLanguage(file);
    if (stats.isFile()) sourceSets.add(file, () => admit(tree, file, stats.size));
    const kind = stats.isFile() && !isDocument(file) ? textKindOf(file) : undefined;
    if (kind && kind !== 'source') tree.texts.push(file);
    const mayBePrivate = kind === 'configuration' || kind === 'prose';
    if (mayBePrivate && tracksAny && standing === 'untracked') tree.untracked.add(file);
    if (stats.isSymbolicLink()) {
      if (leadsToCodeOutside(root, absolute))
        tree.gaps.push({
          code: 'link_outside_root',
          file,
          message: `${file} links outside the root, so it is not indexed.`,
        });
    } else if (stats.isDirectory()) {
      if (isOwnWorktree(absolute)) continue;
      tree.gaps.push({
        code: 'nested_repository',
        file,
        message: `${file} is a repository of its own. Index it with: lode index ${file}`,
      });
    } else if (!stats.isFile()) continue;
    else if (vendoredLanguage(file)) vendored.push(file);
    else if (language) languages.set(language, (languages.get(language) ?? 0) + 1);
    else if (isSetting(file)) tree.settings.push(file);
    else {
      // MDX is both.
      if (isDocument(file)) tree.documents.push(file);
      if (isScript(file) || templates.has(file)) addScript(tree, file, stats.size);
    }
  }
  tree.sourceSets = sourceSets.found();
  tree.texts = tree.texts.filter((file) => !isOutput(file));
  const { folders, closed } = foldersOf(root, listed);
  tree.folders = folders;
  tree.gaps.push(
    ...(await missingGaps(
      root,
      listed,
      standings,
      closed.filter((folder) => !ignored.ignores(`${folder}/`)),
    )),
  );
  if (sourceCount(tree) > MAX_SOURCES) {
    throw new LodeError(
      'BAD_INPUT',
      `${root} has ${sourceCount(tree)} source files, and the limit is ${MAX_SOURCES}. Index a subfolder, or list folders in .lodeignore.`,
    );
  }
  for (const [language, count] of languages) {
    tree.gaps.push({
      code: 'unsupported_language',
      message: `${count} ${language} ${count === 1 ? 'file is' : 'files are'} not indexed: the language is not supported.`,
    });
  }
  if (vendored.length > 0)
    tree.gaps.push({
      code: 'bundled_file',
      message: `${counted(vendored.length, 'vendored file')}, such as ${vendored[0]}, ${vendored.length === 1 ? 'is' : 'are'} not outlined.`,
    });
  const lender = origin === root ? undefined : (worktree?.main ?? gitFolderOf(origin)?.root);
  return { ...tree, borrowed: borrowedPackagesOf(root, tree.settings, lender) };
}

/** How many files its graph has. */
export function sourceCount({ scripts, sourceSets }: SourceTree): number {
  return sourceSets.reduce((sum, { sources }) => sum + sources.length, scripts.length);
}

/** Tells whether a path is a folder, with no link on the way. git still lists a tracked file whose folder has become something else. */
export function realFolders(): (folder: string) => boolean {
  const known = new Map<string, boolean>();
  return (folder) =>
    remembered(
      known,
      folder,
      () => realPath(folder) === folder && attempt(() => statSync(folder).isDirectory()) === true,
    );
}

/** A linked worktree of the repository around it holds other versions of the same code, so nothing is missing without it. */
function isOwnWorktree(folder: string): boolean {
  return worktreeOf(folder)?.root === folder && commonFolderOf(folder) === commonFolderOf(path.dirname(folder));
}

function addScript(tree: SourceTree, file: string, size: number): void {
  if (isBundle(file)) {
    tree.gaps.push({
      code: 'bundled_file',
      file,
      message: `${file} is a minified or vendored bundle, so it is not indexed.`,
    });
  } else if (admit(tree, file, size)) tree.scripts.push(file);
}

/** Counts a source in, unless it is too large. */
function admit(tree: SourceTree, file: string, size: number): boolean {
  if (size > MAX_FILE_BYTES) {
    const message = `${file} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB, so it is not indexed. If it is generated, list it in .lodeignore.`;
    tree.gaps.push({ code: 'file_too_large', file, message });
    return false;
  }
  tree.bytes += size;
  return true;
}

function readIgnoreFile(root: string): ignore.Ignore {
  const file = path.join(root, '.lodeignore');
  const patterns = ignore({ ignorecase: false, allowRelativePaths: true });
  return exists(file) ? patterns.add(readText(file, 1, (text) => text.replace(/^#.*/gm, ''))) : patterns;
}

function leadsToCodeOutside(root: string, link: string): boolean {
  const target = realPath(link);
  if (target === undefined || isInside(target, root)) return false;
  return isCode(link) || statSync(target).isDirectory();
}

/** Undefined for a dangling link or a loop. */
function realPath(file: string): string | undefined {
  return attempt(() => realpathSync.native(file));
}
