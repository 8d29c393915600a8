import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import type { EdgeType, GraphNode, NodeFact } from '../core/graph/model.ts';

/* How a question gets its scripts extracted before the others. */

/** A question sends one wish after another, so the thread waits this long for the next before it takes up another file. */
const PATIENCE_MS = 150;
const POLL_MS = 2;

/** Paths are from the root. */
export type Wish =
  | { outlines: string[] }
  | { graphs: string[] }
  /** The graphs of all scripts that may have an edge of one of these types into one of these nodes. */
  | ({ pointingAt: GraphNode[] } & Pointing);

export interface Pointing {
  types: readonly EdgeType[];
  /** Leaves out the scripts that could reach a symbol without a name for it, or that only pick names from a File. */
  isRough: boolean;
}

/** Follows the graphs that a wish asked for. */
export interface Grant {
  id: number;
  outlines: [file: string, NodeFact[]][];
  /** The folder of each named package. */
  packages: Record<string, string>;
}

/** The thread's end, as it is sent. */
export interface WishLine {
  port: MessagePort;
  /** How many questions are open. */
  asking: Int32Array;
}

/** The end outside the thread. */
export class Wishes {
  private readonly asking = new Int32Array(new SharedArrayBuffer(4));
  private readonly open = new Map<number, { wish: Wish; resolve(grant: Grant): void }>();
  private port?: MessagePort;
  private count = 0;

  /** It never resolves if the extraction ends first. */
  make(wish: Wish): Promise<Grant> {
    const id = this.count++;
    this.port?.postMessage({ id, wish });
    return new Promise((resolve) => this.open.set(id, { wish, resolve }));
  }

  /** Tells the thread that more wishes are to come until `work` is over. */
  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    Atomics.add(this.asking, 0, 1);
    return work().finally(() => Atomics.sub(this.asking, 0, 1));
  }

  get isAsking(): boolean {
    return Atomics.load(this.asking, 0) > 0;
  }

  /** For a run that is about to start. */
  connect(): WishLine {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    for (const [id, { wish }] of this.open) port1.postMessage({ id, wish });
    return { port: port2, asking: this.asking };
  }

  grant(grant: Grant): void {
    this.open.get(grant.id)?.resolve(grant);
    this.open.delete(grant.id);
  }
}

/** In the thread, which it blocks if it `waits`. */
export function nextWish({ port, asking }: WishLine, waits: boolean): { id: number; wish: Wish } | undefined {
  for (const end = performance.now() + (waits ? PATIENCE_MS : 0); ; ) {
    const received = receiveMessageOnPort(port);
    const open = Atomics.load(asking, 0);
    if (received || open === 0 || performance.now() >= end) return received?.message;
    Atomics.wait(asking, 0, open, POLL_MS);
  }
}
