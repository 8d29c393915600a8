import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { foldersWith, liesInAny } from '../../core/paths.ts';
import { LANGUAGE_FILES, languageFilesOf, vendoredLanguage } from './languages.ts';

const SCRIPT = /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro|mdx|component\.html)$/;
const COMPONENT = /\.(vue|svelte|astro|mdx|html)$/;
const DOCUMENT = /\.(md|markdown|mdx)$/i;
const PROSE =
  /\.(rst|adoc|png|jpe?g|gif)$|(^|\/)(\.(git\w+|\w*ignore|editorconfig|mailmap)$|\.(github|vscode|idea|beads|context)\/|(LICEN[CS]E|NOTICE|AUTHORS|CHANGE(S|LOG)|README)[^/]*$)/;
const TEST_DATA = /(^|\/)(tests?|__tests__|testdata|(__)?(fixtures|snapshots)(__)?)\//;
const BUNDLE = /\.min\.[cm]?js$|(^|\/)\.yarn\/|(^|\/)\.pnp\.[^/]*$/;
const CONFIG =
  /(^|\/)(([jt]sconfig(\.[^/]*)?|package|import[_-]?map|(babel|jest)\.config)\.json|deno\.jsonc?|\.babelrc(\.json)?)$/;
const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;

const OTHER_LANGUAGES: Record<string, string> = {
  '.clj': 'Clojure',
  '.coffee': 'CoffeeScript',
  '.dart': 'Dart',
  '.ex': 'Elixir',
  '.exs': 'Elixir',
  '.erl': 'Erlang',
  '.hs': 'Haskell',
  '.lua': 'Lua',
  '.m': 'Objective-C',
  '.ml': 'OCaml',
  '.pl': 'Perl',
  '.scala': 'Scala',
  '.sh': 'Shell',
  '.swift': 'Swift',
  '.zig': 'Zig',
};

/** Whether the TypeScript front end reads this file. */
export function isScript(file: string): boolean {
  return SCRIPT.test(file);
}

export type ComponentKind = 'angular' | 'astro' | 'mdx' | 'svelte' | 'vue';

/** Which of a tree's scripts hold markup, so that the compiler reads a script that is generated from them. */
export function componentKindOf(script: string): ComponentKind | undefined {
  const ending = COMPONENT.exec(script)?.[1];
  return ending === 'html' ? 'angular' : (ending as ComponentKind | undefined);
}

/** Whether a script is a page of MDX or an Angular template, which is mostly text and declares no component. */
export function isBareTemplate(script: string): boolean {
  return /\.(mdx|html)$/.test(script);
}

/** The name of a component's default export, which is that of its tag: `user-card.vue` and `user-card/index.vue` declare `UserCard`. */
export function componentNameOf(file: string): string {
  const words = path.posix.parse(file.replace(/\/index(?=\.\w+$)/, '')).name.match(/[\p{L}\p{N}_$]+/gu) ?? ['default'];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

/** Picks the templates that Angular names `cart.html`, beside their `cart.ts`. Only a workspace's listing tells them from pages. */
export function angularTemplatesIn(listed: readonly string[]): Set<string> {
  const isInWorkspace = liesInAny(foldersWith(listed, /(^|\/)(angular|nx)\.json$/));
  const all = new Set(listed);
  const isTemplate = (file: string): boolean =>
    /(?<!(^|\/)index)\.html$/.test(file) &&
    !isScript(file) &&
    all.has(file.replace(/html$/, 'ts')) &&
    isInWorkspace(file);
  return new Set(listed.filter(isTemplate));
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

/** The language of code that is kept only as text. */
export function unsupportedLanguage(file: string): string | undefined {
  return OTHER_LANGUAGES[path.extname(file)] ?? vendoredLanguage(file);
}

/** Whether a source is an index file, and not a folder. */
export function isIndexFile(source: string | undefined, calls: string | undefined): source is string {
  if (source !== undefined && !existsSync(source)) throw new LodeError('BAD_INPUT', `${source} does not exist.`);
  const isFile = source !== undefined && !statSync(source).isDirectory();
  if (calls !== undefined && !isFile)
    throw new LodeError('BAD_INPUT', '--calls goes with a SCIP index, and not with a folder.');
  return isFile;
}
