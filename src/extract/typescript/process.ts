import type { ChildProcess } from 'node:child_process';
import { API } from 'typescript/sync';
import { attempt } from '../../core/errors.ts';

/** Hears the pid of a compiler as the thread begins to wait for it, and 0 when the wait is over. */
export type OnWait = (pid: number) => void;

/** The pipe to the compiler, which its API does not expose. The version of `typescript` is pinned. */
interface Channel {
  child: ChildProcess;
  readTuple(): void;
  writeTuple(...tuple: unknown[]): void;
}

/** One process of the compiler. */
export class CompilerProcess {
  readonly api: API;
  /** Set once its pipe has broken. The API's errors have no code, and look like those about a file. */
  isLost = false;
  private readonly child: ChildProcess;

  constructor(options: ConstructorParameters<typeof API>[0], onWait: OnWait) {
    this.api = new API(options);
    const { channel } = (this.api as unknown as { client: { channel: Channel } }).client;
    // One that could not be started fails its first request.
    this.child = channel.child.on('error', () => {});
    for (const method of ['readTuple', 'writeTuple'] as const) {
      const block: Channel['writeTuple'] = channel[method].bind(channel);
      channel[method] = (...tuple: unknown[]) => {
        onWait(this.child.pid ?? 0);
        try {
          block(...tuple);
        } catch (error) {
          this.isLost = true;
          throw error;
        } finally {
          onWait(0);
        }
      };
    }
  }

  /** It keeps nothing on disk, so it is killed first. A polite end would wait for one that is stopped. */
  close(): void {
    if (this.child.pid) this.child.kill('SIGKILL');
    attempt(() => this.api.close());
  }
}
