import { compareText, distinctById, slices } from '../core/collections.ts';
import type {
  Description,
  EdgeType,
  FileGraph,
  Graph,
  GraphNode,
  Identity,
  NodeId,
  NodeKind,
  Range,
} from '../core/graph/model.ts';
import { type DatasetKey, type Snapshot, visibility } from './catalog.ts';
import { decodeLayout, decodeSites, type Sites, type StoredLayout } from './layout.ts';
import type { Parameters, Store } from './store.ts';

const FILES_PER_BATCH = 100;

type TargetRow = [kind: NodeKind, name: string, fqn: string, file: string | null, library: string | null];
type EdgeRow = [type: string, source: NodeId, target: NodeId, position: number | null, foreign: TargetRow | null];

/** What `cypher/query/export/contents.cypher` gives. */
interface OwnerRow {
  depth: number;
  identity: [id: NodeId, ...TargetRow];
  /** Null for a File. */
  place: [parent: NodeId, range: Range | null, span: Range | null] | null;
  revision: Record<string, unknown>;
  edges: EdgeRow[];
}

/** All that a snapshot holds. The store keeps its gaps in one list, so the files have none of their own. */
export async function readGraph(store: Store, dataset: DatasetKey, snapshot: Snapshot): Promise<Graph> {
  await store.bodies.load(dataset);
  const at = visibility(dataset, snapshot.number);
  const ids = (await store.read<{ id: NodeId }>('query/export/files', at)).map(({ id }) => id);
  const files: FileGraph[] = [];
  for (const batch of slices(ids, FILES_PER_BATCH)) files.push(...(await readFileGraphs(store, at, batch)));
  return {
    texts: await readTexts(store, at),
    files: files.sort((a, b) => compareText(a.path, b.path)),
    gaps: snapshot.gaps,
    packages: snapshot.packages,
  };
}

/** The graphs of the Files with these ids, whose bodies must be loaded. `at` is a `visibility`. */
export async function readFileGraphs(store: Store, at: Parameters, ids: NodeId[]): Promise<FileGraph[]> {
  const files = new Map<string, FileGraph>();
  const rows = await store.read<OwnerRow>('query/export/contents', { ...at, ids });
  for (const row of rows.sort((a, b) => a.depth - b.depth)) addOwner(files, row);
  return [...files.values()].map((file) => ({ ...file, targets: distinctById(file.targets) }));
}

/** Undefined if the snapshot was not checked for mentions. */
export async function readTexts(store: Store, at: Parameters): Promise<Graph['texts']> {
  const rows = await store.read<{ file: string; mentions: string; text: string | null }>('query/export/texts', at);
  const texts = rows.map(({ file, mentions, text }) => ({
    file,
    mentions: JSON.parse(mentions),
    text: text ?? undefined,
  }));
  return texts.length > 0 ? texts.sort((a, b) => compareText(a.file, b.file)) : undefined;
}

function addOwner(
  files: Map<string, FileGraph>,
  { identity: [id, ...identity], place, revision, edges }: OwnerRow,
): void {
  const { text, layout, sites, ...description } = Object.fromEntries(
    Object.entries(revision).filter(([, value]) => value !== null),
  ) as unknown as Description & { text?: string; layout?: StoredLayout; sites: string };
  const owner: GraphNode = {
    ...identityOf(id, identity),
    ...description,
    parent: place?.[0],
    range: place?.[1] ?? undefined,
    span: place?.[2] ?? description.span,
  };
  const path = owner.file as string;
  if (owner.kind === 'File')
    files.set(path, { path, text, nodes: [], edges: [], targets: [], unresolved: [], gaps: [] });
  const file = files.get(path) as FileGraph;
  file.nodes.push(owner);
  for (const part of decodeLayout(owner, layout ?? '[]')) file.nodes.push(part);
  const placed: Sites = JSON.parse(sites);
  for (const [stored, source, target, position, foreign] of edges) {
    if (stored === 'UNRESOLVED') {
      file.unresolved.push({ source, name: (foreign as TargetRow)[1], sites: decodeSites(owner, placed[target]) });
      continue;
    }
    const type = stored.toLowerCase() as EdgeType;
    const sites = type === 'uses' ? decodeSites(owner, placed[target]) : undefined;
    file.edges.push({ type, source, target, position: position ?? undefined, sites });
    if (foreign) file.targets.push(identityOf(target, foreign));
  }
}

function identityOf(id: NodeId, [kind, name, fqn, file, library]: TargetRow): Identity {
  return { id, kind, name, fqn, file, package: library ?? undefined };
}
