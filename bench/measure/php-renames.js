import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { withEdits } from '../../dist/core/edits.js';
import { askSot } from '../../dist/server/graphql/sot.js';
import { LODE, temporaryFolder } from '../support/paths.js';
import { output } from '../support/programs.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';

const EACH = { Class: 5, Method: 7, Property: 3, Const: 2, Argument: 3 };
const RENAME = `query ($symbol: String!, $name: String!) {
  rename(symbol: $symbol, name: $name) { edits { file line column length text } files { file movedTo } meta { complete } }
}`;

/**
 * Writes 20 seeded renames that are marked complete into a copy of a checkout, and runs that before and after. Its
 * `lode-run.php` runs its tests with PHPUnit.
 */
export async function reportPhpRenames(report, root) {
  const [copy, sot] = ['project', 'sot.json'].map((name) => path.join(temporaryFolder(), name));
  cpSync(root, copy, { recursive: true, filter: (file) => path.basename(file) !== '.git' });
  output(root, process.execPath, LODE, 'map', '.', '--sources', '-o', sot);
  const nodes = shuffled(
    JSON.parse(readFileSync(sot, 'utf8')).nodes.filter(({ kind, file }) => kind in EACH && file?.startsWith('src/')),
  );
  const [written, counts] = [[], { Refused: 0, 'In doubt': 0 }];
  const taken = new Set();
  step('Renaming');
  for (const { id, kind } of nodes) {
    if (written.filter((each) => each.kind === kind).length === EACH[kind]) continue;
    const { data, errors } = await askSot(sot, RENAME, { symbol: id, name: `Renamed${written.length}` });
    const places = data?.rename.edits.map(({ file, line, column }) => `${file}:${line}:${column}`);
    if (errors) counts.Refused++;
    else if (!data.rename.meta.complete) counts['In doubt']++;
    else if (places.length > 1 && !places.some((place) => taken.has(place))) {
      for (const place of places) taken.add(place);
      written.push({ kind, ...data.rename });
    }
  }
  const run = () =>
    spawnSync('php', ['lode-run.php'], { cwd: copy, encoding: 'utf8', maxBuffer: 2 ** 28 })
      .stdout.trim()
      .split('\n')
      .at(-1);
  const Before = run();
  for (const [file, edits] of groupBy(
    written.flatMap(({ edits }) => edits),
    ({ file }) => path.join(copy, file),
  ))
    writeFileSync(
      file,
      withEdits(
        readFileSync(file, 'utf8'),
        edits.toSorted((a, b) => a.line - b.line || a.column - b.column),
      ),
    );
  for (const { file, movedTo } of written.flatMap(({ files }) => files))
    if (movedTo) renameSync(path.join(copy, file), path.join(copy, movedTo));
  const After = run();
  report.target(
    'PHP: renames change no test',
    After,
    After === Before && /\d+ assertions|Assertions: \d+/.test(Before),
  );
  report.section('Renames in PHP', 'All are written at once, and the tests are run before and after.');
  report.table([
    { Project: path.basename(root), Written: written.length, Edits: taken.size, ...counts, Before, After },
  ]);
}
