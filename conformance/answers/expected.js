import { byPosition } from '../collections.js';
import { isContainer, ownersJson, resolveJson, treeJson } from './shapes.js';

/**
 * The answer that a graph should give once the queries' own faults are mended: breadth first, every parent, the
 * earliest reference, and siblings in order of place. It shares no code with `src/query`.
 */
export function expected(model, target, query) {
  const { command, limit } = query;
  if (command === 'resolve') return resolveJson(target);
  if (command === 'owners') return ownersJson(model, target);
  const isUse = command === 'usages' || command === 'deps';
  const seen = new Set([target]);
  const entries = [];
  for (let depth = 1, level = [target]; depth <= query.depth; depth++) {
    const found = [];
    for (const parent of level) {
      for (const entry of (isUse ? uses : relatives)(model, parent, query)) {
        if (seen.has(entry.node)) continue;
        seen.add(entry.node);
        found.push({ ...entry, depth, parent });
      }
    }
    if (isUse) found.sort(byPlace);
    entries.push(...found);
    level = found.map(({ node }) => node);
  }
  return treeJson(target, query, entries.slice(0, limit), entries.length);
}

function uses(model, node, { command }) {
  // What an anonymous class uses, the method around it uses.
  const holders = isContainer(node) || command === 'deps' ? [node, ...model.inside(node)] : [node];
  return holders
    .flatMap((holder) => model.links(holder, command === 'usages' ? 'in' : 'out', 'uses'))
    .sort((a, b) => byPosition(a.sites[0], b.sites[0]))
    .map(({ node, file, sites }) => ({ node, file, line: sites[0][0] + 1 }));
}

function relatives(model, node, { command, direction }) {
  const types = command === 'inherit' ? ['extends', 'implements'] : ['overrides'];
  const links = types.flatMap((type) => model.links(node, direction === 'up' ? 'out' : 'in', type).toSorted(byPlace));
  return links.map((link) => ({ node: link.node }));
}

/** By file and position, with externals last. */
function byPlace({ node: a }, { node: b }) {
  const text = (x, y) => (x < y ? -1 : Number(x > y));
  return (
    Number(a.file === null) - Number(b.file === null) ||
    text(a.file, b.file) ||
    byPosition(a.range ?? [-1, 0], b.range ?? [-1, 0]) ||
    text(a.fqn, b.fqn)
  );
}
