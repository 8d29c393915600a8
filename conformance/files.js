import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';

/** Every folder at or under `root` that has an index.json, in order of path. */
export function dataSetsIn(root) {
  const folders = readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => path.join(root, name));
  return [...(find(root, 'index.json') ? [root] : []), ...folders.sort().flatMap(dataSetsIn)];
}

/** A file, plain or gzipped. */
export function find(folder, name) {
  return [name, `${name}.gz`].map((each) => path.join(folder, each)).find(existsSync);
}

export function readBytes(file) {
  const bytes = readFileSync(file);
  return file.endsWith('.gz') ? gunzipSync(bytes) : bytes;
}

export function readJson(file) {
  return JSON.parse(readBytes(file).toString());
}

export function readJsonLines(file) {
  const lines = readBytes(file).toString().split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => JSON.parse(line));
}
