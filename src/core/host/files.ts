import fs from 'node:fs';
import path from 'node:path';
import { Draft, writeThroughDraft } from './draft.ts';

/** Creates a folder that only its owner can enter, or narrows one that exists. */
export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (fs.statSync(folder).mode & 0o077) fs.chmodSync(folder, 0o700);
}

/** Replaces a file in one step, so that no reader sees half of it. Only its owner can read it. */
export function writePrivateFile(file: string, text: string): void {
  writeThroughDraft(file, (draft) => draft.write(text, 0o600));
}

/** The same for what cannot be made again: the content is on the disk before the file is replaced. */
export async function writeDurably(
  file: string,
  content: Iterable<string> | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  makePrivateFolder(path.dirname(file));
  const draft = new Draft(file);
  try {
    await fs.promises.writeFile(draft.path, content, { mode: 0o600, flush: true });
    draft.publish();
  } finally {
    draft.discard();
  }
}

/** Reads a file of state that can be rebuilt, so a missing or damaged one is just null. */
export function readState<T>(file: string): T | null {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}
