import { attempt } from '../core/errors.ts';
import { cpuSeconds } from '../core/host/processes.ts';
import { setting } from '../core/settings.ts';

/** The places in the memory that an extraction thread shares with its owner. */
export const SHARED = {
  /** What is left of the backlog. */
  backlog: 0,
  isStopping: 1,
  /** The pid of the compiler that the thread is blocked on, or 0. */
  awaited: 2,
  /** How many such waits have begun. */
  waits: 3,
} as const;

const CHECK_SECONDS = 5;
/** A compiler that is only slow gets some CPU in this time, however loaded the machine is. */
const STALL_SECONDS = 30;

const stalled = new Set<Watchdog>();

/** Whether an extraction in this process waits for a compiler that has done nothing for some seconds. */
export function isCompilerStalled(): boolean {
  return stalled.size > 0;
}

/**
 * Kills the compiler that a thread is blocked on if it does no work, or works without end on one question. The thread then
 * starts another. It goes by the compiler's CPU time and by its own ticks, so neither load nor a sleep counts.
 */
export class Watchdog {
  private readonly timer = setInterval(() => this.check(), CHECK_SECONDS * 1000).unref();
  private readonly maxCpuSeconds = setting('LODE_INDEXER_TIMEOUT');
  private wait: { number: number; firstCpu?: number; lastCpu?: number; idleSeconds: number } | undefined;

  constructor(
    private readonly shared: Int32Array,
    private readonly onStep: (step: string) => void = () => {},
  ) {}

  stop(): void {
    clearInterval(this.timer);
    stalled.delete(this);
  }

  private check(): void {
    const number = Atomics.load(this.shared, SHARED.waits);
    const pid = Atomics.load(this.shared, SHARED.awaited);
    stalled.delete(this);
    if (pid === 0 || this.wait?.number !== number) {
      this.wait = { number, idleSeconds: 0 };
      return;
    }
    const { wait } = this;
    const cpu = cpuSeconds(pid);
    if (cpu === undefined) return;
    wait.firstCpu ??= cpu;
    wait.idleSeconds = cpu === wait.lastCpu ? wait.idleSeconds + CHECK_SECONDS : 0;
    wait.lastCpu = cpu;
    if (wait.idleSeconds > 0) {
      stalled.add(this);
      this.onStep('Waiting for the compiler, which has stalled');
    }
    if (wait.idleSeconds >= STALL_SECONDS || cpu - wait.firstCpu > this.maxCpuSeconds) killAwaited(this.shared);
  }
}

/** The blocked thread cannot collect its child's exit status, so no other process can have got that pid. */
export function killAwaited(shared: Int32Array): void {
  const pid = Atomics.load(shared, SHARED.awaited);
  if (pid !== 0) attempt(() => process.kill(pid, 'SIGKILL'));
}
