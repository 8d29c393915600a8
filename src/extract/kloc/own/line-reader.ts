import { linksOfDependents } from '../../../core/graph/file-links.ts';
import { fileIdentity, isBodyId } from '../../../core/graph/ids.ts';
import { type Mention, mentionsIn, type TextFile } from '../../../core/graph/mentions.ts';
import type { NodeId } from '../../../core/graph/model.ts';
import { type EdgeType, type GraphNode, NODE_KINDS, strongestRole } from '../../../core/graph/model.ts';
import type { Dependent, Direction, FileLink, GraphReader, Link, UnresolvedUse } from '../../../core/graph/reader.ts';
import { argumentsOf, edgeOf, externalOf, nodeOf, sourceTextOf, textFileOf, unresolvedOf } from './decode.ts';
import { invalid, type Row } from './fields.ts';
import type { SotSection } from './format.ts';
import type { RowList } from './row-list.ts';

const OWNER_KINDS = NODE_KINDS.filter((kind) => kind !== 'Argument' && kind !== 'Call' && kind !== 'Value');

/** Reads a sot.json that we wrote from its bytes, and parses only the lines that a query needs. */
export class LineReader implements GraphReader {
  private readonly known = new Map<NodeId, GraphNode>();
  private texts?: TextFile[];

  constructor(private readonly lists: Record<SotSection, RowList>) {}

  async nodes(ids: readonly NodeId[]): Promise<GraphNode[]> {
    return ids.flatMap((id) => this.find(id) ?? []);
  }

  async named(names: readonly string[]): Promise<GraphNode[]> {
    const { nodes, externals } = this.lists;
    const rows = names.flatMap((name) => [...nodes.where('name', name), ...externals.where('name', name)]);
    return this.described(rows.filter(({ kind }) => kind !== 'Call' && kind !== 'Value'));
  }

  async variablesNamed(names: readonly string[]): Promise<GraphNode[]> {
    const rows = [...new Set(names)].flatMap((name) => this.lists.nodes.where('name', name));
    return this.described(rows.filter(({ value_kind }) => value_kind === 'parameter' || value_kind === 'local'));
  }

  async names(): Promise<string[]> {
    return [...new Set(this.owners().map(({ name }) => name))];
  }

  async files(): Promise<string[]> {
    return this.lists.nodes.where('kind', 'File').map((row) => nodeOf(row).fqn);
  }

  async declarationsIn(ids: readonly NodeId[]): Promise<GraphNode[]> {
    const found = new Set<NodeId>();
    // A Set's loop also visits what is added during it.
    const parents = new Set(ids);
    for (const source of parents) {
      for (const { target } of this.lists.edges.startingWith({ source, type: 'contains' }).map(edgeOf)) {
        if (isBodyId(target)) continue;
        found.add(target);
        parents.add(target);
      }
    }
    return [...found].map((id) => this.node(id));
  }

  async links(ids: readonly NodeId[], types: readonly EdgeType[], direction: Direction): Promise<Link[]> {
    const lists = [this.lists.edges, this.lists.external_edges];
    const wanted = [...new Set(types)];
    const rowsOf = (list: RowList, id: NodeId): Row[] =>
      direction === 'in'
        ? list.where('target', id).filter(({ type }) => wanted.includes(type as EdgeType))
        : wanted.flatMap((type) => list.startingWith({ source: id, type }));
    return [...new Set(ids)]
      .flatMap((id) => lists.flatMap((list) => rowsOf(list, id)))
      .map(edgeOf)
      .map((edge) => ({ ...edge, node: this.node(direction === 'in' ? edge.source : edge.target) }));
  }

  async unresolvedNamed(names: readonly string[]): Promise<UnresolvedUse[]> {
    return this.unresolved('name', names);
  }

  async unresolvedFrom(ids: readonly NodeId[]): Promise<UnresolvedUse[]> {
    return this.unresolved('source', ids);
  }

  async dependencies(): Promise<Dependent[]> {
    const owners = this.owners().map(({ id, kind, fqn, file }): Dependent => ({ id, kind, fqn, file, uses: [] }));
    const byId = new Map(owners.map((owner) => [owner.id, owner]));
    for (const { source, target, sites = [] } of this.lists.edges.where('type', 'uses').map(edgeOf))
      byId.get(source)?.uses.push({ target, role: strongestRole(sites) });
    return owners;
  }

  async fileLinks(): Promise<FileLink[]> {
    return linksOfDependents(await this.dependencies());
  }

  async text(file: string): Promise<string | undefined> {
    const [row] = this.lists.nodes.startingWith({ id: fileIdentity(file).id });
    return row ? sourceTextOf(row) : this.lists.texts.where('file', file).map(textFileOf)[0]?.text;
  }

  async filesContaining(): Promise<string[]> {
    return [
      ...new Set([
        ...(await this.files()),
        ...this.textFiles().flatMap(({ file, text }) => (text === undefined ? [] : file)),
      ]),
    ];
  }

  async mentions(names: readonly string[]): Promise<Mention[] | undefined> {
    const [texts, wanted] = [this.textFiles(), new Set(names)];
    return texts.length > 0 ? texts.flatMap((file) => mentionsIn(file, wanted)) : undefined;
  }

  private textFiles(): TextFile[] {
    this.texts ??= this.lists.texts.all().map(textFileOf);
    return this.texts;
  }

  private owners(): ReturnType<typeof nodeOf>[] {
    return OWNER_KINDS.flatMap((kind) => this.lists.nodes.where('kind', kind)).map(nodeOf);
  }

  private unresolved(key: string, values: readonly string[]): UnresolvedUse[] {
    return [...new Set(values)]
      .flatMap((value) => this.lists.unresolved.where(key, value))
      .map(unresolvedOf)
      .map(({ source, name, sites }) => ({ node: this.node(source), name, sites }));
  }

  private described(rows: readonly Row[]): GraphNode[] {
    return rows.map(({ id }) => this.node(id as NodeId));
  }

  private node(id: NodeId): GraphNode {
    const node = this.find(id);
    if (!node) throw invalid(`it names ${id}, which is not a node`);
    return node;
  }

  /** Reads its ancestors too. A checksum can be forged, and a query must not meet parents that go in a circle. */
  private find(id: NodeId): GraphNode | undefined {
    const chain = new Map<NodeId, GraphNode>();
    for (let at: NodeId | undefined = id; at && !this.known.has(at); at = chain.get(at)?.parent) {
      if (chain.has(at)) throw invalid(`the contains edges of ${at} form a cycle`);
      const node = this.read(at);
      if (node) chain.set(at, node);
      else if (at !== id) throw invalid(`it names ${at}, which is not a node`);
    }
    for (const [at, node] of chain) this.known.set(at, node);
    return this.known.get(id);
  }

  private read(id: NodeId): GraphNode | undefined {
    const { nodes, edges, externals } = this.lists;
    const [row] = nodes.startingWith({ id });
    if (!row) return externals.startingWith({ id }).map(externalOf)[0];
    const node = nodeOf(row);
    if (node.kind === 'Call') {
      node.arguments = argumentsOf(row.arguments, edges.startingWith({ source: id, type: 'argument' }));
    } else if (node.kind !== 'File' && !isBodyId(id)) {
      const held = edges.where('target', id).find(({ type }) => type === 'contains');
      if (!held) throw invalid(`${id} has no parent`);
      node.parent = edgeOf(held).source;
    }
    return node;
  }
}
