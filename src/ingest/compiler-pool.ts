import { LRUCache } from 'lru-cache';
import { LodeError } from '../core/errors.ts';
import { KEEP_WARM_MS } from '../core/timing.ts';
import {
  type Extracted,
  type ExtractedFile,
  Extractor,
  type ExtractRequest,
  type TreeSource,
} from '../extract/thread.ts';
import type { Wishes } from '../extract/wishes.ts';
import type { SourceTree } from '../workspace/files/tree.ts';

const MAX_WARM = 6;
/** For those at work and those kept warm together. One that is larger is kept alone. */
const BUDGET_MB = 2000;

/**
 * The compilers that are kept warm, one for each folder that was indexed lately. Losing one only costs time.
 * Folders share a thread until they need it at the same time, as one whose code V8 has optimised takes half the CPU.
 */
export class CompilerPool {
  /** By root, the thread that has its compiler. */
  private readonly warm = new LRUCache<string, Extractor>({
    max: MAX_WARM,
    maxSize: BUDGET_MB,
    ttl: KEEP_WARM_MS,
    ttlAutopurge: true,
    disposeAfter: (extractor, root) => this.release(extractor, root),
  });
  private readonly busy = new Map<Extractor, { root: string; megabytes: number }>();
  private isClosed = false;

  async extract(
    request: { source: TreeSource; known: ExtractRequest['known'] },
    take: (file: ExtractedFile) => Promise<void>,
    onStep?: (step: string) => void,
    wishes?: Wishes,
  ): Promise<Extracted> {
    if (this.isClosed) throw new LodeError('UNAVAILABLE', 'The service is stopping.');
    const { warm, busy } = this;
    const { tree, since } = request.source;
    const { root } = tree;
    for (const [other, { isClosed }] of [...warm]) if (isClosed) warm.delete(other);
    const kept = warm.get(root);
    const extractor = (kept ? [kept] : [...warm.values()]).find((each) => !busy.has(each)) ?? new Extractor();
    const megabytes = Math.min(megabytesFor(tree, !since?.edited), BUDGET_MB);
    busy.set(extractor, { root, megabytes });
    warm.delete(root);
    // Room is made before the run, so that a cold index of a large repository has the memory to itself.
    const needed = [...busy.values()].reduce((sum, each) => sum + each.megabytes, 0);
    while (warm.size > 0 && warm.calculatedSize + needed > BUDGET_MB) warm.pop();
    let hasBegun = false;
    try {
      return await extractor.run(
        request,
        (file) => {
          hasBegun = true;
          return take(file);
        },
        onStep,
        wishes,
      );
    } catch (error) {
      // The thread may have failed while it was idle.
      if (extractor !== kept || !extractor.isClosed || hasBegun || this.isClosed) throw error;
      busy.delete(extractor);
      return await this.extract(request, take, onStep, wishes);
    } finally {
      if (this.isClosed) extractor.close();
      else if (!extractor.isClosed) this.keep(root, extractor, Math.min(megabytesFor(tree, false), BUDGET_MB));
      busy.delete(extractor);
    }
  }

  drop(root: string): void {
    this.warm.delete(root);
  }

  close(): void {
    this.isClosed = true;
    this.warm.clear();
    for (const extractor of this.busy.keys()) extractor.close();
  }

  /** The folder that was indexed last keeps its compiler for good, as work on it is likely to go on after a pause. */
  private keep(root: string, extractor: Extractor, size: number): void {
    const { warm } = this;
    const [previous] = warm.keys();
    const entry = previous === undefined ? undefined : warm.info(previous);
    if (entry) warm.set(previous as string, entry.value, { size: entry.size });
    warm.set(root, extractor, { size, ttl: 0 });
  }

  /** A thread ends with its last folder. */
  private release(extractor: Extractor, root: string): void {
    const run = this.busy.get(extractor);
    if (run?.root === root) return;
    if (run || [...this.warm.values()].includes(extractor)) extractor.forget(root);
    else extractor.close();
  }
}

/** A rough guess at what a thread and its compiler take. Checking every file takes far more than reading them. */
function megabytesFor({ bytes, scripts }: SourceTree, checksAll: boolean): number {
  const text = bytes / 2 ** 20;
  return Math.ceil(checksAll ? 300 + 150 * text + scripts.length / 5 : 200 + 30 * text);
}
