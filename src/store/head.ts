import type { Gap } from '../core/graph/gaps.ts';
import { fileIdentity } from '../core/graph/ids.ts';
import type { NodeId, Range, Role } from '../core/graph/model.ts';
import { findSnapshot, visibility } from './catalog.ts';
import type { Lease } from './lease.ts';

type PlaceRow = [parent: string, range: Range | null, span: Range | null, element: string];
export type OwnerRow = [id: NodeId, element: string, revision: string | null, place: PlaceRow | null];
type EdgeRow = [type: string, target: string, role: Role | null, position: number | null, element: string];
type NodeRow = [id: string, element: string, edges: EdgeRow[]];

/** What a writer reads of the snapshot that it builds on. */
export class Head {
  private readonly ahead = new Map<string, Promise<Map<string, OwnerRow[]>>>();

  constructor(private readonly lease: Lease) {}

  get isEmpty(): boolean {
    return this.lease.datasetState.digests.size === 0;
  }

  async texts(paths: readonly string[]): Promise<Map<string, string | null>> {
    return new Map(await this.read<[string, string | null]>('stored-texts', this.idsOf(paths)));
  }

  /** Starts to read the owners in files that are sure to be asked for, while they are being extracted. */
  readAhead(paths: readonly string[]): void {
    const reading = this.ownersByFile(paths);
    reading.catch(() => {});
    for (const path of paths) this.ahead.set(path, reading);
  }

  /** The Files with these paths, and the declarations in them. */
  async owners(paths: readonly string[]): Promise<OwnerRow[]> {
    const rest = this.ownersByFile(paths.filter((path) => !this.ahead.has(path)));
    return (
      await Promise.all(paths.map(async (path) => (await (this.ahead.get(path) ?? rest)).get(path) ?? []))
    ).flat();
  }

  /** All facts of the owners with these element ids. */
  facts(owners: string[]): Promise<NodeRow[]> {
    return this.read('stored-facts', owners);
  }

  /** The element id of each of these nodes that other files can point at. */
  shared(ids: string[]): Promise<[id: string, element: string][]> {
    return this.read('find-shared', ids);
  }

  /** The Documents with these paths, and their Sections. */
  documents(paths: readonly string[]): Promise<[id: string, element: string][]> {
    return this.read('stored-documents', this.lease.datasetState.inputs.size > 0 ? [...paths] : []);
  }

  /** Until an overlay has a snapshot, they are its base's. */
  async gaps(): Promise<Gap[]> {
    const { store, dataset, datasetState } = this.lease;
    const { base } = dataset;
    const snapshot =
      datasetState.newest ?? (base && (await findSnapshot(store, { ...dataset, ...base }, { number: base.snapshot })));
    return snapshot?.gaps ?? [];
  }

  /** Has Neo4j plan these statements, which takes it far longer than an edit does. */
  async rehearse(): Promise<void> {
    for (const name of ['stored-texts', 'stored-owners', 'stored-facts', 'find-shared', 'stored-documents'])
      await this.read(name, ['']);
  }

  private async ownersByFile(paths: readonly string[]): Promise<Map<string, OwnerRow[]>> {
    return new Map(await this.read<[string, OwnerRow[]]>('stored-owners', this.idsOf(paths)));
  }

  private idsOf(paths: readonly string[]): string[] {
    return paths.filter((path) => this.lease.datasetState.digests.has(path)).map((path) => fileIdentity(path).id);
  }

  private async read<Item>(name: string, ids: string[]): Promise<Item[]> {
    if (ids.length === 0) return [];
    const { store, dataset, head } = this.lease;
    const [row] = await store.read<{ found: Item[] }>(`ingest/write/${name}`, { ...visibility(dataset, head), ids });
    return row?.found ?? [];
  }
}
