import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { LANGUAGE_FILES, languageFilesOf } from './languages.ts';

const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const DOCUMENT = /\.(md|markdown|mdx)$/i;
const PROSE =
  /\.(rst|adoc|png|jpe?g|gif)$|(^|\/)(\.(git\w+|\w*ignore|editorconfig|mailmap)$|\.(github|vscode|idea|beads|context)\/|(LICEN[CS]E|NOTICE|AUTHORS|CHANGE(S|LOG)|README)[^/]*$)/;
const TEST_DATA = /(^|\/)(tests?|__tests__|testdata|(__)?(fixtures|snapshots)(__)?)\//;
const BUNDLE = /\.min\.[cm]?js$|(^|\/)\.yarn\/|(^|\/)\.pnp\.[^/]*$/;
const CONFIG = /(^|\/)([jt]sconfig(\.[^/]*)?\.json|package\.json)$/;
const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;

/** Languages whose files hold JavaScript, and so can call indexed code. */
export const EMBEDDING_LANGUAGES: Record<string, string> = { '.vue': 'Vue', '.svelte': 'Svelte', '.astro': 'Astro' };

const OTHER_LANGUAGES: Record<string, string> = {
  ...EMBEDDING_LANGUAGES,
  '.c': 'C',
  '.h': 'C',
  '.cc': 'C++',
  '.cpp': 'C++',
  '.cxx': 'C++',
  '.hpp': 'C++',
  '.cs': 'C#',
  '.clj': 'Clojure',
  '.coffee': 'CoffeeScript',
  '.dart': 'Dart',
  '.ex': 'Elixir',
  '.exs': 'Elixir',
  '.erl': 'Erlang',
  '.hs': 'Haskell',
  '.kt': 'Kotlin',
  '.lua': 'Lua',
  '.m': 'Objective-C',
  '.ml': 'OCaml',
  '.php': 'PHP',
  '.phtml': 'PHP',
  '.pl': 'Perl',
  '.rb': 'Ruby',
  '.scala': 'Scala',
  '.sh': 'Shell',
  '.swift': 'Swift',
  '.zig': 'Zig',
};

/** Whether the TypeScript front end reads this file. */
export function isScript(file: string): boolean {
  return SCRIPT.test(file);
}

/** The name of a file's language, whether or not it is indexed. JavaScript counts as TypeScript. */
export function languageNameOf(file: string): string | undefined {
  return isScript(file) ? 'TypeScript' : (languageFilesOf(file)?.name ?? unsupportedLanguage(file));
}

/** Whether it is in a language that is indexed. */
export function isCode(file: string): boolean {
  return isScript(file) || languageFilesOf(file) !== undefined;
}

/** Whether the graph of any language can rest on this file. */
export function isInput(file: string): boolean {
  return isCode(file) || isSetting(file) || LANGUAGE_FILES.some(({ settings }) => settings.test(file));
}

export function isDocument(file: string): boolean {
  return DOCUMENT.test(file);
}

/** Whether it is Markdown or a source file in any language, and so no index file. */
export function isText(file: string): boolean {
  return isCode(file) || isDocument(file) || unsupportedLanguage(file) !== undefined;
}

/** Whether it is for people or for tools around the code, so that a change to it breaks no code. */
export function isProse(file: string): boolean {
  return (isDocument(file) || PROSE.test(file)) && !TEST_DATA.test(file);
}

/** Minified or vendored tool code: huge, and nobody's to read. */
export function isBundle(file: string): boolean {
  return BUNDLE.test(file);
}

/** Whether a change to this file can change the graph of scripts. */
export function isSetting(file: string): boolean {
  return CONFIG.test(file) || LOCK_FILE.test(file);
}

export function unsupportedLanguage(file: string): string | undefined {
  return OTHER_LANGUAGES[path.extname(file)];
}

/** Whether a source is an index file, and not a folder. */
export function isIndexFile(source: string | undefined, calls: string | undefined): source is string {
  if (source !== undefined && !existsSync(source)) throw new LodeError('BAD_INPUT', `${source} does not exist.`);
  const isFile = source !== undefined && !statSync(source).isDirectory();
  if (calls !== undefined && !isFile)
    throw new LodeError('BAD_INPUT', '--calls goes with a SCIP index, and not with a folder.');
  return isFile;
}
