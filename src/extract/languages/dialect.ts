import type { GraphNode, NodeKind } from '../../core/graph/model.ts';
import type { Relationship, ScipDocument, SymbolInformation } from '../formats/scip.ts';
import type { Descriptor, ScipSymbol } from '../scip/symbol.ts';
import type { Heritage } from './syntax.ts';

/**
 * What the SCIP mapper needs to know of a language and its indexer. Each language's is in the `dialect.ts` of its folder,
 * and `dialectOf` in `all.ts` finds it by the scheme of a symbol. It is plain data and pure functions. A dialect starts
 * from the default below, and sets what differs.
 */
export interface Dialect {
  /** The first word of its indexer's symbols. */
  scheme: string;
  /** The `detail` of its Files. */
  language: string;
  /** What columns count when a document does not say. */
  encoding: NonNullable<ScipDocument['encoding']>;

  /** The fqn of the namespace, module or file that a symbol lies in, with what joins a name to it. */
  prefix(namespaces: string[], symbol: ScipSymbol): string;
  /** What a descriptor adds to its owner's fqn. At the top it has no owner. */
  spell(descriptor: Descriptor, isTop: boolean): string;
  /** Whether the fqn of a library's symbol starts with its package, as its prefix is only a path inside that. */
  prefixesPackage?: boolean;
  /** The descriptors after a symbol's namespaces, where they are not simply its owners and then itself. */
  ownersAndName?(path: Descriptor[]): Descriptor[];
  /** The name of a declaration, where its descriptor holds more than that. */
  nameOf?(descriptor: Descriptor): string;
  /** The names of a constructor. One that the index calls `<init>` or `<constructor>` is named `constructor`. */
  constructorNames: readonly string[];
  /** What a name stands for, if the indexer made it up for something that has none. */
  anonymous?(name: string): 'class' | 'function' | undefined;
  /** The name of the `meta` descriptor that stands for a module itself. */
  moduleName?: string;
  /** Whether every file of a package defines the package's symbol, which then stands for none of them. */
  sharesModules?: boolean;
  /** The symbols that the indexer makes up for what is no declaration. */
  madeUp?: RegExp;
  /** The words of a source at which the indexer may put a symbol of another name. */
  aliasesIn?(text: string): ReadonlySet<string>;

  /** The kind and the language's own word for a declaration, where the usual reading of its descriptor would be wrong. */
  kindOf?(descriptor: Descriptor, facts: KindFacts): [NodeKind, string] | undefined;
  /** Whether a property that is defined among a constructor's parameters is one of them too. */
  promotesParameters?: boolean;
  /** The fqns of the types that a declaration's signature names, where the index relates it to none. */
  typesIn?(declaration: GraphNode): string[];
  /** Whether calls come as calls data, so that references are read without the sources, and the same with or without them. */
  ignoresSources?: boolean;

  /** A type's direct parents by their symbols, in place of the usual reading of its header and its relationships. */
  parentsOf?(type: GraphNode, header: readonly HeaderType[], related: readonly Relationship[]): Map<string, Heritage>;
  /** Whether two types in a row on one line are a trait and the type that implements it, given the text around each. */
  isImplementation?(trait: { after: string }, type: { before: string }): boolean;
  /** Whether a type implements interfaces without naming them, so that all which the index lists are direct. */
  isStructural?: boolean;
  /** Whether members can be defined on the line of their type's name, before its parents. */
  hasMembersInHeader?: boolean;
  /** Whether methods share a name, so that only the index knows which of them is overridden. */
  hasOverloads?: boolean;
}

export interface KindFacts {
  /** The kind of the type or variable that it is a member of, if it is a member. */
  memberOf: NodeKind | undefined;
  information: SymbolInformation | undefined;
  signature: string;
}

/** A type that is named between another's name and its first member. */
export interface HeaderType {
  symbol: string;
  /** Known only for the project's own types. */
  kind: NodeKind | undefined;
  isOnNameLine: boolean;
}

/** That of an indexer that no language claims. */
export const DEFAULT_DIALECT: Dialect = {
  scheme: '',
  language: 'unknown',
  encoding: 'utf16',
  prefix: (namespaces) => prefixWith('.', namespaces),
  spell: (descriptor, isTop) => spellWith('.', descriptor, isTop),
  constructorNames: ['constructor', '__init__', '__construct'],
};

/** The names, each followed by the separator. */
export function prefixWith(separator: string, names: readonly string[]): string {
  return names.map((name) => name + separator).join('');
}

/** The name after the separator. A parameter follows a dot in every language. */
export function spellWith(separator: string, { name, suffix }: Descriptor, isTop: boolean): string {
  return isTop ? name : (suffix === 'parameter' ? '.' : separator) + name;
}
