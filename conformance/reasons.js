/** Why two results may differ. A number is an upstream fault, and docs/reference/kloc.md describes each. */
const REASONS = {
  1: 'mixed line bases',
  2: 'records that share an id collapse',
  3: 'self-assignments and repeated edges',
  4: 'nodes without a parent',
  5: 'overrides of every ancestor',
  6: 'only the first parent',
  7: 'enums, functions, anonymous classes, promoted parameters',
  8: 'stray dot in function fqns',
  9: 'lookup ignores the class',
  10: 'externals, unions and constructors are lost',
  11: 'ids that depend on hashes and places',
  12: 'depth-first traversal',
  13: 'uses by line, once a pair',
  14: 'usages paired with the wrong call',
  15: 'ignored flags',
  16: 'invented ranges and labels of Calls and Values',
  17: 'doc comments keep the indexer’s markup',
  18: 'inherited members are not followed',
  limit: 'text is cut at 1,000 characters (our limit, not a fault)',
};

/** The rules of `context` write `fault 1`, and have some names of their own. */
export function titleOf(reason) {
  const key = reason.replace(/^fault /, '');
  if (!Object.hasOwn(REASONS, key)) return reason;
  return `${/^\d/.test(key) ? 'fault ' : ''}${key}: ${REASONS[key]}`;
}
