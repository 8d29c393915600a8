import { readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { count, percentile, seconds } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { seeded } from '../support/random.js';
import { step } from '../support/report.js';
import { Home } from './home.js';
import { Ledger } from './ledger.js';
import { indexFolder, writeStamp } from './stamps.js';
import { Wanderer } from './wanderer.js';
import { DATASETS, Work } from './work.js';

const FULL_ROUNDS = 100;
const ROUNDS = Number(process.env.LODE_BENCH_KILLS || FULL_ROUNDS);
/** The chances that a kill is followed by another in its recovery, that it comes with the loss of the database, and with a moved folder. */
const [AGAIN, DELETED, MOVED] = [0.15, 0.25, 0.4];
const WORK_MS = 1500;
const START_MS = 6000;
const PAUSE_MS = 200;
const PATIENCE_MS = 240_000;
/** No snapshot, stamp or move gets this number. */
const NEVER = 2 ** 30;
/** Each of these takes its turns while the others take theirs. */
const WORKERS = [['index'], ['upload'], ['remember'], ['move'], ['pin', 'prune'], ['wander']];

/** Each waits for a moment to kill at. The last two are too short to be met by chance. */
const MOMENTS = {
  'At any point of the work': ({ delay }) => sleep(delay * WORK_MS),
  'While the service has an upload': ({ home }) =>
    until(async () => (await home.graph.ask('{ ingests { dataset } }')).ingests.some(isUpload)),
  async 'With part of a snapshot committed'({ home, work }) {
    const store = home.openStore();
    work.editsAreLarge = true;
    await until(async () => (await store.driver.executeQuery(HALF_WRITTEN)).records.length > 0);
    work.editsAreLarge = false;
    await store.close();
  },
};
const RECOVERY = 'In the recovery from another kill';
const HALF_WRITTEN = "MATCH (d:Dataset {name: 'local', unpublished: true}) RETURN d.head";

/** Kills the service or Neo4j while writes go on, at times deletes the database or moves a folder too, and checks after each recovery that what was acknowledged is there. */
export async function reportKills(report) {
  step('Starting a service to kill');
  const home = new Home();
  await home.connect();
  const ledger = new Ledger(home, DATASETS);
  const wanderer = new Wanderer(home, ledger.problems);
  const work = await Work.begin(home, ledger, wanderer);
  const writes = Object.fromEntries(WORKERS.flat().map((kind) => [kind, { acknowledged: 0, interrupted: 0 }]));
  const [kills, recoveries] = [[], []];

  const rounds = plan();
  for (const { first, later, isDeleted, isMoved } of rounds) {
    const pid = await until(() => home.pidOf(first.victim));
    const shift = startShift(work, writes, ledger);
    await shift.warm;
    await MOMENTS[first.moment]({ home, work, delay: first.delay });
    const ended = shift.interrupt();
    process.kill(pid, 'SIGKILL');
    let killedAt = performance.now();
    if (isDeleted) deleteDatabase(home);
    if (isMoved) wanderer.moveFolder();
    kills.push({ ...first, when: first.moment });
    for (const kill of later) {
      await killInRecovery(home, kill);
      killedAt = performance.now();
      kills.push({ ...kill, when: RECOVERY });
    }
    await recover(home);
    recoveries.push((performance.now() - killedAt) / 1000);
    await ended;
    await wanderer.check({ hasSnapshot: !isDeleted });
    if (isDeleted) await work.startOver();
    await ledger.check();
    step(`Round ${recoveries.length}: ${kills.length} kills, ${ledger.problems.size} problems`);
  }

  await Promise.all([work.index(), work.upload()]);
  const kept = await ledger.check({ exportAll: true });
  for (const dataset of DATASETS) {
    const mapped = path.join(temporaryFolder(), 'sot.json');
    await home.lode(work.roots[dataset], ['map', '.', '-o', mapped]);
    if (readFileSync(mapped, 'utf8') !== (await ledger.exported(dataset)))
      ledger.problems.add(`The head of ${dataset} differs from \`lode map\`.`);
  }
  const problems = [...ledger.problems];
  await proveLedger(ledger, home.graph, work.roots.local);
  home.stop();

  print(report, { rounds, kills, recoveries, writes, kept, problems });
}

function print(report, { rounds, kills, recoveries, writes, kept, problems }) {
  const inDocs = (name) => (ROUNDS >= FULL_ROUNDS ? name : undefined);
  const killed = (victim, when) => kills.filter((kill) => kill.victim === victim && kill.when === when).length;
  const figures = {
    'Rounds, those that deleted the database, and those that moved a folder': [
      rounds,
      rounds.filter(({ isDeleted }) => isDeleted),
      rounds.filter(({ isMoved }) => isMoved),
    ]
      .map(({ length }) => length)
      .join(', '),
    'From a kill to the next answer: median, longest': `${seconds(percentile(recoveries, 50))}, ${seconds(Math.max(...recoveries))}`,
    'Snapshots kept at the end': count(kept.length),
    'Writes lost, snapshots not whole, and other problems': count(problems.length),
  };
  report.section('Kills');
  report.table(
    [...Object.keys(MOMENTS), RECOVERY].map((when) => ({
      Moment: when,
      'Kills of the service': killed('service', when),
      'Kills of Neo4j': killed('Neo4j', when),
    })),
    inDocs('kills-moments'),
  );
  report.table(
    Object.entries(figures).map(([What, Measured]) => ({ What, Measured })),
    inDocs('kills'),
  );
  report.table(
    Object.entries(writes).map(([kind, { acknowledged, interrupted }]) => ({
      Write: kind,
      Acknowledged: count(acknowledged),
      'Under way at a kill': interrupted,
    })),
    inDocs('kills-writes'),
  );
  for (const problem of problems) report.text(`- ${problem}`);
  report.target(
    `${ROUNDS} rounds of kills lose nothing that was acknowledged`,
    `${problems.length} problems`,
    problems.length === 0,
  );
}

/** Rounds of kills: the first of each falls into work, and the others into the recovery. */
function plan() {
  const random = seeded();
  const moments = Object.keys(MOMENTS);
  const kill = () => ({ victim: random() < 0.5 ? 'service' : 'Neo4j', delay: random() });
  return Array.from({ length: ROUNDS }, (_, round) => {
    const later = [];
    while (random() < AGAIN) later.push(kill());
    const first = { ...kill(), moment: moments[round % moments.length] };
    return { first, later, isDeleted: random() < DELETED, isMoved: random() < MOVED };
  });
}

/** The service, or the JVM that it leaves behind, may still be running. */
function deleteDatabase(home) {
  const data = path.join(home.env.LODE_HOME, 'neo4j', 'data');
  renameSync(data, `${data}-deleted`);
  rmSync(`${data}-deleted`, { recursive: true, maxRetries: 5 });
}

/** Runs the workers until `interrupt`. It is `warm` once an index has come through, so that every round gets somewhere. */
function startShift(work, writes, ledger) {
  let isInterrupted = false;
  const underWay = new Set();
  const indexed = writes.index.acknowledged;
  const workers = WORKERS.map(async (kinds) => {
    for (let turn = 0; !isInterrupted; turn++) {
      const kind = kinds[turn % kinds.length];
      underWay.add(kind);
      try {
        await work[kind]();
        writes[kind].acknowledged++;
      } catch (error) {
        if (!isInterrupted) ledger.problems.add(`${kind} failed with no kill: ${error.message}`);
      }
      underWay.delete(kind);
      await sleep(PAUSE_MS);
    }
  });
  return {
    warm: until(() => writes.index.acknowledged > indexed),
    interrupt() {
      isInterrupted = true;
      for (const kind of underWay) writes[kind].interrupted++;
      return Promise.all(workers);
    },
  };
}

async function killInRecovery(home, { victim, delay }) {
  // The command that starts a service may fail when that is killed. It is the next one that has to work.
  let isStarting = false;
  const start = async () => {
    isStarting = true;
    await home.connect().catch(() => {});
    isStarting = false;
  };
  const findVictim = () => {
    if (!isStarting) void start();
    return home.pidOf(victim);
  };
  await sleep(PAUSE_MS);
  await until(findVictim);
  await sleep(delay * START_MS);
  // The JVM of a killed service ends by itself, and may do so just before the signal. The next one is taken then.
  await until(async () => {
    const pid = await findVictim();
    return pid && process.kill(pid, 'SIGKILL');
  });
}

function recover(home) {
  return until(async () => {
    await home.connect();
    return home.graph.ask('{ observations(limit: 1) { total } }');
  });
}

/** A ledger that passes what was never stored, or half an edit, would prove nothing. */
async function proveLedger(ledger, graph, root) {
  ledger.problems.clear();
  ledger.published('local', NEVER, 0);
  ledger.observations.set('never', 'stored');
  const [[session, moves]] = ledger.sessions;
  moves.set(NEVER, 'Cancel');
  writeStamp(root, NEVER, { files: 2 });
  const half = await indexFolder(graph, root);
  ledger.published('local', half, NEVER);
  ledger.snapshots.local.get(half).pinned = true;
  await ledger.check();
  const missed = [
    `Snapshot ${NEVER} of local is lost.`,
    `Snapshot ${half} of local is not whole.`,
    `Snapshot ${half} of local has lost its pin.`,
    'Observation never is lost.',
    `Move ${NEVER} of ${session} is lost.`,
  ].filter((problem) => !ledger.problems.has(problem));
  if (missed.length > 0) throw new Error(`The ledger did not find: ${missed.join(' ')}`);
}

function isUpload({ dataset }) {
  return dataset === 'uploaded';
}

/** The first true value that `probe` gives. */
export async function until(probe) {
  let cause;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${probe}`, { cause });
}
