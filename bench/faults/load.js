import { spawn } from 'node:child_process';
import { cpSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { LODE, REPOSITORY, temporaryFolder } from '../support/paths.js';
import { commitAll, timed } from '../support/programs.js';
import { step } from '../support/report.js';
import { Home } from './home.js';

const LOOPS_PER_CORE = 4;
/** It ends with this process, however that dies. */
const BUSY_LOOP = 'for (const parent = process.ppid; process.ppid === parent; );';
const SYMBOL = 'src/core/errors.ts:messageOf';
const QUERIES = [
  ['callers', SYMBOL],
  ['context', SYMBOL],
  ['usages', SYMBOL],
  ['impact', SYMBOL],
  ['flow', `${SYMBOL}.error`],
  ['history', SYMBOL],
  ['search', 'message of an error'],
  ['grep', 'messageOf'],
  ['cycles'],
  ['snapshots'],
];

/** A first index in a new home, and then every query at once, on a machine whose cores are all taken. */
export async function reportLoad(report) {
  const root = temporaryFolder();
  cpSync(path.join(REPOSITORY, 'src/core'), path.join(root, 'src/core'), { recursive: true });
  commitAll(root);
  const home = new Home();
  const loops = Array.from({ length: LOOPS_PER_CORE * availableParallelism() }, () =>
    spawn(process.execPath, ['-e', BUSY_LOOP], { stdio: 'ignore' }),
  );
  try {
    step(`Indexing beside ${loops.length} busy loops`);
    // Each command that is under way listens for this process's exit.
    process.setMaxListeners(process.getMaxListeners() + QUERIES.length);
    // Without --json, as the text ends with a hint that takes a query.
    const index = await outcomeOf(home, root, ['index']);
    const queries = await Promise.all(QUERIES.map((command) => outcomeOf(home, root, [...command, '--json'])));

    report.section(
      'Under load',
      `${loops.length} busy loops ran meanwhile, and the load reached ${loadavg()[0].toFixed(0)}.`,
    );
    report.table(
      [index, ...queries].map(({ name, outcome, seconds }) => ({
        Command: name,
        Outcome: outcome,
        Time: `${seconds.toFixed(1)} s`,
      })),
    );
    const outcomes = [...groupBy(queries, ({ outcome }) => outcome)].map(
      ([outcome, all]) => `${all.length} ${outcome}`,
    );
    report.target('Under load, a first index succeeds', index.outcome, index.outcome === 'ok');
    report.target(
      'Under load, each query is answered or says that the service is busy',
      outcomes.join(', '),
      queries.every(({ outcome }) => outcome === 'ok' || outcome === 'BUSY'),
    );
  } finally {
    for (const loop of loops) loop.kill();
    home.stop();
  }
}

/** `ok`, or else the error's code or its message. */
async function outcomeOf({ env }, cwd, command) {
  const started = performance.now();
  const outcome = await timed(process.execPath, [LODE, ...command], { cwd, env }).then(
    () => 'ok',
    ({ stdout, stderr }) => (stdout.startsWith('{') ? JSON.parse(stdout).code : stderr.trim().split('\n').at(-1)),
  );
  return { name: command[0], outcome, seconds: (performance.now() - started) / 1000 };
}
