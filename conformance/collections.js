export { isDeepStrictEqual as same } from 'node:util';
export { append, groupBy } from '../dist/core/collections.js';

const MAX_QUOTED = 300;

/** Orders lists of numbers, such as positions, by their first two. */
export function byPosition(a, b) {
  return a[0] - b[0] || a[1] - b[1];
}

export function quote(value) {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
}
