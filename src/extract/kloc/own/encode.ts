import { isBodyId } from '../../../core/graph/ids.ts';
import type { NodeId } from '../../../core/graph/model.ts';
import {
  bodyFqn,
  type Edge,
  type Identity,
  type NodeFact,
  type Range,
  type Site,
  type Unresolved,
} from '../../../core/graph/model.ts';
import { FENCE, fileSymbol, isInvocation } from './format.ts';

/*
 * Each function gives one line of the file. Nodes and edges are spelled out, which is faster than JSON.stringify.
 * Ids, kinds, types and roles need no escaping.
 */

/** Printable ASCII without a quote or a backslash. */
const PLAIN = /^[ !#-[\]-~]*$/;

interface Surroundings {
  path: string;
  quotedPath: string;
  ownerFqn: string;
  /** The `argument` edges of each Call. */
  passed: ReadonlyMap<NodeId, Edge[]>;
}

export function nodeLine(node: NodeFact, { path, quotedPath, ownerFqn, passed }: Surroundings, text?: string): string {
  const { id, kind, name, detail } = node;
  const spelled = isInvocation(kind, detail) ? `${name}()` : name;
  const fqn = node.fqn ?? (isBodyId(id) ? bodyFqn(node, ownerFqn) : name);
  const symbol = node.symbol ?? (kind === 'File' ? fileSymbol(path) : '');
  const documentation = documentationOf(node, path);
  return (
    `{"id":"${id}","kind":"${kind}","name":${quote(spelled)},"fqn":${quote(fqn)},"symbol":${quote(symbol)}` +
    `,"file":${quotedPath},"range":${rangeText(node.range)},"enclosing_range":${rangeText(node.span)}` +
    `,"documentation":[${documentation.map(quote)}]` +
    optional(kind === 'Value' ? 'value_kind' : kind === 'Call' ? 'call_kind' : 'detail', detail) +
    optional('exported', node.exported) +
    optional('hash', node.hash) +
    optional('position', node.position) +
    optional('arguments', node.arguments && unwrittenArguments(node.arguments, passed.get(id) ?? [])) +
    optional('parameters', node.parameters) +
    optional('type', node.type) +
    `${optional('text', text)}}`
  );
}

/** The source comes first, so that the lines are sorted as text too. */
export function edgeLine(edge: Edge, quotedPath: string, expression?: string, parameter?: string): string {
  const { source, type, target, position, sites } = edge;
  const ends = `{"source":"${source}","type":"${type}","target":"${target}"`;
  if (position !== undefined)
    return `${ends},"position":${position}${optional('expression', expression)}${optional('parameter', parameter)}}`;
  if (!sites?.[0]) return `${ends}}`;
  const [line, col, role] = siteRow(sites[0]);
  const more = optional('more_sites', sites.length > 1 ? sites.slice(1).map(siteRow) : undefined);
  return `${ends},"location":{"file":${quotedPath},"line":${line},"col":${col}},"role":"${role}"${more}}`;
}

export function externalLine({ id, kind, name, fqn, file, package: library }: Identity): string {
  return json({ id, kind, name, fqn, file: file ?? undefined, package: library });
}

export function unresolvedLine({ source, name, sites }: Unresolved): string {
  return json({ source, name, sites: sites.map(siteRow) });
}

/** JSON.stringify escapes half a surrogate pair, which neither Neo4j nor a strict JSON parser takes. */
export function json(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes('\\ud')) return text;
  return text.replace(/\\(?:\\|ud[0-9a-f]{3})/g, (escaped) => (escaped === '\\\\' ? escaped : '\ufffd'));
}

function quote(text: string): string {
  // A long text is seldom plain, and testing it first would cost as much as escaping it.
  return text.length < 32 && PLAIN.test(text) ? `"${text}"` : JSON.stringify(text.toWellFormed());
}

function optional(key: string, value: unknown): string {
  return value === undefined ? '' : `,"${key}":${typeof value === 'string' ? quote(value) : json(value)}`;
}

function rangeText(range: Range | undefined): string {
  if (!range) return 'null';
  return `{"start_line":${range[0] - 1},"start_col":${range[1] - 1},"end_line":${range[2] - 1},"end_col":${range[3] - 1}}`;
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
  const written = new Set(edges.map(({ position }) => position));
  const left = Array.from(texts, (text, at) => (written.has(at) ? null : text));
  return left.length > 0 && left.every((text) => text === null) ? undefined : left;
}
