import fs from 'node:fs';
import path from 'node:path';

const MAX_BYTES = 5 * 1024 * 1024;

/** Appends to a log. A full one moves to `<file>.1`, replacing the one before. */
export function appendLog(file: string, text: string): void {
  try {
    if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) {
      // Copied and emptied, not renamed, as the file may also be a process's standard error.
      fs.copyFileSync(file, `${file}.1`);
      fs.truncateSync(file);
    }
    fs.appendFileSync(file, text, { mode: 0o600 });
  } catch {
    // A full disk or a deleted home must not fail the work that is being logged.
  }
}

/** The path of one of a home's logs, whose folder then exists. */
export function logFile(home: string, name: string): string {
  const folder = path.join(home, 'logs');
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return path.join(folder, `${name}.log`);
}
