import path from 'node:path';
import { copyOf, Editor } from '../setup/editor.js';
import { count, milliseconds, percent, percentile, seconds, times } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { output } from '../support/programs.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';
import { CALLERS } from './latency.js';

const EDITS = 1000;
const GROWTH = 2;
const SLOWDOWN = 1.5;
const QUERIES = 200;
const WARM_UP_ROUNDS = 5;
const WORKTREE_EDITS = 5;
const WORKTREE_SHARE = 0.05;

/** What many snapshots cost in space and in the time of a query. */
export async function reportGrowth(report, service, { name, root: original }) {
  step(`Editing ${name} ${count(EDITS)} times`);
  // The twin stays as it was, so that "before" is timed on the same warm JVM, in turns with "after".
  const [root, twin] = [copyOf(original), copyOf(original)];
  const [{ graph, project }, untouched] = [await service.index(root), await service.index(twin)];
  const before = await service.stored(project, 'local');
  const editor = new Editor([root]);
  const waits = [];
  let last;
  for (let edit = 0; edit < EDITS; edit++) {
    editor.body();
    const started = performance.now();
    ({ index: last } = await graph.ask('mutation ($root: String!) { index(path: $root) { snapshot { snapshot } } }', {
      root,
    }));
    waits.push(performance.now() - started);
  }
  if (last.snapshot.snapshot !== EDITS + 1) throw new Error('An edit made no snapshot.');
  const after = await service.stored(project, 'local');

  const functions = await untouched.graph.symbols(['Function', 'Method'], 'id');
  const symbols = shuffled(functions.map(({ id }) => id)).slice(0, QUERIES);
  const views = [untouched.graph, graph.at(1), graph];
  const timings = views.map(() => []);
  for (let round = 0; round <= WARM_UP_ROUNDS; round++)
    for (const symbol of symbols)
      for (const [at, view] of views.entries()) {
        const [taken] = await view.time(CALLERS, [symbol]);
        if (round === WARM_UP_ROUNDS) timings[at].push(taken);
      }
  const [unedited, first, newest] = timings.map((each) => percentile(each, 50));

  report.section(
    'Many snapshots',
    `${count(EDITS)} body edits of ${name}, a snapshot each. Everything in the database is counted. Over GraphQL, the last 100 took ${milliseconds(percentile(waits.slice(-100), 50))} each at the median.`,
  );
  report.table([
    { '': 'Nodes', Before: count(before.nodes), After: count(after.nodes), Ratio: times(after.nodes / before.nodes) },
    { '': 'Edges', Before: count(before.edges), After: count(after.edges), Ratio: times(after.edges / before.edges) },
    ...Object.entries({ first, last: newest }).map(([which, median]) => ({
      '': `Callers at the ${which} snapshot`,
      Before: milliseconds(unedited),
      After: milliseconds(median),
      Ratio: times(median / unedited),
    })),
  ]);
  const growth = Math.max(after.nodes / before.nodes, after.edges / before.edges);
  const slowdown = Math.max(first, newest) / unedited;
  report.target(
    `${name}: nodes and edges at most ${GROWTH}× after ${count(EDITS)} edits`,
    times(growth),
    growth <= GROWTH,
  );
  report.target(`${name}: a query at either end at most ${SLOWDOWN}× as long`, times(slowdown), slowdown <= SLOWDOWN);
}

/** What a worktree costs beside its main checkout. */
export async function reportWorktree(report, service, { name, root: original }) {
  step(`Indexing a worktree of ${name}`);
  const root = copyOf(original);
  const main = await service.index(root);
  const branch = path.join(temporaryFolder(), 'branch');
  output(root, 'git', 'worktree', 'add', '-q', branch);
  const editor = new Editor([branch]);
  for (let edit = 0; edit < WORKTREE_EDITS; edit++) editor.body();
  const own = await service.lode(branch, 'index');
  const [base, overlay] = await Promise.all(
    [main, own].map(({ project, dataset }) => service.stored(project, dataset)),
  );
  const facts = ({ nodes, edges }) => nodes + edges;
  const share = (facts(overlay) + own.closed) / facts(base);

  report.section(
    'A worktree',
    `Of ${name}, with ${WORKTREE_EDITS} edited bodies and no \`node_modules\`. Its share counts the facts that it hides too.`,
  );
  report.table([
    {
      '': 'Main checkout',
      Facts: count(facts(base)),
      Hidden: '',
      'Files extracted': main.extracted,
      'First index': seconds(main.seconds),
    },
    {
      '': 'Worktree',
      Facts: count(facts(overlay)),
      Hidden: count(own.closed),
      'Files extracted': own.extracted,
      'First index': seconds(own.seconds),
    },
  ]);
  report.target(
    `${name}: a worktree stores under ${percent(WORKTREE_SHARE)} of the facts`,
    percent(share),
    share < WORKTREE_SHARE,
  );
}
