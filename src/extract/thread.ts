import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type ErrorCode, errorCode, LodeError } from '../core/errors.ts';
import type { Gap } from '../core/graph/gaps.ts';
import type { Summary } from '../core/graph/model.ts';
import { type GraphParts, sizeOf } from '../core/graph/parts.ts';
import type { TaskControl } from '../core/host/lock.ts';
import { packageFile, reinstalled } from '../core/host/package.ts';
import type { SourceTree } from '../workspace/files/tree.ts';
import type { IndexSource } from './index-file.ts';
import type { RunChoices } from './indexers/run.ts';
import { killAwaited, SHARED, Watchdog } from './watchdog.ts';
import type { Grant, Wishes, WishLine } from './wishes.ts';

/** How many characters of graphs may wait for the loader. */
const BACKLOG = 32 * 2 ** 20;

/** The walk recurses, and generated code nests thousands deep. */
export const THREAD_LIMITS = { stackSizeMb: 64, maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 4096 };

// Tests run this file from `src`, and a thread can only run compiled code.
const ENTRY = packageFile('dist/extract/worker.js');

/** A thread with another release's code could make graphs that this process would store wrongly. */
function ownEntry(): URL {
  const error = reinstalled();
  if (error) throw error;
  return ENTRY;
}

/** `indexersOf` gives no file. It runs the indexers that were put off. */
export type Source = TreeSource | { index: IndexSource } | { indexersOf: SourceTree };

export interface TreeSource extends RunChoices {
  tree: SourceTree;
  since?: PreviousRun;
}

/** An earlier run on a tree. */
export interface PreviousRun {
  incrementalState: Uint8Array;
  /** The scripts edited since, each with the text that it had, or null if that is not certain. Without it, all are extracted. */
  edited?: ReadonlyMap<string, string | null>;
}

export interface ExtractRequest {
  source: Source;
  /** The digest of each file's stored graph. */
  known: ReadonlyMap<string, string>;
  wishLine?: WishLine;
}

/** What the thread is told: to extract, to close a folder's compiler, or to end. */
export type Command = ExtractRequest | { forget: string } | null;

export interface ExtractedFile {
  path: string;
  /** Of its graph or, if that is not whole, one that no other has. */
  digest: string;
  /** False if the declarations that an edit left alone were not extracted again. */
  isWhole: boolean;
  /** Its graph, unless the digest was known. */
  parts?: GraphParts;
}

/** The whole source, the files that were not extracted again included. */
export interface Extracted extends Summary {
  files: number;
  nodes: number;
  edges: number;
  fileGaps: Gap[];
  /** The known files that it no longer has. */
  removed: string[];
  /** The absolute paths of the other files that the graph rests on, such as extended tsconfigs, or an index and its sources. */
  inputs: string[];
  incrementalState?: Uint8Array;
  /** Whether the compiler read scripts that it had not been told were edited. */
  hasReadAll?: boolean;
}

export type Message =
  | { file: ExtractedFile }
  | { step: string }
  | { grant: Grant }
  | { summary: Extracted }
  | { refusal: { code: ErrorCode; message: string } };

/** A thread that extracts, since the compiler's API and the mapper block. It keeps each folder's compiler from one run to the next. */
export class Extractor {
  /** After a failure, or `close`. */
  isClosed = false;
  private readonly shared = new Int32Array(new SharedArrayBuffer(4 * Object.keys(SHARED).length)).fill(
    BACKLOG,
    SHARED.backlog,
    SHARED.backlog + 1,
  );
  private readonly worker = new Worker(ownEntry(), {
    workerData: this.shared,
    execArgv: [],
    // The compiler is a Go program. By default it would take twice what it needs, however much that is.
    env: { GOMEMLIMIT: '2500MiB', ...process.env },
    resourceLimits: THREAD_LIMITS,
  })
    // A failure between runs has no one to tell.
    .on('error', () => {})
    .on('exit', () => {
      this.isClosed = true;
    });

  /** Hands over each file as it is done. One run at a time. */
  async run(
    request: ExtractRequest,
    take: (file: ExtractedFile) => Promise<void>,
    onStep?: TaskControl['onStep'],
    wishes?: Wishes,
  ): Promise<Extracted> {
    const { worker, shared } = this;
    const watchdog = new Watchdog(worker, shared, onStep);
    const { signal } = watchdog;
    const messages = on(worker, 'message', { close: ['exit'], signal } as object) as AsyncIterable<[Message]>;
    let refusal: LodeError | undefined;
    worker.ref();
    const wishLine = wishes?.connect();
    worker.postMessage({ ...request, wishLine }, wishLine && [wishLine.port]);
    try {
      for await (const [message] of messages) {
        if ('summary' in message) return message.summary;
        if ('refusal' in message) {
          refusal = new LodeError(message.refusal.code, message.refusal.message);
          break;
        }
        if ('step' in message) onStep?.(message.step);
        else if ('grant' in message) wishes?.grant(message.grant);
        else {
          await take(message.file);
          Atomics.add(shared, SHARED.backlog, sizeOf(message.file.parts));
          Atomics.notify(shared, SHARED.backlog);
        }
      }
      throw refusal ?? new Error('The extraction thread ended early.');
    } catch (error) {
      // After its own refusal the thread is ready for the next run.
      if (error === refusal) throw error;
      this.close();
      const { source } = request;
      const name = 'index' in source ? source.index.file : ('tree' in source ? source.tree : source.indexersOf).root;
      if (signal.aborted) {
        void worker.terminate();
        throw new LodeError(
          'UNAVAILABLE',
          `The extraction of ${name} hung, and was given up. Index a subfolder, or list generated code in .lodeignore.`,
        );
      }
      if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new LodeError(
        'REFUSED',
        `${name} needs more than 4 GiB to extract. Index a subfolder, or list generated code in .lodeignore.`,
      );
    } finally {
      watchdog.stop();
      worker.unref();
    }
  }

  /** Closes a folder's compiler, after any run that is under way. */
  forget(root: string): void {
    this.worker.postMessage({ forget: root } satisfies Command);
  }

  /** The thread stops within its current file, and ends its compilers and any indexer. */
  close(): void {
    this.isClosed = true;
    Atomics.store(this.shared, SHARED.isStopping, 1);
    Atomics.notify(this.shared, SHARED.backlog);
    killAwaited(this.shared);
    this.worker.postMessage(null);
  }
}

/** One run on a thread of its own. */
export async function extractInThread(
  source: Source,
  known: ExtractRequest['known'],
  take: (file: ExtractedFile) => Promise<void>,
  { signal, onStep }: Partial<TaskControl> = {},
): Promise<Extracted> {
  signal?.throwIfAborted();
  const extractor = new Extractor();
  const close = (): void => extractor.close();
  signal?.addEventListener('abort', close);
  try {
    return await extractor.run({ source, known }, take, onStep);
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
