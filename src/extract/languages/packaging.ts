import type { GraphNode } from '../../core/graph/model.ts';

/**
 * How a language's code is shared as packages: how its manifests are read, how its imports are written, and how its names
 * are spelled and joined. `query/libraries` and `query/across` go by it. Each language's is in the `packaging.ts` of its
 * folder, and spreads `DEFAULT_PACKAGING`.
 *
 * The `start` of an import is the part that tells which package it is of, such as `flask` or `com.acme.money`. Its parts
 * are joined by dots, whatever the language writes.
 */
export interface Packaging {
  /* Manifests */

  /** The paths of its manifests. */
  manifest: RegExp;
  requirementsIn(text: string, file: string): Requirement[];
  declarationIn(text: string, file: string): Declaration | undefined;
  /** The name of a package, where its manifest may leave some of that to other files. */
  wholeNameOf?(own: DeclaredPackage, project: ProjectFiles): Promise<string>;
  /** The settings that have an import load another package than the one that it names. */
  redirects?: { file: RegExp; read(text: string): Redirect[] };

  /* The names of packages */

  /** Two names are of one package if this is the same for both. */
  normalName(name: string): string;
  /** Whether the `package` of an external is the one of this name. By default, their normal names are compared. */
  isInstalledAs?(installed: string, name: string): boolean;
  /**
   * What a package's name says of its imports. It may have `given` their start. That start may be the `usual` one, though
   * any package can have a module of any name. Or the two are `free` of each other, so that `provides` only guesses.
   */
  importNames: 'given' | 'usual' | 'free';
  /** Whether the start of an import belongs to a library, as far as that one's name tells. */
  provides(library: string, start: string): boolean;
  /** A text that every import of a library holds, in any case. */
  hintOf(library: string): string;
  /** What code calls a package that its manifest asks for under a name. */
  importNameOf(name: string): string;
  /** The start of an import as `packagesIn` of the language's sketch gives it. */
  signOf(start: string): string;
  /** The names of the modules and namespaces inside a package, if they can be asked about as libraries. */
  innerName?: RegExp;

  /* Imports */

  /** It goes by the text, since what is not installed leaves no edges. `own` is the path of the file's module. */
  bindingsIn(text: string, own: Path): Binding[];
  /** What the first part of an import's path stands for, if that is a module of the project. */
  ownModuleOf?(binding: Binding, importer: Importer): Path | undefined;
  /** The whole path of one that code spells without an import, in a language that allows that. */
  spelled?(path: Path, own: Path): Path;
  /** The paths of a file's module, the likeliest first. Without it, modules pass nothing on, and a path is an fqn. */
  modulesOf?(files: readonly string[], packages: readonly DeclaredPackage[]): (file: string) => Path[];
  /** The last part of the path of a module that stands for its folder. */
  folderModule?: string;
  /** The name of what a module gives to an import that names nothing. An import of all names leaves it out. */
  defaultExport?: string;
  /** Set if a module is a value. */
  moduleValues?: {
    /** The names of the members that give all of its others. */
    table?: RegExp;
    /** What gives a file its own module, with the flag `g`. */
    own?: RegExp;
  };

  /* Paths */

  /** What joins the parts of a name, in code and in an fqn. */
  separators: readonly string[];
  /** The one of them that may stand before a whole path. */
  rootMark?: string;
  /** Whether several declarations can have one path, so that only a compiler tells which is meant. */
  hasOverloads?: boolean;
  /** The start of the imports that lead to a package's file. One file is asked about for each folder and top module. */
  startOfFile(own: DeclaredPackage, file: PackageFile): Promise<string | undefined>;
  /** A text that every import with this start holds. The fewer a package has, the fewer searches it takes. */
  hintOfStart(start: string, own?: DeclaredPackage): string;
  /** The start of a path. `known` are those of the library that is asked about, if any are. */
  startOf(path: Path, known: Starts): string;
  /** By default, that of its path. */
  startOfExternal?(external: GraphNode): string;
  /** By default, its fqn is split at the separators. */
  pathOfExternal?(external: GraphNode, known: Starts): Path;
  /** Set if an import names a file that a build has made, and not a declaration. */
  build?: Build;
}

/** How the files of an installed package are traced back to its sources. A `specifier` is the first part of a path. */
export interface Build {
  /** Matches the package's name at the start of a specifier. */
  packageName: RegExp;
  /** Whether a specifier names code, and not a style sheet or the like. */
  isCode(specifier: string): boolean;
  /** A path inside a package without what a build adds, so that it is the same for a source and for what is made of it. */
  stemOf(path: string): string;
  /** The path of an external's file inside its package, and its name in that file. */
  placeOf(external: GraphNode): { path: string; name: string };
  /** Whether an external lies in no package and outside its project, as one of a linked folder does. */
  isLinked(external: GraphNode): boolean;
  /** The text of a file, as it would be if its package were published. */
  asPublished(file: string, text: string): string;
}

/** A library that a project asks for. */
export interface Requirement {
  name: string;
  /** As it is written, such as `^2.1`. */
  version?: string;
  /** The package that is installed under this name, if that is another. */
  package?: string;
}

/** A package that a project declares. */
export interface Declaration {
  /** Empty, or only its start, if `wholeNameOf` has the rest. */
  name: string;
  version?: string;
  /** What code calls it, where its manifest says. */
  importName?: string;
}

export interface DeclaredPackage extends Declaration {
  language: string;
  folder: string;
}

/** An import whose first part is `from` loads `to`. A `*` in both stands for the same text. */
export interface Redirect {
  from: string;
  to: string;
}

/** A module and the names that lead into it, as in `['flask', 'json', 'dumps']`. A script's module is one part. */
export type Path = readonly string[];

/** In place of a name: all the names of a module. */
export const ALL = '*';

/** A name that a file gives to something of another module, or to one of its own. */
export interface Binding {
  /** Empty if the module is only loaded. */
  name: string;
  path: Path;
  /** The module that the statement names, and where. A second name for one of the file's own has none. */
  module?: { path: Path; at: number };
  /** The offsets of the statement. */
  span: [start: number, end: number];
  /** Whether the statement also hands what it loads to code that no name leads to, as `run(require('a'))` does. */
  isPassed?: boolean;
  /** Whether the name is only for the file itself, and no part of what its module offers. */
  isPrivate?: boolean;
}

export interface ProjectFiles {
  /** Those that are not of tests. */
  files(): Promise<string[]>;
  text(file: string): Promise<string | undefined>;
}

export interface PackageFile {
  /** From the package's folder. */
  path: string;
  /** Empty in a language without `modulesOf`. */
  module: Path;
  text(): Promise<string>;
}

/** The file that an import stands in. */
export interface Importer {
  module: Path;
  bindings: readonly Binding[];
  isModule(path: Path): boolean;
  /** The file that the compiler has found for the name at an offset. */
  fileAt(offset: number): string | undefined;
}

export type Starts = Pick<ReadonlySet<string>, 'has'>;

/** These fit a language whose imports name namespaces, which need not be called as their package is. */
export const DEFAULT_PACKAGING: Packaging = {
  manifest: /(?!)/,
  requirementsIn: () => [],
  declarationIn: () => undefined,
  normalName: (name) => name,
  importNames: 'free',
  provides: (library, start) => `${start}.`.toLowerCase().startsWith(`${library}.`.toLowerCase()),
  hintOf: (library) => library,
  importNameOf: (name) => name,
  signOf: (start) => start,
  bindingsIn: () => [],
  separators: ['.', '?.', '!.', '::'],
  startOfFile: async ({ importName, name }) => importName ?? name,
  hintOfStart: (start) => start,
  startOf: (path, known) => longestStart(path, known) ?? path.join('.'),
};

/** The longest of some starts that a path has. */
export function longestStart(path: Path, known: Starts): string | undefined {
  return path.map((_, at) => path.slice(0, at + 1).join('.')).findLast((start) => known.has(start));
}

/** `startOf`, where a package has one name at the top. */
export function firstPart([first = '']: Path): string {
  return first;
}

/** An `innerName` such as `django.db` or `org.acme`. */
export const DOTTED = /^[a-z]\w*(\.[a-z]\w*)+$/;
