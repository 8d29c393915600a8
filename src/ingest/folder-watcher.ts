import { type FSWatcher, statSync, watch } from 'node:fs';
import path from 'node:path';
import type { SourceMonitor } from '../workspace/files/changes.ts';
import { isInput } from '../workspace/files/kinds.ts';
import { textKindOf } from '../workspace/files/texts.ts';
import { gitFolderOf } from '../workspace/git/worktree.ts';

/** A run starts once saves have paused this long, or at the latest this long after the first. */
const QUIET_MS = 15;
const LATEST_MS = 2000;
/** How long git may hold its index, as it does while it switches branches, before a run starts anyway. */
const GIT_PATIENCE_MS = 10_000;
/** Between looks at a folder that cannot be watched, and between tries after a failure. */
const POLL_MS = 3000;
const MAX_RETRY_MS = 60_000;

const MATTERS = /\.json$|lock|ignore$|^\.modules\.yaml$|^\.yarn-/;

/**
 * Calls `update` whenever a folder may have changed, and never twice at once. It watches just the folders that the
 * monitor lists, so build output and installed packages cost neither events nor watches.
 */
export class FolderWatcher {
  /** By path and inode, as a folder that is made again is a new one. */
  private readonly watches = new Map<string, FSWatcher>();
  private timer: NodeJS.Timeout | undefined;
  private firstEvent: number | undefined;
  private running: Promise<void> | undefined;
  private retryMs = POLL_MS;
  private isClosed = false;
  private readonly gitFolder: string | undefined;

  constructor(
    readonly root: string,
    private readonly monitor: SourceMonitor,
    private readonly update: () => Promise<void>,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.gitFolder = gitFolderOf(root)?.path;
    this.notice();
  }

  /** Resolves when a run that is under way has ended. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    for (const each of this.watches.values()) each.close();
    await this.running;
  }

  private notice(delayMs = QUIET_MS): void {
    this.firstEvent ??= Date.now();
    if (this.running || this.isClosed) return;
    clearTimeout(this.timer);
    const isOverdue = Date.now() - this.firstEvent > LATEST_MS;
    this.timer = setTimeout(() => this.start(), isOverdue ? 0 : delayMs).unref();
  }

  private start(): void {
    const isGitAtWork = this.gitFolder !== undefined && inodeOf(path.join(this.gitFolder, 'index.lock')) !== undefined;
    if (isGitAtWork && Date.now() - (this.firstEvent ?? 0) < GIT_PATIENCE_MS) {
      this.timer = setTimeout(() => this.start(), QUIET_MS).unref();
      return;
    }
    this.firstEvent = undefined;
    this.running = this.run().then((againMs) => {
      this.running = undefined;
      if (this.firstEvent !== undefined) this.notice();
      else if (againMs !== undefined && !this.isClosed) this.timer = setTimeout(() => this.start(), againMs).unref();
    });
  }

  /** Gives the time after which to run again without an event, if any. */
  private async run(): Promise<number | undefined> {
    try {
      let coverage = 'grown';
      // A file may land in a new folder before that is watched, so the listing is read until it holds still.
      while (coverage === 'grown') coverage = this.cover((await this.monitor.read()).folders);
      if (!this.isClosed) await this.update();
      this.retryMs = POLL_MS;
      return coverage === 'partial' ? POLL_MS : undefined;
    } catch (error) {
      if (!this.isClosed) this.onFailure(error);
      this.retryMs = Math.min(2 * this.retryMs, MAX_RETRY_MS);
      return this.retryMs;
    }
  }

  private cover(folders: readonly string[]): 'whole' | 'grown' | 'partial' {
    const { gitFolder, watches } = this;
    // A commit changes no file, and gives the snapshot one more name.
    const ofGit = gitFolder === undefined ? [] : [gitFolder, path.join(gitFolder, 'logs')];
    const unwanted = new Map(watches);
    let [hasGrown, hasFailed] = [false, false];
    for (const folder of this.isClosed ? [] : [...folders, ...ofGit]) {
      const inode = inodeOf(folder);
      const key = `${inode} ${folder}`;
      if (inode === undefined || unwanted.delete(key) || watches.has(key)) continue;
      const matters = (event: string, name: string): boolean =>
        ofGit.includes(folder)
          ? name === 'HEAD'
          : event === 'rename' ||
            isInput(`${path.basename(folder)}/${name}`) ||
            textKindOf(name) !== undefined ||
            MATTERS.test(name);
      try {
        const added = watch(folder, { persistent: false }, (event, name) => {
          if (name === null || matters(event, name)) this.notice();
        });
        watches.set(
          key,
          added.on('error', () => watches.delete(key) && this.notice()),
        );
        hasGrown = true;
      } catch {
        // The system's limit on watches is reached, or the file system has none.
        hasFailed = true;
      }
    }
    for (const [key, each] of unwanted) watches.delete(key) && each.close();
    return hasFailed ? 'partial' : hasGrown ? 'grown' : 'whole';
  }
}

/** File systems reuse the number at once, so the time of birth goes with it. */
function inodeOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}
