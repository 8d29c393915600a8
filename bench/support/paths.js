import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { lodeCache } from '../../dist/core/host/home.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const LODE = path.join(REPOSITORY, 'bin', 'lode.js');
/** For `node --import`. */
export const PEAK = new URL('./peak.js', import.meta.url).href;

/** Keeps the corpora and tools from one run to the next. */
export const WORK = path.resolve(process.env.LODE_BENCH_DIR || path.join(lodeCache(), 'bench'));

/** A folder under `WORK`, which `fill` makes on first use. */
export function madeOnce(name, fill) {
  const folder = path.join(WORK, name);
  if (!existsSync(folder)) {
    // Renamed only when whole, so that an interrupted run leaves no half of it.
    const draft = `${folder}.partial`;
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft, { recursive: true });
    fill(draft);
    renameSync(draft, folder);
  }
  return folder;
}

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
