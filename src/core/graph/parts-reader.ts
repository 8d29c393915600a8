import { remembered } from '../collections.ts';
import { isBodyId, ownerId } from './ids.ts';
import { InMemoryReader } from './in-memory-reader.ts';
import type { Mention } from './mentions.ts';
import { BODY_EDGE_TYPES, type EdgeType, type FileGraph, type GraphNode, type NodeId } from './model.ts';
import type { GraphPart } from './parts.ts';
import type { Dependent, Direction, FileLink, GraphReader, Link, UnresolvedUse } from './reader.ts';

/** Gives a graph part by part, and knows which files to look in. A list of files may have too many, but lacks none. */
export interface PartsSource extends Pick<GraphReader, 'files' | 'text' | 'filesContaining' | 'mentions'> {
  /** That part of each of these files. */
  read(files: readonly string[], part: GraphPart): Promise<Partial<FileGraph>[]>;
  /** For each of these Files, declarations and externals, one file that describes it. */
  declaring(ids: readonly NodeId[]): Promise<string[]>;
  naming(names: readonly string[]): Promise<string[]>;
  leavingUnresolved(names: readonly string[]): Promise<string[]>;
  /** The other files that have an edge of one of these types into one of these nodes. */
  pointingAt(nodes: readonly GraphNode[], types: readonly EdgeType[]): Promise<string[]>;
}

/** Reads only the parts of a graph that a question needs, into memory. It lives for one request. */
export class PartsReader implements GraphReader {
  private readonly memory = new InMemoryReader({ files: [], gaps: [], packages: {} });
  private readonly reads = new Map<GraphPart, Map<string, Promise<void>>>();

  constructor(
    private readonly source: PartsSource,
    /** Throws if the request has had its time. */
    private readonly checkTime: () => void = () => {},
  ) {}

  async nodes(ids: readonly NodeId[]): Promise<GraphNode[]> {
    await this.load(await this.homesOf(ids), 'declarations');
    // An Argument is among the declarations, and a Call or Value is not.
    const found = new Set((await this.memory.nodes(ids)).map(({ id }) => id));
    await this.load(await this.homesOf(ids.filter((id) => isBodyId(id) && !found.has(id))), 'bodies');
    return this.memory.nodes(ids);
  }

  async named(names: readonly string[]): Promise<GraphNode[]> {
    await this.load(await this.source.naming(names), 'declarations');
    // A file that is loaded may point at one of them, and know only its identity.
    return this.nodes((await this.memory.named(names)).map(({ id }) => id));
  }

  async variablesNamed(names: readonly string[]): Promise<GraphNode[]> {
    const own = new Set(await this.files());
    for (const name of names) {
      const files = (await this.filesContaining(name)).filter((file) => own.has(file));
      await this.load(files, 'bodies');
    }
    return this.memory.variablesNamed(names);
  }

  async names(): Promise<string[]> {
    await this.load(await this.files(), 'declarations');
    return this.memory.names();
  }

  async declarationsIn(ids: readonly NodeId[]): Promise<GraphNode[]> {
    await this.nodes(ids);
    return this.memory.declarationsIn(ids);
  }

  async links(ids: readonly NodeId[], types: readonly EdgeType[], direction: Direction): Promise<Link[]> {
    const nodes = await this.nodes(ids);
    const crossing = direction === 'in' ? types.filter((type) => type !== 'contains') : [];
    if (direction === 'in' && crossing.length === 0) return this.memory.links(ids, types, direction);
    const symbols = nodes.filter(({ kind }) => kind !== 'Call' && kind !== 'Value');
    const others = crossing.length > 0 && symbols.length > 0 ? await this.source.pointingAt(symbols, crossing) : [];
    const part = types.some((type) => BODY_EDGE_TYPES.includes(type)) ? 'bodies' : 'references';
    await this.load([...nodes.flatMap(({ file }) => file ?? []), ...others], part);

    const links = await this.memory.links(ids, types, direction);
    if (direction === 'in') return links;
    const ends = new Map((await this.nodes(links.map(({ target }) => target))).map((node) => [node.id, node]));
    return links.map((link) => ({ ...link, node: ends.get(link.target) ?? link.node }));
  }

  async unresolvedNamed(names: readonly string[]): Promise<UnresolvedUse[]> {
    await this.load(await this.source.leavingUnresolved(names), 'references');
    return this.memory.unresolvedNamed(names);
  }

  async unresolvedFrom(ids: readonly NodeId[]): Promise<UnresolvedUse[]> {
    await this.load(await this.homesOf(ids), 'references');
    return this.memory.unresolvedFrom(ids);
  }

  async dependencies(): Promise<Dependent[]> {
    await this.load(await this.files(), 'references');
    return this.memory.dependencies();
  }

  async fileLinks(): Promise<FileLink[]> {
    await this.load(await this.files(), 'references');
    return this.memory.fileLinks();
  }

  files(): Promise<string[]> {
    return this.source.files();
  }

  text(file: string): Promise<string | undefined> {
    return this.source.text(file);
  }

  filesContaining(text: string): Promise<string[]> {
    return this.source.filesContaining(text);
  }

  mentions(names: readonly string[]): Promise<Mention[] | undefined> {
    return this.source.mentions(names);
  }

  private async homesOf(ids: readonly NodeId[]): Promise<string[]> {
    const owners = new Set(ids.map(ownerId));
    const known = await this.memory.nodes([...owners]);
    for (const { id } of known) owners.delete(id);
    const others = owners.size > 0 ? await this.source.declaring([...owners]) : [];
    return [...known.flatMap(({ file }) => file ?? []), ...others];
  }

  /** Loads a part of these files, with the parts that it builds on. */
  private async load(files: readonly string[], part: GraphPart): Promise<void> {
    this.checkTime();
    const reads = remembered(this.reads, part, () => new Map<string, Promise<void>>());
    const missing = [...new Set(files)].filter((file) => !reads.has(file));
    const read = async (): Promise<void> => {
      const graphs = await this.source.read(missing, part);
      if (part !== 'declarations') await this.load(missing, part === 'bodies' ? 'references' : 'declarations');
      for (const [at, file] of missing.entries()) this.memory.add(file, graphs[at] ?? {});
    };
    const reading = missing.length > 0 ? read() : undefined;
    if (reading) for (const file of missing) reads.set(file, reading);
    await Promise.all(new Set(files.map((file) => reads.get(file))));
  }
}
