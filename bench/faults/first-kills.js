import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../dist/core/collections.js';
import { copyOf, Editor } from '../setup/editor.js';
import { temporaryFolder } from '../support/paths.js';
import { seeded } from '../support/random.js';
import { step } from '../support/report.js';
import { Home, PROJECT } from './home.js';
import { until } from './kills.js';

const FULL_KILLS = 50;
const KILLS = Number(process.env.LODE_BENCH_KILLS || FULL_KILLS);
const PHASES = [
  'Before the snapshot is published',
  'While Calls and Values are stored',
  'Just after an edit in that phase',
];

const PENDING = 'MATCH (b:PendingBodies) RETURN count(b) AS found';
const KINDS = `
  MATCH (d:Dataset {name: $dataset}), (n:Symbol|Call|Value {scope: d.scope}) WHERE n.validFrom <= d.head < n.validTo
  UNWIND [coalesce(n.kind, CASE WHEN n:Call THEN 'Call' ELSE 'Value' END)] + [
    (n)-[r:!HAS_REVISION&!UNRESOLVED]->() WHERE coalesce(r.validFrom, 1) <= d.head < coalesce(r.validTo, 2147483647) | toLower(type(r))
  ] AS kind
  RETURN collect(kind) AS found`;

/**
 * Kills the service or Neo4j during first indexes, and edits while their Calls and Values are stored. Each dataset must then
 * hold exactly what `lode map` finds. `index` is an index file that has the kinds which TypeScript lacks.
 */
export async function reportFirstKills(report, corpus, index) {
  const [home, random] = [new Home(), seeded()];
  const [kills, problems, kinds] = [[], [], new Set()];
  const cypher = async (query, parameters) => {
    const store = home.openStore();
    return (await store.driver.executeQuery(query, parameters).finally(() => store.close())).records[0].get('found');
  };
  const recover = () =>
    until(() =>
      home
        .connect()
        .then(() => cypher(PENDING))
        .then(() => true),
    );
  async function kill(phase) {
    const victim = random() < 0.5 ? 'service' : 'Neo4j';
    process.kill(await until(() => home.pidOf(victim)), 'SIGKILL');
    await sleep(500);
    await recover();
    // What counts is how the store was left.
    if (phase === 0 || (await cypher(PENDING)) > 0) kills.push({ phase, victim });
  }

  await home.connect();
  for (let round = 0; kills.length < KILLS; round++) {
    const isFile = index !== undefined && round === 0;
    const [root, dataset] = [copyOf(corpus.root), `round-${round}`];
    const [names, source] = [['--project', PROJECT, '--dataset', dataset], isFile ? index : root];
    const lode = (...command) => home.lode(root, [...command, ...names]);
    const editor = new Editor([root]);

    const first = lode('index', source).catch(() => {});
    await until(async () =>
      (await home.graph.ask('{ ingests { extracted } }')).ingests.some(({ extracted }) => extracted > 0),
    );
    await sleep(random() * 2000);
    await kill(0);
    await first;
    await lode('index', source);

    for (let turn = 0; kills.length < KILLS && (await cypher(PENDING)) > 0; turn++) {
      const isEdit = !isFile && turn % 2 === 1;
      if (isEdit) for (let skip = 0; skip <= round % 3; skip++) editor.body();
      if (isEdit) await lode('index', source);
      const left = await cypher(PENDING);
      // An export has them loaded at once.
      const exporting = lode('export', '-o', path.join(temporaryFolder(), 'sot.json')).catch(() => {});
      await until(async () => (await cypher(PENDING)) < Math.max(left, 1));
      await sleep(random() * 200);
      await kill(isEdit ? 2 : 1);
      await exporting;
    }

    await lode('index', source, '--wait');
    const [mapped, exported] = [path.join(temporaryFolder(), 'a.json'), path.join(temporaryFolder(), 'b.json')];
    await home.lode(root, ['map', source, '-o', mapped]);
    const { nodes, edges } = await lode('export', '-o', exported);
    if (readFileSync(mapped, 'utf8') !== readFileSync(exported, 'utf8'))
      problems.push(`${dataset} differs from \`lode map\`.`);
    const stored = await cypher(KINDS, { dataset });
    if (stored.length !== nodes + edges)
      problems.push(`${dataset} has ${stored.length} facts, and should have ${nodes + edges}.`);
    for (const kind of stored) kinds.add(kind);
    step(`Round ${round + 1}: ${kills.length} kills, ${problems.length} problems`);
  }
  home.stop();

  report.section('Kills in a first index');
  const byPhase = groupBy(kills, ({ phase }) => phase);
  const killed = (phase, victim) => byPhase.get(phase)?.filter((kill) => kill.victim === victim).length ?? 0;
  report.table(
    PHASES.map((Moment, phase) => ({
      Moment,
      'Kills of the service': killed(phase, 'service'),
      'Kills of Neo4j': killed(phase, 'Neo4j'),
    })),
    KILLS >= FULL_KILLS ? 'first-kills' : undefined,
  );
  for (const problem of problems) report.text(`- ${problem}`);
  report.target(`${KILLS} kills in first indexes lose nothing`, `${problems.length} problems`, problems.length === 0);
  if (index) report.target('All 13 node and 13 edge kinds are in Neo4j', `${kinds.size} kinds`, kinds.size === 26);
}
