import { hash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { readIndexFile } from '../dist/extract/formats/read.js';
import { writeSot } from '../dist/extract/kloc/own/write.js';
import { mapFiles } from '../dist/extract/scip/map.js';
import { same } from './collections.js';
import { find, readBytes } from './files.js';

const FORMS = ['index.json', 'index.scip', 'v3/index.scip', 'v3/index.kloc'];
/** Unpacking and packing a bigger file takes longer than all the rest. */
const MAX_REPACKED = 50e6;

/**
 * Maps every form of a data set's index, plain and gzipped, and requires the same bytes. A form that comes from
 * another run of the indexer may hold other text: then that text must be all that differs, and it is counted.
 */
export async function checkForms(folder) {
  const scratch = mkdtempSync(path.join(tmpdir(), 'lode-conformance-'));
  try {
    const results = [];
    const base = await read(find(folder, FORMS[0]));
    const digests = new Map();
    const wanted = (index) => {
      const { calls } = index;
      if (!digests.has(!calls)) digests.set(!calls, digestOf({ ...base, calls: calls && base.calls }));
      return digests.get(!calls);
    };
    for (const name of FORMS) {
      const file = find(folder, name);
      if (!file) continue;
      for (const [label, given, calls] of [[path.relative(folder, file), file], ...repacked(name, file, scratch)]) {
        if (given === find(folder, FORMS[0])) continue;
        const index = await read(given, calls);
        const title = index.calls ? label : `${label}, without calls`;
        results.push({ title, ...judge(index, base, wanted(index)) });
      }
    }
    return results;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function judge(index, base, wanted) {
  if (digestOf(index) === wanted) return { faults: [], unexplained: [] };
  const changed = takeTexts(index, base);
  return changed > 0 && digestOf(index) === wanted
    ? { faults: [`the data differs, in ${changed} printed declarations or expressions`], unexplained: [] }
    : { faults: [], unexplained: ['its graph differs from that of index.json'] };
}

/** Gives an index the other's texts where only a name's leading backslash sets them apart, and counts those. */
function takeTexts(index, other) {
  let changed = 0;
  const take = (holder, from, key) => {
    const bare = (text) => JSON.stringify(text)?.replaceAll('\\\\', '');
    if (!from || same(holder[key], from[key]) || bare(holder[key]) !== bare(from[key])) return;
    holder[key] = from[key];
    changed++;
  };
  const documents = new Map(other.documents.map((document) => [document.path, document]));
  for (const { path: file, symbols } of index.documents)
    for (const [at, symbol] of symbols.entries()) take(symbol, documents.get(file)?.symbols[at], 'documentation');
  for (const [at, call] of (index.calls?.calls ?? []).entries())
    for (const [position, argument] of call.arguments.entries())
      take(argument, other.calls?.calls[at]?.arguments[position], 'expression');
  return changed;
}

/** A gzipped copy of a plain file, or the reverse, as `[label, file, calls]`. */
function repacked(name, file, scratch) {
  const bytes = readBytes(file);
  if (bytes.length > MAX_REPACKED) return [];
  const isPacked = file.endsWith('.gz');
  const copy = path.join(scratch, 'copy');
  writeFileSync(copy, isPacked ? bytes : gzipSync(bytes));
  const calls = name.endsWith('.scip') ? find(path.dirname(file), 'calls.json') : undefined;
  return [[`${name} ${isPacked ? 'unpacked' : 'gzipped'}`, copy, calls]];
}

/** Sources lie beside some forms only, and are no part of the index. */
async function read(file, calls) {
  const { index } = await readIndexFile(file, { calls });
  return { ...index, documents: index.documents.map(({ text: _, ...document }) => document) };
}

function digestOf(index) {
  const files = [];
  const mapping = mapFiles(index);
  let next = mapping.next();
  for (; !next.done; next = mapping.next()) files.push(next.value);
  return hash('sha256', [...writeSot({ files, ...next.value }, { sources: false })].join(''));
}
