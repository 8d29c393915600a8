import type { GraphNode } from '../../core/graph/model.ts';

/**
 * The ways in which a language lets code run without a reference that its compiler checks. Each language's are in the
 * `indirection.ts` of its folder. `extract/texts` finds the places, and `query/possible` ties them to symbols.
 */
export interface Indirection {
  /** Its comments and strings, with the flag `g`. A string has the group `quote`. */
  tokens: RegExp;
  /** What stands before a string that is looked up as a name. */
  reflection?: RegExp;
  /**
   * Look-ups by a computed name, with the flag `g`. The group `module` marks an import, `self` a member of the object
   * itself, and `called` one that is called at once. `prefix` is the fixed start of the name.
   */
  computed: RegExp[];
  /** What stands before a glob whose files the front end finds itself. */
  resolvedGlob?: RegExp;
  /** The path that the start of a module's name stands for. */
  modulePath(name: string): string;
  /** The stretches of its comments that are run as tests. */
  examples?(text: string): [start: number, end: number][];
  /** The files in other languages that can call it. Plain templates and scripts without an extension always can. */
  callers?: RegExp;
  /** Whether those can call an inherited method with nothing before its name. */
  hasImplicitThis?: boolean;
  /** Whether frameworks find its classes, and the functions of a file, by a bare name in a string. */
  findsByString?: boolean;

  /** The names by which a string or a template can mean a declaration, where those are not just its own. */
  spellings?(node: GraphNode): string[];
  /** How a library's base class hands calls and reads of other names on to a method. */
  magic?: {
    /** The names of such classes. */
    bases: RegExp;
    /** The names that lead to a method. If `needsBase`, they do so only in an heir of such a class. */
    namesOf(method: GraphNode): { names: string[]; needsBase: boolean };
    /** The text of a method that the library also runs by itself, or for a name in a string. */
    unnamed: RegExp;
  };
  /** How a static method is reached, which tells some unresolved calls from calls of it. */
  statics?: {
    /** What stands before a call on a class that is named. The group `name` is the class as written, and `last` its last part. */
    onClass: RegExp;
    /** What stands before a call on an object. */
    onObject: RegExp;
    /** What follows a class's name where only a member of it is used. */
    member: RegExp;
    /** The code by which a class can make an object of itself without its name. */
    makesItself: RegExp;
    /** The methods by which a class hands calls on to any other. */
    forwarders: RegExp;
    /** The function that gives a class a second name. */
    aliaser: string;
    /** Whether a name that is not resolved, in a file with this text, is that of a library's class. */
    isOfLibrary(name: string, text: string): boolean;
  };
  /** Whether a class takes in traits, whose methods may call its own. */
  hasTraits?: boolean;

  /** The methods that syntax or the runtime calls. */
  implicit?: RegExp;
  /** The functions of a module that it calls. */
  implicitInModule?: RegExp;
  /** The methods that the standard library calls on any object that has them. */
  conventional?: RegExp;
  /** Whether a framework finds a declaration by the name of it and of its file. */
  isFoundByPlace?(node: GraphNode): boolean;
  /** A decorator, annotation or attribute, with the flag `g`. The group is its name. */
  decorator?: RegExp;
  /** The names of those that hand a declaration to nobody. */
  inertDecorators?: RegExp;
  /** The names of those whose effect the graph holds. They are a doubt only about a declaration that nothing uses. */
  followedDecorators?: RegExp;
  /** The names of the libraries' base classes that call no method by its name. */
  plainBases?: RegExp;
  /** How a declaration is run from outside the code, given the names of its decorators and whether it is in a test file. */
  entryPoint?(node: GraphNode, decorators: readonly string[], isOfTests: boolean): 'test' | 'main' | 'init' | undefined;

  /**
   * When a reference to `other`, which has the same name, may run `node` instead: if the two share a key, and pass `fits`.
   * The keys spare comparing each of many namesakes with every other.
   */
  twins?: {
    keysOf(node: GraphNode): string[];
    keysOfOther(other: GraphNode): string[];
    fits?(node: GraphNode, other: GraphNode): boolean;
  };
  /** Whether only its own file can refer to a declaration. */
  isFilePrivate?(node: GraphNode, parent: GraphNode): boolean;
  /** The files that pass on what they import. */
  barrel?: RegExp;
  /** Whether an object can have methods without a class. */
  hasObjectLiterals?: boolean;
  /** Whether any object that has a method will do, whatever its class. */
  isDuckTyped?: boolean;
  /** Whether the code at the top of a file is that of macros, which declare things that the graph lacks. */
  expandsItems?: boolean;
  /** The files outside the code that name it, and that a test reaches only by starting the program. */
  unseenByTests?: RegExp;
  /** Whether the test runner loads a file for a test that does not import it. */
  loadsForTest?(file: string, test: string): boolean;
  /** Whether the test runner calls a declaration in such a file, or in a plugin, for all tests. */
  isRunnerHook?(node: GraphNode): boolean;
}

/** The source of patterns that most languages share. */
export const SLASH_COMMENTS = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))`;
export const DOUBLE_QUOTED = String.raw`"[^"\\\r\n]*(?:\\[\s\S][^"\\\r\n]*)*"`;
export const SINGLE_QUOTED = DOUBLE_QUOTED.replaceAll('"', "'");
export const BACKQUOTED = '`[^`\\\\]*(?:\\\\[\\s\\S][^`\\\\]*)*`';

/** A pattern for `tokens`. `skipped` are its comments, and anything else that may hold a quote. */
export function tokensOf(skipped: string, quotes: string, strings: string[]): RegExp {
  return new RegExp(`${skipped}|(?<!\\\\)(?=(?<quote>${quotes}))(?:${strings.join('|')})`, 'g');
}

/** For a language that has no folder, and for the code in templates. */
export const PLAIN_INDIRECTION: Indirection = {
  tokens: tokensOf(`${SLASH_COMMENTS}|(?<!\\S)#[ !].*`, '["\'`]', [DOUBLE_QUOTED, SINGLE_QUOTED, BACKQUOTED]),
  computed: [],
  modulePath: (name) => name,
};

/** A declaration's name inside its file, in a language whose fqns start with the file. */
export function nameInFile({ fqn }: GraphNode): string {
  return fqn.slice(fqn.lastIndexOf(':') + 1);
}
