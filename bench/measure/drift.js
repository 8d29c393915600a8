import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { copyOf, Editor } from '../setup/editor.js';
import { percentile } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { step } from '../support/report.js';

const EDITS = 100;

/** Holds the snapshot after each of many edits to a clean `map`, and at the end every snapshot to what it was. */
export async function reportDrift(report, service, { name, root: original }) {
  const root = copyOf(original);
  const editor = new Editor([root]);
  const folder = temporaryFolder();
  async function written(command, ...args) {
    const file = path.join(folder, `${command}.json`);
    await service.lode(root, command, ...args, '--sources', '-o', file);
    return hash('sha256', readFileSync(file));
  }

  await service.index(root);
  const past = new Map([[1, await written('export')]]);
  const edits = [];
  while (edits.length < EDITS) {
    const { kind, file } = editor.any();
    step(`Edit ${edits.length + 1} of ${EDITS} of ${name}: ${kind} in ${file}`);
    const { snapshot, extracted } = await service.lode(root, 'index');
    const [stored, clean] = await Promise.all([written('export'), written('map', '.')]);
    if (!past.has(snapshot)) past.set(snapshot, stored);
    if (stored !== clean) step('It differs from a clean index');
    edits.push({ kind, extracted, isEqual: stored === clean });
  }
  step(`Exporting the ${past.size} snapshots again`);
  let unchanged = 0;
  for (const [snapshot, digest] of past)
    if ((await written('export', '--at', String(snapshot))) === digest) unchanged++;

  const equal = (some) => `${some.filter(({ isEqual }) => isEqual).length} of ${some.length}`;
  report.section(
    'Drift',
    `${EDITS} seeded edits of ${name}, one on top of the other. After each, \`export\` is compared with \`map\`, byte for byte.`,
  );
  report.table(
    [...groupBy(edits, ({ kind }) => kind)].sort().map(([kind, some]) => ({
      Edit: kind,
      Equal: equal(some),
      'Files extracted, median': percentile(
        some.map(({ extracted }) => extracted),
        50,
      ),
    })),
  );
  report.target(
    `${name}: export equals map after each edit`,
    equal(edits),
    edits.every(({ isEqual }) => isEqual),
  );
  report.target(`${name}: older snapshots export as they did`, `${unchanged} of ${past.size}`, unchanged === past.size);
}
