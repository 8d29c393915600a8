import type { Heritage } from '../../syntax.ts';
import type { ClassKind } from '../nodes.ts';
import type { ObjectType, TemplateType, Type } from './types.ts';

/* Declarations as other files see them. They hold no places, so that an edit of a body leaves them equal. */

export interface ClassInfo {
  kind: ClassKind;
  /** Its fqn. */
  name: string;
  symbol: string;
  isFinal: boolean;
  templates: TemplateType[];
  parents: { link: Heritage; type: ObjectType }[];
  /** The classes that `@mixin` says it hands other members on to. */
  mixins: Type[];
  /** By `memberKey`. */
  members: Map<string, Member>;
  /** Those that only its docblock declares. */
  tagged: Map<string, Member>;
  /** The methods of traits that `as` gives another name, by the key of that. */
  aliases: Map<string, { trait?: string; key: string }>;
  /** The methods that `insteadof` leaves out, as `trait::key` in lower case. */
  excluded: Set<string>;
}

/** What is written about a type: in the code, and in a docblock. */
export interface Typed {
  native?: Type;
  doc?: Type;
}

/** A method, property, constant or case, or else a function or constant of a namespace. Its type is that of its value or result. */
export interface Member extends Typed {
  /** A function's or constant's fqn, or a member's own name. */
  name: string;
  symbol: string;
  /** What its assignments or `return`s show, for where nothing is written. */
  implied?: Type;
  parameters: Parameter[];
  assertions?: Assertion[];
  isStatic?: boolean;
  isPrivate?: boolean;
  isAbstract?: boolean;
}

export interface Parameter extends Typed {
  name: string;
  isReference?: boolean;
  isRest?: boolean;
  /** The type of its default value. */
  fallback?: Type;
}

/** That an argument is of a type after a call, or after one with some result. */
export interface Assertion {
  parameter: string;
  type: Type;
  when?: boolean;
}

export interface FileDeclarations {
  /** By the `keyOf` their fqns. Of several in one file, the first counts. */
  named: Map<string, ClassInfo | Member>;
  /** By the offsets of their names. */
  places: Map<number, ClassInfo | Member>;
}

/** Methods are the same in any case, and properties and constants are not. */
export function methodKey(name: string): string {
  return `${name.toLowerCase()}()`;
}

export const CONSTRUCTOR = methodKey('__construct');

export function emptyClass(kind: ClassKind, name: string, library: string): ClassInfo {
  return {
    kind,
    name,
    symbol: symbolOf(library, `${name}#`),
    isFinal: kind === 'Enum',
    templates: [],
    parents: [],
    mixins: [],
    members: new Map(),
    tagged: new Map(),
    aliases: new Map(),
    excluded: new Set(),
  };
}

/** As scip-php writes it, without a version. `descriptor` may have the backslashes of an fqn. */
export function symbolOf(library: string, descriptor: string): string {
  return `scip-php composer ${library.replaceAll(' ', '  ') || '.'} . ${descriptor.replaceAll('\\', '/')}`;
}

export function isClass(declaration: ClassInfo | Member): declaration is ClassInfo {
  return 'members' in declaration;
}
