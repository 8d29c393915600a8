import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { type FileSystemCallbacks, serverFS } from 'typescript/fs';
import { attempt } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';

export const READ_ONLY: FileSystemCallbacks = {
  directoryExists: serverFS.useOS,
  fileExists: serverFS.useOS,
  getAccessibleEntries: serverFS.useOS,
  readFile: serverFS.useOS,
  realpath: serverFS.useOS,
  stat: serverFS.useOS,
  writeFile: serverFS.error,
  removeFile: serverFS.error,
};

/** The text of a file that is not UTF-8, as with a comment in Windows-1252 or GBK. The compiler would count its bytes otherwise than we do. */
function decodedText(file: string): string | undefined {
  const bytes = attempt(() => readFileSync(file));
  return bytes && !isUtf8(bytes) ? decodeText(bytes) : undefined;
}

export function needsDecoding(root: string, files: readonly string[]): boolean {
  return files.some((file) => decodedText(`${root}/${file}`) !== undefined);
}

/** Has the compiler read such files through us. That costs a trip for every file, so it is for the projects that have one. */
export function decodingFileSystem(inner?: FileSystemCallbacks): FileSystemCallbacks {
  return {
    ...READ_ONLY,
    ...inner,
    readFile: (file) =>
      decodedText(file) ?? (typeof inner?.readFile === 'function' ? inner.readFile(file) : serverFS.useOS),
  };
}
