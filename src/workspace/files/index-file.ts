import { existsSync, statSync } from 'node:fs';
import { LodeError } from '../../core/errors.ts';

/** Whether a source is an index file, and not a folder. */
export function isIndexFile(source: string | undefined, calls: string | undefined): source is string {
  if (source !== undefined && !existsSync(source)) throw new LodeError('BAD_INPUT', `${source} does not exist.`);
  const isFile = source !== undefined && !statSync(source).isDirectory();
  if (calls !== undefined && !isFile)
    throw new LodeError('BAD_INPUT', '--calls goes with a SCIP index, and not with a folder.');
  return isFile;
}
