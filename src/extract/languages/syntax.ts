import type { GraphNode, NodeKind, Role } from '../../core/graph/model.ts';
import type { FileFixtures } from './fixtures.ts';
import type { Written } from './handlers.ts';
import type { OutlineSyntax } from './outlined/outlining.ts';
import { Node, type Tree } from './tree.ts';

/**
 * What the shared pass needs to know of a language: which nodes of its grammar declare something, and which do something
 * with values. A node that neither table has is looked into, and passes on the values in it.
 */
export interface Syntax extends Partial<OutlineSyntax> {
  grammar: string;
  /** Between the parts of an fqn. */
  separator: string;
  /** What an fqn in a file starts with, where no index says. `path` is from the folder of the module called `module`. */
  prefix(path: string, module: string, tree: Tree): string;
  /** A declaration's fqn, where that is more than its holder's and its name. At the top, the File holds it. */
  fqnOf?(declared: Declared, name: string, holder: GraphNode): string;
  /** What the declaration that a name refers to is called, where a use spells that otherwise. */
  declaredName?(name: Node): string;
  /** The comment of a declaration, where such comments give types. The index relates the declaration to those. */
  docOf?(node: Node): Node | undefined;
  /** Whether its index has every variable, and on a union the member of each type, so that nothing is to be added. */
  isResolvedFully?: boolean;
  declarations: Table<Declared | Declared[]>;
  forms: Table<Form>;
  /** The nodes that tie a type to a trait, apart from both. */
  impls?: Table<{ type: Node; trait: Node }>;
  /** The names that its indexer passes over, and that mean what they do elsewhere in their file. */
  unindexedNames?(tree: Tree): UnindexedName[];
  /** The declarations in a node that the grammar leaves as tokens, as in the call of a macro. */
  itemsIn?(node: Node): Node[] | undefined;
  /** The methods that a node calls on a value in it, with no name written. */
  implied?: Table<{ operand: Node | undefined; methods: string[] }>;
  /** The method that runs when a type is made from its fields. */
  afterFields?: string;
  /** Whether a constructor that calls no other runs its parent's. */
  callsParentConstructor?: boolean;
  /** The names that an import binds, each with the fqns that it may stand for, the likeliest first. */
  importedNames?(node: Node, path: string): { name: Node; local: string; fqns: string[] }[];
  /** The other module names that a file can be imported under. */
  moduleNames?(path: string): string[];
  /** The names of the folders that an import loads whole, as their files' prefixes have them. */
  importedPackages?(node: Node): { name: Node; prefix: string }[];
  /** The files of the project that an import names by a path. `at` is where the path is written. */
  importedFiles?(node: Node, path: string, files: ProjectFiles): { at: Node; file: string }[];
  /** Where declarations of one fqn are variants for different builds: in one file, or in one folder. */
  twins?: 'file' | 'folder';
  /** Whether a definition, an import and an assignment can all bind one name in one scope. */
  rebindsNames?: boolean;
  /** The offsets of names that the indexer may take for definitions, and that are uses. */
  falseDefinitions?(tree: Tree): Set<number>;
  /** The name that the indexer means, where it has put a definition on the same word earlier in the declaration. */
  misplacedName?(tree: Tree, start: number, end: number): Node | undefined;
  /** The field that a method which is generated at compile time reads or writes. */
  fieldOfAccessor?(name: string): string[];
  /** The fixtures that a file defines, imports and asks for, where a test runner hands those out by name. */
  fixturesIn?(tree: Tree, path: string): FileFixtures;
  /** Reads a call that imports modules by a name in a string. */
  computedImport?(call: Node, path: string): ComputedImport | undefined;
  /** The symbols that its indexer makes up for keywords. */
  keywords?: RegExp;
  /** The fields and the types of node that hold a type, and no value. */
  types: ReadonlySet<string>;
  /** The names that the language itself defines, and that its indexer may give no symbol. */
  builtins?: ReadonlySet<string>;
  /** The kind of what its types implement. Default: Interface. */
  contract?: NodeKind;
  /** Whether importing a name runs the file that has it. */
  importsFiles?: boolean;
  /** Whether only the index can tell what a method overrides, as a type need not name what it implements. */
  isStructural?: boolean;
  /** Whether a call of a type converts a value, and constructs nothing. */
  callsConvert?: boolean;
  /** The indexer's column for each character of a line, if it does not just count them. */
  columns?(line: string): number[] | undefined;
}

export interface ProjectFiles {
  has(path: string): boolean;
  /** Those whose path is this one, or ends with a slash and this one. */
  endingWith(path: string): string[];
}

export interface ComputedImport {
  at: Node;
  /** Fits the names of the modules that it may load. */
  modules: RegExp;
  /** The names that are taken from the module. */
  taken: Node[];
}

export interface UnindexedName {
  name: Node;
  /** Whether it is spelled elsewhere without what qualifies it here. */
  isBare?: boolean;
  /** Whether its spelling elsewhere says nothing of it, so that it is unresolved unless the index has it. */
  isUnsure?: boolean;
  /** Of a name that the syntax tree lacks, as one in a string. */
  role?: Role;
}

/** By the type of a node. */
export type Table<Result> = Record<string, (node: Node) => Result | undefined>;

export type Heritage = 'extends' | 'implements' | 'uses_trait';

export interface Declared {
  kind: NodeKind;
  /** The language's own word for it. */
  detail: string;
  name: Node;
  /** What to call it, if not by the text of `name`. */
  label?: string;
  /** What its fqn starts with if no declaration holds it, where a file can have several namespaces. */
  prefix?: string;
  /** Of a type: whether other declarations of its fqn are parts of the same type. */
  isPartial?: boolean;
  /** What tells it from a namesake, such as the types of an overload's parameters. */
  key?: string;
  /** The node whose contents are its own, if not the declaring one. Null if it has none. */
  whole?: Node | null;
  /** Where it starts, if what belongs to it stands before it. */
  head?: Node;
  /** Its signature runs from `opening` to `body`. */
  opening?: number;
  body?: Node;
  /** In place of that text. */
  signature?: string;
  /** Its annotation, or that of what it returns. */
  type?: Node;
  /** In place of the comments above it. */
  doc?: string;
  exported: boolean;
  /** The names of its parents. Without a link, their kinds decide. */
  parents?: { name: Node; link?: Heritage }[];
  /** The name of the type that it is a member of, where it is written apart from that. */
  memberOf?: Node;
  /** The name of the trait whose member it implements. */
  trait?: Node;
  /** Whether it belongs to the class around it, though it is written in a method. */
  ofClass?: boolean;
  /** Whether a later declaration of the same name is another piece of this one, as an overload is. */
  merges?: boolean;
  /** Whether it may as well be an assignment to what is declared elsewhere, which only the index can tell. */
  isTentative?: boolean;
  /** Of an interface: whether types fit it without naming it, and the index does not say which. */
  isImplementedImplicitly?: boolean;
  /** Whether it overrides nothing, and nothing overrides it. */
  isFinal?: boolean;
  /** Of a member that can be named alone: whether it needs no object. */
  isStatic?: boolean;
  /** Of a type: whether what its constructor is given becomes its fields, in order, with or without its ancestors'. */
  takesFields?: 'own' | 'inherited';
  /** Of a property: whether a constructor's operands do not fill it, though its type `takesFields`. */
  isUnfilled?: boolean;
  /** Of a property: whether it is read by calling a method of its name, which is not written. */
  hasAccessor?: boolean;
}

export type Form =
  | { is: 'name' | 'type' | 'this' | 'super' | 'nothing' }
  | MemberForm
  | { is: 'item'; holder: Node }
  | CallForm
  /** `??`, `or` and `?:`, as `graph/model.ts` calls them. A condition comes first. */
  | { is: 'choice'; detail: 'or' | 'ternary_full'; operands: Node[] }
  | AssignForm
  /** A field of a pattern. */
  | { is: 'take'; name: Node; pattern: Node }
  /** Has the values of some of the nodes in it. */
  | { is: 'through'; values: Node[] }
  | { is: 'return'; values: Node[] }
  | FunctionForm
  | { is: 'import'; isErased?: boolean };

export interface MemberForm {
  is: 'member';
  holder: Node | undefined;
  name: Node;
  /** Whether the holder cannot be a value, as in `a::b`. */
  isPath?: boolean;
}

export interface CallForm {
  is: 'call';
  /** A name, a member or any other expression. */
  callee: Node;
  /** Where the grammar has no node for the receiver and the name together. */
  holder?: Node;
  /** Whether that holder cannot be a value. */
  isPath?: boolean;
  operands: Operand[];
  /** The node that the operands were parsed from anew. */
  tokens?: Node;
  style?: 'constructor' | 'decorator' | 'macro';
  /** Whether the operands are the fields of what it makes. By default they are if no constructor takes them. */
  setsFields?: boolean;
}

export interface Operand {
  value: Node;
  /** Of the parameter or field that it is for. */
  name?: Node;
  /** Whether it holds the operands for all the parameters that are left. */
  isSpread?: boolean;
}

export interface AssignForm {
  is: 'assign';
  /** Names, members, items or patterns. They pair with the sources if there are as many. */
  targets: Node[];
  sources: Node[];
  type?: Node;
  /** Whether the names are new variables or are matched against, and so none is written to. */
  isPattern?: boolean;
  /** The nodes whose values it has itself. */
  values?: Node[];
}

export interface FunctionForm {
  is: 'function';
  parameters: Parameter[];
  /** The parameter that stands for the object. */
  self?: Node;
  /** Whether a call through its type passes that first. */
  takesSelf?: boolean;
  body?: Node;
  /** Whether it returns the value of its body. */
  isExpression?: boolean;
  /** Variables that it returns without naming them. */
  results?: Node[];
}

export interface Parameter {
  node: Node;
  /** A name or a pattern. */
  name?: Node;
  type?: Node;
  fallback?: Node;
  rest?: 'positional' | 'named';
  /** Whether its name declares a property too, which is given its value. */
  isField?: boolean;
}

export function entryFor<Result>(table: Table<Result>, node: Node): Result | undefined {
  return Object.hasOwn(table, node.type) ? table[node.type]?.(node) : undefined;
}

export const NAME = (): Form => ({ is: 'name' });
export const NOTHING = (): Form => ({ is: 'nothing' });
export const IMPORT = (): Form => ({ is: 'import' });

/** The form of a node that has the value of one field, or without a field, of its last child. */
export function through(field?: string): (node: Node) => Form {
  return (node) => ({ is: 'through', values: field ? node.all(field) : node.children.slice(-1) });
}

export function member(holder: string, name: string, isPath = false): (node: Node) => Form | undefined {
  return (node) => {
    const named = node.get(name);
    return named && { is: 'member', holder: node.get(holder), name: named, isPath };
  };
}

export function item(holder: string): (node: Node) => Form {
  return (node) => ({ is: 'item', holder: node.get(holder) ?? (node.children[0] as Node) });
}

export function assign(targets: string, sources: string, isPattern = false): (node: Node) => AssignForm {
  return (node) => ({
    is: 'assign',
    targets: node.all(targets),
    sources: node.all(sources),
    type: node.get('type'),
    isPattern,
  });
}

/** A function literal that is the handler of a route, if it has a `label` as one. */
export function handler(literal: Node, label: string | undefined): Declared | undefined {
  if (label === undefined) return undefined;
  const name = new Node(literal.tree, 'identifier', literal.start, literal.start);
  return { kind: 'Function', detail: 'handler', name, label, body: literal.get('body'), exported: false };
}

export function writtenOf({ type, text }: Node): Written {
  const isString = type.endsWith('string_literal');
  return { text: isString ? text.replace(/^r?#*["`]|["`]#*$/g, '') : text, isString };
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** The name that a type is known by, past pointers, qualifiers and arguments. */
export function nameOfType(node: Node | undefined): Node | undefined {
  if (!node || node.children.length === 0) return node;
  const generic = /generic|subscript/.test(node.type) ? node.children[0] : undefined;
  return nameOfType(generic ?? node.get('name') ?? node.get('attribute') ?? node.get('type') ?? node.children.at(-1));
}
