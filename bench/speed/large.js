import { readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { isDistinctive } from '../../dist/core/graph/mentions.js';
import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { Service } from '../setup/service.js';
import { count, exactSeconds, gigabytes, megabytes, seconds, sum } from '../support/numbers.js';
import { diskOf, output } from '../support/programs.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';
import { inTurns, medians, timeEdits, timeQuestions } from './commands.js';
import { Figures } from './figures.js';

const SAMPLE = `{ symbols(where: { kind: { eq: "Function" } }, limit: 20000) { name users: edges(type: USES, direction: IN, limit: 0) { total } } }`;
const STARTS = 3;

/** A repository of a million lines or more, whose time for each line is held against that of a smaller `application`. */
export async function reportLarge(report, large, application) {
  delete process.env.NODE_EXTRA_CA_CERTS;
  const figures = new Figures(report);
  const small = await indexAlone(application);
  small.service.stop();
  const { root, service, indexed, stored, usage, lines } = await indexAlone(large);
  const disk = diskOf(service.home);
  await service.locate();
  const { symbols } = await service.graphOf(indexed).ask(SAMPLE);
  const names = shuffled([...groupBy(symbols, ({ name }) => name).values()]).flatMap(([{ name, users }, other]) =>
    !other && users.total > 1 && isDistinctive(name) ? name : [],
  );
  const unambiguous = [];
  for (const name of names) {
    if (unambiguous.length === 40) break;
    const { resolve } = await service
      .graphOf(indexed)
      .ask('query ($name: String!) { resolve(symbol: $name) { total } }', { name });
    if (resolve.total === 1) unambiguous.push(name);
  }

  step('Indexing it with CodeGraph');
  const peer = new Peer(large);
  const theirs = await peer.index();
  const title = `${count(lines)} lines, ${count(indexed.nodes)} nodes`;
  figures.ratio(`${title}: \`lode index\` returns`, indexed.seconds, theirs, undefined, seconds);
  figures.ratio('All is stored', stored, theirs, undefined, seconds);
  const perLines = (time, all) => (time * 1e5) / all;
  const against = 'in the application';
  figures.ratio(
    'It returns, for each 100,000 lines',
    perLines(indexed.seconds, lines),
    perLines(small.indexed.seconds, small.lines),
    1.5,
    seconds,
    against,
  );
  figures.ratio(
    'All is stored, for each 100,000 lines',
    perLines(stored, lines),
    perLines(small.stored, small.lines),
    1.5,
    seconds,
    against,
  );
  figures.limit('Peak memory of all processes', usage.all, 8e9, gigabytes);
  figures.ratio('Disk of the home', disk, diskOf(peer.folder), undefined, megabytes);

  step('Editing and asking');
  const answers = await timeQuestions(service, { root, peer }, unambiguous);
  figures.ratio('A warm `callers`', ...medians(answers), undefined, exactSeconds);
  figures.ratio('A body edit', ...medians(await timeEdits(service, { root, peer }, 3)), undefined, exactSeconds);
  const afterStop = await inTurns(STARTS, async (at) => {
    service.stop();
    return {
      theirs: await peer.timeCallers(unambiguous[at]),
      ours: (await service.lode(root, 'callers', unambiguous[at])).seconds,
    };
  });
  service.stop();
  figures.ratio('First `callers` after a stop', ...medians(afterStop), undefined, exactSeconds);
  const early = await inTurns(STARTS, async (at) => {
    const unused = Service.stopped();
    const ours = (await unused.lode(root, 'callers', unambiguous[at])).seconds;
    unused.stop();
    return { ours, theirs: theirs + afterStop[at].theirs };
  });
  figures.ratio('First `callers`, never indexed', ...medians(early), undefined, seconds);
  report.section('A million lines');
  report.table(figures.rows, 'large');
}

async function indexAlone(original) {
  step(`Indexing ${path.basename(original)} in a new home`);
  const [root, service] = [copyOf(original), Service.stopped()];
  const result = await service.usageFromStart(async () => {
    const indexed = await service.lode(root, 'index');
    return { indexed, stored: indexed.seconds + (await service.lode(root, 'index', '--wait')).seconds };
  });
  const scripts = output(root, 'git', 'ls-files', '-z')
    .split('\0')
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file));
  const lines = sum(scripts, (file) => readFileSync(path.join(root, file), 'utf8').split('\n').length - 1);
  return { ...result, root, service, lines };
}
