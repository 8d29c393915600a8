import { append, remembered, slices } from '../../core/collections.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { folderOf, joined, liesIn } from '../../core/paths.ts';
import { sketchRulesOf } from '../../extract/sketch/sketch.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { isTestPath } from '../test-files.ts';
import type { View } from '../view.ts';
import { type Declaration, MANIFESTS, type Requirement } from './manifests.ts';
import { perSnapshot } from './per-snapshot.ts';

const FILES_AT_ONCE = 100;

export interface Library extends Requirement {
  language: string;
  /** The file that asks for it. */
  manifest: string;
}

export interface DeclaredPackage extends Declaration {
  language: string;
  folder: string;
}

/** What a project's manifests say. */
export interface Manifested {
  required: Library[];
  declared: DeclaredPackage[];
}

export const manifestsOf = perSnapshot(readManifests);

/** What the project's manifests ask for, whether or not it is installed. */
export async function requirementsOf(reader: GraphReader): Promise<Library[]> {
  return [...(await manifestsOf(reader)).required];
}

async function readManifests(reader: GraphReader): Promise<Manifested> {
  const files = (await reader.filesContaining('')).filter((file) => !/(^|\/)(fixtures|testdata)\//.test(file)).sort();
  const found = Object.entries(MANIFESTS).flatMap(([language, { file, requirementsIn, declarationIn }]) =>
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
  const all = await Promise.all(found);
  const declared = all.flatMap((each) => each.declared);
  // Another manifest beside it may say the name.
  const isNeedless = ({ name, folder, language }: DeclaredPackage): boolean =>
    name === '' && declared.some((each) => each.name !== '' && each.folder === folder && each.language === language);
  return {
    required: all.flatMap(({ required }) => required),
    declared: await Promise.all(declared.flatMap((each) => (isNeedless(each) ? [] : withName(reader, each)))),
  };
}

/** Gradle names an artifact in its settings, or after its folder. A name that `setup.py` computes is taken to be its package's. */
async function withName(reader: GraphReader, own: DeclaredPackage): Promise<DeclaredPackage> {
  if (own.name === '') {
    const inside = (await reader.files()).filter((file) => liesIn(file, own.folder) && !isTestPath(file));
    const names = inside.flatMap(
      (file) =>
        /^(?:src\/|lib\/)?(\w+)\/__init__\.py$/.exec(own.folder ? file.slice(own.folder.length + 1) : file)?.[1] ?? [],
    );
    return { ...own, name: names.sort()[0] ?? '' };
  }
  if (!own.name.endsWith(':')) return own;
  const settings = ['settings.gradle', 'settings.gradle.kts'].map((name) => reader.text(joined(own.folder, name)));
  const [, artifact = own.folder.replace(/^.*\//, '')] =
    /rootProject\.name\s*=\s*["']([\w.-]+)/.exec((await Promise.all(settings)).join('\n')) ?? [];
  return { ...own, name: own.name + artifact };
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
        libraries.find((each) => each.language === language && MANIFESTS[language]?.provides(each.name, imported))
          ?.name,
    );
  const importers = new Map<string, string[]>();
  for (const batch of slices(libraries.length > 0 ? files : [], FILES_AT_ONCE)) {
    const texts = await Promise.all(batch.map((file) => reader.text(file)));
    for (const [at, file] of batch.entries()) {
      const imported = sketchRulesOf(file)?.packagesIn(texts[at] ?? '') ?? [];
      const language = languageNameOf(file) ?? 'TypeScript';
      for (const name of new Set(imported.flatMap((each) => libraryOf(language, each) ?? [])))
        append(importers, name, file);
    }
  }
  return importers;
}
