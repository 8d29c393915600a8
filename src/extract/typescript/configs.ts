import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import {
  type API,
  type CompilerOptions,
  JsxEmit,
  ModuleKind,
  ModuleResolutionKind,
  ScriptTarget,
} from 'typescript/sync';
import { attempt } from '../../core/errors.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { type Sources, withSlashes } from './sources.ts';

/** One tsconfig, or the defaults for files that have none. Paths are the compiler's: absolute, with `/`. */
export interface Config {
  folder: string;
  options: Options;
  /** What the program starts from. */
  roots: string[];
  /** The files that are extracted under these options. Every script is in one config's list. */
  files: string[];
  outDirs: string[];
  rootDir?: string;
  /** Its last root declares them, and is among `Bundlers.generated`. */
  hasAutoImports?: boolean;
}

export type Options = Parameters<API['createModuleResolver']>[0];

const CONFIG_NAME = /\/[jt]sconfig(\.[^/]*)?\.json$/;
const GENERATED_CONFIG = /\/\.[\w-]+\/tsconfig[\w.]*\.json$/;

// An option that this compiler has dropped, or an empty `include`, costs nothing here.
const HARMLESS_ERRORS = new Set([5023, 5025, 6046, 18002, 18003]);

/** Gives each script to the nearest config that includes it, else to the nearest one above it. */
export function readConfigs(api: API, sources: Sources, gaps: Gap[]): Config[] {
  const configs: Config[] = [];
  const owners = new Map<string, Config>();
  const byFolder = new Map<string, Config>();
  const listed = sources.settings.filter((file) => CONFIG_NAME.test(file));
  const names = [...listed, ...generatedConfigs(api, sources, listed).filter((file) => existsSync(file))];
  // Deeper folders claim first, and within a folder the editor's own `tsconfig.json`.
  const rank = (file: string): number => -2 * file.split('/').length + (/\/[jt]sconfig\.json$/.test(file) ? 0 : 1);
  for (const name of names.sort((a, b) => rank(a) - rank(b))) {
    const { config, isBase } = readConfig(api, sources, name, gaps);
    configs.push(config);
    if (!isBase) for (const file of config.roots) if (!owners.has(file)) owners.set(file, config);
    // A solution-style tsconfig includes nothing, and its siblings hold the real options.
    const first = byFolder.get(config.folder);
    if (!first || (first.roots.length === 0 && config.roots.length > 0)) byFolder.set(config.folder, config);
  }

  const fallback: Config = {
    folder: sources.root,
    options: modernOptions({}, sources.root),
    roots: [],
    files: [],
    outDirs: [],
  };
  for (const file of sources.scripts) {
    const owner = owners.get(file);
    const near = nearest(byFolder, file);
    // A root config without `include` sweeps up the tests of packages, which need their own package's options.
    const isSweptUp = owner && near && near.folder.length > owner.folder.length;
    const config = (isSweptUp ? near : owner) ?? near ?? fallback;
    config.files.push(file);
  }
  return [...configs, fallback].map((config) => ({
    ...config,
    roots: [...new Set([...config.roots, ...config.files])],
  }));
}

/** The files that tsconfigs extend or refer to and that are no listed settings, with those that a tool has yet to write. */
export function extendedConfigs(api: API, sources: Sources): string[] {
  const listed = sources.settings.filter((file) => CONFIG_NAME.test(file));
  const files = new Set([...listed, ...generatedConfigs(api, sources, listed)]);
  for (const file of files) {
    const { extends: parents } = (api.readConfigFile(file).config ?? {}) as { extends?: unknown };
    for (const parent of [parents].flat().filter((name) => typeof name === 'string')) {
      try {
        files.add(withSlashes(createRequire(file).resolve(parent)));
      } catch {
        // The config's own gap says that its parent is missing.
        if (parent.startsWith('.')) files.add(path.posix.join(file, '..', parent));
      }
    }
  }
  return [...files].slice(listed.length).filter((file) => sources.isInside(file));
}

/** The tsconfigs in a hidden folder that git ignores and that others refer to, as Nuxt's are in `.nuxt`. */
function generatedConfigs(api: API, sources: Sources, listed: readonly string[]): string[] {
  const referred = listed.flatMap((file) => {
    const text = attempt(() => readFileSync(file, 'utf8')) ?? '';
    const config = text.includes('"references"') ? api.readConfigFile(file).config : undefined;
    return [(config as { references?: { path?: unknown }[] } | undefined)?.references]
      .flat()
      .map((reference) => path.posix.join(file, '..', String(reference?.path)));
  });
  return [...new Set(referred)].filter(
    (file) => GENERATED_CONFIG.test(file) && sources.isInside(file) && !listed.includes(file),
  );
}

/** The entry for the closest folder above `file`. */
export function nearest<T>(byFolder: ReadonlyMap<string, T>, file: string): T | undefined {
  for (let folder = path.posix.dirname(file); ; folder = path.posix.dirname(folder)) {
    const found = byFolder.get(folder);
    if (found !== undefined || folder === path.posix.dirname(folder)) return found;
  }
}

function readConfig(api: API, sources: Sources, name: string, gaps: Gap[]): { config: Config; isBase: boolean } {
  const { options, fileNames, errors, raw } = api.parseConfigFile(name);
  const file = sources.relative(name);
  const error = api.readConfigFile(name).error ?? errors.find(({ code }) => !HARMLESS_ERRORS.has(code));
  if (error)
    gaps.push({
      code: 'config_error',
      file,
      message: `${file}: ${sources.scrub(error.text)} Its other options are used.`,
    });
  const folder = path.posix.dirname(name);
  const config: Config = {
    folder,
    options: modernOptions(options, folder),
    // Generated declarations are often ignored by git and still needed to check the rest.
    roots: fileNames.filter((root) => sources.has(root) || isDeclarationFile(root)),
    files: [],
    outDirs: [options.outDir, options.declarationDir].filter((dir) => dir !== undefined),
    rootDir: options.rootDir,
  };
  const listsFiles = typeof raw === 'object' && raw !== null && ('include' in raw || 'files' in raw);
  return { config, isBase: !listsFiles && !/\/[jt]sconfig\.json$/.test(name) };
}

/** Says in TypeScript 7's terms what the options meant to the compiler that they were written for. */
function modernOptions(written: CompilerOptions, folder: string): Options {
  const { baseUrl, outFile, pathsBasePath, ...options } = written as Options & { pathsBasePath?: string };
  const base = baseUrl ?? pathsBasePath ?? folder;
  const paths = Object.fromEntries(
    Object.entries(options.paths ?? {}).map(([pattern, targets]) => [
      pattern,
      (targets ?? []).map((to) => path.posix.resolve(base, to)),
    ]),
  );
  if (baseUrl) paths['*'] = [...(paths['*'] ?? []), `${baseUrl}/*`];
  const followsNode =
    options.module !== undefined && options.module >= ModuleKind.Node16 && options.module <= ModuleKind.NodeNext;
  return {
    ...options,
    ...(followsNode ? {} : { module: ModuleKind.Preserve, moduleResolution: ModuleResolutionKind.Bundler }),
    paths,
    // Without `lib`, a low target would hide most of the standard library, and with it the types that it passes on.
    target: ScriptTarget.ESNext,
    types: options.types ?? ['*'],
    jsx: options.jsx ?? JsxEmit.Preserve,
    configFilePath: options.configFilePath ?? `${folder}/tsconfig.json`,
    allowJs: true,
    maxNodeModuleJsDepth: 0,
    noResolve: false,
    noEmit: true,
  };
}

export function isDeclarationFile(file: string): boolean {
  return /\.d\.[cm]?ts$/.test(file);
}
