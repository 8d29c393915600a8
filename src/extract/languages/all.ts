import { type LanguageName, languageFilesOf } from '../../workspace/files/languages.ts';
import { go } from './go/language.ts';
import { java } from './java/language.ts';
import type { Language } from './language.ts';
import { python } from './python/language.ts';
import { rust } from './rust/language.ts';

export const LANGUAGES: Record<LanguageName, Language> = { Go: go, Java: java, Python: python, Rust: rust };

export function languageOf(file: string): Language | undefined {
  const name = languageFilesOf(file)?.name;
  return name && LANGUAGES[name];
}
