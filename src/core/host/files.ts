import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { errorCode } from '../errors.ts';
import { writeDraft } from './disk.ts';

/** Creates a folder that only its owner can enter, or narrows one that exists. */
export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (fs.statSync(folder).mode & 0o077) fs.chmodSync(folder, 0o700);
}

/** Replaces a file in one step, so that no reader sees half of it. Only its owner can read it. */
export function writePrivateFile(file: string, text: string): void {
  const draft = `${file}.${randomUUID()}`;
  writeDraft(draft, text, 0o600);
  rename(draft, file);
}

/** Reads a file of state that can be rebuilt, so a missing or damaged one is just null. */
export function readState<T>(file: string): T | null {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}

const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** `renameSync`, which Windows refuses for as long as a reader or a virus scanner has either name open. */
export function rename(from: string, to: string): void {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  fs.renameSync(from, to);
}
