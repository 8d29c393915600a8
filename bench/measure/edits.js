import { setTimeout as sleep } from 'node:timers/promises';
import { copyOf, Editor } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { count, percentile, seconds, times } from '../support/numbers.js';
import { step } from '../support/report.js';

const SYNC_RATIO = 0.25;
const WATCH_MS = 300;
const WARM_UP = 10;
const BODY_EDITS = 15;
const WATCHED_EDITS = 30;
const SIGNATURE_EDITS = 10;
const POLL_MS = 20;
/** Between edits, for the work that follows one to end. */
const PAUSE_MS = 300;

/** Times what follows an edit, by command and under a watch. */
export async function reportEdits(report, service, corpora) {
  const rows = [];
  for (const { name, root: original } of corpora) {
    step(`Editing ${name}`);
    const [root, peer] = [copyOf(original), new Peer(original)];
    const editor = new Editor([root, peer.root]);
    await peer.index();
    const cold = await service.index(root);
    const after = (edit) => async () => {
      editor[edit]();
      const result = await service.lode(root, 'index');
      if (!result.changed) throw new Error(`An edit of ${name} made no snapshot.`);
      return result;
    };

    const [first] = await repeated(WARM_UP, after('body'));
    await peer.sync();
    const bodies = await repeated(BODY_EDITS, async () => [(await after('body')()).seconds, await peer.sync()]);
    const [ours, theirs] = [0, 1].map((at) =>
      percentile(
        bodies.map((pair) => pair[at]),
        50,
      ),
    );

    await service.lode(root, 'index', '--watch');
    const watched = await repeated(WATCHED_EDITS, () => timeUntilQueryable(cold.graph, editor));
    await service.lode(root, 'index', '--no-watch');

    const signatures = await repeated(SIGNATURE_EDITS, after('signature'));
    const of = (key, percent) =>
      percentile(
        signatures.map((each) => each[key]),
        percent,
      );
    const wait = (percent) => `${Math.round(percentile(watched, percent))} ms`;
    rows.push({
      Corpus: name,
      'First edit': short(first.seconds),
      'Body, `lode index`': short(ours),
      '`codegraph sync`': short(theirs),
      Ratio: times(ours / theirs),
      'Body, watched': `${wait(50)}, p90 ${wait(90)}`,
      Signature: `${short(of('seconds', 50))}, at most ${short(of('seconds', 100))}`,
      'Its files': `${count(of('extracted', 50))}, at most ${count(of('extracted', 100))}`,
      Cold: seconds(cold.seconds),
    });
    report.target(
      `${name}: \`lode index\` after a body edit at most ${SYNC_RATIO}× \`codegraph sync\``,
      times(ours / theirs),
      ours / theirs <= SYNC_RATIO,
    );
    report.target(
      `${name}: a watched body edit queryable within ${WATCH_MS} ms at the median`,
      wait(50),
      percentile(watched, 50) <= WATCH_MS,
    );
    report.target(
      `${name}: no signature edit takes longer than a cold index`,
      short(of('seconds', 100)),
      of('seconds', 100) <= cold.seconds,
    );
  }
  report.section(
    'After an edit',
    `Medians of whole commands. A body edit adds a line with a call to a function, and a signature edit a parameter. After ${WARM_UP} ` +
      `edits of warm-up: ${BODY_EDITS} bodies, each synced by both tools; ${WATCHED_EDITS} under a watch, timed from the save until a ` +
      `query gives the new snapshot; ${SIGNATURE_EDITS} signatures.`,
  );
  report.table(rows);
}

async function timeUntilQueryable(graph, editor) {
  const head = async () => (await graph.ask('{ snapshot { snapshot } }')).snapshot.snapshot;
  const before = await head();
  editor.body();
  const saved = performance.now();
  while ((await head()) === before) {
    if (performance.now() - saved > 120_000) throw new Error('The watch missed an edit.');
    await sleep(POLL_MS);
  }
  return performance.now() - saved;
}

async function repeated(length, measure) {
  const results = [];
  while (results.length < length) {
    await sleep(PAUSE_MS);
    results.push(await measure());
  }
  return results;
}

const short = (value) => `${value.toFixed(2)} s`;
