import path from 'node:path';
import { count, gigabytes, milliseconds, percentile, seconds } from '../support/numbers.js';
import { LODE, PEAK, temporaryFolder } from '../support/paths.js';
import { timed } from '../support/programs.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';

const LIMITS = { map: 10, mapBytes: 1.5e9, index: 30, firstContext: 3, warmContext: 50 };
const SAMPLE = 200;
const FIRST_SAMPLE = 7;

export const CONTEXT = `query ($symbol: String!) {
  context(symbol: $symbol, depth: 2) { target { fqn file line } definition usedBy uses truncated meta { complete } }
}`;

/** Times `map`, `index` and `context` on a large KLOC index. */
export async function reportKloc(report, service, file) {
  step('Mapping the index');
  const sot = path.join(temporaryFolder(), 'sot.json');
  const mapped = await timed(process.execPath, ['--import', PEAK, LODE, 'map', file, '-o', sot, '--json']);
  const mapBytes = Number(mapped.stdout.trim().split('\n').at(-1));

  step('Loading the index');
  const stored = await service.index(path.dirname(sot), file);
  const all = (await stored.graph.symbols(['Class', 'Interface', 'Method', 'Property'], 'fqn'))
    .map(({ fqn }) => fqn)
    .sort();
  const symbols = shuffled(all.filter((fqn, at) => fqn !== all[at - 1] && fqn !== all[at + 1]));

  step('Timing context');
  const first = [];
  for (const symbol of symbols.slice(0, FIRST_SAMPLE))
    first.push((await timed(process.execPath, [LODE, 'context', symbol, '--sot', sot, '--json'])).seconds);
  await stored.graph.time(CONTEXT, symbols.slice(SAMPLE, 2 * SAMPLE));
  const warm = await stored.graph.time(CONTEXT, symbols.slice(0, SAMPLE));

  const rows = [
    ['`map`', seconds(mapped.seconds), `${LIMITS.map} s`, mapped.seconds <= LIMITS.map],
    ['`map`, peak memory', gigabytes(mapBytes), gigabytes(LIMITS.mapBytes), mapBytes <= LIMITS.mapBytes],
    ['`index`', seconds(stored.seconds), `${LIMITS.index} s`, stored.seconds <= LIMITS.index],
    [
      `A first \`context --sot\`, slowest of ${FIRST_SAMPLE}`,
      seconds(Math.max(...first)),
      `${LIMITS.firstContext} s`,
      Math.max(...first) <= LIMITS.firstContext,
    ],
    [
      'A warm `context --depth 2`, median',
      milliseconds(percentile(warm, 50)),
      `${LIMITS.warmContext} ms`,
      percentile(warm, 50) <= LIMITS.warmContext,
    ],
  ];
  for (const [what, measured, limit, met] of rows) report.target(`${what}: at most ${limit}`, measured, met);
  report.section(
    'A large KLOC index',
    `${count(stored.files)} files, ${count(stored.nodes)} nodes and ${count(stored.edges)} edges. Commands are timed whole, with the service running for \`index\`. ` +
      `Warm queries go over GraphQL, for ${SAMPLE} seeded classes, interfaces, methods and properties, each asked once after a warm-up on as many others.`,
  );
  report.table(
    [...rows, ['A warm `context --depth 2`, p95', milliseconds(percentile(warm, 95))]].map(
      ([Work, measured, Target = '', met = true]) => ({
        Work,
        Measured: met ? measured : `**${measured}**`,
        Target,
      }),
    ),
    'kloc',
  );
}
