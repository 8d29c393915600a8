import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isInside } from '../../core/paths.ts';

/** A path as a shell completes it, absolute or from the working directory, becomes one from the root. */
export function fromRoot(text: string, root: string, mayBeFolder: boolean): string {
  const [file, rest] = splitPath(text);
  if (!mayBeFolder && path.extname(file) === '') return text;
  // A deleted file still has a history.
  const real = existsSync(file) ? realpathSync.native(file) : path.isAbsolute(file) ? file : undefined;
  if (real === undefined || !isInside(real, root)) return text;
  return (path.relative(root, real).split(path.sep).join('/') || '.') + rest;
}

/** The file of `src/a.ts:12` or `src/a.ts:Cache.save`, and what follows it. */
export function splitPath(text: string): [file: string, rest: string] {
  const [, file = '', rest = ''] = /^((?:[A-Za-z]:[\\/])?[^:]*)(.*)$/s.exec(text) ?? [];
  return [file, rest];
}
