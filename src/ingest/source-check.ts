import { existsSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { remembered } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import type { Gap, GapCode } from '../core/graph/gaps.ts';
import type { TextFile } from '../core/graph/mentions.ts';
import { readTextFile } from '../extract/texts/text-file.ts';
import type { SourceCheck } from '../query/view.ts';
import type { Dataset } from '../store/catalog.ts';
import {
  changedFiles,
  documentOfInput,
  hashOf,
  MENTIONS_VERSION,
  SourceMonitor,
  type SourceState,
  stampsOf,
  textInput,
} from '../workspace/files/changes.ts';
import { isInstalled } from '../workspace/files/installed.ts';
import { textKindOf } from '../workspace/files/texts.ts';
import { type Worktree, worktreeOf } from '../workspace/git/worktree.ts';
import { isManualDataset } from '../workspace/scope/scope.ts';
import { indexCommand } from './advice.ts';
import { isSingleFile } from './single-file.ts';

const KEPT = 32;

/** What a comparison needs to know of a dataset. */
export type CheckedDataset = Pick<Dataset, 'project' | 'name' | 'root' | 'file'> & { standsInFor?: string };

/** Compares folders on this machine with what they held when they were read. It needs no database. */
export class SourceChecker {
  private readonly monitors = new LRUCache<string, SourceMonitor>({
    max: KEPT,
    memoMethod: (root) => new SourceMonitor(root),
  });
  private readonly scans = new LRUCache<string, TextFile>({ max: 5000 });

  of(root: string): SourceMonitor {
    return this.monitors.memo(root);
  }

  /** A changed text file as it is now. Every question asks until the next index. */
  private scanned({ tree, inputs }: SourceState, file: string): TextFile {
    const key = `${tree.root}\0${file}\0${inputs.get(textInput(file)) ?? inputs.get(file)}`;
    return remembered(this.scans, key, () => ({ file, mentions: readTextFile(tree, file).mentions })) as TextFile;
  }

  /** `indexed` has the hash of each input as it was. */
  async compare(dataset: CheckedDataset, indexed: Map<string, string>): Promise<SourceCheck> {
    try {
      // What the extraction reported by itself has absolute paths.
      const stamps = stampsOf([...indexed.keys()].filter((file) => path.isAbsolute(file)));
      const state = dataset.file ? undefined : await this.of(dataset.root).read();
      const now = new Map([...(state?.inputs ?? []), ...stamps]);
      const base = dataset.file ? path.dirname(dataset.file) : dataset.root;
      const worktree = dataset.standsInFor === undefined ? undefined : worktreeOf(dataset.root);
      // A single file is also among the inputs under the name of its copy.
      const before = dataset.file ? new Map([...indexed].filter(([file]) => stamps.has(file))) : indexed;
      const files = worktree ? changedInWorktree(worktree, indexed, now) : changedFiles(before, now);
      // A new file can show under both kinds of path.
      const changed = [
        ...new Set(
          files
            .filter((file) => documentOfInput(file) === undefined)
            .map((file) => (path.isAbsolute(file) ? path.relative(base, file).replaceAll(path.sep, '/') : file)),
        ),
      ];
      const command = isManualDataset(dataset.name) ? indexCommand(dataset) : 'lode index';
      const fix =
        dataset.file && !isSingleFile(dataset.name, dataset.file)
          ? `Make ${path.basename(dataset.file)} again if need be, then run: ${command}`
          : `Run: ${command}`;
      const gapsOf = (code: GapCode, files: string[]): Gap[] =>
        files.map((file) => {
          const isUnread = code === 'stale_document' && !indexed.has(file) && !indexed.has(textInput(file));
          return {
            code,
            file,
            message: `${file} ${isUnread ? 'is not indexed yet' : 'has changed since it was indexed'}. ${fix}`,
          };
        });
      const texts = files.flatMap((name) => documentOfInput(name) || []);
      const mentioning = texts.filter((file) => state?.inputs.has(file) || state?.inputs.has(textInput(file)));
      return {
        freshness: changed.length === 0 ? 'FRESH' : 'STALE_WITH_RISK',
        gaps: gapsOf('stale', changed),
        documents: gapsOf('stale_document', texts),
        newMentions: () =>
          state && indexed.has(MENTIONS_VERSION[0])
            ? mentioning.filter((file) => textKindOf(file) !== 'prose').map((file) => this.scanned(state, file))
            : [],
      };
    } catch (error) {
      if (!(error instanceof LodeError)) throw error;
      return {
        freshness: 'STALE_WITH_RISK',
        gaps: [{ code: 'stale', message: `The source cannot be checked: ${error.message}` }],
      };
    }
  }
}

/**
 * How a worktree differs from its main checkout's snapshot. The absolute inputs are the main checkout's files, known only
 * by their stamps, so the worktree's copies are compared with those files while the stamps hold.
 */
function changedInWorktree({ root, main }: Worktree, indexed: Map<string, string>, now: Map<string, string>): string[] {
  const changed = new Set(changedFiles(indexed, now));
  const inMain = path.join(main, path.sep);
  for (const [file, stamp] of indexed) {
    if (!file.startsWith(inMain) || isInstalled(file.slice(inMain.length))) continue;
    const own = path.join(root, file.slice(inMain.length));
    const isOutdated = changed.delete(file);
    if (stamp === 'missing' ? existsSync(own) : isOutdated || hashOf(own) !== hashOf(file)) changed.add(own);
  }
  return [...changed];
}
