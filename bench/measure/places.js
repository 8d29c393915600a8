import { existsSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { REPOSITORIES } from '../search/repositories.js';
import { judged, trialsOf } from '../search/trials.js';
import { percentile, sum } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { output } from '../support/programs.js';
import { seeded } from '../support/random.js';

const TARGET = 1.15;
const RESAMPLES = 2000;
const SETS = {
  parent: 'Commits, at the parent',
  later: 'Commits, at one older snapshot',
  features: 'Features, model-labelled',
};

/** Thirty hits seldom lie in fewer than ten files. */
const SEARCH = `query ($text: String!, $mode: SearchMode!) {
  search(text: $text, mode: $mode, limit: 30) { mode items { type id file } meta { gaps { message } } }
}`;

/** Holds search to BM25 in finding the place of a task. `folder` has clones, with history, of any of the `REPOSITORIES`. */
export async function reportPlaces(report, service, folder) {
  const results = [];
  for (const name of Object.keys(REPOSITORIES).filter((each) => existsSync(path.join(folder, each)))) {
    const root = path.join(temporaryFolder(), name);
    output(folder, 'git', 'clone', '--quiet', '--shared', '--no-checkout', name, root);
    for await (const trial of trialsOf(service, name, root)) results.push(await asked(service.graphOf(trial), trial));
  }
  if (results.length === 0) throw new Error(`${folder} has no clone named ${Object.keys(REPOSITORIES).join(' or ')}.`);
  for (const [isTuned, some] of groupBy(results, ({ repository }) => REPOSITORIES[repository].tuned))
    reportResults(report, some, isTuned);
}

/** Adds the reciprocal ranks of search by default, and by text, which is how it ranks when the model is off. */
export async function asked(graph, trial) {
  const ranksBy = async (mode) => {
    const { search } = await graph.ask(SEARCH, { text: trial.text, mode });
    if (search.mode !== mode) throw new Error(search.meta.gaps[0].message);
    // A commit takes a place, and is never the right one.
    const files = search.items.map(({ type, id, file }) => (type === 'commit' ? id : file));
    const ids = search.items.map(({ id }) => id);
    return judged(trial, files, ids);
  };
  return { ...trial, withModel: await ranksBy('HYBRID'), withoutModel: await ranksBy('TEXT') };
}

export function reportResults(report, results, isTuned) {
  const names = [...new Set(results.map(({ repository }) => repository))].join(', ');
  report.section(
    `The place of a task, ${isTuned ? 'tuned' : 'not tuned'} on ${names}`,
    'MRR@10. A gain is over the better BM25, with its 95% bootstrap interval.',
  );
  const rows = [];
  for (const [set, title] of Object.entries(SETS))
    for (const level of ['file', 'declaration']) {
      // A commit may change nothing but imports, or add whole declarations.
      const some = results.filter((each) => each.set === set && (level === 'file' || each.ids.length > 0));
      const mrr = (ranking) => sum(some, (each) => each[ranking][level]) / some.length;
      const baseline = mrr('overAll') > mrr('overCode') ? 'overAll' : 'overCode';
      const cell = (ranking) =>
        `${mrr(ranking).toFixed(3)}, ${gainOf(some.map((each) => [each[ranking][level], each[baseline][level]]))}`;
      rows.push({
        Questions: title,
        By: level,
        Count: some.length,
        BM25: mrr('overAll').toFixed(3),
        'BM25, code alone': mrr('overCode').toFixed(3),
        Search: cell('withModel'),
        'Model off': cell('withoutModel'),
      });
      const isMet = mrr('withModel') >= TARGET * mrr(baseline);
      if (!isTuned) report.target(`${title}, by ${level}: MRR@10 15% above BM25`, cell('withModel'), isMet);
    }
  report.table(rows);
}

/** How far the first of each pair exceeds the second, on the whole and when the pairs are drawn again. */
function gainOf(pairs) {
  const random = seeded();
  const gain = (some) => sum(some, ([ours]) => ours) / sum(some, ([, theirs]) => theirs) - 1;
  const drawn = Array.from({ length: RESAMPLES }, () =>
    gain(pairs.map(() => pairs[Math.floor(random() * pairs.length)])),
  );
  const signed = (share) => `${share < 0 ? '' : '+'}${Math.round(100 * share)}`;
  return `${signed(gain(pairs))}% (${signed(percentile(drawn, 2.5))} to ${signed(percentile(drawn, 97.5))})`;
}
