import { liesInAny } from '../../core/paths.ts';
import { LANGUAGE_FILES, type LanguageFiles, type LanguageName, languageFilesOf } from './languages.ts';

/** The files of a tree that one language's indexer reads. */
export interface LanguageSources {
  language: LanguageName;
  sources: string[];
  /** Its manifests and lock files. One may be a source too. */
  settings: string[];
  /** What the sources may need and the graph leaves out: vendored code, files in `.lodeignore`, and those too large. */
  aside: string[];
  /** The folders of installed packages and build output, which it does not read. */
  outputs: string[];
}

/** Sorts a tree's files into the parts of their languages. */
export class Parts {
  private readonly all: { language: LanguageFiles; part: LanguageSources; isOutput(file: string): boolean }[];

  constructor(listed: readonly string[]) {
    this.all = LANGUAGE_FILES.map((language) => {
      const outputs = language.outputs?.(listed) ?? [];
      const part: LanguageSources = { language: language.name, sources: [], settings: [], aside: [], outputs };
      return { language, part, isOutput: liesInAny(outputs) };
    });
  }

  /** Notes a file. If it is a source, `admit` says whether the graph is to have it. */
  add(file: string, admit: () => boolean): void {
    const own = languageFilesOf(file);
    for (const { language, part, isOutput } of this.all) {
      const isSetting = language.settings.test(file);
      if (!(isSetting || language === own) || isOutput(file)) continue;
      if (isSetting) part.settings.push(file);
      if (language === own) (!language.aside?.test(file) && admit() ? part.sources : part.aside).push(file);
    }
  }

  /** Those with sources. */
  found(): LanguageSources[] {
    return this.all.map(({ part }) => part).filter(({ sources }) => sources.length > 0);
  }
}

export function filesOfLanguage({ language }: LanguageSources): LanguageFiles {
  return LANGUAGE_FILES.find(({ name }) => name === language) as LanguageFiles;
}

/** The folders of the packages that are installed for a part, by name. */
export function installsOf(part: LanguageSources, checkouts: readonly string[]): Map<string, string> {
  return new Map(filesOfLanguage(part).installs?.(checkouts, part.settings));
}
