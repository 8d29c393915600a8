import path from 'node:path';
import type { ConfigFiles } from './files.ts';
import { entriesOf, textsOf, type Value } from './values.ts';

/** A bundler, test runner or runtime whose config says where imports lead. Paths are absolute, with `/`. */
export interface Tool {
  /** Matches the end of a config's path, from the `/` after the folder that the config is for. */
  config: RegExp;
  aliases?(config: ToolConfig): Alias[];
  autoImports?(config: ToolConfig): AutoImports[];
}

export interface ToolConfig {
  file: string;
  /** The folder that it is for. */
  folder: string;
  value: Value;
  files: ConfigFiles;
  /** Another config's value. */
  read(file: string): Value;
}

/** Leads some specifiers elsewhere. */
export interface Alias {
  find: RegExp;
  /** What takes the place of the match, as `replace` reads it. The first that exists counts. None, if it cannot be read. */
  to: string[];
  /** It counts only for a specifier that names nothing else, as a test runner's does, which may put a mock in a library's place. */
  isFallback?: boolean;
  /** It only adds a place to look, and hides no other alias. */
  isRoot?: boolean;
}

/** The names that the scripts in some folders can use without an import. */
export interface AutoImports {
  folders: string[];
  /** Globs for the scripts whose exports these are, or for their folders. One that starts with `!` leaves files out. */
  scanned: string[];
  /** Those that the config lists. `from` is a specifier. */
  listed: { name: string; as: string; from: string }[];
  components?: ComponentFolder[];
}

/** A folder whose components Vue's templates can use without an import. */
export interface ComponentFolder {
  /** It may be a glob. */
  folder: string;
  /** What their tags start with. */
  prefix?: string;
  /** Whether the folders in between are part of a tag. */
  hasPathInName?: boolean;
  /** Whether each also has a tag that starts with `Lazy`. */
  hasLazyTwins?: boolean;
}

/** An alias for a name and all paths under it. */
export function prefixAlias(name: string, targets: readonly string[]): Alias {
  return {
    find: new RegExp(`^${escaped(name.replace(/\/$/, ''))}(?=/|$)`),
    to: targets.map((target) => literal(target.replace(/\/$/, ''))),
  };
}

/** An alias for one specifier, or for those that fit its `*`. */
export function exactAlias(name: string, targets: readonly string[]): Alias {
  return {
    find: new RegExp(`^${escaped(name).replace('\\*', '(.*)')}$`),
    to: targets.map((target) => literal(target).replace('*', () => '$1')),
  };
}

/** The aliases of a table from names to paths. */
export function prefixAliases(table: Value, place: (target: string) => string): Alias[] {
  return entriesOf(table).map(([name, targets]) => prefixAlias(name, textsOf(targets).map(place)));
}

/** A folder in which modules are looked for by their bare names. */
export function rootAlias(folder: string): Alias {
  return { find: /^/, to: [`${literal(folder)}/`], isRoot: true };
}

export function asFallback(alias: Alias): Alias {
  return { ...alias, isFallback: true };
}

/** Makes a relative path absolute, and leaves a package's name as it is. */
export function relativeTo(folder: string): (target: string) => string {
  return (target) => (target.startsWith('.') ? path.posix.join(folder, target) : target);
}

/** A text that `replace` takes as it is. */
export function literal(text: string): string {
  return text.replaceAll('$', '$$$$');
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
