export { isDeepStrictEqual as same } from 'node:util';

export function append(groups, key, item) {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** Orders lists of numbers, such as positions, by their first two. */
export function byPosition(a, b) {
  return a[0] - b[0] || a[1] - b[1];
}

export function quote(value) {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}
