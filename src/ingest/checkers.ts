import { LRUCache } from 'lru-cache';
import { type Extracted, type ExtractedFile, Extractor, type Request } from '../extract/thread.ts';
import type { SourceTree } from '../source/tree.ts';

const MAX_WARM = 6;
/** Of source text, which takes up to 200 times its size once it is checked. One larger folder is kept alone. */
const MAX_WARM_BYTES = 16 * 2 ** 20;
const IDLE_MS = 30 * 60_000;

/** The compilers that are kept warm, one for each folder that was indexed lately. Losing one only costs time. */
export class Checkers {
  private readonly warm = new LRUCache<string, Extractor>({
    max: MAX_WARM,
    maxSize: MAX_WARM_BYTES,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    dispose: (extractor) => void (this.busy.has(extractor) || extractor.close()),
  });
  private readonly busy = new Set<Extractor>();
  private isClosed = false;

  async extract(
    request: Request & { source: { tree: SourceTree } },
    take: (file: ExtractedFile) => Promise<void>,
  ): Promise<Extracted> {
    const { root, bytes } = request.source.tree;
    const kept = this.warm.get(root);
    const extractor = kept && !kept.isClosed ? kept : new Extractor();
    this.busy.add(extractor);
    this.warm.delete(root);
    let hasBegun = false;
    try {
      return await extractor.run(request, (file) => {
        hasBegun = true;
        return take(file);
      });
    } catch (error) {
      // Its process may have been killed while it was idle.
      if (extractor !== kept || hasBegun) throw error;
      return await this.extract(request, take);
    } finally {
      this.busy.delete(extractor);
      if (this.isClosed) extractor.close();
      else if (!extractor.isClosed) this.warm.set(root, extractor, { size: Math.min(bytes + 1, MAX_WARM_BYTES) });
    }
  }

  drop(root: string): void {
    this.warm.delete(root);
  }

  close(): void {
    this.isClosed = true;
    this.warm.clear();
  }
}
