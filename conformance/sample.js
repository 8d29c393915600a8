import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { groupBy, quote, same } from './collections.js';

const LODE = fileURLToPath(new URL('../bin/lode.js', import.meta.url));
const SEED = 'kloc';
const PER_QUERY = 2;

/** Runs a few answers of each query through the real command, which must print what was judged in this process. */
export function checkSample(sotText, answers) {
  const rank = ({ args }) => hash('sha256', SEED + args.join(' '));
  const sample = [...groupBy(answers, ({ args }) => args[0]).values()].flatMap((group) => {
    const shuffled = group.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
    // An empty tree or a success would not show every way in which the two can part.
    const telling = shuffled.filter(({ ours }) => ours.output.total !== 0).slice(0, PER_QUERY);
    return [...new Set([...telling, ...shuffled.filter(({ ours }) => ours.exit !== 0).slice(0, 1)])];
  });
  const folder = mkdtempSync(path.join(tmpdir(), 'lode-conformance-'));
  try {
    const sot = path.join(folder, 'sot.json');
    writeFileSync(sot, sotText);
    return sample.map(({ args, ours }) => {
      const options = { encoding: 'utf8', timeout: 60_000, maxBuffer: 2 ** 28 };
      const { status, stdout } = spawnSync(process.execPath, [LODE, ...args, '--sot', sot, '--json'], options);
      const agrees = status === ours.exit && stdout !== '' && same(JSON.parse(stdout), ours.output);
      return { faults: [], unexplained: agrees ? [] : [`${args.join(' ')}: exit ${status}, ${quote(stdout)}`] };
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
