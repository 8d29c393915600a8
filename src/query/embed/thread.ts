import { Worker } from 'node:worker_threads';
import { packageFile } from '../../core/host/package.ts';
import { KEEP_WARM_MS } from '../../core/timing.ts';

// Tests run this file from `src`, and a thread can only run compiled code.
const ENTRY = packageFile('dist/query/embed/worker.js');

/** A thread that runs a model, since inference blocks. It is given one text at a time, so that a query can go next. */
export class ModelThread {
  /** After a failure, a long idle time, or `close`. */
  isClosed = false;
  private readonly worker: Worker;
  private readonly exited: Promise<void>;
  private readonly waiting: Job[] = [];
  private current?: Job;
  private idle?: NodeJS.Timeout;

  constructor(folder: string) {
    // Native code sees the process's environment, and not a thread's copy of it.
    process.env.ORT_DISABLE_TELEMETRY = '1';
    this.worker = new Worker(ENTRY, { workerData: folder, execArgv: [] })
      .on('message', (reply: Reply) => {
        this.current?.resolve(reply);
        this.current = undefined;
        this.advance();
      })
      .on('error', (error) => this.fail(error))
      .on('exit', () => this.fail(new Error('its thread ended')));
    this.exited = new Promise((resolve) => this.worker.once('exit', () => resolve()));
  }

  embed(request: Request, isUrgent: boolean, signal: AbortSignal): Promise<Reply> {
    let abort: () => void;
    return new Promise<Reply>((resolve, reject) => {
      abort = () => reject(signal.reason);
      signal.addEventListener('abort', abort);
      this.waiting.push({ request, isUrgent, signal, resolve, reject });
      this.advance();
    }).finally(() => signal.removeEventListener('abort', abort));
  }

  /** The thread ends after its current text, as terminating it inside native code can abort the process. */
  close(): Promise<void> {
    this.fail(new Error('it was closed'));
    this.worker.ref();
    this.worker.postMessage(null);
    return this.exited;
  }

  private advance(): void {
    if (this.current || this.isClosed) return;
    clearTimeout(this.idle);
    const wanted = this.waiting.splice(0).filter((job) => !job.signal.aborted);
    this.current = wanted.find((job) => job.isUrgent) ?? wanted[0];
    this.waiting.push(...wanted.filter((job) => job !== this.current));
    if (this.current) {
      this.worker.ref();
      this.worker.postMessage(this.current.request);
    } else {
      this.worker.unref();
      this.idle = setTimeout(() => this.close(), KEEP_WARM_MS).unref();
    }
  }

  private fail(error: unknown): void {
    this.isClosed = true;
    clearTimeout(this.idle);
    for (const job of [this.current, ...this.waiting.splice(0)]) job?.reject(error);
  }
}

export interface Request {
  text: string;
  /** The most that the model is given, the special ones included. */
  tokens: number;
}

export interface Reply {
  vector: Float32Array;
  /** Of the model as this thread read it. */
  digest: string;
}

interface Job {
  request: Request;
  isUrgent: boolean;
  signal: AbortSignal;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}
