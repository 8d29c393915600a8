import { append, groupBy, remembered } from '../collections.ts';
import { linksOfGraph } from './file-links.ts';
import { isBodyId, ownerId } from './ids.ts';
import { type Mention, mentionsIn } from './mentions.ts';
import type { NodeId } from './model.ts';
import {
  bodyFqn,
  type Edge,
  type EdgeType,
  type FileGraph,
  type Graph,
  type GraphNode,
  type Identity,
  type NodeFact,
  strongestRole,
  type Unresolved,
} from './model.ts';
import type { Dependent, Direction, FileLink, GraphReader, Link, UnresolvedUse } from './reader.ts';

/** What is looked up inside one file. */
interface FileIndex {
  facts: Map<NodeId, NodeFact>;
  children: Map<NodeId | undefined, NodeFact[]>;
  outgoing: Map<NodeId, Edge[]>;
}

/** Reads a graph in memory. Each index is built when first needed, since one command asks about few files. */
export class InMemoryReader implements GraphReader {
  /** The file of each File and declaration. */
  private readonly homes = new Map<NodeId, FileGraph>();
  /** The nodes that are only pointed at. */
  private readonly outside = new Map<NodeId, Identity>();
  private readonly indexes = new Map<FileGraph, FileIndex>();
  private readonly incoming = new Map<EdgeType, Map<NodeId, Edge[]>>();
  private readonly known = new Map<NodeId, GraphNode>();
  private textsByPath?: Map<string, string>;
  private symbolsByName?: Map<string, { id: NodeId }[]>;
  private readonly byPath = new Map<string, FileGraph>();
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = { ...graph, files: [] };
    for (const file of graph.files) this.add(file.path, file);
  }

  /** Adds a file's graph, or more of it. */
  add(path: string, { text, nodes = [], edges = [], targets = [], unresolved = [] }: Partial<FileGraph>): void {
    const file = remembered(this.byPath, path, () => {
      const made = { path, text, nodes: [], edges: [], targets: [], unresolved: [], gaps: [] };
      this.graph.files.push(made);
      return made;
    });
    file.nodes = file.nodes.concat(nodes);
    file.edges = file.edges.concat(edges);
    file.targets = file.targets.concat(targets);
    file.unresolved = file.unresolved.concat(unresolved);
    for (const { id } of nodes) {
      if (!isBodyId(id)) this.homes.set(id, file);
      this.outside.delete(id);
    }
    for (const target of targets) if (!this.homes.has(ownerId(target.id))) this.outside.set(target.id, target);
    for (const edge of this.incoming.size > 0 ? edges : []) {
      const byTarget = this.incoming.get(edge.type);
      if (byTarget) append(byTarget, edge.target, edge);
    }
    this.indexes.delete(file);
    this.symbolsByName = undefined;
  }

  async nodes(ids: readonly NodeId[]): Promise<GraphNode[]> {
    return ids.flatMap((id) => this.node(id) ?? []);
  }

  async named(names: readonly string[]): Promise<GraphNode[]> {
    this.symbolsByName ??= groupBy(
      [...this.facts(({ kind }) => kind !== 'Call' && kind !== 'Value'), ...this.outside.values()],
      ({ name }) => name,
    );
    return this.described(names.flatMap((name) => this.symbolsByName?.get(name) ?? []));
  }

  async variablesNamed(names: readonly string[]): Promise<GraphNode[]> {
    const wanted = new Set(names);
    return this.described(
      this.facts(
        ({ kind, detail, name }) =>
          kind === 'Value' && (detail === 'parameter' || detail === 'local') && wanted.has(name),
      ),
    );
  }

  async names(): Promise<string[]> {
    return [...new Set(this.facts(({ id }) => !isBodyId(id)).map(({ name }) => name))];
  }

  async files(): Promise<string[]> {
    return this.facts(({ kind }) => kind === 'File').map(({ fqn }) => fqn as string);
  }

  async declarationsIn(ids: readonly NodeId[]): Promise<GraphNode[]> {
    const found = new Set<NodeFact>();
    // A Set's loop also visits what is added during it.
    const parents = new Set(ids);
    for (const parent of parents) {
      for (const child of this.indexOf(parent)?.children.get(parent) ?? []) {
        if (isBodyId(child.id)) continue;
        found.add(child);
        parents.add(child.id);
      }
    }
    return this.described([...found]);
  }

  async links(ids: readonly NodeId[], types: readonly EdgeType[], direction: Direction): Promise<Link[]> {
    const links: Link[] = [];
    const wanted = new Set(types);
    for (const id of new Set(ids)) {
      for (const type of wanted) {
        const edges = direction === 'in' ? this.edgesInto(id, type) : this.edgesFrom(id, type);
        for (const { source, target, position, sites } of edges) {
          const node = this.node(direction === 'in' ? source : target);
          if (node) links.push({ type, source, target, node, position, sites });
        }
      }
    }
    return links;
  }

  async unresolvedNamed(names: readonly string[]): Promise<UnresolvedUse[]> {
    const wanted = new Set(names);
    return this.unresolved(({ name }) => wanted.has(name));
  }

  async unresolvedFrom(ids: readonly NodeId[]): Promise<UnresolvedUse[]> {
    const wanted = new Set(ids);
    return this.unresolved(({ source }) => wanted.has(source));
  }

  async dependencies(): Promise<Dependent[]> {
    return this.graph.files.flatMap(({ path, nodes, edges }) => {
      const own = edges.filter(({ type, target }) => type === 'uses' && this.outside.get(target)?.file !== null);
      const bySource = groupBy(own, ({ source }) => source);
      return nodes
        .filter(({ id }) => !isBodyId(id))
        .map(({ id, kind, name, fqn = name }) => ({
          id,
          kind,
          fqn,
          file: path,
          uses: (bySource.get(id) ?? []).map(({ target, sites = [] }) => ({ target, role: strongestRole(sites) })),
        }));
    });
  }

  async fileLinks(): Promise<FileLink[]> {
    return this.graph.files.flatMap(linksOfGraph);
  }

  async text(file: string): Promise<string | undefined> {
    return this.texts().get(file)?.toWellFormed();
  }

  async filesContaining(): Promise<string[]> {
    return [...new Set([...this.graph.files.map(({ path }) => path), ...this.texts().keys()])];
  }

  async mentions(names: readonly string[]): Promise<Mention[] | undefined> {
    const wanted = new Set(names);
    return this.graph.texts?.flatMap((file) => mentionsIn(file, wanted));
  }

  private texts(): Map<string, string> {
    if (this.textsByPath) return this.textsByPath;
    const { files, texts = [] } = this.graph;
    const all = [...texts, ...files.map(({ path, text }) => ({ file: path, text }))];
    this.textsByPath = new Map(all.flatMap(({ file, text }) => (text === undefined ? [] : [[file, text]])));
    return this.textsByPath;
  }

  private node(id: NodeId): GraphNode | undefined {
    const known = this.known.get(id) ?? this.outside.get(id);
    if (known) return known;
    const fact = this.indexOf(id)?.facts.get(id);
    if (!fact) return undefined;
    const fqn = fact.fqn ?? (isBodyId(id) ? bodyFqn(fact, this.node(ownerId(id))?.fqn ?? '') : fact.name);
    const node = { ...fact, fqn, file: (this.homes.get(ownerId(id)) as FileGraph).path };
    this.known.set(id, node);
    return node;
  }

  private described(nodes: readonly { id: NodeId }[]): GraphNode[] {
    return nodes.map(({ id }) => this.node(id) as GraphNode);
  }

  private facts(matches: (fact: NodeFact) => boolean): NodeFact[] {
    return this.graph.files.flatMap(({ nodes }) => nodes.filter(matches));
  }

  private unresolved(matches: (use: Unresolved) => boolean): UnresolvedUse[] {
    return this.graph.files
      .flatMap(({ unresolved }) => unresolved.filter(matches))
      .map(({ source, name, sites }) => ({ node: this.node(source) as GraphNode, name, sites }));
  }

  private edgesFrom(source: NodeId, type: EdgeType): Edge[] {
    const index = this.indexOf(source);
    if (type === 'contains') return (index?.children.get(source) ?? []).map(({ id }) => ({ type, source, target: id }));
    return (index?.outgoing.get(source) ?? []).filter((edge) => edge.type === type);
  }

  private edgesInto(target: NodeId, type: EdgeType): Edge[] {
    if (type === 'contains') {
      const source = this.node(target)?.parent;
      return source ? [{ type, source, target }] : [];
    }
    let byTarget = this.incoming.get(type);
    if (!byTarget) {
      const all = this.graph.files.flatMap(({ edges }) => edges.filter((edge) => edge.type === type));
      byTarget = groupBy(all, (edge) => edge.target);
      this.incoming.set(type, byTarget);
    }
    return byTarget.get(target) ?? [];
  }

  private indexOf(id: NodeId): FileIndex | undefined {
    const file = this.homes.get(ownerId(id));
    if (file && !this.indexes.has(file)) {
      this.indexes.set(file, {
        facts: new Map(file.nodes.map((fact) => [fact.id, fact])),
        children: groupBy(file.nodes, ({ parent }) => parent),
        outgoing: groupBy(file.edges, ({ source }) => source),
      });
    }
    return file && this.indexes.get(file);
  }
}
