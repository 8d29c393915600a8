import type { LanguageName } from '../../workspace/files/languages.ts';
import type { Indexer } from './indexer.ts';
import type { Outlining } from './outlined/outlining.ts';
import type { Syntax } from './syntax.ts';

/** A language that is read by a SCIP indexer and a parser. What is slow to load is loaded when it is needed. */
export interface Language {
  name: LanguageName;
  /** What the user installs, and the programs of which one on the PATH shows that it is there. Some need none. */
  toolchain?: { title: string; programs: readonly string[] };
  /** Set if it is only outlined. */
  outlining?: Outlining;
  syntax(): Promise<Syntax>;
  indexer(): Promise<Indexer>;
}
