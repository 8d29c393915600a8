import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { openSot } from '../../dist/extract/kloc/open.js';
import { prepare } from '../setup/corpora.js';
import { count, percentile } from '../support/numbers.js';
import { madeOnce, temporaryFolder } from '../support/paths.js';
import { step } from '../support/report.js';
import { PROJECTS } from './projects.js';
import { compareWithTrace } from './ran.js';

const MAX_MEDIAN_PLACES = 3;

/** Is `complete` true, and is it common? Two oracles say so that owe nothing to an indexer. */
export async function reportTruth(report, service) {
  // It loads the oracle's compiler, which is installed by now.
  const { compareWithGrep } = await import('./grep.js');
  const results = [];
  for (const project of PROJECTS.map(prepare)) {
    step(`Checking the answers about ${project.name}`);
    const { graph } = await service.index(project.root, ...(project.flags ?? []));
    const sot = path.join(temporaryFolder(), 'sot.json');
    await service.lode(project.root, 'export', '--output', sot);
    const ran = project.trace && (await compareWithTrace(graph, traceOf(project)));
    results.push({ ...project, ran, grep: await compareWithGrep(project.root, graph, (await openSot(sot)).reader) });
  }
  reportRuns(
    report,
    results.filter(({ ran }) => ran),
  );
  reportHits(report, results);
}

function traceOf({ name, version, root, trace }) {
  const folder = madeOnce(path.join('traces', `${name}-${version}`), (draft) =>
    writeFileSync(path.join(draft, 'calls.json'), JSON.stringify(trace(root))),
  );
  return JSON.parse(readFileSync(path.join(folder, 'calls.json'), 'utf8'));
}

function reportRuns(report, results) {
  report.section('What really ran');
  const rows = results.map(({ name, ran }) => ({
    Project: name,
    'Functions that ran': count(ran.ran),
    'Complete `callers`': count(ran.complete),
    'Of those, wrong': ran.wrongCallers.length,
    'Complete lists of tests': ran.completeImpacts,
    'Of those, short': ran.wrongImpacts.length,
  }));
  report.table(rows, 'ran');
  for (const { name, ran } of results) {
    const wrong = [...ran.wrongCallers, ...ran.wrongImpacts];
    if (wrong.length > 0) report.text(wrong.map((each) => `- ${each}`).join('\n'));
    report.target(`No complete answer about ${name} is wrong`, wrong.length, wrong.length === 0);
  }
}

function reportHits(report, results) {
  report.section('Against `git grep -w`');
  const rows = results.map(({ name, language, grep: { counts, unaccounted, asked, doubts } }) => {
    const [share, median] = [doubts.length / asked, percentile(doubts, 50) ?? 0];
    const most = language === 'Python' ? 1 / 3 : 1 / 5;
    if (unaccounted.length > 0) report.text(unaccounted.map((each) => `- ${each}`).join('\n'));
    report.target(`Every hit in ${name} is accounted for`, `${unaccounted.length} left`, unaccounted.length === 0);
    report.target(
      `At most ${Math.round(most * 100)}% of answers in ${name} are incomplete`,
      `${doubts.length} of ${asked}`,
      share <= most,
    );
    report.target(`Their median has at most ${MAX_MEDIAN_PLACES} places`, median, median <= MAX_MEDIAN_PLACES);
    const bold = (text, isMet) => (isMet ? text : `**${text}**`);
    return {
      Project: `${name} (${language})`,
      Listed: count(counts.listed),
      Possible: count(counts.possible),
      'Another symbol': count(counts.namesake),
      Keys: count(counts.keys),
      Prose: count(counts.words),
      'Left, answer incomplete': count(counts.incomplete),
      'Left, answer complete': bold(count(unaccounted.length), unaccounted.length === 0),
      'Incomplete `callers`': bold(`${Math.round(share * 100)}%`, share <= most),
      'Their median places': bold(median, median <= MAX_MEDIAN_PLACES),
    };
  });
  report.table(rows, 'grep');
}
