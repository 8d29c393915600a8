import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { remembered } from '../../dist/core/collections.js';
import { copyOf, Editor } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { count, exactSeconds, gigabytes, percentile, seconds } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { step } from '../support/report.js';

const COLD_RUNS = 3;
const WARM_UP = 10;
const EDITS = 15;
const QUESTIONS = 20;
/** After a command, for the work that follows it to end. */
const PAUSE_MS = 300;

/** By root, so that later edits are not the same ones again. */
const editors = new Map();

/** Times both tools' whole commands on a corpus, in turns. It returns where the median cold index spent its time. */
export async function timeCommands(figures, service, { name, root: original }) {
  step(`Indexing ${name}`);
  const colds = await inTurns(COLD_RUNS, async () => {
    const [root, peer] = [copyOf(original), new Peer(original)];
    // The peer goes first, so that it does not share the machine with what Neo4j does after a write.
    const theirs = await peer.index();
    const cold = await service.index(root);
    return { ...cold, ours: cold.seconds, theirs, root, peer };
  });
  figures.ratio(`Cold index of ${name}`, ...medians(colds), 1.5, seconds);

  step(`Editing ${name}`);
  const { root, peer, graph } = colds.at(-1);
  const edits = await timeEdits(service, { root, peer });
  figures.ratio(`\`lode index\` after a body edit of ${name}`, ...medians(edits), 0.25, exactSeconds);

  step(`Asking about ${name}`);
  await service.lode(root, 'index', '--wait');
  const answers = await timeQuestions(service, { root, peer }, await graph.calledNames());
  figures.ratio(`\`lode callers\` in ${name}`, ...medians(answers), 0.5, exactSeconds);

  const mapped = await service.lode(root, 'map', '.', '-o', path.join(temporaryFolder(), 'sot.json'));
  const { nodes, edges, usage } = colds.toSorted((a, b) => a.ours - b.ours)[COLD_RUNS >> 1];
  return {
    Corpus: name,
    Nodes: count(nodes),
    Edges: count(edges),
    'First run': seconds(colds[0].ours),
    '`lode map`': seconds(mapped.seconds),
    'CPU: compiler': seconds(usage.cpu.others),
    'CPU: Node': seconds(usage.cpu.service),
    'CPU: Neo4j': seconds(usage.cpu.neo4j),
    'Memory: Node and compiler': gigabytes(usage.peak),
    'Memory: Neo4j': gigabytes(usage.neo4j),
  };
}

/** Both tools' times for each of some body edits, after `warmUp` others. */
export async function timeEdits(service, { root, peer }, warmUp = WARM_UP) {
  const editor = remembered(editors, root, () => new Editor([root, peer.root]));
  const edit = async () => {
    editor.body();
    const result = await service.lode(root, 'index');
    if (!result.changed) throw new Error(`An edit of ${root} made no snapshot.`);
    return result.seconds;
  };
  await inTurns(warmUp, edit);
  await peer.sync();
  return inTurns(EDITS, async () => ({ ours: await edit(), theirs: await peer.sync() }));
}

/** The same for the callers of some of these names. */
export async function timeQuestions(service, { root, peer }, names, warmUp = WARM_UP) {
  const ask = async (at) => ({
    ours: (await service.lode(root, 'callers', names[at])).seconds,
    theirs: await peer.timeCallers(names[at]),
  });
  return (await inTurns(warmUp + QUESTIONS, ask)).slice(warmUp);
}

export async function inTurns(length, measure) {
  const results = [];
  while (results.length < length) {
    await sleep(PAUSE_MS);
    results.push(await measure(results.length));
  }
  return results;
}

export function medians(pairs) {
  return ['ours', 'theirs'].map((side) =>
    percentile(
      pairs.map((pair) => pair[side]),
      50,
    ),
  );
}
