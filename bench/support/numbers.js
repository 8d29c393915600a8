/** By nearest rank. */
export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

export function sum(items, of) {
  return items.reduce((total, item) => total + of(item), 0);
}

export const count = (value) => value.toLocaleString('en-US');
export const seconds = (value) => `${value.toFixed(1)} s`;
export const exactSeconds = (value) => `${value.toFixed(2)} s`;
export const milliseconds = (value) => `${value.toFixed(value < 1 ? 3 : 1)} ms`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;
export const gigabytes = (bytes) => `${(bytes / 1e9).toFixed(2)} GB`;
export const times = (ratio) => `${ratio.toFixed(2)}×`;
/** Rounds down, so that only a perfect score reads 100%. */
export const percent = (share) => `${(Math.floor(share * 10_000) / 100).toFixed(2)}%`;
