import { percent } from '../support/numbers.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';

/** CodeGraph's CLI takes up to a second an answer, so it gets a sample. */
const SAMPLE = 40;

/** Compares by calling file, which does not depend on what either tool counts as a site or a caller. */
export async function reportPeerRecall(report, results) {
  const filesOf = (sites) => new Set(sites.map(({ file }) => file));
  const rows = [];
  for (const { name, targets, peer } of results) {
    step(`Asking CodeGraph about ${name}`);
    const sample = shuffled(targets.filter(({ sites }) => sites.length > 0)).slice(0, SAMPLE);
    const pairs = [];
    for (const target of sample) {
      const [ours, theirs] = [filesOf(target.found), await peer.callingFiles(target)];
      for (const file of filesOf(target.sites)) pairs.push({ ours: ours.has(file), theirs: theirs.has(file) });
    }
    const recall = (tool) => percent(pairs.filter((pair) => pair[tool]).length / pairs.length);
    rows.push({
      Corpus: name,
      Targets: sample.length,
      'Calling files': pairs.length,
      Lodegraph: recall('ours'),
      CodeGraph: recall('theirs'),
    });
  }
  report.section(
    'Recall of calling files, beside CodeGraph',
    "A seeded sample of called targets. CodeGraph is given the target's name and file and no limit, and is credited " +
      'with every file that it lists, even for an import or a namesake. Its wrong answers are not counted.',
  );
  report.table(rows);
}
