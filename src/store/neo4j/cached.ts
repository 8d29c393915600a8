import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LodeError, reasonOf } from '../../core/errors.ts';
import { rename } from '../../core/host/files.ts';
import { tryLock } from '../../core/host/lock.ts';
import type { DatabaseOptions } from './open.ts';

const DRAFT_PREFIX = 'download-';

/** Works in a scratch folder, and gives the folder in it that is to be kept. */
type Fill = (draft: string) => Promise<string>;

/** Makes a folder of the cache, unless it is there. It exists only when whole. */
export async function ensureCached(folder: string, context: Required<DatabaseOptions>, fill: Fill): Promise<void> {
  const { cache } = context;
  try {
    while (!fs.existsSync(folder)) {
      fs.mkdirSync(cache, { recursive: true });
      // One at a time, as two Mavens that fetch the same file can damage their shared repository.
      const lock = tryLock(path.join(cache, 'download.lock'));
      if (!lock) {
        context.onProgress('Waiting for another download');
        await sleep(500, undefined, { signal: context.signal });
        continue;
      }
      try {
        if (!fs.existsSync(folder)) await fillDraft(folder, cache, fill);
      } finally {
        lock.release();
      }
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new LodeError(
      'UNAVAILABLE',
      `Cannot write to ${cache} (${reasonOf(error)}). Make room there, or set LODE_CACHE to a folder of yours.`,
    );
  }
}

async function fillDraft(folder: string, cache: string, fill: Fill): Promise<void> {
  const draft = fs.mkdtempSync(path.join(cache, DRAFT_PREFIX));
  try {
    const made = await fill(draft);
    fs.mkdirSync(path.dirname(folder), { recursive: true });
    rename(made, folder);
  } catch (error) {
    // Containers that share a cache cannot see each other's lock, so one of them may have finished first.
    if (!fs.existsSync(folder)) throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true, maxRetries: 3 });
  }
  for (const abandoned of fs.readdirSync(cache).filter((name) => name.startsWith(DRAFT_PREFIX))) {
    fs.rmSync(path.join(cache, abandoned), { recursive: true, force: true });
  }
}
