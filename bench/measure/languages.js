import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { lodeCache } from '../../dist/core/host/home.js';
import { checkRenames, declarationsOf } from '../oracle/compilers.js';
import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { count, percent, seconds, sum } from '../support/numbers.js';
import { step } from '../support/report.js';
import { askAboutRenames, scoreRenames } from './impact.js';
import { askEverything } from './queries.js';

const RENAMES = Number(process.env.LODE_BENCH_RENAMES) || 20;
const NAMED_SHARE = 0.98;

/** Indexes, edits and asks about a corpus in each language, and compares `impact` with the language's checker. */
export async function reportLanguages(report, service, corpora) {
  const results = [];
  for (const corpus of corpora) results.push(await measure(service, corpus));
  reportIndexes(report, results);
  reportQueries(report, results);
  reportRenames(report, results);
}

async function measure(service, corpus) {
  const { name, flags } = corpus;
  const sample = checkRenames(corpus, RENAMES);
  await installIndexer(service, corpus);

  step(`Indexing ${name}`);
  const [root, peer] = [copyOf(corpus.root), new Peer(corpus.root)];
  const init = await peer.index();
  const cold = await service.index(root, ...flags);
  const { gaps } = (await cold.graph.ask('{ snapshot { gaps { code message } } }')).snapshot;

  step(`Asking both tools about the renames in ${name}`);
  const renames = await askAboutRenames(cold.graph, peer, sample);

  step(`Editing ${name}, and asking every query`);
  const edited = edit(corpus, [root, peer.root]);
  const sync = await peer.sync();
  const after = await service.lode(root, 'index');
  if (!after.changed) throw new Error(`An edit of ${name} made no snapshot.`);
  await service.lode(root, 'index', '--wait');
  return { corpus, init, cold, gaps, renames, sync, after, queries: await askEverything(cold.graph, edited) };
}

/** An untimed index fetches the indexer and what the build needs. A note spares later runs that. */
async function installIndexer(service, { name, root, flags }) {
  const [note, indexers] = [`${root}.indexed`, path.join(lodeCache(), 'indexers')];
  const installed = () => (existsSync(indexers) ? readdirSync(indexers).map((each) => path.join(indexers, each)) : []);
  if (existsSync(note) && JSON.parse(readFileSync(note, 'utf8')).every((each) => existsSync(each))) return;
  step(`Indexing ${name} once, to install what that needs`);
  await service.index(copyOf(root), ...flags);
  writeFileSync(note, JSON.stringify(installed().filter((each) => /\d$/.test(each))));
}

/** Adds a line with a call to the first seeded function whose body starts on the line after its name. */
function edit(corpus, roots) {
  for (const declaration of declarationsOf(corpus)) {
    const { file, line } = declaration;
    const rows = readFileSync(path.join(corpus.root, file), 'utf8').split('\n');
    if (!/[{:]\s*$/.test(rows[line - 1]) || !rows[line].trim()) continue;
    rows.splice(line, 0, `${/^\s*/.exec(rows[line])[0]}${corpus.statement}`);
    for (const root of roots) writeFileSync(path.join(root, file), rows.join('\n'));
    return declaration;
  }
  throw new Error(`${corpus.name} has no function to edit.`);
}

function reportIndexes(report, results) {
  report.section(
    'Other languages',
    'One run of each whole command, with the service running and the indexer installed. The edit adds a line with a ' +
      'call to one seeded function.',
  );
  report.table(
    results.map(({ corpus, cold, gaps, init, after, sync }) => ({
      Corpus: `${corpus.name} ${corpus.version}`,
      Files: count(cold.files),
      Nodes: count(cold.nodes),
      Edges: count(cold.edges),
      Gaps:
        [...groupBy(gaps, ({ code }) => code)].map(([code, all]) => `${all.length} \`${code}\``).join(', ') || 'none',
      '`lode index`': seconds(cold.seconds),
      '`codegraph init`': seconds(init),
      'After an edit': seconds(after.seconds),
      '`codegraph sync`': seconds(sync),
    })),
  );
  const firsts = results.flatMap(({ corpus, gaps }) =>
    [...groupBy(gaps, ({ code }) => code)].map(([code, [{ message }]]) => `- ${corpus.name}, \`${code}\`: ${message}`),
  );
  if (firsts.length > 0) report.text(`The first gap of each code:\n\n${firsts.join('\n')}`);
}

function reportQueries(report, results) {
  report.section(
    'Every query in other languages',
    'Warm medians over GraphQL in milliseconds, and in brackets how many of the 20 timed answers were not empty.',
  );
  const cell = ({ median, filled }) => `${median?.toFixed(0) ?? 'none'} (${filled})`;
  report.table(
    results[0].queries.map(({ query }, at) => ({
      Query: query,
      ...Object.fromEntries(results.map(({ corpus, queries }) => [corpus.name, cell(queries[at])])),
    })),
  );
  for (const { corpus, queries } of results) {
    for (const { query, errors } of queries)
      if (errors.length > 0) report.text(errors.map((error) => `- ${corpus.name}, ${query}: ${error}`).join('\n'));
    const failed = queries.filter(({ filled, errors }) => filled === 0 || errors.length > 0).map(({ query }) => query);
    report.target(
      `${corpus.name}: every query gives no error, and an answer that is not empty`,
      failed.length > 0 ? `not ${failed.join(', ')}` : `${queries.length} of ${queries.length}`,
      failed.length === 0,
    );
  }
}

function reportRenames(report, results) {
  const scores = results.map(({ corpus, renames }) => {
    const { row, misses, named, breaking } = scoreRenames(corpus.name, renames);
    report.target(
      `${corpus.name}: impact at depth 1 names ${NAMED_SHARE * 100}% of the files that a rename breaks`,
      `${count(named)} of ${count(breaking)} (${percent(named / breaking)})`,
      named / breaking >= NAMED_SHARE,
    );
    const elsewhere = sum(renames, ({ file, broken }) => broken.filter((error) => error.file !== file).length);
    const more = {
      "Breaking, besides the declaration's": elsewhere,
      'Cut short': renames.filter(({ cutShort }) => cutShort).length,
    };
    return { row: { ...row, ...more, Checker: corpus.versions() }, misses };
  });
  report.section(
    'Renames in other languages',
    "Each seeded function or method is renamed alone, and the language's checker says which files get a new error. " +
      "Both tools are asked at depth 1 on the unchanged code, and credited with the declaration's own file. A rename " +
      'is cut short if Go or Cargo was left with an error that may hide others.',
  );
  report.table(scores.map(({ row }) => row));
  const misses = scores.flatMap((score) => score.misses);
  if (misses.length > 0) report.table(misses);
}
