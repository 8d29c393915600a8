import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { readState, writePrivateFile } from '../../core/host/files.ts';
import { lodeHome } from '../../core/host/home.ts';
import type { IndexSource } from '../../extract/index-file.ts';

/** What this machine remembers of its last upload to a dataset. Losing it only costs time. */
export interface Receipt {
  /** The state that it left the dataset in. In any other, `incrementalState` and `tasks` do not hold. */
  basis: string;
  /** The extractor's notes, in base 64. They are as large as the repository, and of no use to the service. */
  incrementalState?: string;
  /** The digest of the tasks that were sent. */
  tasks?: string;
  /** The file that was read in place of the folder. A service is never asked which file to read. */
  index?: IndexSource;
}

export function readReceipt(key: string): Receipt | null {
  return readState<Receipt>(fileOf(key));
}

export function writeReceipt(key: string, receipt: Receipt): void {
  // The upload is done, and a container's home may be read-only.
  attempt(() => {
    mkdirSync(path.dirname(fileOf(key)), { recursive: true, mode: 0o700 });
    writePrivateFile(fileOf(key), JSON.stringify(receipt));
  });
}

function fileOf(key: string): string {
  return path.join(lodeHome(), 'uploads', `${key}.json`);
}
