import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { NodeId } from '../core/graph/model.ts';
import {
  bodyFqn,
  type Description,
  type GraphNode,
  type NodeFact,
  type NodeKind,
  type Range,
  ROLES,
  type Role,
  type Site,
} from '../core/graph/model.ts';

/*
 * A revision says where things are inside its declaration, in two JSON strings: `layout` for its Arguments, Calls and
 * Values, and `sites` for its references. Lines count from the declaration's first, so that moving the declaration
 * changes neither, and the nodes and edges themselves hold no position that an edit would outdate.
 */

type LayoutEntry = [
  idSuffix: string,
  kind: NodeKind,
  name: string,
  detail: string | null,
  place: number[],
  rest?: Description & { fqn?: string },
];

export type StoredLayout = string | Int8Array;

const MIN_PACKED = 500;

/** For each target id: line, column and role, over and over. */
export type Sites = Record<string, number[]>;

export function encodeLayout(owner: NodeFact, nodes: readonly NodeFact[]): string {
  const base = firstLine(owner);
  return JSON.stringify(
    nodes.map(
      ({
        id,
        kind,
        name,
        detail,
        range,
        span,
        parent: _,
        file: __,
        ...rest
      }: NodeFact & { file?: unknown }): LayoutEntry => {
        const place = [...shift(range, -base), ...shift(span, -base)];
        const entry: LayoutEntry = [id.slice(owner.id.length), kind, name, detail ?? null, place];
        if (Object.values(rest).some((value) => value !== undefined)) entry.push(rest);
        return entry;
      },
    ),
  );
}

/** Layouts are the longest texts in a store, so all but the shortest are kept compressed. */
export function packLayout(layout: string): StoredLayout {
  return layout.length < MIN_PACKED ? layout : new Int8Array(deflateRawSync(layout, { level: 1 }));
}

export function unpackLayout(layout: StoredLayout): string {
  return typeof layout === 'string' ? layout : inflateRawSync(layout).toString();
}

export function decodeLayout(owner: GraphNode, layout: StoredLayout): GraphNode[] {
  const base = firstLine(owner);
  return (JSON.parse(unpackLayout(layout)) as LayoutEntry[]).map(([suffix, kind, name, detail, place, rest]) => {
    const range = place.length >= 4 ? (shift(place.slice(0, 4) as Range, base) as Range) : undefined;
    const span = place.length === 8 ? (shift(place.slice(4) as Range, base) as Range) : undefined;
    const node = {
      id: (owner.id + suffix) as NodeId,
      kind,
      name,
      file: owner.file,
      parent: owner.id,
      detail: detail ?? undefined,
      range,
      span,
      ...rest,
    };
    return { ...node, fqn: rest?.fqn ?? bodyFqn(node, owner.fqn) };
  });
}

export function encodeSites(owner: NodeFact, sites: readonly Site[]): number[] {
  const base = firstLine(owner);
  const numbers: number[] = [];
  for (const [line, column, role] of sites) numbers.push(line - base, column, ROLES.indexOf(role));
  return numbers;
}

export function decodeSites(owner: GraphNode, numbers: readonly number[] = []): Site[] {
  const base = firstLine(owner);
  const sites: Site[] = [];
  for (let at = 0; at < numbers.length; at += 3) {
    sites.push([(numbers[at] as number) + base, numbers[at + 1] as number, ROLES[numbers[at + 2] as number] as Role]);
  }
  return sites;
}

function firstLine({ span, range }: Description): number {
  return (span ?? range)?.[0] ?? 0;
}

function shift(range: Range | undefined, lines: number): number[] {
  return range ? [range[0] + lines, range[1], range[2] + lines, range[3]] : [];
}
