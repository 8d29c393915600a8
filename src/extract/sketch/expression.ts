/**
 * A sketch is what a file does with texts, lists, objects and calls, in the same terms for every language. It is enough to
 * work out an address, or which router a call is made on. Positions are offsets in the file's text.
 */
export type Expression =
  | { is: 'unknown' | 'none' }
  | { is: 'text'; text: string }
  /** Texts or lists, one after the other. */
  | { is: 'joined'; parts: Expression[] }
  | { is: 'name'; name: string; at: number }
  | { is: 'member'; holder: Expression; name: string; at: number }
  | { is: 'item'; holder: Expression; key: Expression }
  /** Any of them. With `isFallback`, the first that is set. */
  | { is: 'choice'; options: Expression[]; isFallback?: boolean }
  | { is: 'list'; items: Operand[] }
  /** A module, by the dotted path that a framework's table knows it under, and one of its exports. */
  | { is: 'import'; path: string; name?: string; at: number }
  | RecordSyntax
  | CallSyntax
  | FunctionSyntax
  | ClassSyntax;

export interface Operand {
  value: Expression;
  name?: string;
  isSpread?: boolean;
}

export interface RecordSyntax {
  is: 'record';
  fields: Operand[];
  at: number;
}

/** A call or a construction. An assignment to a member is a call of its name with `=` after it. */
export interface CallSyntax {
  is: 'call';
  callee: Expression;
  operands: Operand[];
  at: number;
}

export interface FunctionSyntax {
  is: 'function';
  /** Where its name is, or else its start. */
  at: number;
  name?: string;
  parameters: ParameterSyntax[];
  decorators: CallSyntax[];
  /** That of its result, where a framework goes by it. */
  type?: Expression;
  /** The name of the object that it runs on. */
  self?: string;
  body: Body;
}

export interface ParameterSyntax {
  name: string;
  at: number;
  type?: Expression;
  fallback?: Expression;
  rest?: 'positional' | 'named';
  decorators: CallSyntax[];
}

export interface ClassSyntax {
  is: 'class';
  at: number;
  name?: string;
  bases: Expression[];
  decorators: CallSyntax[];
  body: Body;
}

export interface LoopSyntax {
  is: 'loop';
  over: Expression;
  body: Body;
}

/** The name that a loop's body has for the item at hand. */
export const LOOP_ITEM = '(item)';

/** The code of a file, class, function or loop. */
export interface Body {
  kind: 'file' | 'class' | 'function' | 'loop';
  outer?: Body;
  owner?: FunctionSyntax | ClassSyntax;
  variables: Map<string, Assignment[]>;
  /** In the order in which they run. */
  steps: (CallSyntax | RecordSyntax | FunctionSyntax | ClassSyntax | LoopSyntax)[];
  results: Expression[];
}

export interface Assignment {
  name: string;
  /** Where the name is. */
  at: number;
  value: Expression;
  type?: Expression;
  decorators?: CallSyntax[];
  /** From its end to the end of its block, no earlier assignment counts. */
  from: number;
  until: number;
  /** The one in which its value is worked out. */
  body: Body;
}

export interface Sketch {
  body: Body;
  /** What is given to fields, by their names: in a class, through a member, or in a construction. */
  fields: Map<string, Assignment[]>;
  /** By their `at`. */
  declarations: Map<number, FunctionSyntax | ClassSyntax>;
  /** The modules whose names are all imported. */
  wildcards: string[];
  /** The names that it exports, in a language that says so. */
  exports?: Set<string>;
  /** Where it names the modules whose exports it all passes on. */
  reexports: number[];
}

export const UNKNOWN: Expression = { is: 'unknown' };
export const NONE: Expression = { is: 'none' };
