import { groupBy } from '../../core/collections.ts';
import type { TreeEntry } from '../../core/generated/answers.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { externalId, fileIdentity } from '../../core/graph/ids.ts';
import { importMention } from '../../core/graph/mentions.ts';
import { type GraphNode, isImport } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { nearest } from '../../core/paths.ts';
import type { DeclaredPackage, Path } from '../../extract/languages/packaging.ts';
import {
  isOfPackage,
  isSamePackage,
  PACKAGINGS,
  packagingOf,
  pathOfExternal,
} from '../../extract/languages/packagings.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { idsOf, type Place, placesAt } from '../possible/subject.ts';
import { byPlace, sitesIn } from '../symbols.ts';
import type { View } from '../view.ts';
import { manifestsOf } from './libraries.ts';
import { Names } from './names.ts';
import { externalsOf, isUntyped, type LibraryTest, type Outward, referencesTo } from './references.ts';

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

/** Undefined if the project neither asks for a package of this name nor imports one. `importNames` are what code calls it, if that is known. */
export async function usersOfLibrary(
  { reader }: View,
  written: string,
  importNames: readonly string[] = [],
): Promise<LibraryUsers | undefined> {
  const name = written.trim();
  const [{ required, declared }, importers] = await Promise.all([
    manifestsOf(reader),
    mayImport(reader, name, importNames),
  ]);
  const asked = required.filter((each) =>
    [each.name, each.package ?? ''].some((own) => isSamePackage(each.language, own, name)),
  );
  const languages = new Set([
    ...asked.map(({ language }) => language),
    ...importers.flatMap((file) => languageNameOf(file) ?? []),
    ...declared.flatMap((each) => (isSamePackage(each.language, each.name, name) ? each.language : [])),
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
    const [{ references, passed }, inner] = await Promise.all([
      referencesTo(names, library),
      usesOfOwnPackage(names, declared, name),
    ]);
    const isSure = ({ paths, external }: Outward): boolean =>
      external !== undefined || paths.some(({ path, isGuess }) => !isGuess && library.holdsPath(path));
    // Only an installed package says what it is imported as.
    const naming = names.packaging.importNames;
    const isNameGuessed =
      installed.length + importNames.length + inner.length === 0 &&
      inLanguage(asked).length > 0 &&
      (naming === 'free' || (naming === 'usual' && references.length === 0));
    const isTyped = references.some(({ external }) => external && !isUntyped(external));
    const message = isNameGuessed
      ? `${name} is not installed, so what its imports are called is a guess. Ask by the name that is imported.`
      : `No types are installed for ${name}, so what is done with the values that it returns is not listed. Install them and index again.`;
    const isUnsure = isNameGuessed || (!isTyped && references.some(({ site }) => !isImport(site[2])));
    // The name of a whole module may have no site.
    const lineOf = ({ user, site }: Outward): string => `${user.file} ${site[0]}`;
    const listed = new Set(references.flatMap((each) => (isImport(each.site[2]) ? [] : lineOf(each))));
    const modules = passed.filter(
      (each) => (each.isInModule || each.paths.some(({ path }) => path.length === 1)) && !listed.has(lineOf(each)),
    );
    return {
      entries: entriesOf([...references.filter(isSure), ...inner]),
      possible: [
        ...references.flatMap((each) => (isSure(each) ? [] : placesAt(target, each.user, [each.site], 'unresolved'))),
        ...modules.flatMap(({ user, site }) => placesAt(target, user, [site], 'module_passed')),
      ],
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

/** Where the project holds the package itself, as a workspace does, the uses of its code from outside it. */
async function usesOfOwnPackage(
  { reader, files, language }: Names,
  declared: readonly DeclaredPackage[],
  name: string,
): Promise<Pick<Outward, 'user' | 'site' | 'isModule'>[]> {
  const packageOf = nearest(declared.filter((each) => each.language === language));
  const isInside = (file: string | null): boolean => isSamePackage(language, packageOf(file ?? '')?.name ?? '', name);
  const own = files.filter(isInside).map((file) => fileIdentity(file).id);
  if (own.length === 0 || own.length === files.length) return [];
  const uses = await reader.links([...own, ...idsOf(await reader.declarationsIn(own))], ['uses'], 'in');
  const modules = new Set(own);
  return uses.flatMap(({ node: user, target, sites = [] }) =>
    isInside(user.file) ? [] : sites.map((site) => ({ user, site, isModule: modules.has(target) })),
  );
}

/** Some of the files that may import a name, if any do. */
async function mayImport(reader: GraphReader, name: string, importNames: readonly string[]): Promise<string[]> {
  const all = Object.values(PACKAGINGS);
  const signs = await reader.mentions(
    [...new Set([...all.map(({ signOf }) => signOf(name)), ...importNames])].map(importMention),
  );
  if (signs?.length || !all.some(({ innerName }) => innerName?.test(name))) return signs?.map(({ file }) => file) ?? [];
  // A sign has only the first parts of such a name, which may also be a function's.
  const isExternal = (await reader.named([name.replace(/^.*\./, '')])).some(({ file }) => file === null);
  const files = isExternal ? [] : await reader.filesContaining(name);
  return files.filter((file) => packagingOf(languageNameOf(file)).innerName?.test(name));
}

/** `own` are the library's names, `required` those of all libraries, and `installed` its externals. */
function testOf(
  language: string,
  own: readonly string[],
  required: readonly string[],
  installed: readonly GraphNode[],
  importNames: readonly string[],
): LibraryTest {
  const packaging = packagingOf(language);
  const { provides, innerName } = packaging;
  const starts = new Set(importNames);
  const pathOf = (external: GraphNode): Path => pathOfExternal(packaging, external, starts);
  const startOfExternal = (external: GraphNode): string =>
    packaging.startOfExternal?.(external) ?? packaging.startOf(pathOf(external), starts);
  if (packaging.importNames !== 'given') for (const each of installed) starts.add(startOfExternal(each));
  // A guess from the name is needless then, and may take in the packages of the same maker.
  const isKnown = packaging.importNames === 'free' && starts.size > 0;
  const holdsStart = (start: string): boolean =>
    starts.has(start) ||
    (!isKnown &&
      own.some(
        (name) =>
          provides(name, start) && !required.some((other) => other.startsWith(`${name}/`) && provides(other, start)),
      ));
  const inner = own.filter((name) => innerName?.test(name));
  const isInside = (path: Path): boolean => inner.some((name) => `${path.join('.')}.`.startsWith(`${name}.`));
  const ids = new Set(installed.map(({ id }) => id));
  return {
    hints: [...own.map(packaging.hintOf), ...[...starts].map((start) => packaging.hintOfStart(start))],
    holdsPath: (path) => holdsStart(packaging.startOf(path, starts)) || isInside(path),
    holds: (external) => ids.has(external.id) || holdsStart(startOfExternal(external)) || isInside(pathOf(external)),
  };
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
