import { crc32 } from 'node:zlib';
import { append, compareText } from '../../../core/collections.ts';
import { isAboutGraph } from '../../../core/graph/gaps.ts';
import { isBodyId, ownerId } from '../../../core/graph/ids.ts';
import type { Edge, FileGraph, Graph, Identity, NodeFact, NodeId } from '../../../core/graph/model.ts';
import { edgeLine, externalLine, json, nodeLine, unresolvedLine } from './encode.ts';
import { footer, headerOf, type SotSection, sectionNames, sectionStart } from './format.ts';

const CHUNK_LENGTH = 1 << 16;

/** A graph as sot.json 2.0, in chunks. The bytes depend on what the graph holds, and not on its order. */
export function* writeSot(graph: Graph, { sources }: { sources: boolean }): Iterable<Buffer> {
  let checksum = 0;
  for (const text of chunksOf(sectionsOf(graph, sources), Boolean(graph.texts?.length))) {
    const chunk = Buffer.from(text);
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  yield Buffer.from(footer(checksum));
}

/** A File or declaration with its body. Their ids share a prefix, so sorting inside each block sorts the whole. */
interface Block {
  file: FileGraph;
  quotedPath: string;
  owner: NodeFact;
  body: NodeFact[];
  /** The Arguments in the body, by position. */
  parameters: Map<number, NodeFact>;
  rest?: NodeFact;
  edges: Edge[];
}

type Blocks = ReadonlyMap<NodeId, Block>;

function* chunksOf(sections: Record<SotSection, Iterable<string>>, hasTexts: boolean): Iterable<string> {
  let chunk = headerOf(hasTexts);
  for (const section of sectionNames(hasTexts)) {
    chunk += sectionStart(section);
    let separator = '\n';
    for (const line of sections[section]) {
      chunk += separator + line;
      separator = ',\n';
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = '';
    }
    chunk += '\n],\n';
  }
  yield chunk;
}

function sectionsOf(graph: Graph, sources: boolean): Record<SotSection, Iterable<string>> {
  const blocks = blocksOf(graph.files);
  const sorted = [...blocks.keys()].sort().map((id) => blocks.get(id) as Block);
  const externalEdges: string[] = [];
  return {
    nodes: nodeLines(sorted, sources),
    edges: edgeLines(sorted, blocks, externalEdges),
    externals: externalsOf(graph.files, blocks).map(externalLine),
    // Filled by the time that it is read, as it follows `edges`.
    external_edges: externalEdges,
    unresolved: graph.files
      .flatMap(({ unresolved }) => unresolved)
      .sort((a, b) => compareText(a.source, b.source) || compareText(a.name, b.name))
      .map(unresolvedLine),
    gaps: [...graph.gaps, ...graph.files.flatMap(({ gaps }) => gaps)]
      .filter(isAboutGraph)
      .sort(
        (a, b) =>
          compareText(a.code, b.code) || compareText(a.file ?? '', b.file ?? '') || compareText(a.message, b.message),
      )
      .map(({ code, file, message }) => json({ code, file, message })),
    packages: Object.entries(graph.packages)
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, folder]) => json({ name, folder })),
    texts: (graph.texts ?? []).map(({ file, mentions, text }) =>
      json({ file, mentions, text: sources ? text : undefined }),
    ),
  };
}

function blocksOf(files: readonly FileGraph[]): Blocks {
  const blocks = new Map<NodeId, Block>();
  for (const file of files) {
    const quotedPath = json(file.path);
    for (const owner of file.nodes)
      if (!isBodyId(owner.id))
        blocks.set(owner.id, { file, quotedPath, owner, body: [], parameters: new Map(), edges: [] });
    for (const node of file.nodes) {
      if (node.parent === undefined) continue;
      const block = blocks.get(node.parent) as Block;
      block.edges.push({ type: 'contains', source: node.parent, target: node.id });
      if (isBodyId(node.id)) block.body.push(node);
    }
    for (const edge of file.edges) (blocks.get(ownerId(edge.source)) as Block).edges.push(edge);
  }
  for (const block of blocks.values()) {
    block.body.sort(byId);
    block.edges.sort(byEnds);
    for (const node of block.body) {
      if (node.kind !== 'Argument' || node.position === undefined) continue;
      block.parameters.set(node.position, node);
      if (node.detail === 'rest') block.rest = node;
    }
  }
  return blocks;
}

function externalsOf(files: readonly FileGraph[], blocks: Blocks): Identity[] {
  const externals = new Map<NodeId, Identity>();
  for (const { targets } of files) {
    for (const target of targets) {
      if (blocks.has(ownerId(target.id))) continue;
      // Should two files disagree on its package, their order must not decide.
      const known = externals.get(target.id);
      if (!known || (target.package ?? '') < (known.package ?? '')) externals.set(target.id, target);
    }
  }
  return [...externals.values()].sort(byId);
}

function* nodeLines(blocks: readonly Block[], sources: boolean): Iterable<string> {
  for (const { file, quotedPath, owner, body, edges } of blocks) {
    const passed = new Map<NodeId, Edge[]>();
    for (const edge of edges) if (edge.type === 'argument') append(passed, edge.source, edge);
    const context = { path: file.path, quotedPath, ownerFqn: owner.fqn ?? owner.name, passed };
    yield nodeLine(owner, context, sources && owner.kind === 'File' ? file.text : undefined);
    for (const node of body) yield nodeLine(node, context);
  }
}

/** Yields the lines of the edges among the project's own nodes, and puts the others in `external`. */
function* edgeLines(sorted: readonly Block[], blocks: Blocks, external: string[]): Iterable<string> {
  for (const { quotedPath, body, edges } of sorted) {
    const texts = new Map<NodeId, string[]>();
    for (const node of body) if (node.arguments) texts.set(node.id, node.arguments);
    const callees = new Map<NodeId, NodeId[]>();
    for (const { type, source, target } of edges) if (type === 'calls') append(callees, source, target);
    for (const edge of edges) {
      const { source, target, position } = edge;
      const line =
        position === undefined
          ? edgeLine(edge, quotedPath)
          : edgeLine(
              edge,
              quotedPath,
              texts.get(source)?.[position],
              parameterAt(position, callees.get(source) ?? [], blocks),
            );
      if (isBodyId(target) || blocks.has(target)) yield line;
      else external.push(line);
    }
  }
}

/** The fqn of the Argument that a position fills, in the first callee that has one. */
function parameterAt(position: number, callees: readonly NodeId[], blocks: Blocks): string | undefined {
  for (const callee of callees) {
    const { parameters, rest } = blocks.get(callee) ?? {};
    const filled = parameters?.get(position) ?? ((rest?.position ?? position) < position ? rest : undefined);
    if (filled) return filled.fqn;
  }
  return undefined;
}

function byId(a: { id: NodeId }, b: { id: NodeId }): number {
  return compareText(a.id, b.id);
}

function byEnds(a: Edge, b: Edge): number {
  return (
    compareText(a.source, b.source) ||
    compareText(a.type, b.type) ||
    compareText(a.target, b.target) ||
    (a.position ?? -1) - (b.position ?? -1)
  );
}
