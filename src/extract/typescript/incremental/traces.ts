import { FileGraphBuilder } from '../../../core/graph/builder.ts';
import { isBodyId, type NodeId, ownerId } from '../../../core/graph/ids.ts';
import type { FileGraph } from '../../../core/graph/model.ts';

/** What the walk of a statement leaves behind, besides facts. */
export class Trace {
  /** The Files and declarations that it gave facts to. */
  readonly owners = new Set<NodeId>();
  /** The names that are used at run time, which decides whether their imports are. */
  readonly valueNames = new Set<string>();
  /** What it imports, and those of the packages that have no types here. */
  readonly specifiers = new Set<string>();
  readonly untyped = new Set<string>();

  /** All but the owners of several. */
  static merged(traces: readonly Trace[]): Trace {
    const all = new Trace();
    for (const key of ['valueNames', 'specifiers', 'untyped'] as const)
      for (const trace of traces) for (const name of trace[key]) all[key].add(name);
    return all;
  }
}

/** A statement whose facts are its declarations' alone, so that they stay as they are while it and all names do. */
export interface Island {
  trace: Trace;
  /** Its Calls and Values, and its edges but for `contains`. */
  nodes: number;
  edges: number;
  externals: Set<NodeId>;
}

/** Notes whose facts are added while a statement is walked. */
export class TracedBuilder extends FileGraphBuilder {
  trace = new Trace();

  override addBodyNode(...parts: Parameters<FileGraphBuilder['addBodyNode']>): NodeId {
    this.trace.owners.add(parts[0]);
    return super.addBodyNode(...parts);
  }

  override link(...parts: Parameters<FileGraphBuilder['link']>): void {
    const [, source, target] = parts;
    this.trace.owners.add(ownerId(source));
    if (typeof target === 'string' && isBodyId(target)) this.trace.owners.add(ownerId(target));
    super.link(...parts);
  }

  override use(...parts: Parameters<FileGraphBuilder['use']>): void {
    this.trace.owners.add(parts[0]);
    super.use(...parts);
  }

  override useUnknown(...parts: Parameters<FileGraphBuilder['useUnknown']>): void {
    this.trace.owners.add(parts[0]);
    super.useUnknown(...parts);
  }
}

/** The statements that share no owner with another, or with the File, each by the id of its first declaration. */
export function islandsOf(graph: FileGraph, traces: readonly Trace[]): Map<NodeId, Island> {
  const claims = new Map<NodeId, number>([[graph.nodes[0]?.id as NodeId, 1]]);
  for (const { owners } of traces) for (const id of owners) claims.set(id, (claims.get(id) ?? 0) + 1);
  const islands = new Map<NodeId, Island>();
  const byOwner = new Map<NodeId, Island>();
  for (const trace of traces) {
    const owners = [...trace.owners];
    if (owners.length === 0 || owners.some((id) => claims.get(id) !== 1)) continue;
    const island: Island = { trace, nodes: 0, edges: 0, externals: new Set() };
    islands.set(owners[0] as NodeId, island);
    for (const id of owners) byOwner.set(id, island);
  }
  const externals = new Set(graph.targets.filter(({ file }) => file === null).map(({ id }) => id));
  for (const { kind, parent } of graph.nodes) {
    const island = kind === 'Call' || kind === 'Value' ? byOwner.get(parent as NodeId) : undefined;
    if (island) island.nodes++;
  }
  for (const { source, target } of graph.edges) {
    const island = byOwner.get(ownerId(source));
    if (!island) continue;
    island.edges++;
    if (externals.has(target)) island.externals.add(target);
  }
  return islands;
}

/** A graph that was walked without these islands. */
export function patchOf(graph: FileGraph, kept: readonly Island[]): FileGraph {
  const owners = new Set(kept.flatMap(({ trace }) => [...trace.owners]));
  const nodes = graph.nodes.flatMap((node) => {
    const { id, kind, name, parent, range, span } = node;
    return !owners.has(ownerId(id)) ? node : isBodyId(id) ? [] : { id, kind, name, parent, range, span };
  });
  return {
    ...graph,
    nodes,
    kept: {
      owners: [...owners],
      nodes: kept.reduce((sum, island) => sum + island.nodes, graph.nodes.length - nodes.length),
      edges: kept.reduce((sum, island) => sum + island.edges, 0),
      externals: kept.flatMap(({ externals }) => [...externals]),
    },
  };
}
