import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { writePrivateFile } from '../../core/host/files.ts';
import { isMissing } from './paths.ts';

/** Replaces a JSON file under LODE_HOME in one step, so that no other process reads half of it. */
export function writeState(file: string, value: unknown): void {
  // This may be the first thing to make LODE_HOME, which also holds credentials.
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writePrivateFile(file, `${JSON.stringify(value, null, 2)}\n`);
}

/**
 * Reads such a file, which must have the given string keys. A damaged one counts as missing: indexing or saving again
 * repairs it, and an error here would stop that command too.
 */
export function readState<T>(file: string, keys: (keyof T)[]): T | undefined {
  try {
    const value = JSON.parse(readFileSync(file, 'utf8'));
    return keys.every((key) => typeof value?.[key] === 'string') ? value : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || isMissing(error)) return undefined;
    throw error;
  }
}
