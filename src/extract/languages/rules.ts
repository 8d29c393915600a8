import type { GraphNode } from '../../core/graph/model.ts';
import { type Indirection, PLAIN_INDIRECTION } from './indirection.ts';
import type { Layout } from './layout.ts';

/**
 * What queries need to know of a language. Each language's are in the `rules.ts` of its folder, and `rulesOf` in `all.ts`
 * finds them by a file. They are plain data and pure functions, as the CLI loads them too.
 *
 * To add a rule, give it a field here and a default below, then set it in the languages that differ.
 */
export interface Rules {
  /** The paths that are tests in any folder, besides `a.test.*`, `a_spec.*`, `test_a.*` and the like, which always are. */
  testName?: RegExp;
  /** In a folder of tests, the paths that its test runner picks up. The rest are helpers. Without this, any may be run. */
  runnableTest?: RegExp;
  /** The paths of the files that a bundler or a page may start a program with, though no manifest says so. */
  startFile?: RegExp;
  /** Whether a class with several parents can take one parent's method in place of another's. */
  hasMixins: boolean;
  /** Whether every use of a member is a reference, and a type fits only what it says that it implements. */
  isNominal: boolean;
  /** Whether a function or method takes the type of its result from its body. */
  infersResult(callable: GraphNode): boolean;
  indirection: Indirection;
  /** Without it, `review` compares the text of the code as it is. */
  layout?: Layout;
  /** The statements at the top of a file that only import or export names, and run nothing. It has the flags `gm`. */
  imports?: RegExp;
  /** Whether names that differ only in case are the same name. */
  ignoresCase: boolean;
  /** What can stand before the first letter of a name, and is part of it. */
  namePrefix?: string;
  /** Whether a string can hold an expression, as an annotation or a format can. Otherwise a name in one is all of it. */
  stringsHoldCode: boolean;

  /** Whether a Call that names a method through a type may still run an override of it. */
  dispatchesStaticCall(call: GraphNode, callee: GraphNode): boolean;
  /** The signature of a parameter that takes all further arguments, where the index does not mark it. */
  restParameter?: RegExp;
  /** The names that make a member private. */
  privateName?: RegExp;
  /** The words before the name in a declaration, such as `private` and `static`. */
  modifiers(declaration: GraphNode): string[];
  /** The part of a function's declaration that is shown as its signature. The declaration is on one line. */
  signature(declaration: string): string | undefined;
  /** A property's type as text. `named` is the names of the types that its declaration refers to. */
  propertyType(property: GraphNode, named: string | undefined): string | undefined;

  /** The word for the object that a method runs on. */
  self: string;
  /** The word for its parent class. */
  parent: string;
  /** What a Call is made on, where the index gives no receiver and that need not mean `self` or the callee's class. */
  implicitReceiver?(call: GraphNode, callee: GraphNode | undefined): { text: string; isSelf: boolean } | undefined;
  /** Writes a member after what it belongs to. */
  member(holder: string, name: string, isStatic: boolean): string;
  /** A property's name as it is declared, from its name in an access. */
  propertyName(accessed: string): string;
  /** Writes a construction so that a member can follow it. */
  construction(type: string): string;
  /** Whether the Call of a construction has the name of the class. Otherwise it has that of the constructor. */
  namesConstructedClass: boolean;
  /** Whether the Call of an operator has the name that stands between its operands. */
  namesOperators: boolean;
}

/** Those of a language that has no folder. Its graph comes from an index that the user made. */
export const DEFAULT_RULES: Rules = {
  testName: /[a-z0-9]Tests?\.(kt|scala|cs|swift)$/,
  indirection: PLAIN_INDIRECTION,
  hasMixins: false,
  isNominal: false,
  infersResult: () => false,
  ignoresCase: false,
  stringsHoldCode: false,
  dispatchesStaticCall: () => false,
  modifiers: ({ signature = '', name }) => wordsBefore(name, signature),
  signature: (declaration) => declaration,
  propertyType: ({ signature = '' }, named) => /^[^:(=]*:\s*(.+)$/s.exec(signature)?.[1] ?? named,
  self: 'this',
  parent: 'super',
  member: (holder, name) => `${holder}.${name}`,
  propertyName: (accessed) => accessed,
  construction: (type) => `new ${type}()`,
  namesConstructedClass: true,
  namesOperators: true,
};

/** The words of a declaration up to its name. */
export function wordsBefore(name: string, declaration: string): string[] {
  const words = declaration.split(/[\s(:=<;]+/);
  const end = words.findIndex((word) => word.replace(/[?!]$/, '') === name);
  return words.slice(0, Math.max(end, 0));
}
