import fs from 'node:fs';
import { writeThroughDraft } from './draft.ts';

/** Creates a folder that only its owner can enter, or narrows one that exists. */
export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (fs.statSync(folder).mode & 0o077) fs.chmodSync(folder, 0o700);
}

/** Replaces a file in one step, so that no reader sees half of it. Only its owner can read it. */
export function writePrivateFile(file: string, text: string): void {
  writeThroughDraft(file, (draft) => draft.write(text, 0o600));
}

/** Reads a file of state that can be rebuilt, so a missing or damaged one is just null. */
export function readState<T>(file: string): T | null {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}
