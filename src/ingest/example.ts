import type { FileGraph, NodeId } from '../core/graph/model.ts';

const MAX_CALLERS = 20;

/** Finds a function that is called from many places, so that a first question has something to show. */
export class Example {
  private readonly callers = new Map<NodeId, number>();
  private readonly fqns = new Map<NodeId, string>();

  get fqn(): string | null {
    // An answer with more callers would not fit on a screen.
    const scoreOf = (id: NodeId): number => {
      const count = this.callers.get(id) ?? 0;
      return count <= MAX_CALLERS ? count : 1 / count;
    };
    const [best] = [...this.fqns.keys()].sort((a, b) => scoreOf(b) - scoreOf(a));
    return best === undefined ? null : (this.fqns.get(best) as string);
  }

  add({ nodes, edges }: FileGraph): void {
    const { callers } = this;
    for (const { target, sites } of edges)
      if (sites?.some(([, , role]) => role === 'call')) callers.set(target, (callers.get(target) ?? 0) + 1);
    for (const { id, kind, fqn } of nodes)
      if (fqn && (kind === 'Function' || kind === 'Method')) this.fqns.set(id, fqn);
  }
}
