import { readFileSync, statSync } from 'node:fs';

const MAX_BYTES = 2 ** 20;

/** The UTF-8 text of a repository's settings or ignore rules. Anyone may have committed it, or a link to a device in its place. */
export function readRuleFile(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 2 ** 20} MiB`);
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
}
