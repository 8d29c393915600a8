import { execFileSync } from 'node:child_process';
import fs, { mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, errorCode, LodeError } from '../errors.ts';
import { isRunning, isSuspended, type ProcessId, thisProcess } from './processes.ts';

const POLL_MS = 200;
/** How often a wait for a lock asks whether its holder is suspended. */
const POLLS_PER_CHECK = 10;

/**
 * Takes a lock between processes, or returns null if a running process has it.
 *
 * The lock is a folder with one file, named after its holder. A rename puts both in place at once, and fails while
 * the folder has a file. A dead holder's file is removed by name, so a slow contender cannot break a newer lock.
 * No clock is involved: a holder that is busy or suspended keeps its lock, and a killed one loses it at once.
 */
export function tryLock(folder: string): Lock | null {
  const { pid, started } = thisProcess();
  const name = `${pid}-${started}`;
  const draft = fs.mkdtempSync(`${folder}.`);
  let letGo: (() => void) | undefined;
  try {
    for (const other of entries(folder)) {
      if (isHeld(folder, other)) return null;
      fs.rmSync(path.join(folder, other), { force: true });
    }
    letGo = holdOpen(path.join(draft, name));
    removeIfEmpty(folder); // Windows does not rename over an empty folder.
    fs.renameSync(draft, folder);
  } catch (error) {
    letGo?.();
    if (['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(errorCode(error) ?? '')) return null;
    throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  const file = path.join(folder, name);
  return {
    isHeld: () => fs.existsSync(file),
    release() {
      fs.rmSync(file, { force: true });
      removeIfEmpty(folder);
      letGo?.();
      letGo = undefined;
    },
  };
}

export interface Lock {
  /** False once someone has deleted the lock, or the folder around it. */
  isHeld(): boolean;
  release(): void;
}

/** Its pid means nothing here if it is in another sandbox or container than this process, and `isRunning` then says no. */
export function lockHolder(folder: string): ProcessId | null {
  const name = entries(folder).find((each) => isHeld(folder, each));
  return name === undefined ? null : holderNamed(name);
}

/**
 * Makes the holder's file a named pipe that it keeps open. Any process can ask the system whether a pipe has a reader, while
 * one in a sandbox cannot see the holder's pid, and would take it for dead. Where there are no such pipes, the file is plain.
 */
function holdOpen(file: string): () => void {
  const options = { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` }, stdio: 'ignore', timeout: 60_000 } as const;
  if (process.platform !== 'win32') attempt(() => execFileSync('mkfifo', [path.resolve(file)], options));
  const { O_RDONLY, O_NONBLOCK } = fs.constants;
  if (!fs.existsSync(file)) {
    fs.writeFileSync(file, '');
    return () => {};
  }
  const reader = fs.openSync(file, O_RDONLY | O_NONBLOCK);
  return () => fs.closeSync(reader);
}

function isHeld(folder: string, name: string): boolean {
  const file = path.join(folder, name);
  if (!attempt(() => fs.lstatSync(file).isFIFO())) return isRunning(holderNamed(name));
  try {
    fs.closeSync(fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK));
    return true;
  } catch (error) {
    // A process that may not even ask must not break the lock.
    return errorCode(error) !== 'ENXIO' && errorCode(error) !== 'ENOENT';
  }
}

function holderNamed(name: string): ProcessId {
  const [pid, started = ''] = name.split('-');
  return { pid: Number(pid), started };
}

function entries(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}

function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch {
    // It is gone already, or another process has just taken the lock.
  }
}

/** What lets a caller follow and end work that may take minutes. */
export interface TaskControl {
  signal: AbortSignal;
  onStep(step: string): void;
}

/** Does `work` once no other run, in this process or another, holds the lock. `waiting` is the step until then. */
export async function withLock<T>(
  file: string,
  waiting: string,
  { signal, onStep }: TaskControl,
  work: () => Promise<T>,
): Promise<T> {
  mkdirSync(path.dirname(file), { recursive: true });
  let lock = tryLock(file);
  if (!lock) onStep(waiting);
  for (let polls = 1; !lock; polls++, lock = tryLock(file)) {
    // The work of a holder that runs has time limits of its own.
    const holder = polls % POLLS_PER_CHECK === 0 && lockHolder(file);
    if (holder && isSuspended(holder))
      throw new LodeError(
        'BUSY',
        `${waiting}, but its process (${holder.pid}) is suspended. Resume or end that, and try again.`,
      );
    await sleep(POLL_MS, undefined, { signal });
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}
