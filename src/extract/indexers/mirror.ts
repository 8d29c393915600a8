import fs from 'node:fs';
import path from 'node:path';
import { attempt, errorCode } from '../../core/errors.ts';
import { readState, writePrivateFile } from '../../core/host/files.ts';
import { stampOf } from '../../workspace/files/changes.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import { realFolders } from '../../workspace/files/tree.ts';
import { recoded } from '../text.ts';

/** A larger file is data, which no indexer needs. */
export const MAX_MIRRORED_BYTES = 64 * 2 ** 20;

/**
 * Makes `mirror` hold these files as they are in `root`, copying only those that differ. An indexer that runs there
 * cannot dirty the user's tree, and reads a text that no save can change. What its build adds stays for the next one.
 */
export function syncMirror(root: string, files: readonly string[], mirror: string): void {
  const record = `${mirror}.json`;
  const before = new Map(readState<[string, string][]>(record));
  // Without a record, as after a kill halfway, there is no telling which files are left over.
  if (before.size === 0) fs.rmSync(mirror, { recursive: true, force: true });
  fs.rmSync(record, { force: true });
  fs.mkdirSync(mirror, { recursive: true });

  const isReal = realFolders();
  const wanted = new Map(
    files.flatMap((file) => {
      const source = path.join(root, file);
      const stats = isReal(path.dirname(source)) ? attempt(() => fs.lstatSync(source)) : undefined;
      const link = stats?.isSymbolicLink() ? linkInside(root, source) : undefined;
      return link || (stats?.isFile() && stats.size <= MAX_MIRRORED_BYTES) ? [[file, link] as const] : [];
    }),
  );
  for (const file of before.keys()) if (!wanted.has(file)) removeWithFolders(mirror, file);

  const after = new Map<string, string>();
  for (const [file, link] of wanted) {
    const [source, copy] = [path.join(root, file), path.join(mirror, file)];
    const stamp = link ?? stampOf(source);
    if (stamp === '' || before.get(file) !== `${stamp} ${stampOfCopy(copy)}`) {
      fs.rmSync(copy, { recursive: true, force: true });
      fs.mkdirSync(path.dirname(copy), { recursive: true });
      if (link) attempt(() => fs.symlinkSync(link, copy));
      else copyIfReadable(source, copy);
    }
    after.set(file, `${stamp} ${stampOfCopy(copy)}`);
  }
  writePrivateFile(record, JSON.stringify([...after]));
}

function copyIfReadable(source: string, copy: string): void {
  try {
    if (isCode(source)) fs.writeFileSync(copy, recoded(fs.readFileSync(source)));
    else fs.copyFileSync(source, copy, fs.constants.COPYFILE_FICLONE);
  } catch (error) {
    if (!['ENOENT', 'EACCES'].includes(errorCode(error) ?? '')) throw error;
  }
}

/** A build may rewrite a file. */
function stampOfCopy(copy: string): string {
  const stats = attempt(() => fs.lstatSync(copy));
  return `${stats?.mtimeMs} ${stats?.size}`;
}

/** The way from a link to its target, if that lies in the root. */
function linkInside(root: string, link: string): string | undefined {
  const target = attempt(() => fs.realpathSync.native(link));
  return target?.startsWith(path.join(root, path.sep)) ? path.relative(path.dirname(link), target) : undefined;
}

/** An empty folder can count as a package. */
function removeWithFolders(mirror: string, file: string): void {
  fs.rmSync(path.join(mirror, file), { recursive: true, force: true });
  for (let folder = path.dirname(file); folder !== '.'; folder = path.dirname(folder))
    attempt(() => fs.rmdirSync(path.join(mirror, folder)));
}
