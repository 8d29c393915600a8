import { type ChildProcess, spawn } from 'node:child_process';
import readline from 'node:readline';
import spawnBatch from 'cross-spawn';
import { killTree } from './processes.ts';

/**
 * Runs a program that cannot outlive this process, even if this one is killed.
 *
 * On POSIX the program gets a process group of its own, shared with a guardian: a shell that reads a pipe from us.
 * The pipe closes when we die, and the guardian then ends the group. While the guardian lives the group's id cannot
 * be reused, so it never signals a stranger. On Windows, Node's job object ends the program, though not what
 * that has started.
 */
export function spawnGuarded(program: string, args: string[], options: GuardedOptions): Guarded {
  const { cwd, env, onLine } = options;
  const child = POSIX
    ? spawn('/bin/sh', ['-c', LAUNCH, 'sh', GUARDIAN, program, ...args], { cwd, env, detached: true })
    : spawnOnWindows(program, args, options);
  for (const input of [child.stdout, child.stderr]) if (input) readline.createInterface({ input }).on('line', onLine);

  // Node closes the pipe when the program exits, so the guardian also clears up whatever the program left running.
  const exited = new Promise<Exit>((resolve) => {
    child.on('error', (error) => {
      onLine(error.message);
      resolve({ code: null, signal: null });
    });
    child.on('close', (code, signal) => resolve({ code, signal }));
    // A daemon that the program started, as Gradle's, leaves the group and may hold its output open for hours.
    child.on('exit', () => {
      const letGo = (): void => void setImmediate(() => [child.stdout, child.stderr].map((each) => each?.destroy()));
      setTimeout(letGo, LAST_OUTPUT_MS).unref();
    });
  });
  const kill = (signal: NodeJS.Signals): void => (POSIX ? void child.kill(signal) : killTree(child));
  return {
    pid: child.pid,
    exited,
    kill: () => kill('SIGKILL'),
    stop() {
      kill('SIGTERM');
      // A suspended program would not act on that.
      if (POSIX) kill('SIGCONT');
      const timer = setTimeout(() => kill('SIGKILL'), GRACE_SECONDS * 1000);
      return exited.finally(() => clearTimeout(timer));
    },
  };
}

export interface GuardedOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Gets each line of standard output and standard error. */
  onLine: (line: string) => void;
}

export interface Guarded {
  pid: number | undefined;
  exited: Promise<Exit>;
  kill(): void;
  stop(): Promise<Exit>;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** How long a program has to end by itself before it is killed. */
export const GRACE_SECONDS = 40;

const LAST_OUTPUT_MS = 2000;

const POSIX = process.platform !== 'win32';

const GUARDIAN = [
  'trap "" TERM',
  'read -r _',
  'kill -s TERM 0',
  'kill -s CONT 0',
  'n=0',
  `while [ $n -lt ${GRACE_SECONDS} ] && kill -0 "$1"; do PATH=$PATH:/bin:/usr/bin sleep 1; n=$((n + 1)); done`,
  'kill -s KILL 0',
].join('; ');

/** Starts the guardian on our pipe, then becomes the program, which so keeps the pid that we know. */
const LAUNCH = [
  'exec 3<&0',
  '/bin/sh -c "$1" lode-guardian $$ <&3 >/dev/null 2>&1 &',
  'shift',
  'exec "$@" </dev/null 3<&-',
].join('\n');

function spawnOnWindows(program: string, args: string[], { cwd, env }: GuardedOptions): ChildProcess {
  // A batch file, such as Maven's, runs only through cmd.exe, for which Node would not quote the arguments.
  return spawnBatch(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
}
