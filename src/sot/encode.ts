import { isBodyId, type NodeId } from '../graph/ids.ts';
import {
  bodyFqn,
  type Edge,
  type Identity,
  type NodeFact,
  type Range,
  type Site,
  type Unresolved,
} from '../graph/model.ts';
import { FENCE, fileSymbol, isInvocation } from './format.ts';

/* Each function gives the object for one line of the file. A key whose value is undefined is not written. */

interface Surroundings {
  path: string;
  ownerFqn: string;
  /** The `argument` edges of each Call. */
  passed: ReadonlyMap<NodeId, Edge[]>;
}

export function nodeRow(node: NodeFact, { path, ownerFqn, passed }: Surroundings, text?: string): object {
  const { id, kind, name, detail } = node;
  return {
    id,
    kind,
    name: isInvocation(kind, detail) ? `${name}()` : name,
    fqn: node.fqn ?? (isBodyId(id) ? bodyFqn(node, ownerFqn) : name),
    symbol: node.symbol ?? (kind === 'File' ? fileSymbol(path) : ''),
    file: path,
    range: rangeRow(node.range),
    enclosing_range: rangeRow(node.span),
    documentation: documentationOf(node, path),
    value_kind: kind === 'Value' ? detail : undefined,
    call_kind: kind === 'Call' ? detail : undefined,
    detail: kind === 'Value' || kind === 'Call' ? undefined : detail,
    exported: node.exported,
    hash: node.hash,
    position: node.position,
    arguments: node.arguments && unwrittenArguments(node.arguments, passed.get(id) ?? []),
    parameters: node.parameters,
    type: node.type,
    text,
  };
}

/** The source comes first, so that the lines are sorted as text too. */
export function edgeRow(edge: Edge, path: string, expression?: string, parameter?: string): object {
  const { source, type, target, position, sites } = edge;
  const first = sites?.[0];
  if (!sites || !first) return { source, type, target, position, expression, parameter };
  return {
    source,
    type,
    target,
    location: { file: path, line: first[0] - 1, col: first[1] - 1 },
    role: first[2],
    more_sites: sites.length > 1 ? sites.slice(1).map(siteRow) : undefined,
  };
}

export function externalRow({ id, kind, name, fqn, file, package: library }: Identity): object {
  return { id, kind, name, fqn, file: file ?? undefined, package: library };
}

export function unresolvedRow({ source, name, sites }: Unresolved): object {
  return { source, name, sites: sites.map(siteRow) };
}

function rangeRow(range: Range | undefined): object | null {
  if (!range) return null;
  return { start_line: range[0] - 1, start_col: range[1] - 1, end_line: range[2] - 1, end_col: range[3] - 1 };
}

function siteRow([line, column, role]: Site): Site {
  return [line - 1, column - 1, role];
}

function documentationOf({ signature, doc }: NodeFact, path: string): string[] {
  const rest = doc === undefined ? [] : [doc];
  if (signature !== undefined) return [`${FENCE}${/\.(\w+)$/.exec(path)?.[1] ?? ''}\n${signature}\n${FENCE}`, ...rest];
  // In first place, it would be taken for a signature.
  return doc?.startsWith(FENCE) ? ['', doc] : rest;
}

/** Null stands for a text that an edge holds as its `expression`. When edges hold them all, nothing is left. */
function unwrittenArguments(texts: readonly string[], edges: readonly Edge[]): (string | null)[] | undefined {
  const left = Array.from(texts, (text, at) => (edges.some(({ position }) => position === at) ? null : text));
  return left.length > 0 && left.every((text) => text === null) ? undefined : left;
}
