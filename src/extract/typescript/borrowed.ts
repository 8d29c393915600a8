import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { type FileSystemCallbacks, serverFS } from 'typescript/fs';
import { attempt } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';
import { type BorrowedPackages, inBorrower, inLender, isInstalled } from '../../workspace/files/installed.ts';
import { withSlashes } from './sources.ts';

/** Shows the compiler a checkout as if the lender's packages were installed in it. Nothing is written there. */
export function borrowedFileSystem(borrowed: BorrowedPackages): FileSystemCallbacks {
  function fromLender<T>(read: (file: string) => T, missing: T): (file: string) => T | typeof serverFS.useOS {
    return (file) => {
      const real = isInstalled(file) ? inLender(borrowed, file) : file;
      return real === file ? serverFS.useOS : (attempt(() => read(real)) ?? missing);
    };
  }
  return {
    directoryExists: fromLender(isFolder, false),
    fileExists: fromLender((file) => statSync(file, { throwIfNoEntry: false })?.isFile() ?? false, false),
    readFile: fromLender((file) => decodeText(readFileSync(file)), undefined),
    getAccessibleEntries: fromLender(entriesOf, { files: [], directories: [], symlinks: undefined }),
    realpath: (file) =>
      isInstalled(file)
        ? (attempt(() => withSlashes(inBorrower(borrowed, realpathSync.native(inLender(borrowed, file))))) ?? file)
        : serverFS.useOS,
    stat: serverFS.useOS,
    writeFile: serverFS.error,
    removeFile: serverFS.error,
  };
}

function entriesOf(folder: string): { files: string[]; directories: string[]; symlinks: undefined } {
  const names = readdirSync(folder);
  const folders = new Set(names.filter((name) => attempt(() => isFolder(path.join(folder, name)))));
  return { files: names.filter((name) => !folders.has(name)), directories: [...folders], symlinks: undefined };
}

function isFolder(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
