import { append } from '../collections.ts';
import type { FileGraph, NodeId } from './model.ts';

/** A file's graph as JSON, in parts that can be read apart. Most questions need no bodies, which are most of a graph. */
export interface GraphParts {
  /** The keys under which `PartsIndex` finds the file. */
  keys: string;
  /** Its File, declarations and Arguments, and the externals that it points at. */
  declarations: string;
  /** The edges among those and into other files, with its unresolved references and its gaps. */
  references: string;
  /** Its Calls and Values, with their edges. */
  bodies: string;
  text: string;
}

export type GraphPart = 'declarations' | 'references' | 'bodies';

/** What a key says of a file. */
const KEYS = { declares: 'd', names: 'n', pointsAt: 't', leavesUnresolved: 'u' };
export type KeyKind = keyof typeof KEYS;

export function splitGraph({ path, text, nodes, edges, targets, ...rest }: FileGraph): GraphParts {
  const inBodies = new Set<NodeId>();
  for (const { id, kind } of nodes) if (kind === 'Call' || kind === 'Value') inBodies.add(id);
  const [declared, bodyNodes] = partition(nodes, ({ id }) => inBodies.has(id));
  const [references, bodyEdges] = partition(
    edges,
    ({ source, target }) => inBodies.has(source) || inBodies.has(target),
  );
  const externals = targets.filter(({ file }) => file === null);
  const keys = [
    ...[...declared, ...externals].flatMap(({ id, name }) => [KEYS.declares + id, KEYS.names + name]),
    ...targets.map(({ id }) => KEYS.pointsAt + id),
    ...rest.unresolved.map(({ name }) => KEYS.leavesUnresolved + name),
  ];
  return {
    keys: JSON.stringify([...new Set(keys)]),
    declarations: JSON.stringify({ path, nodes: declared, targets: externals }),
    references: JSON.stringify({ edges: references, targets, ...rest }),
    bodies: JSON.stringify({ nodes: bodyNodes, edges: bodyEdges }),
    text: JSON.stringify({ text }),
  };
}

export function joinParts(parts: GraphParts): FileGraph {
  const [declarations, references, bodies, { text }] = [
    parts.declarations,
    parts.references,
    parts.bodies,
    parts.text,
  ].map((json) => JSON.parse(json));
  return {
    path: declarations.path,
    text,
    ...references,
    nodes: declarations.nodes.concat(bodies.nodes),
    edges: references.edges.concat(bodies.edges),
  };
}

/** In characters. */
export function sizeOf(parts: GraphParts | undefined): number {
  return Object.values(parts ?? {}).reduce((sum, json) => sum + json.length, 0);
}

/** Which files a question has to read. */
export class PartsIndex {
  private readonly files = new Map<string, string[]>();

  add(file: string, keys: GraphParts['keys']): void {
    for (const key of JSON.parse(keys) as string[]) append(this.files, key, file);
  }

  find(kind: KeyKind, value: string): readonly string[] {
    return this.files.get(KEYS[kind] + value) ?? [];
  }
}

/** Those that fail the test, and those that pass it. */
function partition<Item>(items: readonly Item[], test: (item: Item) => boolean): [Item[], Item[]] {
  const halves: [Item[], Item[]] = [[], []];
  for (const item of items) halves[test(item) ? 1 : 0].push(item);
  return halves;
}
