import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { lodeCache } from '../../dist/base/home.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** Keeps the corpora and tools from one run to the next. */
export const WORK = path.resolve(process.env.LODE_BENCH_DIR || path.join(lodeCache(), 'bench'));

const temporary = [];
process.on('exit', () => {
  for (const folder of temporary) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that is deleted when this process exits. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'lode-bench-')));
  temporary.push(folder);
  return folder;
}
