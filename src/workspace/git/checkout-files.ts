import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { MB } from '../../core/host/disk.ts';
import { writeThroughDraft } from '../../core/host/draft.ts';

/* Reads and writes a checkout's files as git would, but with no filter, and never through a link. */

const MAX_FILE_MB = 500;
const [PLAIN, EXECUTABLE, LINK] = ['100644', '100755', '120000'];

/** Nothing for a file that is gone, lies behind a link, or is a nested repository. */
export function contentOf(root: string, file: string): [mode: string, bytes: Buffer] | undefined {
  const absolute = path.join(root, file);
  // git's paths are bytes. One that is not UTF-8 would look deleted here.
  if (file.includes('\uFFFD') && !fs.existsSync(absolute)) throw new Error(`the name of ${file} is not UTF-8`);
  const stats = attempt(() => fs.lstatSync(absolute));
  if (!stats || !isInPlace(absolute)) return undefined;
  if (stats.isSymbolicLink()) return [LINK, fs.readlinkSync(absolute, 'buffer')];
  // On a disk that ignores case, `Foo.ts` must not pass for being there after a rename to `foo.ts`.
  if (!stats.isFile() || fs.realpathSync.native(absolute).normalize() !== absolute.normalize()) return undefined;
  if (stats.size > MAX_FILE_MB * MB) throw new Error(`${file} is over ${MAX_FILE_MB} MB, so have git ignore it`);
  return [stats.mode & 0o100 ? EXECUTABLE : PLAIN, fs.readFileSync(absolute)];
}

/** Of those files and folders that have other permissions than 644 or 755. */
export function permissionsOf(root: string, paths: Iterable<string>): Map<string, number> {
  return new Map(
    [...paths].flatMap((file): [string, number][] => {
      const stats = attempt(() => fs.lstatSync(path.join(root, file)));
      const rights = stats && !stats.isSymbolicLink() ? stats.mode & 0o777 : 0o644;
      return rights === 0o644 || rights === 0o755 ? [] : [[file, rights]];
    }),
  );
}

/** Without `permissions`, a file that is there keeps its own. */
export function writeFile(
  root: string,
  file: string,
  [mode, bytes]: [mode: string, bytes: Buffer],
  permissions: ReadonlyMap<string, number> | undefined,
): void {
  const absolute = path.join(root, file);
  for (const name of foldersOf(file)) {
    const folder = path.join(root, name);
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, { mode: (permissions?.get(name) ?? 0o755) | 0o700 });
    if (!fs.lstatSync(folder).isDirectory()) throw new Error(`${folder} is ignored, and stands in the way of ${file}`);
  }
  const old = fs.lstatSync(absolute, { throwIfNoEntry: false });
  if (old?.isDirectory()) removeEmpty(absolute, file);
  const plain = !permissions && old?.isFile() ? old.mode & 0o666 : 0o644;
  const rights = permissions?.get(file) ?? (mode === EXECUTABLE ? plain | ((plain & 0o444) >> 2) : plain);
  writeThroughDraft(absolute, (draft) => {
    if (mode === LINK) return fs.symlinkSync(bytes, draft.path);
    draft.write(bytes, rights);
    // The umask has cut what it was made with.
    fs.chmodSync(draft.path, rights);
  });
}

/** With the folders that it leaves empty, as git does. */
export function removeFile(root: string, file: string): void {
  fs.rmSync(path.join(root, file), { force: true });
  for (const folder of foldersOf(file).reverse()) attempt(() => fs.rmdirSync(path.join(root, folder)));
}

/** From the outermost in. */
export function foldersOf(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
}

/** The same as prefixes of a path: the empty one, and then each folder with its `/`. */
export function prefixesOf(file: string): string[] {
  return ['', ...foldersOf(file).map((folder) => `${folder}/`)];
}

/** A file that is still in the folder was not saved. */
function removeEmpty(folder: string, file: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const inside = path.join(folder, entry.name);
    if (!entry.isDirectory()) throw new Error(`${inside} is ignored, and stands in the way of ${file}`);
    removeEmpty(inside, file);
  }
  fs.rmdirSync(folder);
}

function isInPlace(file: string): boolean {
  const folder = path.dirname(file);
  return attempt(() => fs.realpathSync.native(folder)) === folder;
}
