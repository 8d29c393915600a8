import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { remembered } from '../../core/collections.ts';
import { attempt } from '../../core/errors.ts';
import { type BorrowedPackages, inLender } from '../../workspace/files/installed.ts';
import { type Config, isDeclarationFile } from './configs.ts';
import { packageName } from './workspace.ts';

/** Bounds a program's memory, unless one config alone has more. */
const MAX_MERGED_FILES = 2000;

/** The lines of a file such as `vite-env.d.ts`, which only brings in the types of packages. */
const COMMENT = /^(\/\/(?!\/).*)?$/;
const LOADS_PACKAGE = /^(import\s*['"][\w@][^'"]*['"];?|\/\/\/\s*<reference\s+types=['"][\w@][^'"]*['"]\s*\/>)$/;

const AUGMENTS = /\bdeclare\s+(global|module)\b/;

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
  const known = new Map<Config, boolean>();
  const augments = (config: Config): boolean =>
    remembered(known, config, () => config.roots.some((root) => AUGMENTS.test(textOf(root))));
  for (const config of configs.filter(({ files }) => files.length > 0)) {
    const key = config.hasAutoImports ? undefined : environmentOf(config, borrowed);
    let program = key === undefined ? undefined : open.get(key);
    const isFull = !program || program.files + config.roots.length > MAX_MERGED_FILES;
    // Two applications may each declare a global of one name.
    if (!program || isFull || (augments(config) && program.configs.some(augments))) {
      program = { configs: [], files: 0 };
      programs.push(program.configs);
      if (key !== undefined && isFull) open.set(key, program);
    }
    program.configs.push(config);
    program.files += config.roots.length;
  }
  return programs;
}

/** Whether an edit of a script can change the plan. Its earlier text is null if that is not known. */
export function bearsOnPlan(name: string, earlier: string | null): boolean {
  return isDeclarationFile(name) || earlier === null || AUGMENTS.test(earlier) !== AUGMENTS.test(textOf(name));
}

/** Equal for configs with the same options and global types. One whose declaration files declare anything has globals of its own. */
function environmentOf({ options, roots, folder }: Config, borrowed: BorrowedPackages | undefined): string | undefined {
  const declared = roots.filter(isDeclarationFile).flatMap((root) =>
    textOf(root)
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => !COMMENT.test(line)),
  );
  if (!declared.every((line) => LOADS_PACKAGE.test(line)) || options.types?.some((name) => name.startsWith('.')))
    return undefined;
  const loaded = declared.map((line) => line.split(/['"]/)[1] as string);
  const installed: string[] = [];
  for (let above = folder; above !== path.dirname(above); above = path.dirname(above)) {
    const types = inLender(borrowed, `${above}/node_modules/@types`);
    const names = [
      ...(existsSync(types) ? readdirSync(types).map((name) => `@types/${name}`) : []),
      ...[...(options.types ?? []), ...loaded].map(packageName),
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
    [...new Set(declared)].sort(),
  ]);
}

function textOf(name: string): string {
  return attempt(() => readFileSync(name, 'utf8')) ?? '';
}
