import type { GraphNode, NodeId } from '../../core/graph/model.ts';
import type { End } from './ends.ts';
import type { Field } from './fields.ts';

export type FlowStep =
  'assignment' | 'argument' | 'parameter' | 'return' | 'call' | 'property' | 'operand' | 'part' | 'callback';

/** The key under which a function holds what it returns. */
export const RETURNED = '()';
/** The key under which a component is given what stands between its tags. */
export const CHILDREN = 'children';
/** Past this the outer keys are forgotten, or a loop such as `node = node.next` would add them without end. */
const MAX_KEYS = 4;

/** A place that a value passes, and what is known on the way there. */
export interface Hop {
  node: GraphNode;
  step: FlowStep;
  depth: number;
  dynamic: boolean;
  /** The calls that were entered and not left. A value leaves a function by the call that it came in by. */
  stack: readonly { call: GraphNode; callee: NodeId }[];
  /** Where in `node` the value is: under the last key, in that under the one before, and so on. */
  keys: readonly string[];
  /** The one field of an object literal that this is about. */
  field?: Field;
  /** The call or the write to a property that the value passes on its way here. */
  via?: GraphNode;
  /** Which of that call's arguments it is, and how it is written there. */
  position?: number;
  text?: string;
  /** Set where it is known that the hop is not to be followed. */
  end?: End;
  /** Set where it is followed through a call that cannot be looked into. */
  doubt?: End;
}

export interface NextHops {
  hops: Hop[];
  end?: End;
}

/** The hop from which a node is followed. */
export function startAt(node: GraphNode, keys: Hop['keys'] = []): Hop {
  return { node, step: 'assignment', depth: 0, dynamic: false, stack: [], keys };
}

/** Two hops with one key lead to the same places. */
export function keyOf({ node, stack, keys, field }: Hop): string {
  return JSON.stringify([node.id, stack.map(({ call }) => call.id), keys, field?.whole]);
}

export function hopTo(from: Hop, node: GraphNode, step: FlowStep, more: Partial<Hop> = {}): Hop {
  const { depth, dynamic, stack, keys } = from;
  return { node, step, depth, stack, keys, ...more, dynamic: dynamic || more.dynamic === true };
}

/** What changes when a hop goes into the function that a call runs. */
export function entering({ depth, stack }: Hop, call: GraphNode, callee: GraphNode): Partial<Hop> {
  const isRecursive = stack.some((frame) => frame.call.id === call.id);
  return {
    depth: depth + 1,
    stack: [...stack, { call, callee: callee.id }],
    end: isRecursive ? 'repeated' : undefined,
  };
}

export function under({ keys }: Hop, ...more: string[]): Partial<Hop> {
  return { keys: [...keys, ...more].slice(-MAX_KEYS) };
}

/** Takes the last key off, if it is this one. */
export function outOf({ keys }: Hop, key: string): Partial<Hop> {
  return { keys: keys.at(-1) === key ? keys.slice(0, -1) : keys };
}

export function orEnd(hops: Hop[], end: End): NextHops {
  return hops.length > 0 ? { hops } : { hops, end };
}
