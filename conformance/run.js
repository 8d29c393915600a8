import { statSync } from 'node:fs';
import path from 'node:path';
import { append } from './collections.js';
import { checkDataSet } from './data-set.js';
import { dataSetsIn } from './files.js';
import { headLine, rowLines, shareOf } from './report.js';

const REQUIRED = 0.99;
const QUERIES = ['resolve', 'usages', 'deps', 'context', 'owners', 'inherit', 'overrides'];

const verbose = process.argv.includes('--verbose');
const [root, ...rest] = process.argv.slice(2).filter((word) => word !== '--verbose');
const isFolder = root !== undefined && statSync(root, { throwIfNoEntry: false })?.isDirectory();
const folders = isFolder && rest.length === 0 ? dataSetsIn(root) : [];
if (folders.length === 0) {
  console.error(
    'Usage: node conformance/run.js <folder> [--verbose]\nThe folder, or one under it, must hold an index.json.',
  );
  process.exit(2);
}

const all = new Map();
for (const folder of folders) {
  const rows = await checkDataSet(folder);
  const name = path.relative(root, folder) || path.basename(path.resolve(root));
  const lines = rows.flatMap(([title, results]) => rowLines(title, results, verbose));
  console.log(rows.length > 0 ? [headLine(name), ...lines, ''].join('\n') : `${name}: nothing to compare it with\n`);
  for (const [title, results] of rows) for (const result of results) append(all, title, result);
}
console.log([headLine('All'), ...[...all].map(([title, results]) => rowLines(title, results)[0]), ''].join('\n'));

// Each has its own bar, so that tens of thousands of edges cannot outweigh the answers.
const bars = [
  ['Answers', QUERIES, REQUIRED],
  ['Nodes and edges', ['nodes', 'edges'], REQUIRED],
  ['Forms and real CLI', ['forms', 'real CLI'], 1],
];
for (const [name, titles, required] of bars) {
  const results = titles.flatMap((title) => all.get(title) ?? []);
  if (results.length === 0) continue;
  const share = shareOf(results);
  const percent = (Math.floor(share * 10_000) / 100).toFixed(2);
  console.log(`${name}: ${percent}% of ${results.length} agree or are explained (${required * 100}% must)`);
  if (share < required) process.exitCode = 1;
}
