import { availableParallelism, totalmem } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { FileGraph } from '../../core/graph/model.ts';
import { packageFile } from '../../core/host/package.ts';
import { setting } from '../../core/settings.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { THREAD_LIMITS } from '../thread.ts';
import { killAwaited, SHARED } from '../watchdog.ts';
import type { Dependencies } from './incremental/dependencies.ts';

// Tests run this file from `src`, and a thread can only run compiled code.
const ENTRY = packageFile('dist/extract/typescript/assistant.js');

const MAX_COMPILERS = 4;
/** Neo4j and the loader need these while a folder is extracted. */
const OTHER_CORES = 2;
/** Each compiler parses all files, so a smaller share would not pay for that. */
const MIN_SHARE_BYTES = 1.5 * 2 ** 20;
/** What a compiler may take for each byte of source, and the share of the machine's memory that they may take together. */
const MEMORY_PER_BYTE = 120;
const MEMORY_SHARE = 1 / 4;

export interface ExtractedScript {
  /** In the compiler's spelling. */
  name: string;
  graph: FileGraph;
  dependencies: Dependencies;
}

/** What an assistant's thread is given. */
export interface Assignment {
  tree: SourceTree;
  /** The scripts in the order in which it tries them, each with its place in `claims`. */
  names: [place: number, name: string][];
  /** Not 0 for each script that some compiler has begun. */
  claims: Uint8Array;
  /** As an extraction thread's, so that its compiler can be killed. */
  shared: Int32Array;
  port: MessagePort;
}

/**
 * More compilers, each on a thread of its own, for a run that extracts every script. Nothing waits for them: a script that
 * one has begun and not handed in by the end is extracted again. So one that dies or hangs costs only time.
 */
export class Assistants {
  private readonly claims: Uint8Array;
  private readonly threads: Pick<Assignment, 'shared' | 'port'>[] = [];

  /** None, unless the machine has cores and memory to spare. */
  static start(tree: SourceTree, names: readonly string[]): Assistants | undefined {
    const compilers =
      setting('LODE_COMPILERS') ??
      Math.min(
        MAX_COMPILERS,
        availableParallelism() - OTHER_CORES,
        tree.bytes / MIN_SHARE_BYTES,
        (MEMORY_SHARE * Math.min(totalmem(), process.constrainedMemory() || Infinity)) / (MEMORY_PER_BYTE * tree.bytes),
      );
    return compilers >= 2 ? new Assistants(tree, names, Math.floor(compilers) - 1) : undefined;
  }

  private constructor(
    tree: SourceTree,
    private readonly names: readonly string[],
    count: number,
  ) {
    this.claims = new Uint8Array(new SharedArrayBuffer(names.length));
    // Neighbours use the same types, so each works back from a place of its own, towards the run's compiler.
    const backwards = [...names.entries()].reverse();
    for (let index = 0; index < count; index++) {
      const start = Math.floor((index * names.length) / (count + 1));
      const shared = new Int32Array(new SharedArrayBuffer(4 * Object.keys(SHARED).length));
      const { port1, port2 } = new MessageChannel();
      const own = [...backwards.slice(start), ...backwards.slice(0, start)];
      const workerData: Assignment = { tree, names: own, claims: this.claims, shared, port: port2 };
      new Worker(ENTRY, { workerData, transferList: [port2], execArgv: [], resourceLimits: THREAD_LIMITS })
        .on('error', () => {})
        .unref();
      this.threads.push({ shared, port: port1 });
    }
  }

  /** The scripts for the run's own compiler: those that nobody has begun, and then whichever are still `left`. */
  *unclaimed(left: ReadonlySet<string>): Generator<string> {
    for (const [place, name] of this.names.entries()) if (left.has(name) && claim(this.claims, place)) yield name;
    yield* left;
  }

  *finished(): Generator<ExtractedScript> {
    for (const { port, shared } of this.threads) {
      for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
        Atomics.sub(shared, SHARED.backlog, next.message.length);
        yield JSON.parse(next.message);
      }
    }
  }

  stop(): void {
    for (const { shared, port } of this.threads) {
      Atomics.store(shared, SHARED.isStopping, 1);
      killAwaited(shared);
      port.close();
    }
  }
}

/** False if another compiler was first. */
export function claim(claims: Uint8Array, place: number): boolean {
  return Atomics.exchange(claims, place, 1) === 0;
}
