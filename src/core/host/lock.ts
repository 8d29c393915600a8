import fs, { mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../errors.ts';
import { isRunning, type ProcessId, thisProcess } from './processes.ts';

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
  try {
    fs.writeFileSync(path.join(draft, name), '');
    for (const other of entries(folder)) {
      if (isRunning(holderNamed(other))) return null;
      fs.rmSync(path.join(folder, other), { force: true });
    }
    removeIfEmpty(folder); // Windows does not rename over an empty folder.
    fs.renameSync(draft, folder);
  } catch (error) {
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
    },
  };
}

export interface Lock {
  /** False once someone has deleted the lock, or the folder around it. */
  isHeld(): boolean;
  release(): void;
}

export function lockHolder(folder: string): ProcessId | null {
  return entries(folder).map(holderNamed).find(isRunning) ?? null;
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
  for (; !lock; lock = tryLock(file)) await sleep(200, undefined, { signal });
  try {
    return await work();
  } finally {
    lock.release();
  }
}
