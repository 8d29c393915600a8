import { compareText, remembered } from '../collections.ts';
import type { Gap } from './gaps.ts';
import { bodyId, bodySuffix, boundedName } from './ids.ts';
import type { Description, Edge, EdgeType, FileGraph, Identity, NodeFact, NodeId, Site, Unresolved } from './model.ts';

/** Up to this many edges of one source are told apart by looking through them, which is quicker than making a key. */
const FEW_LINKS = 8;

/** The Calls or Values of one kind and name. */
interface Namesakes {
  counts: Map<NodeId, number>;
  /** By ordinal. */
  suffixes: string[];
}

/** Collects one file's graph: no edge twice, and every site of a pair on one `uses` edge. */
export class FileGraphBuilder {
  private readonly edges: Edge[] = [];
  private readonly firstLinks = new Map<NodeId, Edge[]>();
  private readonly furtherLinks = new Set<string>();
  private readonly sites = new Map<NodeId, Map<NodeId, Site[]>>();
  private readonly targets = new Map<NodeId, Identity>();
  private readonly unresolved = new Map<string, Unresolved>();
  private readonly namesakes = new Map<string, Namesakes>();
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
    const { counts, suffixes } = remembered(
      this.namesakes,
      key,
      (): Namesakes => ({ counts: new Map(), suffixes: [] }),
    );
    const ordinal = counts.get(parent) ?? 0;
    counts.set(parent, ordinal + 1);
    suffixes[ordinal] ??= bodySuffix(`${key} ${ordinal}`);
    const id = (parent + suffixes[ordinal]) as NodeId;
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
    if (this.isNew(edge)) this.edges.push(edge);
  }

  use(source: NodeId, to: Identity, site: Site): void {
    const target = this.idOf(to);
    const byTarget = remembered(this.sites, source, () => new Map<NodeId, Site[]>());
    const known = byTarget.get(target);
    if (known) known.push(site);
    else {
      const sites = [site];
      byTarget.set(target, sites);
      this.edges.push({ type: 'uses', source, target, sites });
    }
  }

  useUnknown(source: NodeId, name: string, site: Site): void {
    const known = this.unresolved.get(source + name);
    if (known) known.sites.push(site);
    else this.unresolved.set(source + name, { source, name: boundedName(name), sites: [site] });
  }

  /** For work that adds its edges in no fixed order. They are sorted, so that equal sources give equal bytes. */
  sorting(work: () => void): void {
    const [edges, targets, unresolved] = [this.edges.length, this.targets.size, this.unresolved.size];
    work();
    const added = this.edges.splice(edges);
    added.sort(
      (a, b) => compareText(a.source, b.source) || compareText(a.target, b.target) || compareText(a.type, b.type),
    );
    for (const edge of added) this.edges.push(edge);
    sortFrom(this.targets, targets);
    sortFrom(this.unresolved, unresolved);
  }

  build(): FileGraph {
    const { path, text, nodes, edges, gaps } = this;
    const unresolved = [...this.unresolved.values()];
    for (const facts of [edges, unresolved])
      for (const { sites } of facts) if (sites && sites.length > 1) sites.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return { path, text, nodes, edges: [...edges], targets: [...this.targets.values()], unresolved, gaps };
  }

  private isNew(edge: Edge): boolean {
    const { type, source, target, position } = edge;
    const first = this.firstLinks.get(source);
    if (!first) this.firstLinks.set(source, [edge]);
    else if (first.some((each) => each.type === type && each.position === position && each.target === target))
      return false;
    else if (first.length < FEW_LINKS) first.push(edge);
    else return this.furtherLinks.size < this.furtherLinks.add(`${type}${source}${target}${position}`).size;
    return true;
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

/** Puts the entries after the first `start` in order of key. */
function sortFrom<Key extends string, Value>(map: Map<Key, Value>, start: number): void {
  if (map.size - start < 2) return;
  for (const key of [...map.keys()].slice(start).sort()) {
    const value = map.get(key) as Value;
    map.delete(key);
    map.set(key, value);
  }
}
