import { slices } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import type { Document } from '../core/graph/document.ts';
import type { FileGraph } from '../core/graph/model.ts';
import type { NewEvent } from '../core/records/events.ts';
import { Batch } from './batch.ts';
import { setBodiesAside } from './bodies/pending.ts';
import {
  type Dataset,
  type DatasetKey,
  hiddenKey,
  labelsOf,
  type Snapshot,
  type SnapshotContents,
  type SnapshotRow,
  snapshotOf,
  visibility,
} from './catalog.ts';
import { type Difference, differenceOf, differenceOfDocuments } from './difference.ts';
import { factsOf, isShared, OPEN } from './facts.ts';
import { Head } from './head.ts';
import { appendEvents } from './journal.ts';
import type { Lease } from './lease.ts';
import type { RunStatement } from './statements.ts';
import { int, type Parameters } from './store.ts';

/** In one transaction, which Neo4j holds in memory. Only a very large file has more. */
const MAX_FACTS = 60_000;

/** What the head was checked against, which the dataset keeps whether or not a snapshot follows. */
export interface CheckedSource extends Partial<Pick<Dataset, 'address' | 'fetchedBy' | 'fetchedAt' | 'policies'>> {
  root: string;
  sourceKey: string;
  file: string | null;
  calls: string | null;
  watchedBy: string | null;
  inputs: ReadonlyMap<string, string>;
  digests: ReadonlyMap<string, string>;
  incrementalState: Uint8Array | null;
  /** Without any, the dataset's stay. */
  linkNotes?: Uint8Array;
  /** The commit in each list of the snapshot's that it belongs in. */
  commits: Pick<Snapshot, 'cleanCommits' | 'exactCommits'>;
}

/**
 * The next snapshot of a dataset, while it is being written. New facts are valid from `head + 1` and old ones end
 * there, so readers of the head see none of it until `publish` moves the head.
 */
export class SnapshotWriter {
  written = 0;
  closed = 0;
  /** The element id of each node that other files can point at, once it has been found or created. */
  private readonly shared = new Map<string, string>();
  private readonly abandoned = new Set<string>();
  private readonly staged: [statement: string, Parameters][] = [];

  readonly head: Head;

  constructor(private readonly lease: Lease) {
    this.head = new Head(lease);
  }

  /** Whether it has nothing to build on. */
  get isFirst(): boolean {
    return this.lease.head === 0 && !this.lease.dataset.base;
  }

  /**
   * Finds how these files differ from the head, with the `removed` ones gone, and creates the nodes that other files
   * can point at. That goes one call at a time. The function that it returns writes the rest, and can run beside others.
   * A first snapshot sets the files' Calls and Values aside, for `store.bodies` to load once it is published.
   */
  async prepare(graphs: readonly FileGraph[], removed: readonly string[] = []): Promise<() => Promise<void>> {
    return this.write(await this.compare(graphs, removed, this.isFirst));
  }

  /** Takes all the code that a snapshot changes. Unless that is very much, it goes in the transaction that publishes it. */
  async stage(graphs: readonly FileGraph[], removed: readonly string[]): Promise<void> {
    await this.defer(await this.compare(graphs, removed, false));
  }

  /** Writes how these text files differ from the head, with the `removed` ones gone. It can run beside the code's. */
  async writeDocuments(documents: readonly Document[], removed: readonly string[]): Promise<void> {
    const write = await this.write(await differenceOfDocuments(this.head, documents, removed));
    await write();
  }

  /** The same for the last of them, which go in the transaction that publishes. */
  async stageDocuments(documents: readonly Document[], removed: readonly string[]): Promise<void> {
    await this.defer(await differenceOfDocuments(this.head, documents, removed));
  }

  /** Makes the draft the head, in one transaction. `time` dates it in the past, and `session` asked for it. */
  async publish(
    contents: SnapshotContents,
    checked: CheckedSource,
    time?: number,
    session?: string | null,
  ): Promise<Snapshot> {
    const { head, dataset } = this.lease;
    const { files, nodes, edges, documents } = contents;
    const counts = { files, nodes, edges, documents, written: this.written, closed: this.closed };
    const properties = {
      ...contents,
      ...Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, int(count)])),
      gaps: JSON.stringify(contents.gaps),
      packages: JSON.stringify(contents.packages),
      ...checked.commits,
    };
    const ids = await this.unusedMaybe();
    const statements = [...this.staged];
    if (ids.length > 0)
      statements.push([
        'ingest/write/close-unused',
        { ...visibility(dataset, head + 1), hiddenKey: hiddenKey(dataset), ids },
      ]);
    const publishing = { head: int(head), time: time === undefined ? null : int(time), labels: labelsOf(dataset) };
    statements.push([
      'ingest/write/publish',
      { ...publishing, session: session ?? null, properties, checked: propertiesOf(checked) },
    ]);
    return this.add(false, async (run) => {
      // They run in order, and none waits for the answer to the one before.
      const answers = await Promise.all(statements.map((each) => run<{ snapshot: SnapshotRow }>(...each)));
      const [row] = answers.at(-1) ?? [];
      if (!row) throw new LodeError('REFUSED', 'Another writer published first, so this run was dropped. Try again.');
      const snapshot = snapshotOf(row.snapshot);
      await appendEvents(run, dataset.project, [creationOf(dataset, snapshot)]);
      return snapshot;
    });
  }

  /** Records that the source still has the head's graph. */
  async confirmHead(checked: CheckedSource): Promise<void> {
    await this.lease.write(false, (run) =>
      run('ingest/write/confirm-head', { ...checked.commits, properties: propertiesOf(checked) }),
    );
  }

  /** Records that the source is just as it was. */
  async confirmSource(): Promise<void> {
    await this.lease.write(false, (run) => run('ingest/write/confirm-source'));
  }

  private async compare(
    graphs: readonly FileGraph[],
    removed: readonly string[],
    putsOff: boolean,
  ): Promise<Difference> {
    const { head, shared } = this;
    const { store, dataset, datasetState } = this.lease;
    const facts = new Map(graphs.map((graph) => [graph.path, factsOf(graph)]));
    if (this.lease.head > 0 && datasetState.hasPendingBodies)
      await store.bodies.load(dataset, { files: [...facts.keys(), ...removed] });
    const aside = putsOff ? [...facts].flatMap(([file, own]) => setBodiesAside(file, own) ?? []) : [];
    const difference = await differenceOf(head, facts, removed, (id) => shared.has(id));
    for (const { node, size } of aside) {
      difference.nodes.push(node);
      // It counts as the facts that it stands for.
      this.written += size - 1;
    }
    for (const id of difference.abandoned) this.abandoned.add(id);
    for (const [id, element] of difference.shared) shared.set(id, element);
    return difference;
  }

  /** The targets that have lost a user, less those that a pending body will still point at. */
  private async unusedMaybe(): Promise<string[]> {
    const { store, dataset, datasetState } = this.lease;
    const ids = [...this.abandoned];
    if (ids.length === 0 || !datasetState.hasPendingBodies) return ids;
    const used = await store.bodies.pointedAt(dataset, ids);
    return ids.filter((id) => !used.has(id));
  }

  private async defer(difference: Difference): Promise<void> {
    const { nodes, edges, elements, endedNodes, endedEdges } = difference;
    if (nodes.length + edges.length + endedNodes.length + endedEdges.length > MAX_FACTS)
      return (await this.write(difference))();
    const batch = new Batch((id) => elements.get(id) ?? this.shared.get(id));
    for (const node of nodes) batch.ensure(node);
    for (const edge of edges) batch.link(edge);
    if (endedNodes.length + endedEdges.length > 0)
      this.staged.push(['ingest/write/close', this.closing(endedNodes, endedEdges)]);
    if (batch.size > 0) this.staged.push(['ingest/write/create', this.creating(batch, false)]);
  }

  private async write({ nodes, edges, elements, endedNodes, endedEdges }: Difference): Promise<() => Promise<void>> {
    const created = new Map<string, string>();
    const elementOf = (id: string): string | undefined => elements.get(id) ?? this.shared.get(id) ?? created.get(id);
    const [first, rest] = [new Batch(elementOf), new Batch(elementOf)];
    for (const node of nodes) (isShared(node) ? first : rest).ensure(node);
    for (const edge of edges) rest.link(edge);
    await this.create(first, this.shared);
    return async () => {
      for (const slice of slices(endedEdges, MAX_FACTS)) await this.close([], slice);
      for (const slice of slices(endedNodes, MAX_FACTS)) await this.close(slice, []);
      await this.create(rest, rest.size > MAX_FACTS ? created : undefined);
    };
  }

  /** Creates a batch, and notes the element ids of its nodes if given a place for them. */
  private async create(batch: Batch, elements: Map<string, string> | undefined): Promise<void> {
    for (const part of batch.size > 0 ? batch.split(MAX_FACTS) : []) {
      const parameters = this.creating(part, elements !== undefined);
      const [row] = await this.add(true, (run) => run<{ elements: string[] }>('ingest/write/create', parameters));
      if (elements) for (const [at, id] of part.createdIds().entries()) elements.set(id, row?.elements[at] as string);
    }
  }

  private async close(nodes: string[], edges: string[]): Promise<void> {
    const parameters = this.closing(nodes, edges);
    await this.add(true, (run) => run('ingest/write/close', parameters));
  }

  private creating(batch: Batch, reportElements: boolean): Parameters {
    const { dataset, head } = this.lease;
    this.written += batch.size;
    const [next, open] = [int(head + 1), int(OPEN)];
    const validity = { scope: dataset.scope, validFrom: next, validTo: open };
    return { ...batch.pack(labelsOf(dataset), validity), reportElements, next, open };
  }

  private closing(nodes: string[], edges: string[]): Parameters {
    const { dataset, head } = this.lease;
    this.closed += nodes.length + edges.length;
    return {
      nodes,
      edges,
      next: int(head + 1),
      hiddenKey: hiddenKey(dataset),
      bareScope: (dataset.base ?? dataset).scope,
    };
  }

  /** A transaction that makes the store grow. */
  private async add<T>(unpublished: boolean, work: (run: RunStatement) => Promise<T>): Promise<T> {
    this.lease.store.checkSpace();
    return this.lease.write(unpublished, work);
  }
}

function creationOf({ name }: DatasetKey, { number, session, origin, commit, dirty }: Snapshot): NewEvent {
  return {
    type: 'SnapshotCreated',
    message: `Snapshot ${number} of ${name} was made.`,
    dataset: name,
    snapshot: number,
    session: session ?? undefined,
    data: { origin, commit, dirty },
  };
}

function propertiesOf({
  inputs,
  digests,
  incrementalState,
  linkNotes,
  commits: _,
  ...source
}: CheckedSource): Parameters {
  return {
    ...source,
    inputs: JSON.stringify([...inputs]),
    digests: JSON.stringify([...digests]),
    ledger: incrementalState ? new Int8Array(incrementalState) : null,
    ...(linkNotes && { linkNotes: new Int8Array(linkNotes) }),
  };
}
