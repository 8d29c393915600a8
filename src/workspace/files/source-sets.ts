import { liesInAny } from '../../core/paths.ts';
import { LANGUAGE_FILES, type LanguageFiles, type LanguageName, languageFilesOf } from './languages.ts';

/** The files of a tree that one language's indexer reads. */
export interface SourceSet {
  language: LanguageName;
  sources: string[];
  /** Its manifests and lock files. One may be a source too. */
  settings: string[];
  /** What the sources may need and the graph leaves out: vendored code, files in `.lodeignore`, and those too large. */
  supporting: string[];
  /** The folders of installed packages and build output, which it does not read. */
  outputs: string[];
}

/** Sorts a tree's files into a source set for each language. */
export class SourceSetBuilder {
  private readonly all: { language: LanguageFiles; sourceSet: SourceSet; isOutput(file: string): boolean }[];

  constructor(listed: readonly string[]) {
    this.all = LANGUAGE_FILES.map((language) => {
      const outputs = language.outputs?.(listed) ?? [];
      const sourceSet: SourceSet = { language: language.name, sources: [], settings: [], supporting: [], outputs };
      return { language, sourceSet, isOutput: liesInAny(outputs) };
    });
  }

  /** Adds a file. If it is a source, `admit` says whether the graph is to have it. */
  add(file: string, admit: () => boolean): void {
    const own = languageFilesOf(file);
    for (const { language, sourceSet, isOutput } of this.all) {
      const isSetting = language.settings.test(file);
      if (!(isSetting || language === own) || isOutput(file)) continue;
      if (isSetting) sourceSet.settings.push(file);
      if (language === own)
        (!language.supporting?.test(file) && admit() ? sourceSet.sources : sourceSet.supporting).push(file);
    }
  }

  /** The folders of installed packages and build output, of all languages. */
  outputs(): string[] {
    return this.all.flatMap(({ sourceSet }) => sourceSet.outputs);
  }

  /** The sets that have sources. */
  found(): SourceSet[] {
    return this.all.map(({ sourceSet }) => sourceSet).filter(({ sources }) => sources.length > 0);
  }
}

export function filesOfLanguage({ language }: SourceSet): LanguageFiles {
  return LANGUAGE_FILES.find(({ name }) => name === language) as LanguageFiles;
}

/** The folders of the packages that are installed for a source set, by name. */
export function installsOf(sourceSet: SourceSet, checkouts: readonly string[]): Map<string, string> {
  return new Map(filesOfLanguage(sourceSet).installs?.(checkouts, sourceSet.settings));
}
