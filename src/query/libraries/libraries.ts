import { append, remembered, slices } from '../../core/collections.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { folderOf } from '../../core/paths.ts';
import type { DeclaredPackage, Redirect, Requirement } from '../../extract/languages/packaging.ts';
import { PACKAGINGS, packagingOf } from '../../extract/languages/packagings.ts';
import { sketchRulesOf } from '../../extract/sketch/sketch.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { isTestPath } from '../test-files.ts';
import type { View } from '../view.ts';
import { perSnapshot } from './per-snapshot.ts';

const FILES_AT_ONCE = 100;

export interface Library extends Requirement {
  language: string;
  /** The file that asks for it. */
  manifest: string;
}

export interface FolderRedirect extends Redirect {
  language: string;
  /** That of the file which says so. */
  folder: string;
}

/** What a project's manifests say. */
export interface Manifested {
  required: Library[];
  declared: DeclaredPackage[];
  redirects: FolderRedirect[];
}

export const manifestsOf = perSnapshot(readManifests);

/** What the project's manifests ask for, whether or not it is installed. */
export async function requirementsOf(reader: GraphReader): Promise<Library[]> {
  return [...(await manifestsOf(reader)).required];
}

async function readManifests(reader: GraphReader): Promise<Manifested> {
  const files = (await reader.filesContaining('')).filter((file) => !/(^|\/)(fixtures|testdata)\//.test(file)).sort();
  const found = Object.entries(PACKAGINGS).flatMap(([language, { manifest: file, requirementsIn, declarationIn }]) =>
    files
      .filter((each) => file.test(each))
      .map(async (manifest) => {
        const text = (await reader.text(manifest)) ?? '';
        const own = declarationIn(text, manifest);
        return {
          required: requirementsIn(text, manifest).map((each) => ({ ...each, language, manifest })),
          declared: own ? [{ ...own, language, folder: folderOf(manifest) }] : [],
        };
      }),
  );
  const redirecting = Object.entries(PACKAGINGS).flatMap(([language, { redirects }]) =>
    files
      .filter((each) => redirects?.file.test(each))
      .map(async (file) =>
        (redirects?.read((await reader.text(file)) ?? '') ?? []).map((each) => ({
          ...each,
          language,
          folder: folderOf(file),
        })),
      ),
  );
  const [all, redirects] = await Promise.all([Promise.all(found), Promise.all(redirecting)]);
  const declared = all.flatMap((each) => each.declared);
  // Another manifest beside it may say the name.
  const isNeedless = ({ name, folder, language }: DeclaredPackage): boolean =>
    name === '' && declared.some((each) => each.name !== '' && each.folder === folder && each.language === language);
  return {
    required: all.flatMap(({ required }) => required),
    declared: await Promise.all(declared.flatMap((each) => (isNeedless(each) ? [] : withName(reader, each)))),
    redirects: redirects.flat().filter(({ from, to }) => from !== to),
  };
}

async function withName(reader: GraphReader, own: DeclaredPackage): Promise<DeclaredPackage> {
  const name = await packagingOf(own.language).wholeNameOf?.(own, {
    files: async () => (await reader.files()).filter((file) => !isTestPath(file)),
    text: async (file) => (await reader.text(file)) ?? undefined,
  });
  return { ...own, name: name ?? own.name };
}

/** For each library that the project asks for and does not hold itself, those of some files that import it. */
export async function importersOfLibraries(
  { reader, packages }: Pick<View, 'reader' | 'packages'>,
  files: readonly string[],
): Promise<Map<string, string[]>> {
  const libraries = (await requirementsOf(reader)).filter(({ name }) => !Object.hasOwn(packages, name));
  libraries.sort((a, b) => b.name.length - a.name.length);
  const known = new Map<string, string | undefined>();
  const libraryOf = (language: string, imported: string): string | undefined =>
    remembered(
      known,
      `${language} ${imported}`,
      () =>
        libraries.find((each) => each.language === language && packagingOf(language).provides(each.name, imported))
          ?.name,
    );
  const importers = new Map<string, string[]>();
  for (const batch of slices(libraries.length > 0 ? files : [], FILES_AT_ONCE)) {
    const texts = await Promise.all(batch.map((file) => reader.text(file)));
    for (const [at, file] of batch.entries()) {
      const imported = sketchRulesOf(file)?.packagesIn(texts[at] ?? '') ?? [];
      const language = languageNameOf(file) ?? '';
      for (const name of new Set(imported.flatMap((each) => libraryOf(language, each) ?? [])))
        append(importers, name, file);
    }
  }
  return importers;
}
