import type { GraphNode } from '../../core/graph/model.ts';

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
  /** Whether a class with several parents can take one parent's method in place of another's. */
  hasMixins: boolean;
  /** Whether every use of a member is a reference, and a type fits only what it says that it implements. */
  isNominal: boolean;
  /** Whether a function or method takes the type of its result from its body. */
  infersResult(callable: GraphNode): boolean;
  /** The fqns of the decorators that only describe a method, and hand it to nobody. */
  inertDecorators?: RegExp;
  /** The statements at the top of a file that only import or export names, and run nothing. It has the flags `gm`. */
  imports?: RegExp;
  /** Whether names that differ only in case are the same name. */
  ignoresCase: boolean;
  /** What can stand before the first letter of a name, and is part of it. */
  namePrefix?: string;
  /** Whether a string can hold an expression, as an annotation or a format can. Otherwise a name in one is all of it. */
  stringsHoldCode: boolean;
}

/** Those of a language that has no folder. Its graph comes from an index that the user made. */
export const DEFAULT_RULES: Rules = {
  testName: /[a-z0-9]Tests?\.(kt|scala|cs|swift)$/,
  hasMixins: false,
  isNominal: false,
  infersResult: () => false,
  ignoresCase: false,
  stringsHoldCode: false,
};
