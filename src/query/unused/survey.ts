import type { GraphNode } from '../../core/graph/model.ts';
import type { View } from '../view.ts';
import type { Wirings } from '../wiring/wirings.ts';
import type { Liveness } from './liveness.ts';
import type { Sources } from './sources.ts';

/** What each step of the search for dead code works on. */
export interface Survey {
  view: View & { wirings: Wirings };
  graph: Liveness;
  sources: Sources;
}

/** Whether only its own class can name a member. */
export function isPrivate({ name, signature = '' }: GraphNode): boolean {
  return /^(#|__)/.test(name) || /\bprivate\b/.test(signature.split(name, 1)[0] as string);
}

/** Keeps all that code which holds a class or an object of it may use. */
export function expose(graph: Liveness, type: GraphNode): void {
  for (const member of graph.childrenOf(type)) if (!isPrivate(member)) graph.want(member);
}
