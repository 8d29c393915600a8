import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { type BorrowedPackages, inLender } from '../../workspace/files/installed.ts';
import type { Config } from './configs.ts';

/** Bounds a program's memory, unless one config alone has more. */
const MAX_MERGED_FILES = 2000;

/** Options that say where files are found or written. Imports are resolved by each file's own config anyway. */
const PLACES = new Set([
  'configFilePath',
  'paths',
  'rootDir',
  'rootDirs',
  'outDir',
  'declarationDir',
  'tsBuildInfoFile',
]);

/**
 * Groups the configs that one program can check together. A program for each package would read and check its
 * dependencies' sources again, which takes time in the square of a workspace's size.
 */
export function planPrograms(configs: readonly Config[], borrowed: BorrowedPackages | undefined): Config[][] {
  const programs: Config[][] = [];
  const open = new Map<string, { configs: Config[]; files: number }>();
  for (const config of configs.filter(({ files }) => files.length > 0)) {
    const key = environmentOf(config, borrowed);
    let program = key === undefined ? undefined : open.get(key);
    if (!program || program.files + config.roots.length > MAX_MERGED_FILES) {
      program = { configs: [], files: 0 };
      programs.push(program.configs);
      if (key !== undefined) open.set(key, program);
    }
    program.configs.push(config);
    program.files += config.roots.length;
  }
  return programs;
}

/** Equal for configs with the same options and global types. One with declaration files has globals of its own. */
function environmentOf({ options, roots, folder }: Config, borrowed: BorrowedPackages | undefined): string | undefined {
  if (roots.some((root) => /\.d\.[cm]?ts$/.test(root)) || options.types?.some((name) => name.startsWith('.')))
    return undefined;
  const installed: string[] = [];
  for (let above = folder; above !== path.dirname(above); above = path.dirname(above)) {
    const types = inLender(borrowed, `${above}/node_modules/@types`);
    const names = [
      ...(existsSync(types) ? readdirSync(types).map((name) => `@types/${name}`) : []),
      ...(options.types ?? []).map((name) => name.split('/', 1)[0]),
    ];
    const found = names
      .map((name) => inLender(borrowed, `${above}/node_modules/${name}`))
      .filter((file) => existsSync(file));
    installed.push(...found.map((file) => realpathSync.native(file)));
  }
  return JSON.stringify([
    Object.entries(options)
      .filter(([name]) => !PLACES.has(name))
      .sort(),
    [...new Set(installed)].sort(),
  ]);
}
