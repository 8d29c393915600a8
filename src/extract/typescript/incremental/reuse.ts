import { FileGraphBuilder } from '../../../core/graph/builder.ts';
import { isBodyId, ownerId } from '../../../core/graph/ids.ts';
import type { Description, EdgeType, FileGraph, Identity, NodeId, Site } from '../../../core/graph/model.ts';

/** What the walk of a statement did, besides adding nodes and edges. */
export class Effects {
  /** The Files and declarations that it gave facts to. */
  readonly owners = new Set<NodeId>();
  /** The names that are used at run time, which decides whether their imports are. */
  readonly valueNames = new Set<string>();
  /** What it imports, and those of the packages that have no types here. */
  readonly specifiers = new Set<string>();
  readonly untyped = new Set<string>();

  addOwnerOf(id: NodeId): void {
    this.owners.add(ownerId(id));
  }

  /** Joins the names and imports of several, and leaves out their owners. */
  static merged(allEffects: readonly Effects[]): Effects {
    const all = new Effects();
    for (const key of ['valueNames', 'specifiers', 'untyped'] as const)
      for (const effects of allEffects) for (const name of effects[key]) all[key].add(name);
    return all;
  }
}

/**
 * A statement that gave facts only to its own declarations, and they got none from elsewhere. A later run need not walk
 * it again while its text and the meaning of every name stay the same.
 */
export interface ReusableStatement {
  effects: Effects;
  /** The number of its Calls and Values, and of its edges other than `contains`. */
  nodes: number;
  edges: number;
  externals: Set<NodeId>;
}

/** Records whose facts are added while a statement is walked. */
export class RecordingBuilder extends FileGraphBuilder {
  effects = new Effects();

  override addBodyNode(parent: NodeId, kind: 'Call' | 'Value', name: string, description: Description): NodeId {
    this.effects.addOwnerOf(parent);
    return super.addBodyNode(parent, kind, name, description);
  }

  override link(type: EdgeType, source: NodeId, to: NodeId | Identity, position?: number): void {
    this.effects.addOwnerOf(source);
    if (typeof to === 'string' && isBodyId(to)) this.effects.addOwnerOf(to);
    super.link(type, source, to, position);
  }

  override use(source: NodeId, to: Identity, site: Site): void {
    this.effects.addOwnerOf(source);
    super.use(source, to, site);
  }

  override useUnknown(source: NodeId, name: string, site: Site): void {
    this.effects.addOwnerOf(source);
    super.useUnknown(source, name, site);
  }
}

/** The statements that share no owner with another, or with the File, each by the id of its first declaration. */
export function reusableStatementsOf(graph: FileGraph, allEffects: readonly Effects[]): Map<NodeId, ReusableStatement> {
  const claims = new Map<NodeId, number>([[graph.nodes[0]?.id as NodeId, 1]]);
  for (const { owners } of allEffects) for (const id of owners) claims.set(id, (claims.get(id) ?? 0) + 1);
  const reusable = new Map<NodeId, ReusableStatement>();
  const byOwner = new Map<NodeId, ReusableStatement>();
  for (const effects of allEffects) {
    const owners = [...effects.owners];
    if (owners.length === 0 || owners.some((id) => claims.get(id) !== 1)) continue;
    const statement: ReusableStatement = { effects, nodes: 0, edges: 0, externals: new Set() };
    reusable.set(owners[0] as NodeId, statement);
    for (const id of owners) byOwner.set(id, statement);
  }
  const externals = new Set(graph.targets.filter(({ file }) => file === null).map(({ id }) => id));
  for (const { kind, parent } of graph.nodes) {
    const statement = kind === 'Call' || kind === 'Value' ? byOwner.get(parent as NodeId) : undefined;
    if (statement) statement.nodes++;
  }
  for (const { source, target } of graph.edges) {
    const statement = byOwner.get(ownerId(source));
    if (!statement) continue;
    statement.edges++;
    if (externals.has(target)) statement.externals.add(target);
  }
  return reusable;
}

/** A graph that was walked without these statements. It says which facts the store is to keep. */
export function patchOf(graph: FileGraph, reused: readonly ReusableStatement[]): FileGraph {
  const owners = new Set(reused.flatMap(({ effects }) => [...effects.owners]));
  const nodes = graph.nodes.flatMap((node) => {
    const { id, kind, name, parent, range, span } = node;
    return !owners.has(ownerId(id)) ? node : isBodyId(id) ? [] : { id, kind, name, parent, range, span };
  });
  return {
    ...graph,
    nodes,
    kept: {
      owners: [...owners],
      nodes: reused.reduce((sum, each) => sum + each.nodes, graph.nodes.length - nodes.length),
      edges: reused.reduce((sum, each) => sum + each.edges, 0),
      externals: reused.flatMap(({ externals }) => [...externals]),
    },
  };
}
