import { slices } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import { type DatasetKey, listDatasets, projectLabel } from './catalog.ts';
import { type StoredLayout, unpackLayout } from './layout.ts';
import { Lease } from './lease.ts';
import { FORMAT_VERSION } from './migrations.ts';
import { linesOfNotebook } from './notebook/file.ts';
import { notebookSizes, readNotebook } from './notebook/notebook.ts';
import { int, type Parameters, type Store } from './store.ts';

const BATCH = 2000;
/** What search works out from the text. It is most of a store's size, and is made again after a restore. */
const DERIVED = 'subject(Id|Kind|Name|Path)|\\w+Terms|gist|gistHash|generated|vector_\\w+|reached_\\w+';
/** What holds only for this database or this service. */
const NOT_PORTABLE = new RegExp(`^(${DERIVED}|leaseHolder|leaseUntil|unpublished|watchedBy|goneSince)$`);

/** The first line of a backup. */
interface Header {
  lodegraph: 'backup';
  format: number;
  project: string;
  pathHash: string | null;
  datasets: { dataset: Parameters; snapshots: Parameters[] }[];
}

/** The other lines. An edge names its ends by their places among all the nodes before it. */
type Part =
  | { nodes: [labels: string[], Parameters][] }
  | { edges: [source: number, type: string, target: number, Parameters][] }
  | { end: { nodes: number; edges: number; events: number } };

type Leaving = [type: string, target: string, Parameters];

/** The lines of a project's backup. Of one without a snapshot, that is its notebook. */
export async function* backupLines(store: Store, project: string, signal: AbortSignal): AsyncGenerator<string> {
  // A worktree's first index holds its own lease while it waits for its base's, so taking both could deadlock.
  const indexed = (await listDatasets(store, project)).filter(({ head }) => head);
  if (indexed.length > 0)
    for await (const part of readBackup(store, indexed, signal)) yield `${JSON.stringify(part)}\n`;
  else if ((await notebookSizes(store)).has(project))
    yield* linesOfNotebook(project, await readNotebook(store, project));
  else
    throw new LodeError('NOT_INDEXED', `${project} has nothing to back up. \`lode projects\` lists those that have.`);
}

/** It holds the datasets' leases, so an index or a prune waits for it, and questions do not. */
async function* readBackup(
  store: Store,
  datasets: readonly DatasetKey[],
  signal: AbortSignal,
): AsyncGenerator<Header | Part> {
  const leases: Lease[] = [];
  try {
    for (const dataset of datasets) leases.push(await Lease.take(store, dataset, signal));
    for (const { dataset } of leases) await store.bodies.load(dataset);
    const [{ project }] = datasets as [DatasetKey];
    const scopes = leases.filter(({ head }) => head > 0).map(({ dataset }) => dataset.scope);
    type Row = Header['datasets'][0] & Pick<Header, 'pathHash'>;
    const catalog = await store.read<Row>('store/backup/catalog', { project, scopes });
    if (catalog.length === 0) throw new LodeError('NOT_INDEXED', `${project} has no snapshot to back up.`);
    yield {
      lodegraph: 'backup',
      format: FORMAT_VERSION,
      project,
      pathHash: catalog[0]?.pathHash ?? null,
      datasets: catalog.map(({ dataset, snapshots }) => ({ dataset: portable(dataset), snapshots })),
    };

    const places = new Map<string, number>();
    const end = { nodes: 0, edges: 0, events: 0 };
    const nodesPart = (nodes: [string[], Parameters][]): Part => {
      end.nodes += nodes.length;
      return { nodes };
    };
    function* edgesParts(edges: [number, string, number, Parameters][]): Generator<Part> {
      end.edges += edges.length;
      for (const slice of slices(edges, 5 * BATCH)) yield { edges: slice };
    }
    const placed = (source: number, leaving: Leaving[]): [number, string, number, Parameters][] =>
      leaving
        .filter(([, target]) => places.has(target))
        .map(([type, target, own]) => [source, type, places.get(target) as number, own]);

    const where = { label: projectLabel(datasets[0] as DatasetKey), scopes, derived: DERIVED };
    type NodeRow = { element: string; labels: string[]; entries: [string, unknown][] };
    for await (const rows of store.stream<NodeRow>('store/backup/nodes', where, BATCH)) {
      for (const { element } of rows) places.set(element, places.size);
      yield nodesPart(rows.map(({ labels, entries }) => [labels, withPlainLayout(Object.fromEntries(entries))]));
    }
    for await (const rows of store.stream<{ element: string; edges: Leaving[] }>('store/backup/edges', where, BATCH))
      yield* edgesParts(rows.flatMap(({ element, edges }) => placed(places.get(element) as number, edges)));

    type KnowledgeRow = { events: number; records: [Parameters, Leaving[]][]; sessions: [Parameters, Parameters[]][] };
    const [{ events, records, sessions }] = (await store.write((run) =>
      run<KnowledgeRow>('store/backup/memory', { project }),
    )) as [KnowledgeRow];
    const kept = records.filter(([{ scope }]) => scope === undefined || scopes.includes(scope as string));
    for (const slice of slices(kept, BATCH)) {
      const first = end.nodes;
      yield nodesPart(slice.map(([record]) => [['Memo', record.kind as string], record]));
      yield* edgesParts(slice.flatMap(([, leaving], at) => placed(first + at, leaving)));
    }
    for (const [session, moves] of sessions) {
      const first = end.nodes;
      yield nodesPart([[['Session'], session], ...moves.map((move): [string[], Parameters] => [['Move'], move])]);
      yield* edgesParts(moves.map((_, at) => [first, 'LOGGED', first + at + 1, {}]));
    }
    for await (const rows of store.stream<{ event: Parameters }>(
      'store/backup/events',
      { project, last: int(events) },
      BATCH,
    ))
      yield nodesPart(rows.map(({ event }) => [['Event'], event]));

    // If one ran out meanwhile, another writer may have changed what was read.
    for (const lease of leases) await lease.write(null, async () => {});
    yield { end: { ...end, events } };
  } finally {
    for (const lease of leases) await lease.release();
  }
}

function withPlainLayout(node: Parameters): Parameters {
  return node.layout ? { ...node, layout: unpackLayout(node.layout as StoredLayout) } : node;
}

function portable({ ledger, linkNotes: _, ...dataset }: Parameters): Parameters {
  const kept = Object.fromEntries(Object.entries(dataset).filter(([name]) => !NOT_PORTABLE.test(name)));
  return { ...kept, ledger: ledger ? Buffer.from(ledger as Uint8Array).toString('base64') : undefined };
}
