/* Checks the parts of a sot.json in place, so that further keys survive. */

import {
  checkOrder,
  expected,
  type Fields,
  list,
  majorOf,
  object,
  optionalString,
  string,
  wholeNumber,
} from './fields.ts';
import { MAX_NESTING } from './limits.ts';
import { Malformed, under } from './malformed.ts';
import type { SotEdge, SotFile, SotNode } from './sot.ts';

export function sotFile(rest: Fields, nodes: SotNode[] | undefined, edges: SotEdge[] | undefined): SotFile {
  checkSotVersion(rest.version);
  if (!nodes || !edges) throw expected('a list', undefined, nodes ? 'edges' : 'nodes');
  if (nodes.length === 0) throw new Malformed('holds no nodes; map the index again');
  const metadata = object(rest.metadata ?? {}, 'metadata');
  for (const key of ['generated_at', 'source_scip', 'project_root']) optionalString(metadata[key], `metadata.${key}`);
  checkNesting(rest);
  return { ...rest, version: String(rest.version), metadata, nodes, edges };
}

export function checkSotVersion(version: unknown): void {
  if (![1, 2].includes(majorOf(version))) throw expected('1.x or 2.x in a sot.json', version, 'version');
}

export function sotNode(value: unknown): SotNode {
  const node = object(value);
  string(node.id, 'id');
  string(node.kind, 'kind');
  string(node.name, 'name');
  string(node.fqn, 'fqn');
  string(node.symbol, 'symbol');
  optionalString(node.file, 'file');
  checkRange(node.range, 'range');
  checkRange(node.enclosing_range, 'enclosing_range');
  list(node.documentation, 'documentation', string);
  optionalString(node.value_kind, 'value_kind');
  optionalString(node.type_symbol, 'type_symbol');
  optionalString(node.call_kind, 'call_kind');
  checkNesting(node);
  return node as SotNode;
}

export function sotEdge(value: unknown): SotEdge {
  const edge = object(value);
  string(edge.type, 'type');
  string(edge.source, 'source');
  string(edge.target, 'target');
  if (edge.location != null) {
    const location = object(edge.location, 'location');
    string(location.file, 'location.file');
    wholeNumber(location.line, 'location.line');
    wholeNumber(location.col, 'location.col');
  }
  if (edge.position != null) wholeNumber(edge.position, 'position');
  optionalString(edge.expression, 'expression');
  optionalString(edge.parameter, 'parameter');
  checkNesting(edge);
  return edge as SotEdge;
}

function checkRange(value: unknown, key: string): void {
  if (value == null) return;
  try {
    const range = object(value);
    checkOrder(
      wholeNumber(range.start_line, 'start_line'),
      wholeNumber(range.start_col, 'start_col'),
      wholeNumber(range.end_line, 'end_line'),
      wholeNumber(range.end_col, 'end_col'),
      '',
    );
  } catch (error) {
    throw under(key, error);
  }
}

/** What passes through is written out again later, by code that recurses. */
function checkNesting(value: object, depth = 1): void {
  if (depth > MAX_NESTING) throw new Malformed(`is nested more than ${MAX_NESTING} levels deep`);
  for (const key in value) {
    const inner = (value as Fields)[key];
    if (typeof inner === 'object' && inner !== null) checkNesting(inner, depth + 1);
  }
}
