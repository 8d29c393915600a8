import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { slices } from '../../core/collections.ts';
import { attempt, LodeError, messageOf } from '../../core/errors.ts';
import { MB } from '../../core/host/disk.ts';
import { writeThroughDraft } from '../../core/host/draft.ts';
import { blobId, commitOf, gitCommand, gitProgram, prefixOf } from './git.ts';

/*
 * Saves a folder's files under a git ref, and puts them back. They go in and out byte for byte: `git add` and a checkout
 * would change line ends and run filters. HEAD, the branches and the index are never touched.
 */

const MAX_FILE_MB = 500;
const BLOBS_AT_ONCE = 100;
export const UNIGNORED = ['ls-files', '--cached', '--others', '--exclude-standard', '-z'];
const LINK = '120000';
const EXECUTABLE = '100755';

/** Commits all unignored files to a new ref, and with them those that `alsoIn` has, though they be ignored now. */
export async function saveFiles(root: string, ref: string, message: string, alsoIn?: string): Promise<void> {
  const [listed, earlier, parent] = await Promise.all([
    pipe(root, UNIGNORED),
    alsoIn ? pipe(root, ['ls-tree', '-r', '--name-only', '-z', alsoIn]) : '',
    commitOf(root, 'HEAD'),
  ]);
  const files = new Set(`${listed}${earlier}`.split('\0').slice(0, -1));
  const prefix = prefixOf(root);
  const data = (bytes: Buffer): Buffer[] => [Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from('\n')];
  async function* commit(): AsyncGenerator<string | Buffer> {
    yield `commit ${ref}\ncommitter Lodegraph <> ${Math.floor(Date.now() / 1000)} +0000\n`;
    yield* data(Buffer.from(message));
    if (parent) yield `from ${parent}\n${prefix === '' ? 'deleteall' : `D ${quoted(prefix.slice(0, -1))}`}\n`;
    for (const file of files) {
      const [mode, bytes] = contentOf(root, file) ?? [];
      if (bytes) yield Buffer.concat([Buffer.from(`M ${mode} inline ${quoted(prefix + file)}\n`), ...data(bytes)]);
    }
    yield 'done\n';
  }
  await pipe(root, ['fast-import', '--quiet', '--done'], commit());
}

/**
 * Makes the files that `saved` holds those of `wanted`, and gives the ones that it changed. One that has been edited
 * since it was saved is skipped, as that edit is nowhere else.
 */
export async function restoreFiles(
  root: string,
  saved: string,
  wanted: string,
  isKept: RegExp,
): Promise<{ restored: string[]; skipped: string[] }> {
  const raw = await pipe(root, ['diff-tree', '-r', '-z', '--no-renames', '--relative', saved, wanted]);
  const entries = [...`${raw}`.matchAll(/:\d+ (\d+) (\w+) (\w+) (\w)\0([^\0]*)\0/g)]
    .map(([, mode = '', held = '', blob = '', status, file = '']) => ({
      mode,
      held,
      blob,
      file,
      isNew: status === 'D',
    }))
    .filter(({ file }) => !isKept.test(file));
  const result = { restored: [] as string[], skipped: [] as string[] };
  const replace = ({ file, held }: (typeof entries)[0], change: () => void): void => {
    const [, bytes] = contentOf(root, file) ?? [];
    const isSaved = !bytes || blobId(bytes, held) === held;
    if (isSaved) change();
    result[isSaved ? 'restored' : 'skipped'].push(file);
  };
  const [written, added] = [entries.filter(({ isNew }) => !isNew), entries.filter(({ isNew }) => isNew)];
  const paths = new Set(written.map(({ file }) => file));
  const folders = new Set(written.flatMap(({ file }) => foldersOf(file)));
  const isInTheWay = (file: string): boolean => folders.has(file) || foldersOf(file).some((each) => paths.has(each));
  for (const entry of added) if (isInTheWay(entry.file)) replace(entry, () => remove(root, entry.file));
  for (const batch of slices(written, BLOBS_AT_ONCE)) {
    const blobs = await readBlobs(
      root,
      batch.map(({ blob }) => blob),
    );
    for (const [at, entry] of batch.entries())
      replace(entry, () => write(root, entry.file, entry.mode, blobs[at] as Buffer));
  }

  // A file that the restored rules ignore, such as `.env`, may be older than the checkpoint.
  const unignored = new Set(`${await pipe(root, UNIGNORED)}`.split('\0'));
  for (const entry of added)
    if (!isInTheWay(entry.file) && unignored.has(entry.file)) replace(entry, () => remove(root, entry.file));
  return { restored: result.restored.sort(), skipped: result.skipped.sort() };
}

async function readBlobs(root: string, ids: readonly string[]): Promise<Buffer[]> {
  const all = await pipe(root, ['cat-file', '--batch'], [`${ids.join('\n')}\n`]);
  let at = 0;
  return ids.map((id) => {
    const start = all.indexOf('\n', at) + 1;
    const size = Number(all.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new LodeError('REFUSED', `git has lost the blob ${id}.`);
    at = start + size + 1;
    return all.subarray(start, start + size);
  });
}

/** Nothing for a file that is gone, lies behind a link, or is a nested repository. */
function contentOf(root: string, file: string): [mode: string, bytes: Buffer] | undefined {
  const absolute = path.join(root, file);
  // git's paths are bytes. One that is not UTF-8 would look deleted here.
  if (file.includes('\uFFFD') && !fs.existsSync(absolute)) throw new Error(`the name of ${file} is not UTF-8`);
  const stats = attempt(() => fs.lstatSync(absolute));
  if (!stats || !isInPlace(absolute)) return undefined;
  if (stats.isSymbolicLink()) return [LINK, fs.readlinkSync(absolute, 'buffer')];
  if (!stats.isFile()) return undefined;
  if (stats.size > MAX_FILE_MB * MB) throw new Error(`${file} is over ${MAX_FILE_MB} MB, so have git ignore it`);
  return [stats.mode & 0o100 ? EXECUTABLE : '100644', fs.readFileSync(absolute)];
}

function write(root: string, file: string, mode: string, bytes: Buffer): void {
  const absolute = path.join(root, file);
  for (const folder of foldersOf(file).map((each) => path.join(root, each))) {
    if (!fs.existsSync(folder)) fs.mkdirSync(folder);
    if (!fs.lstatSync(folder).isDirectory()) throw new Error(`${folder} is ignored, and stands in the way of ${file}`);
  }
  const old = fs.lstatSync(absolute, { throwIfNoEntry: false });
  // That fails while it holds ignored files, which were not saved.
  if (old?.isDirectory()) fs.rmdirSync(absolute);
  const rights = old?.isFile() ? old.mode & 0o666 : 0o666;
  writeThroughDraft(absolute, (draft) => {
    if (mode === LINK) fs.symlinkSync(bytes, draft.path);
    else draft.write(bytes, mode === EXECUTABLE ? rights | ((rights & 0o444) >> 2) : rights);
  });
}

/** With the folders that it leaves empty, as git does. */
function remove(root: string, file: string): void {
  fs.rmSync(path.join(root, file), { force: true });
  for (const folder of foldersOf(file).reverse()) attempt(() => fs.rmdirSync(path.join(root, folder)));
}

function isInPlace(file: string): boolean {
  const folder = path.dirname(file);
  return attempt(() => fs.realpathSync.native(folder)) === folder;
}

/** From the outermost in. */
function foldersOf(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
}

function quoted(file: string): string {
  return `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/** What git prints, as bytes. Here a failure must stop the work. */
async function pipe(root: string, args: string[], input?: string[] | AsyncIterable<string | Buffer>): Promise<Buffer> {
  const { argv, env } = await gitCommand(root, args);
  const child = spawn(gitProgram(), argv, {
    env,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const feeding = input && child.stdin ? pipeline(input, child.stdin) : undefined;
  const [output, errors, [status], fed] = await Promise.all([
    buffer(child.stdout as Readable),
    text(child.stderr as Readable),
    once(child, 'close'),
    feeding?.catch((error) => (error.code === 'EPIPE' ? undefined : messageOf(error))),
  ]);
  if (status === 0 && !fed) return output;
  throw new LodeError('REFUSED', `git ${args[0]} failed in ${root}: ${fed ?? errors.split('\n', 1)[0]}.`);
}
