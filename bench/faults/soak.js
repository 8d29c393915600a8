import { readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../dist/core/collections.js';
import { copyOf } from '../setup/editor.js';
import { count, gigabytes, milliseconds, percentile, times } from '../support/numbers.js';
import { SEED, seeded } from '../support/random.js';
import { step } from '../support/report.js';
import { withUsage } from '../support/usage.js';
import { Home } from './home.js';
import { indexFolder, STAMP_FIELDS, STAMPED, stampOf, writeStamp } from './stamps.js';

const FULL_SECONDS = 600;
const SECONDS = Number(process.env.LODE_BENCH_SOAK || FULL_SECONDS);
const READERS = 32;
const WRITERS = 2;
const PERIODS = 10;
/** Memory has levelled off if its peak in the last periods is at most this much above that of as many before them. */
const [LAST_PERIODS, MOST_GROWTH] = [3, 1.1];
/** Readers go back this many snapshots, and writers keep enough that none is pruned under a reader. */
const [RECENT, KEPT] = [3, 12];
const PRUNE_EVERY = 3;

/** The field that each kind of read asks for, given a symbol and an earlier snapshot. Each also reads the stamps. */
const READS = {
  callers: ({ id }) => `callers(symbol: "${id}") { total items { symbol { fqn } sites { file line } } }`,
  context: ({ id }) => `context(symbol: "${id}", depth: 2) { definition usedBy uses }`,
  search: ({ name }) => `search(text: "${name}", mode: TEXT, source: "code") { items { title snippet } }`,
  source: ({ id }) => `source(symbol: "${id}") { text }`,
  cycles: () => 'cycles(level: FILE) { total items { path } }',
  diff: (_, past) => `diff(from: "${past}", path: "${STAMPED}") { to { snapshot } items { change symbol { name } } }`,
  'a past snapshot': (symbol) => READS.callers(symbol),
  observations: () => 'observations(limit: 20) { items { text outdated about { symbol { fqn } } } }',
};

const WRITES = ['index', 'remember', 'prune'];

const REMEMBER = 'mutation ($text: String!, $about: String!) { remember(text: $text, about: [$about]) { id } }';
const PRUNE = 'mutation ($only: [Int!], $now: String) { prune(only: $only, olderThan: $now) { pruned { snapshot } } }';

/** Readers and writers on one dataset, as fast as the service answers. */
export async function reportSoak(report, corpus) {
  step(`Indexing ${corpus.name} for the soak`);
  const home = new Home({ LODE_RATE_LIMIT: '100000' });
  await home.connect();
  const soak = new Soak(home.graph);
  // Each writer has a checkout of its own, or one's index could rightly catch half of the other's edit.
  const roots = Array.from({ length: WRITERS }, () => copyOf(corpus.root));
  await soak.begin(roots);
  const graphs = await Promise.all(
    Array.from({ length: READERS }, async (_, at) => home.graphFor(at % 2 ? await home.remoteToken() : home.token)),
  );

  const pid = await home.pidOf('service');
  const running = [
    ...graphs.map((graph, at) => soak.read(graph, seeded(SEED + at))),
    ...roots.map((root, at) => soak.write(root, seeded(SEED + READERS + at))),
  ];
  const periods = [];
  while (periods.length < PERIODS) {
    const before = soak.timings.length;
    const { usage } = await withUsage(pid, () => sleep((1000 * SECONDS) / PERIODS));
    periods.push({ ...usage, operations: soak.timings.length - before, load: loadavg()[0] });
    step(`Soaked for ${(periods.length * SECONDS) / PERIODS} s, with ${soak.errors.length} errors`);
  }
  soak.isOver = true;
  await Promise.all(running);
  // An INTERNAL error has its cause only there, and the home is about to be deleted.
  const log = readFileSync(path.join(home.env.LODE_HOME, 'logs', 'service.log'), 'utf8');
  for (const line of log.match(/^.*failed.*$/gm)?.slice(0, 20) ?? []) console.error(line);
  home.stop();
  print(report, corpus, soak, periods);
}

class Soak {
  isOver = false;
  timings = [];
  errors = [];
  /** The stamp that each snapshot was acknowledged with. */
  #published = new Map();
  /** The snapshot and stamp of each answer. It may come before the writer hears of that snapshot. */
  #seen = [];
  #kept = [];
  #stamps = 0;
  #symbols;
  #graph;

  constructor(graph) {
    this.#graph = graph;
  }

  /** The first snapshots also prove that the check can fail: on half an edit, and on a whole one under another's number. */
  async begin(roots) {
    const ask = () => this.#graph.ask(`{ ${STAMP_FIELDS} }`);
    await this.#publish(roots[0]);
    const whole = await ask();
    await this.#publish(roots[0], { files: 2 });
    const half = await ask();
    for (const answer of [whole, half, { ...whole, meta: half.meta }]) this.#see(answer);
    if (this.mixed !== 2) throw new Error(`The check found ${this.mixed} of 2 mixed answers.`);
    this.#seen = [];

    for (let made = 0; made < RECENT; made++) await this.#publish(roots[made % roots.length]);
    const symbols = await this.#graph.symbols(['Function', 'Method'], 'id name file');
    this.#symbols = symbols.filter(({ name, file }) => /^\w+$/.test(name) && file && !file.startsWith(STAMPED));
  }

  get mixed() {
    return this.#seen.filter(({ snapshot, stamp }) => stamp !== this.#published.get(snapshot)).length;
  }

  get snapshotsRead() {
    return new Set(this.#seen.map(({ snapshot }) => snapshot)).size;
  }

  async read(graph, random) {
    while (!this.isOver) {
      const [kind, past] = [pick(Object.keys(READS), random), pick(this.#kept.slice(-RECENT), random)];
      const scope = kind === 'a past snapshot' ? `@scope(at: "${past}")` : '';
      const query = `query ${scope} { ${READS[kind](pick(this.#symbols, random), past)} ${STAMP_FIELDS} }`;
      await this.#attempt(kind, async () => {
        const { diff, ...answer } = await graph.ask(query);
        if (scope && answer.meta.snapshot !== past) throw new Error(`${answer.meta.snapshot} answered for ${past}.`);
        // What a diff has removed rightly has the earlier stamp.
        this.#see({ ...answer, added: diff?.items.filter(({ change }) => change === 'added') });
      });
    }
  }

  async write(root, random) {
    for (let edits = 1; !this.isOver; edits++) {
      await this.#attempt('index', () => this.#publish(root));
      const note = { text: `Note ${random()}`, about: pick(this.#symbols, random).id };
      await this.#attempt('remember', () => this.#graph.ask(REMEMBER, note));
      if (edits % PRUNE_EVERY === 0 && this.#kept.length > KEPT) await this.#attempt('prune', () => this.#prune());
    }
  }

  async #publish(root, edit) {
    const stamp = ++this.#stamps;
    writeStamp(root, stamp, edit);
    const snapshot = await indexFolder(this.#graph, root);
    if (this.#published.has(snapshot)) throw new Error(`Snapshot ${snapshot} was acknowledged twice.`);
    this.#published.set(snapshot, stamp);
    this.#kept.push(snapshot);
  }

  async #prune() {
    const only = this.#kept.splice(0, this.#kept.length - KEPT);
    const { pruned } = (await this.#graph.ask(PRUNE, { only, now: new Date().toISOString() })).prune;
    if (pruned.length !== only.length) throw new Error(`${pruned.length} of ${only.length} snapshots were pruned.`);
  }

  #see(answer) {
    this.#seen.push({ snapshot: answer.meta.snapshot, stamp: stampOf(answer) });
  }

  async #attempt(kind, operation) {
    const started = performance.now();
    try {
      await operation();
      this.timings.push({ kind, ms: performance.now() - started });
    } catch (error) {
      this.errors.push(`${kind}: ${error.message}`);
    }
  }
}

function pick(items, random) {
  return items[Math.floor(random() * items.length)];
}

function print(report, corpus, { timings, errors, mixed, snapshotsRead }, periods) {
  const reads = timings.filter(({ kind }) => kind in READS);
  const byKind = groupBy(timings, ({ kind }) => kind);
  const inDocs = (name) => (SECONDS >= FULL_SECONDS ? name : undefined);
  const figures = {
    'Reads a second': (reads.length / SECONDS).toFixed(1),
    'Snapshots that were read': count(snapshotsRead),
    Errors: count(errors.length),
    'Mixed answers': count(mixed),
  };
  report.section('Soak', `${READERS} readers and ${WRITERS} writers on ${corpus.name} for ${SECONDS} s.`);
  report.table(
    Object.entries(figures).map(([What, Measured]) => ({ What, Measured })),
    inDocs('soak'),
  );
  report.table(
    [['any read', reads], ...[...Object.keys(READS), ...WRITES].map((kind) => [kind, byKind.get(kind) ?? []])].map(
      ([kind, operations]) => {
        const ms = operations.map((operation) => operation.ms);
        const at = (percent) => (ms.length > 0 ? milliseconds(percentile(ms, percent)) : '');
        return { Operation: kind, Count: count(ms.length), Median: at(50), '95%': at(95), '99%': at(99) };
      },
    ),
    inDocs('soak-latency'),
  );
  report.table(
    periods.map(({ peak, neo4j, operations, load }, at) => ({
      Until: `${((at + 1) * SECONDS) / PERIODS} s`,
      'Service with its compilers': gigabytes(peak),
      Neo4j: gigabytes(neo4j),
      Operations: count(operations),
      'Load average': load.toFixed(1),
    })),
    inDocs('soak-memory'),
  );
  for (const [error, { length }] of groupBy(errors, String)) report.text(`- ${length} times, ${error}`);
  const idle = periods.filter(({ operations }) => operations === 0).length;
  report.target('Soak: no period without an answer', count(idle), idle === 0);
  report.target('Soak: no error', count(errors.length), errors.length === 0);
  report.target('Soak: no mixed snapshot', count(mixed), mixed === 0);
  for (const [name, part] of Object.entries({ 'the service': 'peak', Neo4j: 'neo4j' })) {
    const peak = (...range) => Math.max(...periods.slice(...range).map((period) => period[part]));
    const growth = peak(-LAST_PERIODS) / peak(-2 * LAST_PERIODS, -LAST_PERIODS);
    report.target(`Soak: ${name} grows at most ${times(MOST_GROWTH)} at the end`, times(growth), growth <= MOST_GROWTH);
  }
}
