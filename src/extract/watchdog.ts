import type { Worker } from 'node:worker_threads';
import { attempt } from '../core/errors.ts';
import { cpuSeconds } from '../core/host/processes.ts';

/** The places in the memory that an extraction thread shares with its owner. */
export const SHARED = {
  /** What is left of the backlog. */
  backlog: 0,
  isStopping: 1,
  /** The pid of the compiler that the thread is blocked on, or 0. */
  awaited: 2,
  /** Counts such waits and the files that are handed over, so it changes while the thread gets on. */
  steps: 3,
} as const;

const CHECK_SECONDS = 5;
/** A compiler that is only slow gets some CPU in this time, however loaded the machine is. */
const STALL_SECONDS = 30;

/** No question to the compiler takes this much CPU, and no step of the thread this much time. */
const ENDLESS_SECONDS = 1800;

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
  private readonly hanging = new AbortController();
  /** Fires if the thread itself hangs. */
  readonly signal = this.hanging.signal;
  private step: Step | undefined;

  constructor(
    private readonly worker: Worker,
    private readonly shared: Int32Array,
    private readonly onStep: (step: string) => void = () => {},
    private readonly endlessSeconds = ENDLESS_SECONDS,
  ) {}

  stop(): void {
    clearInterval(this.timer);
    stalled.delete(this);
  }

  private check(): void {
    const number = Atomics.load(this.shared, SHARED.steps);
    const pid = Atomics.load(this.shared, SHARED.awaited);
    // A thread that waits for an indexer is idle, and that wait has its own limit.
    const { idle } = this.worker.performance.eventLoopUtilization();
    const waitsForLoader = Atomics.load(this.shared, SHARED.backlog) < 0;
    const { step } = this;
    stalled.delete(this);
    if (step?.number !== number || step.pid !== pid || step.idle !== idle || waitsForLoader)
      this.step = { number, pid, idle, stuckSeconds: 0 };
    else if (pid !== 0) this.checkCompiler(step);
    else {
      step.stuckSeconds += CHECK_SECONDS;
      if (step.stuckSeconds > this.endlessSeconds) this.hanging.abort();
    }
  }

  private checkCompiler(step: Step): void {
    const cpu = cpuSeconds(step.pid);
    if (cpu === undefined) return;
    step.firstCpu ??= cpu;
    step.stuckSeconds = cpu === step.lastCpu ? step.stuckSeconds + CHECK_SECONDS : 0;
    step.lastCpu = cpu;
    if (step.stuckSeconds > 0) {
      stalled.add(this);
      this.onStep('Waiting for the compiler, which has stalled');
    }
    if (step.stuckSeconds >= STALL_SECONDS || cpu - step.firstCpu > this.endlessSeconds) killAwaited(this.shared);
  }
}

/** Where a thread has been since some earlier check. */
interface Step {
  number: number;
  pid: number;
  /** The milliseconds that its event loop had been idle. */
  idle: number;
  stuckSeconds: number;
  firstCpu?: number;
  lastCpu?: number;
}

/** The blocked thread cannot collect its child's exit status, so no other process can have got that pid. */
export function killAwaited(shared: Int32Array): void {
  const pid = Atomics.load(shared, SHARED.awaited);
  if (pid !== 0) attempt(() => process.kill(pid, 'SIGKILL'));
}
