import { type ChildProcess, execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, errorCode } from '../errors.ts';

/** A pid alone may have been given to another process since. With its start time it names one process for good. */
export interface ProcessId {
  pid: number;
  started: string;
}

/** The process that has this pid now, or null if none does. */
export function identify(pid: number): ProcessId | null {
  if (!Number.isInteger(pid) || pid <= 0) return null;
  try {
    const started = startTime(pid)?.replace(/\W/g, '');
    return started ? { pid, started } : null;
  } catch {
    return null;
  }
}

/** Kept, as outside Linux it takes a program to ask. */
let self: ProcessId | null = null;

export function thisProcess(): ProcessId {
  self ??= identify(process.pid);
  if (!self) throw new Error('The system does not report when this process started.');
  return self;
}

export function isRunning(id: ProcessId): boolean {
  return (id.pid === process.pid ? thisProcess() : identify(id.pid))?.started === id.started;
}

/** The CPU time that a process has used, or undefined if the system does not tell. */
export function cpuSeconds(pid: number): number | undefined {
  return attempt(() => {
    if (process.platform === 'linux') {
      const [user, system] = statOf(pid).slice(11);
      return (Number(user) + Number(system)) / 100;
    }
    if (process.platform === 'win32')
      return Number(powerShell(`(Get-Process -Id ${pid}).TotalProcessorTime.Ticks`)) / 1e7;
    return ps(pid, 'time')
      .split(':')
      .reduce((sum, part) => sum * 60 + Number(part), 0);
  });
}

/** Whether it has been stopped by a signal, as by Ctrl-Z. Windows has no such state. */
export function isSuspended(id: ProcessId): boolean {
  if (process.platform === 'win32' || !isRunning(id)) return false;
  return attempt(() => (process.platform === 'linux' ? statOf(id.pid)[0] : ps(id.pid, 'state')))?.[0] === 'T';
}

/** Its program and arguments in one text, which is empty if the system does not tell. */
export function commandLine({ pid }: ProcessId): string {
  const read = (): string => {
    if (process.platform === 'linux') return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
    if (process.platform !== 'win32') return ps(pid, 'args');
    return powerShell(`(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`);
  };
  return attempt(read) ?? '';
}

/** Asks a process to end, kills it if it has not after `graceMs`, and returns when it is gone. */
export async function terminate(id: ProcessId, graceMs: number): Promise<void> {
  send(id, 'SIGTERM');
  // A suspended process would not act on that.
  if (process.platform !== 'win32') send(id, 'SIGCONT');
  if (await waitUntil(() => !isRunning(id), graceMs)) return;
  send(id, 'SIGKILL');
  await waitUntil(() => !isRunning(id), 10_000);
}

/** For Windows, which has no process groups: ending a batch file alone would leave its program running. */
export function killTree(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const args = ['/pid', String(child.pid), '/t', '/f'];
  execFile(inSystem32('taskkill.exe'), args, { windowsHide: true }, (error) => error && child.kill());
}

/** Polls until the condition holds, and says whether it did in time. */
export async function waitUntil(condition: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    await sleep(50);
  }
  return true;
}

function send(id: ProcessId, signal: NodeJS.Signals): void {
  try {
    if (isRunning(id)) process.kill(id.pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH') throw error;
  }
}

/** Null for a zombie, which a container without an init process may never reap. */
function startTime(pid: number): string | null {
  if (process.platform === 'linux') {
    const fields = statOf(pid);
    const [state, threads, ticksSinceBoot] = [fields[0], fields[17], fields[19]];
    // The first thread can be a zombie while others still hold the process's ports and file locks.
    if (state === 'Z' && Number(threads) <= 1) return null;
    return fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8) + ticksSinceBoot;
  }
  if (!exists(pid)) return null;
  if (process.platform === 'win32') return powerShell(`(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`);
  const [state, ...started] = ps(pid, 'state', 'lstart').split(/\s+/);
  return state?.startsWith('Z') ? null : started.join('');
}

/** The fields of Linux's report on a process, from its state on. */
function statOf(pid: number): string[] {
  // A sandbox with pids of its own may keep the machine's /proc, in which the same numbers are other processes.
  if (pid !== process.pid && fs.readlinkSync('/proc/self') !== String(process.pid))
    throw new Error('/proc is of another namespace.');
  const stat = fs.readFileSync(`/proc/${pid === process.pid ? 'self' : pid}/stat`, 'utf8');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function ps(pid: number, ...columns: string[]): string {
  return output('/bin/ps', ['-ww', ...columns.flatMap((column) => ['-o', `${column}=`]), '-p', String(pid)]);
}

function powerShell(command: string): string {
  const program = inSystem32('WindowsPowerShell/v1.0/powershell.exe');
  return output(program, ['-NoProfile', '-NonInteractive', '-Command', command]);
}

/** Saves starting a program to ask. Another user's process refuses the signal, but is there. */
function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** By a bare name, Windows would look in the working directory first. */
function inSystem32(program: string): string {
  return path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', program);
}

function output(program: string, args: string[]): string {
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  return execFileSync(program, args, {
    env,
    encoding: 'utf8',
    stdio: 'pipe',
    windowsHide: true,
    timeout: 60_000,
  }).trim();
}
