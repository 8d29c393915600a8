import fs from 'node:fs';
import path from 'node:path';
import { safe } from '../wording.ts';

/** Every program of this name on the PATH, in order. Relative entries are skipped: they could name a repository's file. */
export function findOnPath(name: string, env: NodeJS.ProcessEnv): string[] {
  const names = process.platform === 'win32' ? ['exe', 'cmd', 'bat'].map((ending) => `${name}.${ending}`) : [name];
  return (env.PATH ?? env.Path ?? '')
    .split(path.delimiter)
    .map((folder) => (process.platform === 'win32' ? folder.replaceAll('"', '') : folder))
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => names.map((file) => path.join(folder, file)))
    .filter(isProgram);
}

export function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Quotes a word for the system's shell, if it needs it. */
export function quoted(word: string): string {
  // cmd.exe knows only double quotes.
  if (process.platform === 'win32')
    return /^[\p{L}\p{N}_+:.\\/-]+$/u.test(word) ? word : `"${safe(word).replaceAll('"', '""')}"`;
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${safe(word).replaceAll("'", "'\\''")}'`;
}
