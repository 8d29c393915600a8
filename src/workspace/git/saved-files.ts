import fs from 'node:fs';
import path from 'node:path';
import { attempt, LodeError } from '../../core/errors.ts';
import { readLimited } from '../../core/text.ts';
import { contentOf, foldersOf, permissionsOf, prefixesOf } from './checkout-files.ts';
import { commitOf, prefixOf } from './git.ts';
import { pipe } from './pipe.ts';
import { commonFolderOf, gitFolderOf } from './worktree.ts';

/*
 * Saves a folder's files under a git ref. They go in byte for byte: `git add` would change line ends and run filters.
 * HEAD, the branches and the index are never touched.
 */

export const UNIGNORED = ['ls-files', '--cached', '--others', '--exclude-standard', '-z'];
const IGNORED = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];

/** What git's tree cannot say. It is the last line of the commit's message. Paths start at the folder. */
export interface Manifest {
  /** Of the files and folders whose permissions are not git's usual ones. */
  permissions?: [file: string, mode: number][];
  /** What git ignored. A folder ends in `/`. */
  ignored?: string[];
  /** The rules for ignoring that are in no saved file, each with its folder from the top of the checkout, the weakest first. */
  rules?: [folder: string, text: string][];
  /** The files that were about to be replaced, and the commit whose files took their place. */
  replaced?: string[];
  replacedBy?: string;
}

/** Commits all unignored files to a new ref. */
export async function saveCheckpoint(root: string, ref: string, title: string): Promise<void> {
  const [all, untracked, staged] = await Promise.all([
    listed(root, UNIGNORED),
    listed(root, IGNORED),
    onlyStaged(root),
  ]);
  const files = new Set(all);
  for (const file of staged) files.delete(file);
  // Nothing of a nested repository is saved, so nothing of it may be deleted if it stops being one.
  const nested = all.filter((file) => attempt(() => fs.lstatSync(path.join(root, file)).isDirectory()));
  const ignored = [...untracked, ...staged, ...nested.map((folder) => folder.replace(/\/?$/, '/'))];
  // git also lists a folder that merely has nothing but ignored files, and then lists those too.
  const holders = new Set(ignored.flatMap((each) => prefixesOf(each.slice(0, -1))));
  await saveFiles(root, ref, title, files, {
    ignored: ignored.filter((each) => !holders.has(each)),
    rules: unsavedRules(root, ignored),
  });
}

/** Those of the repository itself, of the folders above this one, and of the `.gitignore` files that are themselves ignored. */
function unsavedRules(root: string, ignored: readonly string[]): Manifest['rules'] {
  const [top, prefix] = [gitFolderOf(root)?.root ?? root, prefixOf(root)];
  const above = prefixesOf(prefix).slice(0, -1);
  const own = ignored.filter((file) => path.posix.basename(file) === '.gitignore');
  const folders = [...above, ...own.map((file) => prefix + file.slice(0, -'.gitignore'.length))];
  const files: [string, string][] = [
    ['', path.join(commonFolderOf(root) ?? root, 'info', 'exclude')],
    ...folders.map((folder): [string, string] => [folder, path.join(top, folder, '.gitignore')]),
  ];
  return files.map(([folder, file]) => [folder, attempt(() => readLimited(file, 1).toString()) ?? '']);
}

/** The ignored files that are in git's index and in no commit, as after a `git add -A` under other rules. */
async function onlyStaged(root: string): Promise<string[]> {
  const staged = await listed(root, ['ls-files', '--cached', '--ignored', '--exclude-standard', '-z']);
  const head = staged.length > 0 && (await commitOf(root, 'HEAD'));
  const committed = new Set(head ? await listed(root, ['ls-tree', '-r', '--name-only', '-z', head]) : []);
  return staged.filter((file) => !committed.has(file));
}

export async function saveFiles(
  root: string,
  ref: string,
  title: string,
  files: ReadonlySet<string>,
  manifest: Manifest,
): Promise<void> {
  const parent = await commitOf(root, 'HEAD');
  const prefix = prefixOf(root);
  const permissions = permissionsOf(root, new Set([...files].flatMap((file) => [...foldersOf(file), file])));
  const data = (bytes: Buffer): Buffer[] => [Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from('\n')];
  async function* commit(): AsyncGenerator<string | Buffer> {
    yield `commit ${ref}\ncommitter Lodegraph <> ${Math.floor(Date.now() / 1000)} +0000\n`;
    yield* data(Buffer.from(`${title}\n\n${JSON.stringify({ ...manifest, permissions: [...permissions] })}`));
    if (parent) yield `from ${parent}\n${prefix === '' ? 'deleteall' : `D ${quoted(prefix.slice(0, -1))}`}\n`;
    for (const file of files) {
      const [mode, bytes] = contentOf(root, file) ?? [];
      if (bytes) yield Buffer.concat([Buffer.from(`M ${mode} inline ${quoted(prefix + file)}\n`), ...data(bytes)]);
    }
    yield 'done\n';
  }
  await pipe(root, ['fast-import', '--quiet', '--done'], commit());
}

export interface Saved {
  id: string;
  /** By path from the folder. */
  files: Map<string, { mode: string; blob: string }>;
  manifest: Manifest;
  permissions?: ReadonlyMap<string, number>;
}

export async function readSaved(root: string, ref: string): Promise<Saved> {
  const id = await commitOf(root, ref);
  if (!id) throw new LodeError('NOT_FOUND', `The repository of ${root} has no ${ref}.`);
  const [tree, commit] = await Promise.all([
    pipe(root, ['ls-tree', '-r', '-z', id]),
    pipe(root, ['cat-file', 'commit', id]),
  ]);
  const entries = [...`${tree}`.matchAll(/(\d+) blob (\w+)\t([^\0]*)\0/g)];
  // The first release wrote none.
  const manifest: Manifest = attempt(() => JSON.parse(`${commit}`.split('\n').at(-1) as string)) ?? {};
  return {
    id,
    files: new Map(entries.map(([, mode = '', blob = '', file = '']) => [file, { mode, blob }])),
    manifest,
    permissions: manifest.permissions && new Map(manifest.permissions),
  };
}

export async function readBlobs(root: string, ids: readonly string[]): Promise<Buffer[]> {
  const all = await pipe(root, ['cat-file', '--batch'], [ids.map((id) => `${id}\n`).join('')]);
  let at = 0;
  return ids.map((id) => {
    const start = all.indexOf('\n', at) + 1;
    const size = Number(all.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new LodeError('REFUSED', `git has lost the blob ${id}.`);
    at = start + size + 1;
    return all.subarray(start, start + size);
  });
}

/** The paths that a command prints with `-z`. */
export async function listed(root: string, args: string[]): Promise<string[]> {
  return `${await pipe(root, args)}`.split('\0').slice(0, -1);
}

function quoted(file: string): string {
  return `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
