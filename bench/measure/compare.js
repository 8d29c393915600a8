import { groupBy } from '../../dist/core/collections.js';

/** Compares one target's call sites as multisets of file and line. `matched` pairs the oracle's site with ours. */
export function compareSites(expected, found) {
  const lineOf = ({ file, line }) => `${file}:${line}`;
  const left = groupBy(found, lineOf);
  const matched = [];
  const pair = (fits) => (site) => {
    const candidates = left.get(lineOf(site)) ?? [];
    const at = candidates.findIndex((candidate) => fits(site, candidate));
    if (at >= 0) matched.push([site, ...candidates.splice(at, 1)]);
    return at < 0;
  };
  // Columns pair first, so that what is left over on a crowded line is the site that really differs.
  const missing = expected.filter(pair((a, b) => a.column === b.column)).filter(pair(() => true));
  return { matched, missing, extra: [...left.values()].flat() };
}

/** How our caller stands to the declarations around the oracle's site: `same`, `outer`, `inside` or `other`. */
export function callerRelation({ line, scopes }, caller) {
  const at = scopes.findIndex(({ name, lines }) => name === caller.name && lines.includes(caller.line));
  const depth = caller.kind === 'File' ? scopes.length : at;
  if (depth >= 0) return depth === 0 ? 'same' : 'outer';
  const holds = ({ startLine, endLine }, inner) => startLine <= inner && inner <= endLine;
  return holds(caller, line) && (scopes.length === 0 || holds(scopes[0], caller.line)) ? 'inside' : 'other';
}
