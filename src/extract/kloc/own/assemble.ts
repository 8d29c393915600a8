import { append, compareText } from '../../../core/collections.ts';
import { fileIdentity, isBodyId, ownerId } from '../../../core/graph/ids.ts';
import type { NodeId } from '../../../core/graph/model.ts';
import {
  bodyFqn,
  type Edge,
  type FileGraph,
  type Graph,
  type GraphNode,
  type Identity,
} from '../../../core/graph/model.ts';
import {
  argumentsOf,
  edgeOf,
  externalOf,
  nodeOf,
  sourceTextOf,
  summaryOf,
  textFileOf,
  unresolvedOf,
} from './decode.ts';
import { invalid, type Row } from './fields.ts';
import type { SotSection } from './format.ts';

/** The graph of a file that we wrote. It may have been edited since, so every rule of the model is checked. */
export function ownGraph(rowsOf: (section: SotSection) => Row[]): Graph {
  const assembly = new Assembly();
  for (const row of rowsOf('nodes')) assembly.addNode(row);
  for (const row of rowsOf('externals')) assembly.addExternal(row);
  for (const row of rowsOf('edges')) assembly.addEdge(row);
  for (const row of rowsOf('external_edges')) assembly.addEdge(row);
  for (const row of rowsOf('unresolved')) assembly.addUnresolved(row);
  const texts = rowsOf('texts').map(textFileOf);
  if (new Set(texts.map(({ file }) => file)).size < texts.length) throw invalid('it lists a text file twice');
  return {
    files: assembly.finish(),
    ...(texts.length > 0 && { texts }),
    ...summaryOf(rowsOf('gaps'), rowsOf('packages')),
  };
}

interface Entry {
  node: GraphNode;
  row: Row;
  file: PartialFile;
  parent?: Entry;
  /** Whether its parents are known to lead to its File. */
  isRooted?: boolean;
}

interface PartialFile {
  graph: FileGraph;
  entries: Entry[];
  targets: Map<NodeId, Identity>;
}

class Assembly {
  private readonly files = new Map<string, PartialFile>();
  private readonly entries = new Map<NodeId, Entry>();
  private readonly externals = new Map<NodeId, Identity>();
  /** The rows of each Call's `argument` edges. */
  private readonly passed = new Map<NodeId, Row[]>();

  addNode(row: Row): void {
    const node = nodeOf(row);
    this.checkUnused(node.id);
    const path = node.file;
    let file = this.files.get(path);
    if (!file) {
      const graph = { path, nodes: [], edges: [], targets: [], unresolved: [], gaps: [] };
      file = { graph, entries: [], targets: new Map() };
      this.files.set(path, file);
    }
    const text = node.kind === 'File' ? sourceTextOf(row) : undefined;
    if (text !== undefined) file.graph.text = text;
    const entry = { node, row, file };
    file.entries.push(entry);
    this.entries.set(node.id, entry);
  }

  addExternal(row: Row): void {
    const external = externalOf(row);
    this.checkUnused(external.id);
    this.externals.set(external.id, external);
  }

  addEdge(row: Row): void {
    const edge = edgeOf(row);
    const { type, source, target } = edge;
    const from = this.entry(source, type);
    if (type === 'contains') {
      adopt(from, this.entry(target, type));
      return;
    }
    if (source === target && type !== 'uses') throw invalid(`${source} has an edge of type ${type} to itself`);
    const { graph, targets } = from.file;
    const to = this.externals.get(target) ?? this.entry(target, type).node;
    if (to.file !== graph.path && !targets.has(target)) targets.set(target, foreign(to));
    if (type === 'argument') append(this.passed, source, row);
    graph.edges.push(edge);
  }

  addUnresolved(row: Row): void {
    const use = unresolvedOf(row);
    const from = this.entries.get(use.source);
    if (!from) throw invalid(`an unresolved reference starts at ${use.source}, which is not a node`);
    from.file.graph.unresolved.push(use);
  }

  finish(): FileGraph[] {
    const files = [...this.files.values()].sort((a, b) => compareText(a.graph.path, b.graph.path));
    return files.map(({ graph, entries, targets }) => {
      if (!this.entries.has(fileIdentity(graph.path).id)) throw invalid(`${graph.path} has nodes but no File`);
      // Parents are listed before what they hold.
      for (const entry of entries) for (const rooted of unrootedChain(entry)) graph.nodes.push(this.factOf(rooted));
      checkDistinct(graph);
      graph.targets = [...targets.values()];
      return graph;
    });
  }

  private factOf({ node, row, parent }: Entry): FileGraph['nodes'][number] {
    const { file: _, fqn, ...fact } = node;
    if (node.kind !== 'Call' && node.kind !== 'Value') return { ...fact, fqn };
    const texts = argumentsOf(row.arguments, this.passed.get(node.id) ?? []);
    if (texts) fact.arguments = texts;
    return fqn === bodyFqn(node, parent?.node.fqn ?? '') ? fact : { ...fact, fqn };
  }

  private entry(id: NodeId, type: string): Entry {
    const entry = this.entries.get(id);
    if (!entry) throw invalid(`an edge of type ${type} names ${id}, which is not a node`);
    return entry;
  }

  private checkUnused(id: NodeId): void {
    if (this.entries.has(id) || this.externals.has(id)) throw invalid(`two nodes have the id ${id}`);
  }
}

function adopt(parent: Entry, child: Entry): void {
  const { id, kind } = child.node;
  if (child.parent) throw invalid(`${id} has two parents`);
  if (parent.file !== child.file) throw invalid(`the parent of ${id} is in another file`);
  if (kind === 'File' || isBodyId(parent.node.id) || (isBodyId(id) && ownerId(id) !== parent.node.id))
    throw invalid(`${parent.node.id} cannot be the parent of ${id}`);
  child.parent = parent;
  child.node.parent = parent.node.id;
}

/** The entry and those of its ancestors that no earlier call has given, from the outermost. */
function unrootedChain(entry: Entry): Entry[] {
  const chain: Entry[] = [];
  for (let at: Entry | undefined = entry; at && !at.isRooted; at = at.parent) {
    if (!at.parent && at.node.kind !== 'File') throw invalid(`${at.node.id} has no parent`);
    if (chain.push(at) > entry.file.entries.length) throw invalid(`the contains edges of ${at.node.id} form a cycle`);
  }
  for (const link of chain) link.isRooted = true;
  return chain.reverse();
}

function foreign({ id, kind, name, fqn, file, package: library }: Identity): Identity {
  if (kind === 'Call' || kind === 'Value') throw invalid(`an edge reaches the ${kind} ${id} from another file`);
  return library === undefined ? { id, kind, name, fqn, file } : { id, kind, name, fqn, file, package: library };
}

function checkDistinct({ edges, unresolved }: FileGraph): void {
  const seen = new Set<string>();
  const once = (key: string): void => {
    if (seen.size === seen.add(key).size) throw invalid(`it lists ${key} twice`);
  };
  for (const edge of edges) once(labelOf(edge));
  for (const { source, name } of unresolved) once(`${source} -unresolved-> ${name}`);
}

function labelOf({ source, type, position, target }: Edge): string {
  return `${source} -${position === undefined ? type : `${type} ${position}`}-> ${target}`;
}
