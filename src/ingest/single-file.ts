import { copyFile, mkdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { LodeError, reasonOf } from '../core/errors.ts';
import { lodeHome } from '../core/host/home.ts';
import { removeWorkFolder } from '../extract/indexers/work-folder.ts';
import type { DatasetKey } from '../store/catalog.ts';
import { isText } from '../workspace/files/kinds.ts';
import { standAlone } from '../workspace/git/git.ts';
import { isManualDataset } from '../workspace/scope/scope.ts';

/** Whether a file is indexed for its own text. In any other dataset, a slip would put one file in place of a project. */
export function isSingleFile(dataset: string, file: string): boolean {
  return isManualDataset(dataset) && isText(file);
}

/** Gives `read` a scratch folder that holds only that file. */
export async function withOnlyFile<T>(
  { scope }: DatasetKey,
  file: string,
  read: (folder: string) => Promise<T>,
): Promise<T> {
  // Named after the dataset, so that the run after a kill clears it away.
  const place = path.join(lodeHome(), 'single', scope);
  await rm(place, { recursive: true, force: true });
  await mkdir(place, { recursive: true, mode: 0o700 });
  const folder = await realpath(place);
  try {
    await copyFile(file, path.join(folder, path.basename(file))).catch((error) => {
      throw new LodeError('BAD_INPUT', `Cannot read ${file}: ${reasonOf(error)}.`);
    });
    await standAlone(folder);
    return await read(folder);
  } finally {
    await removeWorkFolder(folder);
    await rm(folder, { recursive: true, force: true });
  }
}
