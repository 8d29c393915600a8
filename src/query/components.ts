import { remembered } from '../core/collections.ts';

export type Successors = ReadonlyMap<string, ReadonlySet<string>>;

/** The strongly connected components with more than one member. Tarjan's algorithm, without recursion. */
export function components(graph: Successors): string[][] {
  const found: string[][] = [];
  const order = new Map<string, number>();
  const open: string[] = [];
  const closed = new Set<string>();
  const frames: { node: string; low: number; openAt: number; rest: Iterator<string> }[] = [];
  const enter = (node: string): void => {
    frames.push({
      node,
      low: order.size,
      openAt: open.push(node) - 1,
      rest: (graph.get(node) ?? new Set<string>()).values(),
    });
    order.set(node, order.size);
  };
  for (const start of graph.keys()) {
    if (!order.has(start)) enter(start);
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const { done, value: next } = frame.rest.next();
      if (!done) {
        if (!order.has(next)) enter(next);
        else if (!closed.has(next)) frame.low = Math.min(frame.low, order.get(next) as number);
        continue;
      }
      frames.pop();
      const parent = frames.at(-1);
      if (parent) parent.low = Math.min(parent.low, frame.low);
      if (frame.low !== order.get(frame.node)) continue;
      const members = open.splice(frame.openAt);
      for (const member of members) closed.add(member);
      if (members.length > 1) found.push(members);
    }
  }
  return found;
}

/** A shortest way from `start` back to itself among `members`, which are one component. It ends with `start` again. */
export function shortestCycle(graph: Successors, members: ReadonlySet<string>, start: string): string[] {
  const cameFrom = new Map<string, string>();
  const queue = [start];
  for (const node of queue) {
    for (const next of [...(graph.get(node) ?? [])].sort()) {
      if (!members.has(next) || cameFrom.has(next)) continue;
      cameFrom.set(next, node);
      queue.push(next);
    }
    if (cameFrom.has(start)) break;
  }
  const path = [start];
  do path.push(cameFrom.get(path.at(-1) as string) as string);
  while (path.at(-1) !== start);
  return path.reverse();
}

/** A cycle in a component that passes through both its new members and the others. It must have some of each. */
export function crossingCycle(
  graph: Successors,
  members: ReadonlySet<string>,
  isNew: (member: string) => boolean,
): string[] {
  const isEntered = (next: string): boolean => members.has(next) && isNew(next);
  const entered = (member: string): string[] => [...(graph.get(member) ?? [])].filter(isEntered);
  const start = [...members].find((member) => !isNew(member) && entered(member).length > 0) as string;
  const within = new Map([...members].map((member) => [member, graph.get(member) ?? new Set<string>()]));
  return shortestCycle(within.set(start, new Set(entered(start))), members, start);
}

export function successorsOf(links: readonly { from: string; to: string }[]): Successors {
  const graph = new Map<string, Set<string>>();
  for (const { from, to } of links) remembered(graph, from, () => new Set<string>()).add(to);
  return graph;
}
