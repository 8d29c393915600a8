import { append, groupBy } from '../../core/collections.ts';
import { fileIdentity } from '../../core/graph/ids.ts';
import { type GraphNode, isImport, type NodeId, type Role } from '../../core/graph/model.ts';
import type { Dependent, GraphReader } from '../../core/graph/reader.ts';
import { isMember } from '../symbols.ts';

/** Marks the Files and declarations of a snapshot that are in use. What is never marked is dead. */
export class Liveness {
  readonly nodes: ReadonlyMap<NodeId, GraphNode>;
  private readonly children: Map<NodeId | undefined, GraphNode[]>;
  private readonly uses: Map<NodeId, Dependent['uses']>;
  private readonly live = new Set<NodeId>();
  /** What was marked for its own sake, and not as another's need. */
  private readonly roots = new Set<NodeId>();
  /** These live as soon as what holds them does. */
  private readonly wanted = new Set<NodeId>();
  private readonly needs = new Map<NodeId, NodeId[]>();
  /** What each member overrides or is overridden by. */
  private readonly relatives = new Map<NodeId, NodeId[]>();
  private readonly fileIds: Map<string | null, NodeId>;

  /** Nothing is marked yet. */
  static async of(reader: GraphReader): Promise<Liveness> {
    const dependents = await reader.dependencies();
    const files = await reader.nodes((await reader.files()).map((file) => fileIdentity(file).id));
    return new Liveness(files, await reader.declarationsIn(files.map(({ id }) => id)), dependents);
  }

  private constructor(
    readonly files: readonly GraphNode[],
    readonly declarations: readonly GraphNode[],
    dependents: readonly Dependent[],
  ) {
    this.nodes = new Map([...files, ...declarations].map((node) => [node.id, node]));
    this.children = groupBy(declarations, ({ parent }) => parent);
    this.uses = new Map(dependents.map(({ id, uses }) => [id, uses]));
    this.fileIds = new Map(files.map(({ id, file }) => [file, id]));
  }

  isLive({ id }: GraphNode): boolean {
    return this.live.has(id);
  }

  /** Whether nothing speaks for it yet. */
  isOpenToDoubt({ id }: GraphNode): boolean {
    return !this.live.has(id) && !this.wanted.has(id);
  }

  parentOf({ parent }: GraphNode): GraphNode | undefined {
    return parent && this.nodes.get(parent);
  }

  childrenOf({ id }: GraphNode): readonly GraphNode[] {
    return this.children.get(id) ?? [];
  }

  fileOf({ file }: Pick<GraphNode, 'file'>): GraphNode | undefined {
    return this.nodes.get(this.fileIds.get(file) as NodeId);
  }

  usesOf({ id }: GraphNode): { target: GraphNode; role: Role }[] {
    return (this.uses.get(id) ?? []).flatMap(({ target: used, role }) => {
      const target = this.nodes.get(used);
      return target ? { target, role } : [];
    });
  }

  /** It lives, with what holds it and all that it uses. */
  mark(node: GraphNode): void {
    this.roots.add(node.id);
    this.spread([[node.id, true]]);
  }

  /** It lives if what holds it does. */
  want(node: GraphNode): void {
    this.spread([[node.id, false]]);
  }

  /** For a sign of use that names no type: a member is of no use without that. */
  keep(node: GraphNode): void {
    if (isMember(node) && this.parentOf(node)?.kind !== 'File') this.want(node);
    else this.mark(node);
  }

  /** Whether a File lives only because it is imported, with nothing in it that does. */
  isHollow(file: GraphNode): boolean {
    const own = this.childrenOf(file);
    return this.isLive(file) && !this.roots.has(file.id) && own.length > 0 && !own.some((node) => this.isLive(node));
  }

  /** Takes a File's mark back. What it imports keeps its own. */
  drop({ id }: GraphNode): void {
    this.live.delete(id);
  }

  /** A use that the graph's strongest roles do not show. */
  need(user: NodeId, used: NodeId): void {
    append(this.needs, user, used);
    if (this.live.has(user)) this.spread([[used, true]]);
  }

  /** Each of two members is needed if the other is. */
  relate(one: NodeId, other: NodeId): void {
    append(this.relatives, one, other);
    append(this.relatives, other, one);
    if (this.live.has(one)) this.spread([[other, false]]);
    if (this.live.has(other)) this.spread([[one, false]]);
  }

  private spread(pending: [id: NodeId, isSure: boolean][]): void {
    for (const [id, isSure] of pending) {
      const node = this.nodes.get(id);
      if (!node || this.live.has(id)) continue;
      if (!isSure && !this.live.has(node.parent as NodeId)) {
        this.wanted.add(id);
        continue;
      }
      this.live.add(id);
      if (node.parent) pending.push([node.parent, true]);
      // An import loads a file, and uses nothing of it.
      for (const { target, role } of this.usesOf(node))
        pending.push([isImport(role) ? (this.fileIds.get(target.file) as NodeId) : target.id, true]);
      for (const used of this.needs.get(id) ?? []) pending.push([used, true]);
      for (const relative of this.relatives.get(id) ?? []) pending.push([relative, false]);
      for (const child of this.childrenOf(node)) if (this.wanted.has(child.id)) pending.push([child.id, true]);
    }
  }
}
