import { readFileSync, statSync } from 'node:fs';
import { errorCode } from '../../core/errors.ts';
import { digest } from '../../core/graph/ids.ts';
import { MAX_FILE_BYTES } from './tree.ts';

/** The bytes of a text file with their hash, or else the `problem`, which stands in for the hash. */
export function readDocument(file: string): { hash: string; bytes?: Buffer; problem?: string } {
  const failed = (problem: string) => ({ hash: problem, problem });
  try {
    if (statSync(file).size > MAX_FILE_BYTES) return failed(`is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
    const bytes = readFileSync(file);
    return { hash: digest(bytes), bytes };
  } catch (error) {
    const code = errorCode(error);
    return failed(
      code === 'ENOENT' && file.includes('\uFFFD') ? 'has a name that is not UTF-8' : `cannot be read (${code})`,
    );
  }
}
