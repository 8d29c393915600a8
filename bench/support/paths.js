import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { lodeCache } from '../../dist/base/home.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** Keeps the corpora and tools from one run to the next. */
export const WORK = path.resolve(process.env.LODE_BENCH_DIR || path.join(lodeCache(), 'bench'));

/** A new folder that is deleted when this process exits. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'lode-bench-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
