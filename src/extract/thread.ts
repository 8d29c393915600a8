import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type ErrorCode, LodeError } from '../base/errors.ts';
import type { Gap } from '../graph/gaps.ts';
import type { NodeId } from '../graph/ids.ts';
import type { Summary } from '../graph/model.ts';
import type { SourceTree } from '../source/tree.ts';

import type { IndexSource } from './index-file.ts';

/** How many characters of graphs may wait for the loader. */
const BACKLOG = 128 * 2 ** 20;

// Tests run this file from `src`, and a thread can only run compiled code.
const ENTRY = new URL('../../dist/extract/worker.js', import.meta.url);

export interface ExtractedFile {
  path: string;
  /** Of its whole graph. */
  digest: string;
  nodes: number;
  edges: number;
  externals: NodeId[];
  gaps: Gap[];
  /** The FileGraph, unless its digest was known. */
  json?: string;
}

export type Source = { tree: SourceTree } | { index: IndexSource };

/** `inputs` are the absolute paths of the other files that the graph rests on: extended tsconfigs, or an index and its sources. */
export type Extracted = Summary & { inputs: string[] };

export interface WorkerInput {
  source: Source;
  known: ReadonlyMap<string, string>;
  /** What is left of the backlog, then whether to stop. */
  room: Int32Array;
}

export type Message =
  { file: ExtractedFile } | { summary: Extracted } | { refusal: { code: ErrorCode; message: string } };

/** Extracts on a thread of its own, since the compiler's API and the mapper block, and hands over each file as it is done. */
export async function extractInThread(
  source: Source,
  known: ReadonlyMap<string, string>,
  take: (file: ExtractedFile) => Promise<void>,
): Promise<Extracted> {
  const room = new Int32Array(new SharedArrayBuffer(8));
  room[0] = BACKLOG;
  const worker = new Worker(ENTRY, {
    workerData: { source, known, room } satisfies WorkerInput,
    execArgv: [],
    // The compiler is a Go program. It collects garbage seldom while it is small, and more as it nears the limit.
    env: { GOGC: '400', GOMEMLIMIT: '1800MiB', ...process.env },
    // The walk recurses, and generated code nests thousands deep.
    resourceLimits: { stackSizeMb: 64, maxYoungGenerationSizeMb: 192, maxOldGenerationSizeMb: 4096 },
  });
  try {
    for await (const [message] of on(worker, 'message', { close: ['exit'] } as object) as AsyncIterable<[Message]>) {
      if ('summary' in message) return message.summary;
      if ('refusal' in message) throw new LodeError(message.refusal.code, message.refusal.message);
      await take(message.file);
      Atomics.add(room, 0, message.file.json?.length ?? 0);
      Atomics.notify(room, 0);
    }
    throw new Error('The extraction thread ended early.');
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new LodeError(
      'REFUSED',
      `${'tree' in source ? source.tree.root : source.index.file} needs more than 4 GiB to extract. Index a subfolder, or list generated code in .lodeignore.`,
    );
  } finally {
    // The thread stops after its current file. A failure on its way out has no one left to tell.
    worker.on('error', () => {}).unref();
    Atomics.store(room, 1, 1);
    Atomics.notify(room, 0);
  }
}
