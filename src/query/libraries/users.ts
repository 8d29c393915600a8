import { groupBy } from '../../core/collections.ts';
import type { TreeEntry } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { externalId } from '../../core/graph/ids.ts';
import { importMention } from '../../core/graph/mentions.ts';
import { type GraphNode, isImport } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { type Place, placesAt } from '../possible/subject.ts';
import { byPlace, sitesIn } from '../symbols.ts';
import type { View } from '../view.ts';
import type { Path } from './imports.ts';
import { manifestsOf } from './libraries.ts';
import { letters, MANIFESTS, type Manifests } from './manifests.ts';
import { Names } from './names.ts';
import { externalsOf, isUntyped, type LibraryTest, type Outward, referencesTo } from './references.ts';

/** A package of Java's, or a module inside one of Python's. */
const DOTTED = /^[a-z]\w*(\.[a-z]\w*)+$/;

/** The direct users of a library in one project. */
export interface LibraryUsers {
  entries: TreeEntry[];
  possible: Place[];
  gaps: Gap[];
  /** A file of each of the languages that have a library of that name. */
  subjects: string[];
}

/** What stands for a library where an answer has a symbol. */
export function libraryNode(written: string): GraphNode {
  const name = written.trim();
  return { id: externalId('File', name), kind: 'File', name, fqn: name, file: null, package: name, detail: 'library' };
}

/** Whether a name and a package's are the same, as Python and Cargo compare them. */
export function isSamePackage(language: string, a: string, b: string): boolean {
  return language === 'Python' || language === 'Rust' ? letters(a) === letters(b) : a === b;
}

/** The path of an external whose fqn holds no file. */
export function pathOfExternal({ fqn }: GraphNode): Path {
  return fqn.replace(/^[\w-]+(?=::)/, (crate) => crate.replaceAll('-', '_')).split(/\.|::/);
}

/** Undefined if the project neither asks for a package of this name nor imports one. `importNames` are what code calls it, if that is known. */
export async function usersOfLibrary(
  { reader }: View,
  written: string,
  importNames: readonly string[] = [],
): Promise<LibraryUsers | undefined> {
  const name = written.trim();
  const [{ required }, importers] = await Promise.all([manifestsOf(reader), mayImport(reader, name, importNames)]);
  const asked = required.filter((each) =>
    [each.name, each.package ?? ''].some((own) => isSamePackage(each.language, own, name)),
  );
  const languages = new Set([
    ...asked.map(({ language }) => language),
    ...importers.flatMap((file) => languageNameOf(file) ?? []),
  ]);
  if (languages.size === 0) return undefined;
  const target = libraryNode(name);
  const found = [...languages].map(async (language): Promise<LibraryUsers> => {
    const inLanguage = (all: typeof required): string[] =>
      all.flatMap((each) => (each.language === language ? each.name : []));
    const [names, externals] = await Promise.all([Names.of(reader, language), externalsOf(reader)]);
    const own = [...new Set([name, ...inLanguage(asked)])];
    const installed = externals.filter((each) => own.some((one) => isOfPackage(language, each, one)));
    const library = testOf(language, own, inLanguage(required), installed, importNames);
    const { references } = await referencesTo(names, library);
    const isSure = ({ paths, external }: Outward): boolean =>
      external !== undefined || paths.some(({ path, isGuess }) => !isGuess && library.holdsPath(path));
    // Only an installed package says what it is imported as.
    const isNameGuessed =
      installed.length + importNames.length === 0 &&
      inLanguage(asked).length > 0 &&
      (language === 'Java' || (language === 'Python' && references.length === 0));
    const isTyped = references.some(({ external }) => external && !isUntyped(external));
    const message = isNameGuessed
      ? `${name} is not installed, so what its imports are called is a guess. Ask by the name that is imported.`
      : `No types are installed for ${name}, so what is done with the values that it returns is not listed. Install them and index again.`;
    const isUnsure = isNameGuessed || (!isTyped && references.some(({ site }) => !isImport(site[2])));
    return {
      entries: entriesOf(references.filter(isSure)),
      possible: references.flatMap((each) =>
        isSure(each) ? [] : placesAt(target, each.user, [each.site], 'unresolved'),
      ),
      gaps: isUnsure ? [{ code: 'missing_dependency', message }] : [],
      subjects: names.files.slice(0, 1),
    };
  });
  const all = await Promise.all(found);
  if (asked.length === 0 && all.every(({ entries }) => entries.length === 0)) return undefined;
  return {
    entries: all.flatMap(({ entries }) => entries).sort((a, b) => byPlace(a.symbol, b.symbol)),
    possible: all.flatMap(({ possible }) => possible),
    gaps: all.flatMap(({ gaps }) => gaps),
    subjects: all.flatMap(({ subjects }) => subjects),
  };
}

/** Some of the files that may import a name, if any do. */
async function mayImport(reader: GraphReader, name: string, importNames: readonly string[]): Promise<string[]> {
  const signs = await reader.mentions([name.replace(/^node:|\/v\d+(?=\/|$)/, ''), ...importNames].map(importMention));
  if (signs?.length || !DOTTED.test(name)) return signs?.map(({ file }) => file) ?? [];
  // A sign has only the first parts of such a name, which may also be a function's.
  const isExternal = (await reader.named([name.replace(/^.*\./, '')])).some(({ file }) => file === null);
  const files = isExternal ? [] : await reader.filesContaining(name);
  return files.filter((file) => /\.(py|java)$/.test(file));
}

export function isOfPackage(language: string, { package: own = '' }: GraphNode, name: string): boolean {
  if (language === 'Java') return own.replaceAll('/', ':').replace(/^maven:/, '') === name;
  return isSamePackage(language, own, name) || own === `@types/${name.replace(/^@(.*)\//, '$1__')}`;
}

/** `own` are the library's names, `required` those of all libraries, and `installed` its externals. */
function testOf(
  language: string,
  own: readonly string[],
  required: readonly string[],
  installed: readonly GraphNode[],
  importNames: readonly string[],
): LibraryTest {
  const { provides } = MANIFESTS[language] as Manifests;
  const isJava = language === 'Java';
  const startOf = (path: Path): string =>
    isJava ? path.join('.').replace(/\.[A-Z].*/, '') : (path[0] ?? '').replace(/^node:/, '');
  const starts = new Set(language === 'Python' || isJava ? installed.map((each) => startOf(pathOfExternal(each))) : []);
  for (const start of importNames) starts.add(start);
  const names = own.map((name) => name.replace(/^node:/, ''));
  const holdsStart = (start: string): boolean =>
    // The artifacts of a group share the start of their packages.
    starts.has(start) ||
    (!(isJava && starts.size > 0) &&
      names.some(
        (name) =>
          provides(name, start) && !required.some((other) => other.startsWith(`${name}/`) && provides(other, start)),
      ));
  const isInside = (path: Path): boolean =>
    language === 'Python' && names.some((name) => DOTTED.test(name) && `${path.join('.')}.`.startsWith(`${name}.`));
  const ids = new Set(installed.map(({ id }) => id));
  const startOfExternal = (external: GraphNode): string =>
    language === 'TypeScript'
      ? external.fqn.replace(/^node:/, '').replace(/:.*/, '')
      : language === 'Go'
        ? external.fqn.replace(/\.[^/]*$/, '')
        : startOf(pathOfExternal(external));
  return {
    hints: [...names.map((name) => hintOf(language, name)), ...starts],
    holdsPath: (path) => holdsStart(startOf(path)) || isInside(path),
    holds: (external) =>
      ids.has(external.id) || holdsStart(startOfExternal(external)) || isInside(pathOfExternal(external)),
  };
}

/** A text that every import of a library holds. */
function hintOf(language: string, name: string): string {
  if (language === 'Rust') return name.replaceAll('-', '_');
  if (language !== 'Python') return name.replace(/:.*|\/v\d+$/, '');
  const words = name.replace(/^(py(thon)?|django)(?=.)|[-_](py(thon)?|binary)$/gi, '').split(/[-_.]/);
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest));
}

/** One for each user. That an import names a module goes without saying on a line with the names that it takes. */
function entriesOf(references: readonly Pick<Outward, 'user' | 'site' | 'isModule'>[]): TreeEntry[] {
  return [...groupBy(references, ({ user }) => user.id).values()].map((own) => {
    const named = new Set(own.flatMap(({ site, isModule }) => (isModule ? [] : site[0])));
    const kept = own.filter(({ site, isModule }) => !isModule || !named.has(site[0]));
    const sites = [...new Map(kept.map(({ site }) => [`${site}`, site])).values()];
    const { user } = own[0] as Outward;
    return {
      symbol: user,
      depth: 1,
      parent: null,
      sites: sitesIn(
        user.file,
        sites.sort((a, b) => a[0] - b[0] || a[1] - b[1]),
      ),
    };
  });
}
