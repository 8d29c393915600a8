import type { Gap } from './gaps.ts';
import { bodyId, boundedName } from './ids.ts';
import type { Description, Edge, EdgeType, FileGraph, Identity, NodeFact, NodeId, Site, Unresolved } from './model.ts';

/** Collects one file's graph: no edge twice, and every site of a pair on one `uses` edge. */
export class FileGraphBuilder {
  private readonly edges = new Map<string, Edge>();
  private readonly targets = new Map<NodeId, Identity>();
  private readonly unresolved = new Map<string, Unresolved>();
  private readonly ordinals = new Map<string, number>();
  private readonly nodes: NodeFact[];
  readonly gaps: Gap[] = [];

  constructor(
    readonly path: string,
    private readonly text: string | undefined,
    declarations: readonly NodeFact[],
  ) {
    this.nodes = [...declarations];
  }

  /** Its id counts only the owner's nodes of the same name, so a new call leaves the ids of most others alone. */
  addBodyNode(parent: NodeId, kind: 'Call' | 'Value', name: string, description: Description): NodeId {
    const key = `${kind} ${description.detail} ${name}`;
    const ordinal = this.ordinals.get(parent + key) ?? 0;
    this.ordinals.set(parent + key, ordinal + 1);
    const id = bodyId(parent, `${key} ${ordinal}`);
    this.nodes.push({ id, kind, name: boundedName(name), parent, ...description });
    return id;
  }

  /** Adds the Value that a Call produces. */
  addResult(parent: NodeId, call: NodeId, { range, span, type }: Description): NodeId {
    const id = bodyId(parent, `result ${call}`);
    this.nodes.push({ id, kind: 'Value', name: '(result)', parent, detail: 'result', range, span, type });
    this.link('produces', call, id);
    return id;
  }

  /** An Identity may lie in another file; a bare id is of this one. */
  link(type: EdgeType, source: NodeId, to: NodeId | Identity, position?: number): void {
    const target = this.idOf(to);
    if (source === target) return;
    const edge = position === undefined ? { type, source, target } : { type, source, target, position };
    this.edges.set(`${type}${source}${target}${position}`, edge);
  }

  use(source: NodeId, to: Identity, site: Site): void {
    const target = this.idOf(to);
    const key = `uses${source}${target}`;
    const sites = this.edges.get(key)?.sites;
    if (sites) sites.push(site);
    else this.edges.set(key, { type: 'uses', source, target, sites: [site] });
  }

  useUnknown(source: NodeId, name: string, site: Site): void {
    const known = this.unresolved.get(source + name);
    if (known) known.sites.push(site);
    else this.unresolved.set(source + name, { source, name: boundedName(name), sites: [site] });
  }

  build(): FileGraph {
    const edges = [...this.edges.values()];
    const unresolved = [...this.unresolved.values()];
    for (const { sites } of [...edges, ...unresolved]) sites?.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const { path, text, nodes, gaps } = this;
    return { path, text, nodes, edges, targets: [...this.targets.values()], unresolved, gaps };
  }

  private idOf(to: NodeId | Identity): NodeId {
    if (typeof to === 'string') return to;
    if (to.file !== this.path && !this.targets.has(to.id)) {
      const { id, kind, name, fqn, file } = to;
      this.targets.set(id, { id, kind, name, fqn, file, package: to.package });
    }
    return to.id;
  }
}
