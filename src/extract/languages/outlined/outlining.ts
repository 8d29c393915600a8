import type { MentionForm } from '../../../core/graph/mentions.ts';
import type { GraphNode, Role } from '../../../core/graph/model.ts';
import type { LanguageName } from '../../../workspace/files/languages.ts';
import type { Tree } from '../tree.ts';
import type { Lookups } from './lookups.ts';

/**
 * What is particular to a language that is only outlined: no indexer runs, so its names stay unresolved unless the user brings
 * an index. A question then finds the places that may use a symbol by its name, and by what is in scope there.
 */
export interface Outlining {
  /** The indexer that a user can run, and the first word of its symbols. */
  indexer: { name: string; scheme: string };
  /** The templates whose code is in this language. */
  templates?: RegExp;
  /** Whether it can look up the names of other languages, as the extensions of those do. */
  callsOthers?: boolean;
  /** The language whose symbols it can name, and which can name its own. Its `Scopes` and spellings serve for both. */
  partner?: LanguageName;
  /** What `Scopes` needs to know of a file's text, and its graph does not hold. */
  mentionsIn(text: string): [offset: number, name: string, form: MentionForm, qualifier: string][];
  /** The names that a use of a declaration is written with. */
  spellingsOf(node: GraphNode): string[];
  /** Whether two declarations of one name are one symbol, as a prototype and its definition are. */
  isSame(node: GraphNode, other: GraphNode): boolean;
  /** Whether other files may add to a type, so that this is one of its parts. */
  isPart?(node: GraphNode): boolean;
  /** Those of a name's matches that whoever `asked` for it means. */
  meant(matches: readonly GraphNode[], asked: string): GraphNode[];
  /** They serve one question. */
  scopes(lookups: Lookups): Promise<Scopes>;
}

export interface Scopes {
  /** False only if the place cannot refer to the declaration, or run it. The place may be in another language. */
  mayMean(use: NameUse, node: GraphNode): Promise<boolean>;
  /** Whether a method may run in place of another of its name, where an index need not say so. */
  mayOverride?(node: GraphNode, other: GraphNode): Promise<boolean>;
  /** The names that other code gives a declaration, besides its spellings. */
  otherNamesOf?(node: GraphNode): Promise<string[]>;
  /** Whether syntax can use a declaration so that neither a name nor an index shows it. */
  mayRunUnnamed?(node: GraphNode): Promise<boolean>;
  /** To the partner's index, the project's symbols are a library's. Whether a use of this one may reach the declaration. */
  mayStandFor?(external: GraphNode, node: GraphNode): Promise<boolean>;
  /** The imports that may load a file, among them those that are not certain enough to be edges. */
  importsOf?(file: string): Promise<{ file: string; line: number; column: number }[]>;
}

/** One place where a name is written, or put together. */
export interface NameUse {
  user: GraphNode;
  name: string;
  role: Role;
  line: number;
  column: number;
  /** All of its file, and where in that it is. */
  text: string;
  offset: number;
  isComposed?: boolean;
}

/** What a `Syntax` table has besides, where an index may be missing or lack some names. */
export interface OutlineSyntax {
  /** Every name that is not a variable's, even where the parser lost its way. Those that declare something may be among them. */
  namesIn(tree: Tree): WrittenName[];
  /** A text of the same length that the grammar reads better. With a preprocessor, what still does not parse is no error. */
  forParser?(text: string): string;
}

export interface WrittenName {
  name: string;
  start: number;
  role: Role;
}

/** The names of the mentions that `mentionsIn` can give. No symbol has such a name. */
export const INCLUDED = '#include';
export const COMPOSED = '#composed';
/** Each file of a language with a partner has this one, so that one small read tells whether a project has any. */
export const PARTNER = '#partner';

/** The names in an fqn. */
export function partsOf({ fqn }: GraphNode): string[] {
  return fqn.split('::');
}

/** The name of the type or namespace that a declaration is in. Empty at the top. */
export function ownerOf(node: GraphNode): string {
  return partsOf(node).at(-2) ?? '';
}

const CONTEXT = 300;

export function textBefore({ text, offset }: NameUse): string {
  return text.slice(Math.max(0, offset - CONTEXT), offset);
}

/**
 * What the text before a name says, if that is the same with and without its `comments`. A comment may end in a dot, and
 * what looks like one may be part of a string.
 */
export function readBefore<Reading>(
  use: NameUse,
  comments: RegExp,
  read: (before: string) => Reading,
): Reading | undefined {
  const before = textBefore(use);
  const [one, other] = [read(before), read(before.replace(comments, ' '))];
  return JSON.stringify(one) === JSON.stringify(other) ? one : undefined;
}

export function textAfter({ text, offset, name }: NameUse): string {
  return text.slice(offset + name.length, offset + name.length + CONTEXT);
}
