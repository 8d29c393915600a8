import { slices } from '../core/collections.ts';
import { edgeTag, type StoredEdge, type StoredNode } from './facts.ts';
import { packLayout } from './layout.ts';
import { int, type Parameters } from './store.ts';

/** New facts, packed as `cypher/ingest/write/create.cypher` takes them. */
export class Batch {
  private readonly ids = new Set<string>();
  private readonly groups = new Map<string, StoredNode['properties'][]>();
  private readonly edges: StoredEdge[] = [];

  /** `elementOf` gives the element id of a node that is stored already. */
  constructor(private readonly elementOf: (id: string) => string | undefined) {}

  get size(): number {
    return this.ids.size + this.edges.length;
  }

  /** Adds a node, unless the store or this batch has it. */
  ensure({ labels, properties }: StoredNode): void {
    if (this.ids.has(properties.id) || this.elementOf(properties.id) !== undefined) return;
    this.addRow(labels, rowOf(properties));
  }

  private addRow(labels: string, row: StoredNode['properties']): void {
    this.ids.add(row.id);
    const rows = this.groups.get(labels);
    if (rows) rows.push(row);
    else this.groups.set(labels, [row]);
  }

  link(edge: StoredEdge): void {
    this.edges.push(edge);
  }

  /** The same facts in batches of at most `limit`. If it takes several, the nodes come first, and the edges need their element ids. */
  *split(limit: number): Generator<Batch> {
    if (this.size <= limit) {
      yield this;
      return;
    }
    const nodes = [...this.groups].flatMap(([labels, rows]) => rows.map((properties) => ({ labels, properties })));
    for (const slice of slices(nodes, limit / 2)) {
      const part = new Batch(this.elementOf);
      // They are rows already, and a layout must not be packed twice.
      for (const { labels, properties } of slice) part.addRow(labels, properties);
      yield part;
    }
    for (const slice of slices(this.edges, limit)) {
      const part = new Batch(this.elementOf);
      for (const edge of slice) part.link(edge);
      yield part;
    }
  }

  /** The ids of the new nodes, in the order in which they are created. */
  createdIds(): string[] {
    return [...this.groups.values()].flatMap((rows) => rows.map(({ id }) => id));
  }

  /** `validity` is the properties that every edge gets. Without it, they are bare. */
  pack(datasetLabels: string[], validity?: Parameters): Parameters {
    const places = new Map<string, number>();
    const existing: string[] = [];
    const locate = (id: string): void => {
      if (this.ids.has(id) || places.has(id)) return;
      const element = this.elementOf(id);
      if (element === undefined) throw new Error(`An edge points at ${id}, which is no node.`);
      places.set(id, existing.push(element) - 1);
    };
    for (const { source, target } of this.edges) {
      locate(source);
      locate(target);
    }
    for (const id of this.createdIds()) places.set(id, places.size);

    // Edges that differ only in their ends travel as one list of numbers.
    const edges = new Map<string, { type: string; properties?: Parameters; ends: number[] }>();
    for (const edge of this.edges) {
      const tag = edgeTag(edge);
      let group = edges.get(tag);
      if (!group) {
        const own = propertiesOf(edge);
        group = { type: edge.type, properties: (own ?? validity) && { ...own, ...validity }, ends: [] };
        edges.set(tag, group);
      }
      group.ends.push(places.get(edge.source) as number, places.get(edge.target) as number);
    }
    const nodes = [...this.groups].map(([labels, rows]) => ({
      labels: [...labels.split(':'), ...datasetLabels],
      rows,
    }));
    return { existing, nodes, edges: [...edges.values()] };
  }
}

function rowOf(properties: StoredNode['properties']): StoredNode['properties'] {
  const { span, layout } = properties as { span?: number[]; layout?: string };
  if (span === undefined && layout === undefined) return properties;
  return { ...properties, span: span?.map((part) => int(part)), layout: layout && packLayout(layout) };
}

function propertiesOf({ role, position, range, span }: StoredEdge): Parameters | undefined {
  if (range)
    return { line: int(range[0]), range: range.map((part) => int(part)), span: span?.map((part) => int(part)) };
  if (typeof position === 'number') return { position: int(position) };
  return role ? { role } : undefined;
}
