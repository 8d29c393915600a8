import { messageOf } from '../../core/errors.ts';
import { listIdle } from '../../store/sessions.ts';
import type { Store } from '../../store/store.ts';
import { type SessionManager, TIMEOUT_MS } from './session-manager.ts';

const ROUND_MS = 300_000;

/** Ends idle sessions that nobody looks at, so that a subscriber hears of it. One that is looked at ends then. */
export class Timeouts {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    private readonly sessionManager: SessionManager,
    private readonly log: (message: string) => void,
  ) {}

  start(): void {
    const failed = (error: unknown): void => this.log(`Idle sessions could not be ended: ${messageOf(error)}`);
    this.timer = setInterval(() => this.round().catch(failed), ROUND_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
  }

  async round(): Promise<void> {
    for (const { project, id } of await listIdle(this.store, Date.now() - TIMEOUT_MS))
      await this.sessionManager.find(project, id);
  }
}
