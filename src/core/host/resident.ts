import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import readline from 'node:readline';

export interface ResidentOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

interface Listener {
  onAnswer(line: string | undefined): void;
  onError(line: string): void;
}

/**
 * A program that answers each line of its input with one line, and stays for the next. It must end when its input does,
 * which happens when this process or thread ends in any way. Between questions it keeps neither of those alive.
 */
export class Resident {
  private child?: ChildProcessWithoutNullStreams;
  private listener?: Listener;

  constructor(
    readonly program: string,
    readonly args: readonly string[],
    private readonly options: ResidentOptions,
  ) {}

  get isRunning(): boolean {
    return this.child !== undefined;
  }

  /** Starts it if need be, and gives nothing if it ends without an answer. It takes one question at a time. */
  async ask(question: string, onError: (line: string) => void): Promise<string | undefined> {
    const child = this.child ?? this.start();
    const handles = [child, ...(child.stdio.filter(Boolean) as Socket[])];
    for (const handle of handles) handle.ref();
    try {
      return await new Promise((onAnswer) => {
        this.listener = { onAnswer, onError };
        child.stdin.write(`${question}\n`);
      });
    } finally {
      this.listener = undefined;
      for (const handle of handles) handle.unref();
    }
  }

  /** Ends it at once. A later question starts it again. */
  close(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
    this.listener?.onAnswer(undefined);
  }

  private start(): ChildProcessWithoutNullStreams {
    const child = spawn(this.program, this.args, { ...this.options, windowsHide: true });
    this.child = child;
    // One that has been replaced may still have something to say.
    const listener = (): Listener | undefined => (this.child === child ? this.listener : undefined);
    readline.createInterface({ input: child.stdout }).on('line', (line) => listener()?.onAnswer(line));
    readline.createInterface({ input: child.stderr }).on('line', (line) => listener()?.onError(line));
    // Writing to one that has just died fails, and its end is noticed below.
    child.stdin.on('error', () => {});
    child.on('error', ({ message }) => listener()?.onError(message));
    child.on('close', () => this.child === child && this.close());
    return child;
  }
}
