import { plainFqn } from './evidence.js';

/** The keys that we add, by the key of the object that holds them. Any other key must be upstream's too. */
const ADDED = {
  answer: ['truncated', 'totals', 'meta'],
  target: ['id', 'kind', 'name'],
  definition: ['declaration', 'doc', 'members', 'extendsAll'],
  entry: ['id', 'folded', 'expression', 'write', 'instantiates'],
};
const TREES = new Set(['usedBy', 'uses', 'children', 'implementations']);
const NAMED_LISTS = new Set(['arguments', 'properties', 'methods', 'constructorDeps']);

/**
 * Lists how two answers differ, as `{type, path, key, theirs, mine, at}`. The type is `value`, `extra`, `missing` or
 * `order`. `at` holds the pairs of objects around it: `holder`, `entry` and that entry's `parent`.
 */
export function differences(upstream, ours, data) {
  const found = [];

  function objects(theirs, mine, role, path, outer) {
    const pair = { theirs, mine };
    const at = { ...outer, role, holder: pair, outer: outer.holder };
    if (role === 'entry') Object.assign(at, { entry: pair, parent: outer.entry });
    for (const key of new Set([...Object.keys(theirs), ...Object.keys(mine)])) {
      if (!(key in theirs) && ADDED[role]?.includes(key)) continue;
      const [a, b, here] = [theirs[key], mine[key], path ? `${path}.${key}` : key];
      if (TREES.has(key)) lists(a ?? [], b ?? [], 'entry', here, { side: key, ...at }, entryCost);
      else if (NAMED_LISTS.has(key)) lists(a ?? [], b ?? [], key, here, at, itemCost);
      else if (key === 'args') objects(a ?? {}, b ?? {}, key, here, at);
      else if (key === 'source_chain' && a?.length === 1 && b?.length === 1) objects(a[0], b[0], key, here, at);
      else if (isObject(a) && isObject(b)) objects(a, b, key === 'source_call' ? 'entry' : key, here, at);
      else if (JSON.stringify(a) !== JSON.stringify(b))
        found.push({ type: 'value', path: here, key, theirs: a, mine: b, at });
    }
  }

  function lists(theirs, mine, key, path, outer, cost) {
    const pairs = align(theirs, mine, (a, b) => cost(a, b, data));
    const at = { ...outer, list: { theirs, mine, pairs } };
    const pathOf = (item) => `${path}[${item.fqn ?? item.name ?? item.position}]`;
    for (const pair of pairs) objects(pair.theirs, pair.mine, key, pathOf(pair.theirs), at);
    for (const item of theirs.filter((item) => !pairs.some((pair) => pair.theirs === item)))
      found.push({ type: 'missing', path: pathOf(item), key, theirs: item, at });
    for (const item of mine.filter((item) => !pairs.some((pair) => pair.mine === item)))
      found.push({ type: 'extra', path: pathOf(item), key, mine: item, at });
    for (const [index, first] of pairs.entries())
      for (const second of pairs.slice(index + 1))
        if (mine.indexOf(first.mine) > mine.indexOf(second.mine)) {
          const names = [first, second].map((pair) => pair.theirs.fqn ?? pair.theirs.name);
          found.push({ type: 'order', path, key, theirs: names, mine: names.toReversed(), first, second, at });
        }
  }

  objects(upstream, ours, 'answer', '', {});
  return found;
}

/** Pairs the items, cheapest first, and gives the pairs in upstream's order. */
function align(theirs, mine, cost) {
  const candidates = theirs
    .flatMap((a) => mine.map((b) => ({ theirs: a, mine: b, cost: cost(a, b) })))
    .filter((candidate) => Number.isFinite(candidate.cost))
    .sort((a, b) => a.cost - b.cost);
  const taken = new Set();
  const pairs = candidates.filter(
    (pair) => !taken.has(pair.theirs) && !taken.has(pair.mine) && taken.add(pair.theirs).add(pair.mine),
  );
  return pairs.sort((a, b) => theirs.indexOf(a.theirs) - theirs.indexOf(b.theirs));
}

function entryCost(theirs, mine, data) {
  const isSame = plainFqn(theirs.fqn) === mine.fqn || data.isBareName(theirs, mine);
  if (
    !(isSame || data.isAnonymous(theirs.fqn, mine.fqn)) ||
    theirs.file !== mine.file ||
    theirs.entry_type !== mine.entry_type
  )
    return Number.POSITIVE_INFINITY;
  const sameType = theirs.refType === mine.refType && theirs.callee === mine.callee;
  // Where a line may be one too high, that is the likelier pair.
  return (sameType ? 0 : 1000) + Math.abs((theirs.line ?? 0) - (mine.line ?? 0) - (theirs.entry_type ? 0.75 : 0.5));
}

function itemCost(theirs, mine) {
  return ('name' in theirs ? theirs.name === mine.name : theirs.position === mine.position)
    ? 0
    : Number.POSITIVE_INFINITY;
}

function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
