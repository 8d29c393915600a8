/** Mulberry32, so that a failing seed fails again. */
export function seeded(seed) {
  let state = seed;
  function below(limit) {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit);
  }
  return { below, pick: (items) => items[below(items.length)] };
}

export function times(count, make) {
  return Array.from({ length: count }, (_, at) => make(at));
}
