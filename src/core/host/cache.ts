import fs from 'node:fs';
import path from 'node:path';
import { attempt, errorCode, LodeError, reasonOf } from '../errors.ts';
import { rename } from './draft.ts';
import { type TaskControl, withLock } from './lock.ts';
import { withDeadline } from './network.ts';
import { fetchOutside } from './proxy.ts';

/** Works in an empty scratch folder. It may give a folder in there to be kept in place of the whole. */
// biome-ignore lint/suspicious/noConfusingVoidType: most fills return nothing
type Fill = (scratch: string) => Promise<string | void>;

const UNWRITABLE = ['ENOSPC', 'EDQUOT', 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'];
const STALL_SECONDS = 60;

/** Makes a folder of the cache, unless it is there. It exists only when whole, and one process at a time works on it. */
export async function ensureCached(folder: string, title: string, control: TaskControl, fill: Fill): Promise<void> {
  if (fs.existsSync(folder)) return;
  const parent = path.dirname(folder);
  const hidden = path.join(parent, `.${path.basename(folder)}`);
  try {
    await withLock(`${hidden}.lock`, `Waiting for another download of ${title}`, control, async () => {
      if (!fs.existsSync(folder)) await fillAndPublish(folder, `${hidden}.draft-`, fill);
    });
  } catch (error) {
    if (!UNWRITABLE.includes(errorCode(error) ?? '')) throw error;
    throw new LodeError(
      'UNAVAILABLE',
      `${title} could not be saved in ${parent} (${reasonOf(error)}). Make room there, or set LODE_CACHE to a folder of yours.`,
    );
  }
}

async function fillAndPublish(folder: string, prefix: string, fill: Fill): Promise<void> {
  const parent = path.dirname(folder);
  const scratch = fs.mkdtempSync(prefix);
  try {
    rename((await fill(scratch)) ?? scratch, folder);
  } catch (error) {
    // Containers that share a cache cannot see each other's lock, so one of them may have finished first.
    if (!fs.existsSync(folder)) throw error;
  } finally {
    // Once the folder is there, what killed runs left behind can go too.
    const isDone = fs.existsSync(folder);
    for (const each of fs.readdirSync(parent).map((name) => path.join(parent, name)))
      if (each === scratch || (isDone && each.startsWith(prefix)))
        attempt(() => fs.rmSync(each, { recursive: true, force: true, maxRetries: 3 }));
  }
}

export class HttpError extends Error {
  constructor(
    readonly status: number,
    url: string,
  ) {
    super(`HTTP ${status} for ${path.posix.basename(new URL(url).pathname)}`);
  }
}

/** Saves what an address serves, and gives up if it stalls. Any status but 200 is an HttpError. */
export function download(
  url: string,
  file: string,
  options: { signal: AbortSignal; headers?: Record<string, string>; onChunk?(chunk: Uint8Array): void },
): Promise<void> {
  return withDeadline(STALL_SECONDS, options.signal, async (signal, extend) => {
    const { status, body } = await fetchOutside(url, { signal, headers: options.headers });
    if (status !== 200) throw new HttpError(status, url);
    async function* chunks(): AsyncIterable<Uint8Array> {
      for await (const chunk of body ?? []) {
        extend();
        options.onChunk?.(chunk);
        yield chunk;
      }
    }
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // Flushed, or a power cut could leave an empty file in a folder that looks whole.
    await fs.promises.writeFile(file, chunks(), { flush: true });
  });
}
