import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { append, groupBy } from '../../core/collections.ts';
import { digest, fileIdentity } from '../../core/graph/ids.ts';
import { Lines } from '../../core/graph/lines.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import type { FunctionSyntax, Sketch } from '../../extract/sketch/expression.ts';
import { sketchOf } from '../../extract/sketch/sketch.ts';

const BYTES_PER_CHARACTER = 6;
/** By path and text, so that an edit costs one file's parse. */
const sketches = new LRUCache<string, Sketch>({ maxSize: 96 * 2 ** 20 });

/** A file's sketch, with what the graph says of its names. */
export class SourceFile {
  readonly path: string;
  private readonly targets = new Map<number, GraphNode[]>();
  private readonly named = new Map<number, GraphNode>();
  private readonly spans: { node: GraphNode; start: number; end: number }[] = [];

  constructor(
    readonly node: GraphNode,
    readonly lines: Lines,
    readonly sketch: Sketch,
    readonly declarations: readonly GraphNode[],
  ) {
    this.path = node.fqn;
    for (const each of declarations) {
      const { span } = each;
      this.named.set(this.offsetOf(each), each);
      if (span)
        this.spans.push({ node: each, start: lines.offset(span[0], span[1]), end: lines.offset(span[2], span[3]) });
    }
    this.spans.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  addTarget(line: number, column: number, target: GraphNode): void {
    append(this.targets, this.lines.offset(line, column), target);
  }

  /** What the name at an offset refers to. A construction refers to a constructor too, which is left out. */
  targetsAt(at: number): GraphNode[] {
    return (this.targets.get(at) ?? []).filter(({ detail, kind }) => detail !== 'constructor' && kind !== 'Argument');
  }

  /** The declaration whose name is at an offset. */
  declaredAt(at: number): GraphNode | undefined {
    return this.named.get(at);
  }

  /** The innermost declaration around an offset, or else the File. */
  ownerAt(at: number): GraphNode {
    return this.spans.findLast(({ start, end }) => start <= at && at < end)?.node ?? this.node;
  }

  /** The first function that is written in a declaration. */
  functionIn({ id }: GraphNode): FunctionSyntax | undefined {
    const { start = 0, end = 0 } = this.spans.find(({ node }) => node.id === id) ?? {};
    const inside = [...this.sketch.declarations.values()].filter(({ at }) => start <= at && at < end);
    return inside.filter((each) => each.is === 'function').sort((a, b) => a.at - b.at)[0];
  }

  offsetOf({ range }: GraphNode): number {
    return range ? this.lines.offset(range[0], range[1]) : -1;
  }
}

/** The files that have been read for one snapshot. Code that needs another one asks for it, and gets it in the next round. */
export class SourceFiles {
  /** Whether the graph lacks the text of one. */
  lackTexts = false;
  private readonly files = new Map<string, SourceFile | undefined>();
  private readonly wanted = new Set<string>();

  get(path: string | null): SourceFile | undefined {
    return path === null ? undefined : this.files.get(path);
  }

  want(path: string): void {
    if (!this.files.has(path)) this.wanted.add(path);
  }

  /** Reads those that are wanted, and says whether there were any. */
  async read(reader: GraphReader): Promise<boolean> {
    const paths = [...this.wanted];
    if (paths.length === 0) return false;
    const files = await reader.nodes(paths.map((path) => fileIdentity(path).id));
    const [declarations, texts] = await Promise.all([
      reader.declarationsIn(files.map(({ id }) => id)),
      Promise.all(files.map(({ fqn }) => reader.text(fqn))),
    ]);
    const owners = new Map([...files, ...declarations].map(({ id, file }) => [id, file]));
    const links = await reader.links([...owners.keys()], ['uses'], 'out');
    const byFile = groupBy(declarations, ({ file }) => file);
    const read = new Map<string | null | undefined, SourceFile>();
    for (const [at, node] of files.entries()) {
      const text = texts[at];
      this.lackTexts ||= text === undefined;
      const sketch = text === undefined ? undefined : await cachedSketch(node.fqn, text);
      if (sketch)
        read.set(node.fqn, new SourceFile(node, new Lines(text as string), sketch, byFile.get(node.fqn) ?? []));
    }
    for (const { source, node, sites = [] } of links)
      for (const [line, column] of sites) read.get(owners.get(source))?.addTarget(line, column, node);
    for (const path of paths) {
      this.files.set(path, read.get(path));
      this.wanted.delete(path);
    }
    return true;
  }
}

async function cachedSketch(path: string, text: string): Promise<Sketch | undefined> {
  const key = digest(`${path}\0${text}`);
  const known = sketches.get(key);
  if (known) return known;
  // Files are parsed on the service's thread, which has other questions to answer too.
  await nextTurn();
  const sketch = await sketchOf(path, text);
  if (sketch) sketches.set(key, sketch, { size: 1 + BYTES_PER_CHARACTER * text.length });
  return sketch;
}
