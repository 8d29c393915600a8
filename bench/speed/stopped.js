import { setTimeout as sleep } from 'node:timers/promises';
import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { Service } from '../setup/service.js';
import { count, exactSeconds, gigabytes, megabytes, percentile, seconds } from '../support/numbers.js';
import { diskOf } from '../support/programs.js';
import { step } from '../support/report.js';
import { inTurns, medians, timeEdits, timeQuestions } from './commands.js';
import { Figures } from './figures.js';

const NAMES = 10;
const PEER_RUNS = 3;
const REST_MS = 1000 * Number(process.env.LODE_BENCH_REST ?? 600);
/** How long the model is watched at its work, for the peak of memory. */
const EMBEDDING_MS = 15_000;
/** Neo4j deletes its transaction logs by then. */
const CHECKPOINT_MS = 5000;

/** What a new user waits for, in an empty home. A corpus has the most that it may take of `stored` time and of `disk`, as ratios. */
export async function reportStopped(report, corpora) {
  // Node reads such a file at every start, which can take longer than the rest of either tool's command.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const figures = new Figures(report);
  const subjects = [];
  for (const corpus of corpora) subjects.push(await timeColdStarts(figures, report, corpus));
  for (const subject of subjects) await timeWarm(figures, subject, '');
  step('Leaving the services idle');
  await sleep(REST_MS);
  for (const subject of subjects) await timeWarm(figures, subject, `, after a rest of ${REST_MS / 60_000} minutes`);
  for (const { service } of subjects) service.stop();
  report.section('From a stopped service');
  report.table(figures.rows, corpora.length > 1 && REST_MS === 600_000 ? 'stopped' : undefined);
}

async function timeColdStarts(figures, report, { name, root: original, limits }) {
  step(`Indexing ${name} in a new home`);
  const root = copyOf(original);
  const peers = Array.from({ length: PEER_RUNS }, () => new Peer(original));
  const theirIndex = percentile(await inTurns(PEER_RUNS, (at) => peers[at].index()), 50);
  const [peer] = peers;

  const usual = Service.stopped({ withModel: true });
  const { usage, seconds: returned } = await usual.usageFromStart(async () => {
    const indexed = await usual.lode(root, 'index');
    while (!(await usual.lode(root, 'status')).embeddings.some(({ left }) => left !== null)) await sleep(2000);
    await sleep(EMBEDDING_MS);
    return indexed;
  });
  usual.stop();

  const service = Service.stopped();
  const indexed = await service.lode(root, 'index', '--wait');
  await sleep(CHECKPOINT_MS);
  const disk = diskOf(service.home);
  await service.locate();
  const names = await service.graphOf(indexed).calledNames();

  step(`Asking about ${name} after a stop`);
  const afterStop = await inTurns(NAMES, async (at) => {
    service.stop();
    const theirs = await peer.timeCallers(names[at]);
    const answer = await service.lode(root, 'callers', names[at], '--limit', '5000');
    return { answer, ours: answer.seconds, theirs };
  });
  service.stop();

  step(`Asking about ${name} before any index`);
  const early = await inTurns(NAMES, async (at) => {
    const unused = Service.stopped({ withModel: true });
    const answer = await unused.lode(root, 'callers', names[at], '--limit', '5000');
    unused.stop();
    const isSame = sitesOf(answer) === sitesOf(afterStop[at].answer) && answer.meta.snapshot === 0;
    return { isSame, ours: answer.seconds, theirs: theirIndex + afterStop[at].theirs };
  });
  const same = early.filter(({ isSame }) => isSame).length;
  report.target(`Early answers in ${name} list the sites of the finished index`, `${same} of ${NAMES}`, same === NAMES);

  const title = `${name}, ${count(indexed.files)} files`;
  figures.ratio(`${title}: first \`callers\`, never indexed`, ...medians(early), 1, seconds);
  figures.ratio(
    `${name}: the slowest of those`,
    Math.max(...early.map(({ ours }) => ours)),
    medians(early)[1],
    undefined,
    seconds,
  );
  figures.ratio(`${name}: \`lode index\` returns`, returned, theirIndex, 2, seconds);
  figures.ratio(`${name}: all is stored, with the model off`, indexed.seconds, theirIndex, limits.stored, seconds);
  figures.ratio(`${name}: first \`callers\` after a stop`, ...medians(afterStop), 5, exactSeconds);
  figures.ratio(`${name}: disk of the home, with the model off`, disk, diskOf(peer.folder), limits.disk, megabytes);
  figures.limit(`${name}: peak memory of all processes`, usage.all, 2.5e9, gigabytes);
  return { name, root, peer, service, names };
}

async function timeWarm(figures, { name, root, peer, service, names }, when) {
  step(`Editing and asking about ${name}${when}`);
  // After the rest, the first of each counts too.
  const warmUp = when ? 0 : undefined;
  if (!when) await service.lode(root, 'index', '--wait');
  const answers = await timeQuestions(service, { root, peer }, when ? names.toReversed() : names, warmUp);
  const edits = await timeEdits(service, { root, peer }, warmUp);
  figures.ratio(`${name}: a body edit${when}`, ...medians(edits), 0.25, exactSeconds);
  if (when) figures.ratio(`${name}: the first of those`, edits[0].ours, edits[0].theirs, undefined, exactSeconds);
  figures.ratio(`${name}: a warm \`callers\`${when}`, ...medians(answers), 0.5, exactSeconds);
}

function sitesOf({ items, passedAsValue, unresolved }) {
  return JSON.stringify([items, passedAsValue.items, unresolved.items]);
}
