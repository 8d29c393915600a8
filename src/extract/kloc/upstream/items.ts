import { compareText } from '../../../core/collections.ts';
import type { Gap } from '../../../core/graph/gaps.ts';
import type { NodeId } from '../../../core/graph/model.ts';
import {
  EDGE_TYPES,
  type EdgeType,
  type GraphNode,
  NODE_KINDS,
  type NodeKind,
  type Range,
} from '../../../core/graph/model.ts';
import { describe } from '../../scip/kinds.ts';
import * as field from '../own/fields.ts';
import { isGiven, type Row } from '../own/fields.ts';

export type Place = [line: number, column: number];

/** One of upstream's nodes, with its lines counted as we count them. */
export interface Item {
  kind: NodeKind;
  name: string;
  fqn: string;
  symbol: string;
  path: string;
  range?: Range;
  span?: Range;
  signature?: string;
  doc?: string;
  /** A Call's or Value's kind. */
  detail?: string;
  typeSymbol?: string;
  /** The edges that leave it. */
  edges: ItemEdge[];
  parent?: Item;
  /** What its Calls name, and where. */
  mentions?: { target: Item; place: Place }[];
  /** Of a parameter. */
  position?: number;
  /** What it has become, if it is a File, declaration or Argument. */
  node?: GraphNode;
  /** What it has become, if it is a Call or Value. */
  bodyId?: NodeId;
}

export interface ItemEdge {
  type: EdgeType;
  target: Item;
  row: Row;
}

export interface ItemFile {
  root: Item;
  /** The rest, in source order. */
  items: Item[];
}

/** Upstream's nodes by file, joined by its edges. What cannot be part of a graph is left out, with a gap. */
export function readItems(nodes: readonly Row[], edges: readonly Row[], gaps: Gap[]): ItemFile[] {
  // As in kloc-cli, the last node with an id stands for it.
  const rows = new Map(nodes.map((row) => [field.text(row.id, "a node's id"), row]));
  const files = new Map<string, ItemFile>();
  const items = new Map<unknown, Item>();
  for (const [id, row] of rows) {
    const path = field.text(row.file ?? '', "a node's file").toWellFormed();
    if (!field.isInsideRoot(path)) continue;
    const file = files.get(path) ?? {
      root: { kind: 'File', name: path, fqn: path, symbol: '', path, edges: [] },
      items: [],
    };
    files.set(path, file);
    const item = row.kind === 'File' ? file.root : itemOf(row, path);
    if (item !== file.root) file.items.push(item);
    items.set(id, item);
  }
  let dangling = 0;
  for (const row of edges) {
    const type = field.oneOf(EDGE_TYPES, row.type, "an edge's type");
    const [source, target] = [items.get(row.source), items.get(row.target)];
    if (source && target && source !== target) source.edges.push({ type, target, row });
    if (!rows.has(row.source as string) || !rows.has(row.target as string)) dangling++;
  }
  const outside = rows.size - items.size;
  if (outside > 0)
    gaps.push({ code: 'outside_root', message: `Nodes without a file inside the project are left out: ${outside}.` });
  if (dangling > 0) gaps.push({ code: 'bad_symbol', message: `Edges that name no node are left out: ${dangling}.` });
  for (const file of files.values()) file.items.sort(inSourceOrder);
  return [...files.values()];
}

export function targetsOf({ edges }: Item, type: EdgeType): Item[] {
  return edges.filter((edge) => edge.type === type).map(({ target }) => target);
}

export function isBody({ kind }: Item): boolean {
  return kind === 'Call' || kind === 'Value';
}

/** Whether it can hold other nodes. */
export function isOwner(item: Item): boolean {
  return !isBody(item) && item.kind !== 'Argument';
}

function itemOf(row: Row, path: string): Item {
  const kind = field.oneOf(NODE_KINDS, row.kind, "a node's kind");
  const isCallsData = kind === 'Call' || kind === 'Value';
  const optional = (key: string): string | undefined =>
    isGiven(row[key]) ? field.text(row[key], `a node's ${key}`).toWellFormed() : undefined;
  const range = (key: string): Range | undefined =>
    isGiven(row[key]) ? field.range(row[key], `a node's ${key}`, isCallsData ? 1 : 0) : undefined;
  const documentation = field
    .list(row.documentation ?? [], "a node's documentation")
    .map((part) => field.text(part, 'a documentation entry'));
  return {
    kind,
    name: optional('name') ?? '',
    fqn: optional('fqn') ?? '',
    symbol: optional('symbol') ?? '',
    path,
    range: range('range'),
    span: range('enclosing_range'),
    ...(isCallsData ? {} : describe({ symbol: '', kind: 0, documentation, relationships: [] })),
    detail: optional('call_kind') ?? optional('value_kind'),
    typeSymbol: optional('type_symbol'),
    edges: [],
  };
}

function inSourceOrder(a: Item, b: Item): number {
  return (
    (a.range?.[0] ?? 0) - (b.range?.[0] ?? 0) ||
    (a.range?.[1] ?? 0) - (b.range?.[1] ?? 0) ||
    compareText(a.kind, b.kind) ||
    compareText(a.fqn, b.fqn)
  );
}
