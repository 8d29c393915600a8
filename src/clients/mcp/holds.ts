import { setTimeout as sleep } from 'node:timers/promises';
import { LodeError } from '../../core/errors.ts';
import type { Service } from '../service/connect.ts';
import { Api, type RequestScope } from '../shared/api.ts';
import { workOn } from '../shared/work.ts';

const RETRY_MS = 1000;

/** `refused` is for a dataset that came from an index file or from another machine. */
export type Held = 'held' | 'refused' | 'unindexed';

/** The datasets that the service watches for one client. Each is a request that stays open. */
export class Holds {
  private readonly open = new Map<string, Promise<Held>>();
  private readonly awaited = new Set<string>();
  private releasing = new AbortController();
  private isClosed = false;

  /** `running` must start no service, or `lode stop` could not stop one while an editor is open. */
  constructor(private readonly running: () => Promise<Service | undefined>) {}

  hold(api: Api, { project, dataset }: RequestScope): Promise<Held> {
    if (this.isClosed) return Promise.resolve('refused');
    const key = JSON.stringify([project, dataset]);
    const present = this.open.get(key);
    if (present) return present;
    const { signal } = this.releasing;
    const forget = (): void => void (this.open.get(key) === held && this.open.delete(key));
    const held = api.download('/watch', { project, dataset }, signal).then(
      (response): Held => {
        response.resume().on('error', () => {});
        response.on('close', () => {
          forget();
          void this.regain({ project, dataset }, signal);
        });
        return 'held';
      },
      (error): Held => {
        forget();
        if (error instanceof LodeError && error.code === 'NOT_INDEXED') return 'unindexed';
        if (error instanceof LodeError && error.code === 'REFUSED') return 'refused';
        throw error;
      },
    );
    this.open.set(key, held);
    return held;
  }

  /** Takes hold once the service is ready and the dataset has its first snapshot, for a client that was answered before. */
  holdSoon({ project, dataset }: RequestScope): void {
    const key = JSON.stringify([project, dataset]);
    if (this.isClosed || this.awaited.has(key)) return;
    this.awaited.add(key);
    void this.regain({ project, dataset }, this.releasing.signal).finally(() => this.awaited.delete(key));
  }

  /** Lets go of all. The next question takes hold again. */
  release(): void {
    this.releasing.abort();
    this.releasing = new AbortController();
    this.open.clear();
  }

  /** Lets go for good, so that a call that outlives its client takes no hold. */
  close(): void {
    this.isClosed = true;
    this.release();
  }

  /** Tries until a service gives an answer. */
  private async regain(target: RequestScope, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await sleep(RETRY_MS, undefined, { signal, ref: false });
        const service = await this.running();
        if (!service || signal.aborted) continue;
        const api = new Api(service);
        const isIndexing = (await workOn(api, target, { embedding: false })) !== undefined;
        if (signal.aborted || (await this.hold(api, target)) !== 'unindexed' || !isIndexing) return;
      } catch {
        // The service is still away.
      }
    }
  }
}
