import type { GraphNode } from '../../core/graph/model.ts';
import { lineOf } from '../symbols.ts';
import type { Passing } from './arguments.ts';
import type { Receiver } from './chain.ts';

/** What an entry of `context` says, apart from its place in the tree. */
export interface Facts {
  /** What the entry names: a user, something that is used, or the Call when its callee is unknown. */
  symbol: GraphNode;
  /** Where the reference is. */
  file: string | null;
  line: number | null;
  /** In place of `line`, when the entry stands for several references. */
  sites?: { method: string; line: number }[];
  /** What the reference does, such as `method_call` or `extends`. */
  relation?: string;
  /** What the reference names. */
  target?: GraphNode;
  /** Whether it is about one piece of code, in full. An entry about a type, property or value is a summary. */
  isDetailed?: boolean;
  /** Whether it stands for a call, and not for the code that makes it. */
  isCall?: boolean;

  receiver?: Receiver;
  arguments?: Passing[];
  /** The access writes the property. What it stores is its one argument, if that is known. */
  write?: boolean;
  /** The class after `new`, where it inherits the constructor. */
  instantiates?: string;
  /** Set when `symbol` is a variable that keeps the result of this call. */
  kept?: { call: Facts; type?: string };

  /** The relative of the symbol that the reference really names. */
  via?: GraphNode;
  /** Whether the entry is only there because a call may be dispatched. */
  isDispatched?: boolean;
  /** The parameter, function or class that was left to get here. */
  crossedFrom?: GraphNode;
  /** What a caller passes for that parameter, or what an assignment stores. */
  expression?: string;
  /** The property that has the type. */
  property?: GraphNode;
  /** Set when the entry stands for all accesses to a property. */
  accesses?: { count: number; users: number };
}

/** Names a node, at its declaration unless a place is given. */
export function factsOf(symbol: GraphNode, file = symbol.file, line = lineOf(symbol)): Facts {
  return { symbol, file, line };
}

/** `line` for one reference, and `sites` for several. */
export function placeFacts(sites: NonNullable<Facts['sites']>): Pick<Facts, 'line' | 'sites'> {
  return sites.length === 1 ? { line: sites[0]?.line ?? null } : { line: null, sites };
}
