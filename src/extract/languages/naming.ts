import type { GraphNode } from '../../core/graph/model.ts';
import type { Script } from '../texts/scripts.ts';
import type { Node } from './tree.ts';

/**
 * What a rename must know of a language. Each language's is in the `naming.ts` of its folder. The graph says what a name
 * refers to, but keeps no places for the uses of a variable, so scopes are read from the syntax.
 */
export interface Naming {
  /** One of those that @vscode/tree-sitter-wasm holds. */
  grammar(file: string, scripts: readonly Script[]): string;
  identifier: RegExp;
  keywords: ReadonlySet<string>;
  /** The words that no type may be called. */
  typeKeywords?: RegExp;
  /** What may stand before a name, and is no part of it. */
  escape?: string;
  /** What the names of variables and properties start with, though a use may leave it out. */
  sigil?: string;
  /** Whether a declaration's name is the same in any case. */
  ignoresCase?(node: GraphNode): boolean;
  /** The types of the nodes that are names, if they are no `identifier`. */
  nameTypes?: RegExp;
  useOf(name: Node, file: string): NameUse;
  /** Reads what lies outside the scripts of a component. `unhyphenated` is the name, if the word is another spelling of it. */
  markupOf?(
    file: string,
    text: string,
    scripts: readonly Script[],
  ): { useAt(start: number, end: number, unhyphenated?: string): NameUse | undefined };
  /** Whether a `$` before a variable's name reads it. */
  readsStores?(file: string): boolean;
  /** Whether no other file can name what this one does not export. */
  hidesUnexported?(file: string): boolean;
  /** How a name is used that stands at an offset inside a string, if the language reads it there. */
  useInString?(string: Node, offset: number, name: string): NameUse | undefined;
  /** The syntax of tokens that the grammar leaves unparsed, if a node is among such. */
  parsedAround?(node: Node): Node | undefined;
  /** Whether the graph ties a key to the function that it holds, so that a member's site need not be the function's name. */
  followsValues?: boolean;
  /** Whether a call can name a parameter. */
  hasKeywordArguments?: boolean;
  /** Whether the methods of one type and name are declarations of their own. */
  hasOverloads?: boolean;
  /** Whether a member stands in for any that its type inherits under that name. */
  inheritsByName?: boolean;
  /** A line that takes on every name of another module. */
  takesAll?: RegExp;
  /** Whether the files of a folder see each other's names without an import. */
  sharesFolder?: boolean;
  /** Whether a variable may not have the name of another that is in scope. */
  forbidsShadowing?: boolean;
  /** The types of libraries that ask for no method, if those are fewer than the language's `plainBases`. */
  markerTypes?: RegExp;
  /** Whether a pattern compares with the constant of its name, if there is one, and then declares nothing. */
  matchesConstants?: boolean;
  /** Whether a file is named after the type at its top. */
  namesFiles?: boolean;
  /** The files that would be reached by a name, if this file did not have it. */
  hiddenBy?(file: string, name: string): string[];
  /** Whether the language itself looks for a declaration by its name. */
  isFixed?(node: GraphNode, parent: GraphNode | undefined): boolean;
  /** Whether a name would make a declaration something else, such as a constructor. */
  isReserved?(name: string, node: GraphNode): boolean;
  /** What a node puts together, if it makes an object or a type from keys or from others. */
  mixOf?(node: Node): Mix | undefined;
  /** What a type or a function has in it if it takes keys of any name. */
  takesAnyKey?: RegExp;
  /** A call that hands out the variables of its scope by their names. It has the flag `g`. */
  listsVariables?: RegExp;
  /** Outside what a name cannot be used, if its spelling alone makes it private. */
  privateTo?(name: string): 'package' | 'module' | 'class' | undefined;
}

/** What the syntax says of one place of a name. */
export interface NameUse {
  /**
   * A `variable` is looked up in the scopes around it, and a `name` among declarations and imports alone. A `member`
   * follows what holds it, a `key` labels a value, and a `qualifier` may be a package. What is `unsure` may be any of those.
   */
  form: 'variable' | 'name' | 'member' | 'key' | 'qualifier' | 'unsure' | 'string' | 'prose' | 'other';
  /** Names of different spaces do not hide each other. Without one, it is in all. */
  space?: 'value' | 'type' | 'method';
  /** Whether what it means is declared with the language's `sigil`. */
  hasSigil?: boolean;
  /** Set where it declares a variable. */
  binds?: Binding;
  /** Set where it is a key and a variable at once, with the text of the two apart. */
  shorthand?: Shorthand;
  /** Set where the value that it ends is labelled with it, though no label is written. */
  label?: InferredLabel;
  /** The offset of the name that it stands for, as an alias or a closing tag does. */
  sameAs?: number;
  /** Where it declares a member, what tells the body that it is in from the others of its file. */
  memberOf?: string;
  /** Where it declares a member for a trait, the offset of that trait's name. */
  requiredBy?: number;
  /** Where it declares a field, the names of all in its struct. Two structs with the same can be converted. */
  shape?: string;
  /** Whether a library makes code from the name that it declares. */
  isReflected?: boolean;
  /** Whether its file exports something else under it. */
  isExport?: boolean;
  /** Whether it is a key whose value is something of the same name. */
  holdsNamesake?: boolean;
  /** Whether it is taken from what is surely a module. */
  isOfModule?: boolean;
  /** Whether it declares something that may be merged with a declaration elsewhere. */
  isAmbient?: boolean;
  /** Whether it is a tag, which means an element of the platform unless it starts with a capital. */
  isTag?: boolean;
}

/** An object or a type that is put together, so that two members of one name become one. */
export interface Mix {
  start: number;
  /** The keys that it spells out. */
  keys: Node[];
  /** How many others it takes in whole. */
  wholes: number;
}

export interface Shorthand {
  /** Whether it takes the variable out of something. */
  isPattern: boolean;
  /** Where the text of the variable starts, if that is before its name. */
  from?: number;
  /** The same for its end. */
  to?: number;
  spell(key: string, value: string): string;
}

/** A label that is no symbol, and so keeps the old name. It is then written out. */
export interface InferredLabel {
  /** Where the value starts. */
  from: number;
  /** What stands between a label and its value. */
  sign: string;
  /** Set if only a stretch of its file can read it. `others` are the labels beside it. */
  seenIn?: { start: number; end: number; others: string[] };
}

/** Where a variable is in scope, by offsets. */
export interface Binding {
  /** The same for all that declare one variable. */
  key: string;
  from: number;
  to: number;
  holes?: { start: number; end: number }[];
  /** Whether it is only another name for whatever its uses refer to. */
  isAlias?: boolean;
  /** Whether its stretch may be too wide, so that the graph has the last word. */
  isRough?: boolean;
}

export const IDENTIFIER: RegExp = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

export function wordsOf(text: string): Set<string> {
  return new Set(text.trim().split(/\s+/));
}

/** A variable of a scope, which is seen from an offset on. */
export function boundIn(scope: Node, from: number = scope.start, to: number = scope.end): Binding {
  return { key: `${scope.type} ${scope.start}`, from, to };
}

/** `type.field`, by which the tables tell what a node is to its parent. */
export function slotOf({ parent, field }: Node): string {
  return `${parent?.type}.${field ?? ''}`;
}

/** The whole pattern that a name is in. `parts` are the slots that lead up to it. */
export function patternAround(name: Node, parts: ReadonlySet<string>): Node {
  let pattern = name;
  while (pattern.parent && parts.has(slotOf(pattern))) pattern = pattern.parent;
  return pattern;
}

export function withColon(key: string, value: string): string {
  return `${key}: ${value}`;
}
