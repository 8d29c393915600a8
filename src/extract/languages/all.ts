import type { GraphNode } from '../../core/graph/model.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';
import { type LanguageName, languageFilesOf } from '../../workspace/files/languages.ts';
import { cppDialect } from './cpp/dialect.ts';
import { cpp } from './cpp/language.ts';
import { cppRules } from './cpp/rules.ts';
import { csharpDialects } from './csharp/dialect.ts';
import { csharp } from './csharp/language.ts';
import { csharpRules } from './csharp/rules.ts';
import { DEFAULT_DIALECT, type Dialect } from './dialect.ts';
import { goDialect } from './go/dialect.ts';
import { go } from './go/language.ts';
import { goRules } from './go/rules.ts';
import { javaDialects } from './java/dialect.ts';
import { java } from './java/language.ts';
import { javaRules } from './java/rules.ts';
import { kotlin } from './kotlin/language.ts';
import { kotlinRules } from './kotlin/rules.ts';
import type { Language } from './language.ts';
import type { Outlining } from './outlined/outlining.ts';
import { phpDialect } from './php/dialect.ts';
import { php } from './php/language.ts';
import { phpRules } from './php/rules.ts';
import { pythonDialect } from './python/dialect.ts';
import { python } from './python/language.ts';
import { pythonRules } from './python/rules.ts';
import { rubyDialect } from './ruby/dialect.ts';
import { ruby } from './ruby/language.ts';
import { rubyRules } from './ruby/rules.ts';
import { DEFAULT_RULES, type Rules } from './rules.ts';
import { rustDialect } from './rust/dialect.ts';
import { rust } from './rust/language.ts';
import { rustRules } from './rust/rules.ts';
import { typescriptDialect } from './typescript/dialect.ts';
import { typescriptRules } from './typescript/rules.ts';

/** The languages whose folders are read by a SCIP indexer and a parser. */
export const LANGUAGES: Record<LanguageName, Language> = {
  'C#': csharp,
  'C/C++': cpp,
  Go: go,
  Java: java,
  Kotlin: kotlin,
  PHP: php,
  Python: python,
  Ruby: ruby,
  Rust: rust,
};

/** By the name that `languageNameOf` gives. */
const RULES: Record<string, Rules> = {
  'C#': csharpRules,
  'C/C++': cppRules,
  Go: goRules,
  Java: javaRules,
  Kotlin: kotlinRules,
  PHP: phpRules,
  Python: pythonRules,
  Ruby: rubyRules,
  Rust: rustRules,
  TypeScript: typescriptRules,
};

const DIALECTS = [
  cppDialect,
  ...csharpDialects,
  goDialect,
  ...javaDialects,
  phpDialect,
  pythonDialect,
  rubyDialect,
  rustDialect,
  typescriptDialect,
];

/** The one of `LANGUAGES` that a file is in. */
export function languageOf(file: string): Language | undefined {
  const name = languageFilesOf(file)?.name;
  return name && LANGUAGES[name];
}

/** Nothing, unless a file's language is only outlined. */
export function outliningOf(file: string | null | undefined): Outlining | undefined {
  return languageOf(file ?? '')?.outlining;
}

/** That of the outlined language which can name a file's symbols: its own, or its partner. */
export function outliningFor(file: string | null): Outlining | undefined {
  const language = languageOf(file ?? '');
  const isPartner = ({ outlining }: Language): boolean => outlining?.partner === language?.name;
  return language && (language.outlining ?? Object.values(LANGUAGES).find(isPartner)?.outlining);
}

/** The rules of a file's language. A library's symbol has no file, and gets the defaults. */
export function rulesOf(file: string | null | undefined): Rules {
  return RULES[languageNameOf(file ?? '') ?? ''] ?? DEFAULT_RULES;
}

/** Whether a file that no front end reads is in a language that can call one which is indexed. */
export function canCallIndexedCode(file: string): boolean {
  return Object.values(RULES).some(({ indirection }) => indirection.callers?.test(file));
}

/** The rules by which a declaration is written. Those of a library's are told by the indexer that named it. */
export function rulesOfNode({ file, symbol }: GraphNode): Rules {
  if (file !== null) return rulesOf(file);
  const { language } = dialectOf(symbol);
  return Object.entries(RULES).find(([name]) => name.toLowerCase() === language)?.[1] ?? DEFAULT_RULES;
}

/** The dialect of the indexer that wrote a symbol, given the symbol or just its scheme. */
export function dialectOf(symbol = ''): Dialect {
  const [scheme] = symbol.split(' ', 1);
  return DIALECTS.find((dialect) => dialect.scheme === scheme) ?? DEFAULT_DIALECT;
}
