import { slices } from '../base/collections.ts';
import { LodeError } from '../base/errors.ts';
import { fileIdentity } from '../graph/ids.ts';
import type { FileGraph, Range, Role } from '../graph/model.ts';
import { Batch } from './batch.ts';
import { labelsOf, type Snapshot, type SnapshotContents, type SnapshotRow, snapshotOf } from './catalog.ts';
import { edgeTag, factsOf, isShared, OPEN, type StoredEdge } from './facts.ts';
import type { Lease } from './lease.ts';
import { int } from './store.ts';

/** In one transaction, which Neo4j holds in memory. Only a very large file has more. */
const MAX_FACTS = 60_000;

type EdgeRow = [
  type: string,
  target: string,
  role: Role | null,
  position: number | null,
  range: Range | null,
  span: Range | null,
  element: string,
];
type NodeRow = [id: string, element: string, edges: EdgeRow[]];

/** What the head was checked against, which the dataset keeps whether or not a snapshot follows. */
export interface Checked {
  root: string;
  sourceKey: string;
  file: string | null;
  calls: string | null;
  inputs: ReadonlyMap<string, string>;
  digests: ReadonlyMap<string, string>;
  /** The commit, if the files were exactly its own. */
  cleanCommit: string | null;
}

/**
 * The next snapshot of a dataset, while it is being written. New facts are valid from `head + 1` and old ones end
 * there, so readers of the head see none of it until `publish` moves the head.
 */
export class Draft {
  written = 0;
  closed = 0;
  /** The element id of each node that other files can point at, once it has been found or created. */
  private readonly shared = new Map<string, string>();
  /** The targets of ended edges. Those that are externals may have lost their last user. */
  private readonly abandoned = new Set<string>();

  constructor(private readonly lease: Lease) {}

  /**
   * Finds how these files differ from the head, with the `removed` ones gone, and creates the nodes that other files
   * can point at. That goes one call at a time. The function that it returns writes the rest, and can run beside others.
   */
  async prepare(graphs: readonly FileGraph[], removed: readonly string[] = []): Promise<() => Promise<void>> {
    const stored = await this.storedFacts([...graphs.map(({ path }) => path), ...removed]);
    const files = graphs.map(factsOf);
    const nodes = new Map(stored.map(([id, element]) => [id, element]));
    const edges = new Map<string, { target: string; element: string }>();
    for (const [source, , rows] of stored) {
      for (const [type, target, role, position, range, span, element] of rows) {
        edges.set(edgeKey({ type, source, target, role, position, range, span }), { target, element });
      }
    }
    const mentioned = files.flatMap((file) => file.targets.map(({ properties }) => properties.id));
    await this.findShared(mentioned.filter((id) => !nodes.has(id)));

    const created = new Map<string, string>();
    const elementOf = (id: string): string | undefined => nodes.get(id) ?? this.shared.get(id) ?? created.get(id);
    const [first, rest] = [new Batch(elementOf), new Batch(elementOf)];
    const ended = new Map(nodes);
    for (const file of files) {
      for (const node of file.nodes) ended.delete(node.properties.id);
      for (const node of [...file.nodes, ...file.targets]) (isShared(node) ? first : rest).ensure(node);
      for (const edge of file.edges) if (edges.size === 0 || !edges.delete(edgeKey(edge))) rest.link(edge);
    }
    for (const { target } of edges.values()) if (!nodes.has(target)) this.abandoned.add(target);
    await this.create(first, this.shared);
    const endedEdges = [...edges.values()].map(({ element }) => element);
    return async () => {
      for (const slice of slices(endedEdges, MAX_FACTS)) await this.close([], slice);
      for (const slice of slices([...ended.values()], MAX_FACTS)) await this.close(slice, []);
      await this.create(rest, rest.size > MAX_FACTS ? created : undefined);
    };
  }

  /** Makes the draft the head, in one transaction. */
  async publish(contents: SnapshotContents, checked: Checked): Promise<Snapshot> {
    const { head, dataset } = this.lease;
    const counts = {
      files: contents.files,
      nodes: contents.nodes,
      edges: contents.edges,
      written: this.written,
      closed: this.closed,
    };
    const properties = {
      ...contents,
      ...Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, int(count)])),
      gaps: JSON.stringify(contents.gaps),
      packages: JSON.stringify(contents.packages),
      cleanCommits: [],
    };
    return this.lease.write(false, async (run) => {
      if (this.abandoned.size > 0)
        await run('write/close-unused', { ids: [...this.abandoned], snapshot: int(head + 1) });
      const [row] = await run<{ snapshot: SnapshotRow }>('write/publish', {
        head: int(head),
        labels: labelsOf(dataset),
        properties,
      });
      if (!row) throw new LodeError('REFUSED', 'Another writer published first, so this run was dropped. Try again.');
      await run('write/record-check', checkParameters(checked));
      return snapshotOf(row.snapshot);
    });
  }

  /** Records that the source still has the head's graph. */
  async confirmHead(checked: Checked): Promise<void> {
    await this.lease.write(false, (run) => run('write/record-check', checkParameters(checked)));
  }

  /** Creates a batch, and notes the element ids of its nodes if given a place for them. */
  private async create(batch: Batch, elements: Map<string, string> | undefined): Promise<void> {
    for (const part of batch.size > 0 ? batch.split(MAX_FACTS) : []) {
      const parameters = {
        ...part.pack(labelsOf(this.lease.dataset)),
        reportElements: elements !== undefined,
        next: int(this.lease.head + 1),
        open: int(OPEN),
      };
      const [row] = await this.lease.write(true, (run) => run<{ elements: string[] }>('write/create', parameters));
      if (elements) for (const [at, id] of part.createdIds().entries()) elements.set(id, row?.elements[at] as string);
      this.written += part.size;
    }
  }

  /** Ends the facts with these element ids. */
  private async close(nodes: string[], edges: string[]): Promise<void> {
    await this.lease.write(true, (run) => run('write/close', { nodes, edges, next: int(this.lease.head + 1) }));
    this.closed += nodes.length + edges.length;
  }

  private async storedFacts(paths: string[]): Promise<NodeRow[]> {
    const ids = paths.filter((path) => this.lease.digests.has(path)).map((path) => fileIdentity(path).id);
    return ids.length === 0
      ? []
      : (await this.readHead<{ node: NodeRow }>('write/stored-facts', ids)).map(({ node }) => node);
  }

  private async findShared(mentioned: string[]): Promise<void> {
    const ids = [...new Set(mentioned)].filter((id) => !this.shared.has(id));
    if (this.lease.head === 0 || ids.length === 0) return;
    const [row] = await this.readHead<{ found: [string, string][] }>('write/find-shared', ids);
    for (const [id, element] of row?.found ?? []) this.shared.set(id, element);
  }

  private readHead<Row>(name: string, ids: string[]): Promise<Row[]> {
    const { store, dataset, head } = this.lease;
    return store.read<Row>(name, { ids, scope: dataset.scope, snapshot: int(head) });
  }
}

function edgeKey(edge: StoredEdge): string {
  return `${edge.source} ${edge.target} ${edgeTag(edge)}`;
}

function checkParameters({ inputs, digests, cleanCommit, ...source }: Checked): Record<string, unknown> {
  return {
    commit: cleanCommit,
    properties: { ...source, inputs: JSON.stringify([...inputs]), digests: JSON.stringify([...digests]) },
  };
}
