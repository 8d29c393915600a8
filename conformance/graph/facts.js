import { append, groupBy } from '../collections.js';
import { descriptorOf, linkId, scopeOf, typeName, withoutVersion } from './keys.js';

/* Puts both sot.json files into one form: nodes and edges by key, with the fields that are compared. */

export function upstreamFacts({ nodes, edges }) {
  const keys = new Map(nodes.map((node) => [node.id, upstreamKey(node)]));
  return {
    nodes: new Map(nodes.map((node) => [keys.get(node.id), fieldsOf(node, typeName(node.type_symbol))])),
    edges: edgesOf(edges, keys),
  };
}

/** `texts` gives the sources that were found, since our columns then count UTF-16 units and upstream's count bytes. */
export function ourFacts(sot, texts = new Map()) {
  const lines = new Map([...texts].map(([file, text]) => [file, text?.split(/\r\n?|\n/)]));
  const bytes = (file, line, column) => {
    const text = lines.get(file)?.[line];
    return text === undefined || column > text.length ? column : Buffer.byteLength(text.slice(0, column));
  };
  const inBytes = (file, range) =>
    range && {
      ...range,
      start_col: bytes(file, range.start_line, range.start_col),
      end_col: bytes(file, range.end_line, range.end_col),
    };
  const own = sot.nodes.map((node) => ({
    ...node,
    range: inBytes(node.file, node.range),
    enclosing_range: inBytes(node.file, node.enclosing_range),
  }));
  const edges = withOutsideParameters([...sot.edges, ...sot.external_edges], sot);
  const keys = ourKeys(own, edges);
  for (const { id, fqn } of sot.externals) keys.set(id, `external ${fqn}`);
  const nodes = new Map();
  for (const node of [...own, ...sot.externals]) {
    // A second node of one key must show as an extra, and not replace the first.
    if (nodes.has(keys.get(node.id))) keys.set(node.id, `${keys.get(node.id)} again ${node.id}`);
    nodes.set(keys.get(node.id), fieldsOf(node, node.type));
  }
  return { nodes, edges: edgesOf(edges, keys, bytes) };
}

/** A library's parameter has no node, so our file names it on the Call and not on the edge. */
function withOutsideParameters(edges, { nodes, externals }) {
  const byId = new Map([...nodes, ...externals].map((node) => [node.id, node]));
  const callees = new Map(edges.filter(({ type }) => type === 'calls').map(({ source, target }) => [source, target]));
  return edges.map((edge) => {
    const name = byId.get(edge.source).parameters?.[edge.position];
    const callee = name && byId.get(callees.get(edge.source));
    return callee && !edge.parameter ? { ...edge, parameter: `${callee.fqn}.${name}` } : edge;
  });
}

function upstreamKey({ kind, file, range, symbol, value_kind }) {
  if (kind === 'File') return `file ${file}`;
  if (kind !== 'Call' && kind !== 'Value') return descriptorOf(symbol);
  const sort = kind === 'Call' ? 'call' : value_kind === 'result' ? 'result' : 'value';
  return `${sort} ${file}:${range.start_line}:${range.start_col}`;
}

function ourKeys(nodes, edges) {
  const keys = new Map();
  const idOf = ({ file, enclosing_range: at }) => `${file}:${at.start_line + 1}:${at.start_col}`;
  for (const node of nodes) {
    if (node.kind === 'File') keys.set(node.id, `file ${node.file}`);
    else if (node.kind === 'Value' || node.kind === 'Call') keys.set(node.id, `value ${idOf(node)}`);
    else if (node.symbol) keys.set(node.id, descriptorOf(node.symbol));
  }

  const byId = new Map(nodes.map((node) => [node.id, node]));
  const outgoing = groupBy(edges, ({ source }) => source);
  const targets = (id, ...types) =>
    (outgoing.get(id) ?? []).filter(({ type }) => types.includes(type)).map(({ target }) => target);
  const calls = nodes.filter(({ kind }) => kind === 'Call');
  for (const [id, chain] of groupBy(calls, idOf)) {
    // A link comes after those whose results it takes, else after those that are named before it.
    const producers = new Map(chain.flatMap((call) => targets(call.id, 'produces').map((result) => [result, call])));
    const ordered = new Set();
    const entered = new Set();
    const visit = (call) => {
      if (!call || entered.has(call)) return;
      entered.add(call);
      for (const input of targets(call.id, 'receiver', 'argument')) visit(producers.get(input));
      ordered.add(call);
    };
    chain.sort((a, b) => a.range.end_line - b.range.end_line || a.range.end_col - b.range.end_col).forEach(visit);
    for (const [at, call] of [...ordered].entries()) {
      keys.set(call.id, `call ${linkId(id, at, chain.length)}`);
      for (const result of targets(call.id, 'produces')) keys.set(result, `result ${linkId(id, at, chain.length)}`);
    }
  }

  // An anonymous class and a promoted parameter have no symbol of their own.
  for (const { source, target } of edges.filter(({ type }) => type === 'contains')) {
    const [parent, child] = [byId.get(source), byId.get(target)];
    if (!keys.has(source) && child.symbol && child.kind !== 'Value')
      keys.set(source, scopeOf(descriptorOf(child.symbol)));
    if (!keys.has(target) && child.kind === 'Argument')
      keys.set(target, `${descriptorOf(parent.symbol)}(${child.name})`);
  }
  for (const { id, fqn } of nodes) if (!keys.has(id)) keys.set(id, `unknown ${fqn}`);
  return keys;
}

function fieldsOf(node, type) {
  const { kind, name, fqn, file = null, symbol = '', documentation = [], value_kind, call_kind } = node;
  const range = rangeOf(node.range);
  return {
    kind,
    name,
    fqn,
    file,
    symbol: withoutVersion(symbol),
    range,
    // Where there is no enclosing range, the name's stands for it.
    extent: rangeOf(node.enclosing_range) ?? range,
    documentation,
    detail: value_kind ?? call_kind,
    type,
  };
}

function rangeOf(range) {
  return range ? [range.start_line, range.start_col, range.end_line, range.end_col] : null;
}

/** Each key has a list, since upstream repeats edges. The order is the file's. */
function edgesOf(rows, keys, bytes = (_file, _line, column) => column) {
  const edges = new Map();
  for (const { type, position, location, more_sites = [], expression, parameter, ...ends } of rows) {
    const [source, target] = [keys.get(ends.source), keys.get(ends.target)];
    const sites =
      location &&
      [[location.line, location.col], ...more_sites].map(([line, column]) => [
        line,
        bytes(location.file, line, column),
      ]);
    const edge = { type, source, target, position, file: location?.file, sites, expression, parameter };
    append(edges, edgeKey(edge), edge);
  }
  return edges;
}

export function edgeKey({ type, source, target, position }) {
  return `${source} -${type}${position === undefined ? '' : ` ${position}`}-> ${target}`;
}
