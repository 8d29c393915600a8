import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { foldersWith, joined } from '../../core/paths.ts';
import { environmentsOf, MANIFEST } from './python-environments.ts';

export type LanguageName = 'C#' | 'C/C++' | 'Go' | 'Java' | 'Kotlin' | 'PHP' | 'Python' | 'Ruby' | 'Rust';

/** Which files are those of a language with a SCIP indexer. All else about it is in its folder of `extract/languages`. */
export interface LanguageFiles {
  /** As people write it. */
  name: LanguageName;
  extensions: readonly string[];
  /** The files with such an extension that are templates. */
  templates?: RegExp;
  /** Those that are other people's code, which no indexer needs. They are kept only as text. */
  vendored?: RegExp;
  /** The manifests, lock files and others whose change can change what its sources refer to. */
  settings: RegExp;
  /** Sources that its indexer may read, and that are no part of the project's own code. */
  supporting?: RegExp;
  /** Which folders hold installed packages or build output, in case git does not ignore them. */
  outputs?(listed: readonly string[]): string[];
  /**
   * The folders of packages that are installed for a project, or the files that list them, which git ignores. Each has a
   * name that is the same in every checkout.
   * `checkouts` are its root, then the folders whose packages it may borrow.
   */
  installs?(checkouts: readonly string[], settings: readonly string[]): [name: string, folder: string][];
}

const NO_FILE = /(?!)/;
const CSPROJ = /\.csproj$/;
const COMPOSER = /(^|\/)composer\.json$/;

export const LANGUAGE_FILES: readonly LanguageFiles[] = [
  {
    name: 'C#',
    extensions: ['.cs'],
    settings: /\.(csproj|slnx?|props|targets|projitems)$|(^|\/)global\.json$/,
    outputs: (listed) =>
      foldersWith(listed, CSPROJ).flatMap((folder) => ['bin', 'obj'].map((name) => joined(folder, name))),
    installs: (checkouts, settings) =>
      installedIn(checkouts, foldersWith(settings, CSPROJ), ['obj/project.assets.json']),
  },
  {
    name: 'C/C++',
    extensions: '.c .h .cc .hh .cpp .hpp .cxx .hxx .c++ .h++ .cu .cuh .inl .ipp .tpp .tcc'.split(' '),
    vendored: /(^|\/)(_?vendor(ed|s)?|(third|3rd)[_-]?party|Pods|site-packages)\/|^(deps|extern(als?)?)\//i,
    settings: NO_FILE,
    outputs: (listed) => foldersWith(listed, /\/CMakeCache\.txt$/),
    installs: ownIndexes,
  },
  {
    name: 'Go',
    extensions: ['.go'],
    settings: /(^|\/)(go\.(mod|sum|work|work\.sum)|vendor\/modules\.txt)$/,
    supporting: /(^|\/)(vendor|testdata)\//,
  },
  {
    name: 'Java',
    extensions: ['.java'],
    settings: /(^|\/)(pom\.xml|gradle\.(properties|lockfile)|\.mvn\/[^/]+)$|\.(gradle(\.kts)?|versions\.toml|proto)$/,
    outputs: (listed) => [
      ...foldersWith(listed, /(^|\/)pom\.xml$/).map((folder) => joined(folder, 'target')),
      ...foldersWith(listed, /(^|\/)build\.gradle(\.kts)?$/).flatMap((folder) =>
        ['build', '.gradle'].map((name) => joined(folder, name)),
      ),
    ],
  },
  { name: 'Kotlin', extensions: ['.kt'], settings: NO_FILE, installs: ownIndexes },
  {
    name: 'PHP',
    extensions: ['.php'],
    templates: /\.blade\.php$/,
    settings: /(^|\/)composer\.(json|lock)$/,
    outputs: (listed) =>
      foldersWith(listed, COMPOSER).flatMap((folder) =>
        ['vendor', 'var/cache', 'bootstrap/cache', 'storage/framework'].map((name) => joined(folder, name)),
      ),
    installs: (checkouts, settings) =>
      installedIn(checkouts, foldersWith(settings, COMPOSER), ['vendor', 'vendor/composer/installed.json']),
  },
  {
    name: 'Python',
    extensions: ['.py', '.pyi'],
    settings: MANIFEST,
    outputs: (listed) => foldersWith(listed, /\/pyvenv\.cfg$/),
    installs: (checkouts, settings) => environmentsOf(checkouts, foldersWith(settings, MANIFEST)),
  },
  {
    name: 'Ruby',
    extensions: ['.rb', '.rake', '.ru', '.gemspec', '.jbuilder'],
    vendored: /^vendor\/|(^|\/)vendor\/(bundle|gems)\//,
    settings: NO_FILE,
    installs: ownIndexes,
  },
  {
    name: 'Rust',
    extensions: ['.rs'],
    settings: /(^|\/)(Cargo\.(toml|lock)|rust-toolchain(\.toml)?|\.cargo\/config(\.toml)?)$|\.proto$/,
    outputs: (listed) => foldersWith(listed, /(^|\/)Cargo\.toml$/).map((folder) => joined(folder, 'target')),
    // Where `cargo vendor` puts other people's crates.
    supporting: /^vendor\//,
  },
];

export function languageFilesOf(file: string): LanguageFiles | undefined {
  const language = byExtension(file);
  return language?.templates?.test(file) || language?.vendored?.test(file) ? undefined : language;
}

/** The language of a file that would be outlined if it were the project's own. */
export function vendoredLanguage(file: string): LanguageName | undefined {
  const language = byExtension(file);
  return language?.vendored?.test(file) ? language.name : undefined;
}

function byExtension(file: string): LanguageFiles | undefined {
  const extension = path.extname(file);
  return LANGUAGE_FILES.find(({ extensions }) => extensions.includes(extension));
}

/** The SCIP files that the user has put in the root. */
function ownIndexes(checkouts: readonly string[]): [string, string][] {
  const names = checkouts.flatMap((root) => attempt(() => readdirSync(root)) ?? []);
  return installedIn(checkouts, [''], [...new Set(names.filter((name) => name.endsWith('.scip')))].sort());
}

/** Each of some paths in each of some folders, from the first checkout that has it. */
function installedIn(
  checkouts: readonly string[],
  folders: readonly string[],
  paths: readonly string[],
): [string, string][] {
  return folders
    .flatMap((folder) => paths.map((each) => joined(folder, each)))
    .flatMap((name) => {
      const found = checkouts.map((root) => path.join(root, name)).find((each) => existsSync(each));
      return found ? [[name, found]] : [];
    });
}
