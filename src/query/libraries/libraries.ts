import { append, remembered, slices } from '../../core/collections.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { sketchRulesOf } from '../../extract/sketch/sketch.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import type { View } from '../view.ts';
import { MANIFESTS, type Requirement } from './manifests.ts';

const FILES_AT_ONCE = 100;

export interface Library extends Requirement {
  language: string;
  /** The file that asks for it. */
  manifest: string;
}

/** What the project's manifests ask for, whether or not it is installed. */
export async function requirementsOf(reader: GraphReader): Promise<Library[]> {
  const files = (await reader.filesContaining('')).filter((file) => !/(^|\/)(fixtures|testdata)\//.test(file));
  const found = Object.entries(MANIFESTS).flatMap(([language, { file, requirementsIn }]) =>
    files
      .filter((each) => file.test(each))
      .map(async (manifest) =>
        requirementsIn((await reader.text(manifest)) ?? '', manifest).map((each) => ({ ...each, language, manifest })),
      ),
  );
  return (await Promise.all(found)).flat();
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
