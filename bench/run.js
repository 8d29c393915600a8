// The benchmark: `npm run bench -- [names…]`. LODE_BENCH_DIR keeps its downloads.
// It prints Markdown, rewrites the docs' marked tables, and exits with 1 if a target is missed and with 2 if it could not measure.

import { existsSync } from 'node:fs';
import path from 'node:path';
import { reportFirstKills } from './faults/first-kills.js';
import { reportKills } from './faults/kills.js';
import { reportLimits } from './faults/limits/index.js';
import { reportLoad } from './faults/load.js';
import { reportSoak } from './faults/soak.js';
import { LANGUAGES } from './languages/index.js';
import { reportAccuracy } from './measure/accuracy.js';
import { reportAcross } from './measure/across.js';
import { reportComponents } from './measure/components.js';
import { reportCsharp } from './measure/csharp.js';
import { reportDrift } from './measure/drift.js';
import { reportEdits } from './measure/edits.js';
import { reportFixes } from './measure/fixes.js';
import { reportGrowth, reportWorktree } from './measure/growth.js';
import { reportImpact } from './measure/impact.js';
import { reportJobs } from './measure/jobs.js';
import { reportKloc } from './measure/kloc.js';
import { reportLanguages } from './measure/languages.js';
import { reportLatency } from './measure/latency.js';
import { reportMachine } from './measure/machine.js';
import { reportContext, reportQuestions } from './measure/mcp.js';
import { reportOutlines } from './measure/outlines.js';
import { reportPeerRecall } from './measure/peer-recall.js';
import { reportPhp } from './measure/php.js';
import { reportPhpRenames } from './measure/php-renames.js';
import { reportPlaces } from './measure/places.js';
import { reportRenameJob } from './measure/rename.js';
import { reportSaves } from './measure/saves.js';
import { reportScope } from './measure/scope.js';
import { reportSearch } from './measure/search.js';
import { reportSessions } from './measure/sessions.js';
import { reportShapes } from './measure/shapes.js';
import { reportUnused } from './measure/unused.js';
import { reportWorkspace } from './measure/workspace.js';
import { askOracle } from './oracle/thread.js';
import { CORPORA, prepareCorpus } from './setup/corpora.js';
import { Peer } from './setup/peer.js';
import { Service } from './setup/service.js';
import { installTools } from './setup/tools.js';
import { reportSpeed } from './speed/index.js';
import { reportLarge } from './speed/large.js';
import { reportStopped } from './speed/stopped.js';
import { Report, step } from './support/report.js';
import { reportTruth } from './truth/index.js';

const WITH_MODEL = ['search', 'places', 'edits', 'jobs'];
const FAULTS = ['soak', 'kills', 'first-kills', 'load', 'limits'];
const NAMES = [
  'stopped',
  'large',
  'speed',
  ...Object.keys(CORPORA),
  ...WITH_MODEL,
  'growth',
  'shapes',
  'worktree',
  'drift',
  'saves',
  'php',
  'csharp',
  'outlines',
  'impact',
  'components',
  'fixes',
  'rename',
  'across',
  'unused',
  'truth',
  'mcp',
  'sessions',
  ...Object.keys(LANGUAGES),
  'workspace',
  'scope',
  'kloc',
  ...FAULTS,
];
const resolved = (given) => path.resolve(process.env.INIT_CWD ?? '.', given);
const [KLOC_INDEX, APPLICATION, LARGE, EXCALIDRAW, FLASK, VUE, SVELTE, TEMPLATE, HISTORIES] = [
  'INDEX',
  'APPLICATION',
  'LARGE',
  'EXCALIDRAW',
  'FLASK',
  'VUE',
  'SVELTE',
  'TEMPLATE',
  'HISTORIES',
]
  .map((name) => process.env[`LODE_BENCH_${name}`])
  .map((given) => given && resolved(given));
const [UNUSED, SAVES, CSHARP, OUTLINES] = ['UNUSED', 'SAVES', 'CSHARP', 'OUTLINES'].map((name) =>
  process.env[`LODE_BENCH_${name}`]?.split(path.delimiter).map(resolved),
);
const [PAIRS, PHP] = ['PAIRS', 'PHP'].map((name) =>
  process.env[`LODE_BENCH_${name}`]?.split(',').map((pair) => pair.split(':').map(resolved)),
);
/** The parts that cannot run, as their input was not named. */
const LACKING = {
  ...(!KLOC_INDEX && { kloc: 'Set LODE_BENCH_INDEX to a large KLOC index.' }),
  ...(!(LARGE && APPLICATION) && { large: 'Set LODE_BENCH_LARGE and LODE_BENCH_APPLICATION to two git checkouts.' }),
  ...(!(VUE && SVELTE) && {
    components: 'Set LODE_BENCH_VUE and LODE_BENCH_SVELTE to git checkouts with their packages installed.',
  }),
  ...(!PAIRS && {
    across:
      'Set LODE_BENCH_PAIRS to git checkouts, as library:application,…, with the packages of each application installed.',
  }),
  ...(!HISTORIES && {
    places: 'Set LODE_BENCH_HISTORIES to a folder of clones, named as in bench/search/repositories.js.',
  }),
  ...(!UNUSED && {
    unused:
      'Set LODE_BENCH_UNUSED to git checkouts with their packages installed, and put knip 5, vulture and mypy on the PATH.',
  }),
  ...(!SAVES && { saves: 'Set LODE_BENCH_SAVES to git checkouts in Python, Go, PHP, C#, Java or Rust.' }),
  ...(!CSHARP && { csharp: 'Set LODE_BENCH_CSHARP to git checkouts of C# solutions.' }),
  ...(!OUTLINES && { outlines: 'Set LODE_BENCH_OUTLINES to git checkouts in C, C++ or Ruby.' }),
  ...(!PHP && {
    php: "Set LODE_BENCH_PHP to checkouts, with commas between. One that is compared with scip-php's index is folder:index.",
  }),
  ...(!TEMPLATE && { jobs: 'Set LODE_BENCH_TEMPLATE to a clone of fastapi/full-stack-fastapi-template.' }),
  ...(!(EXCALIDRAW && FLASK) && {
    fixes: 'Set LODE_BENCH_EXCALIDRAW and LODE_BENCH_FLASK to clones with their history.',
  }),
};

// Each service has a handler of its own for the exit.
process.setMaxListeners(0);
// Exiting runs the handlers that stop the service and delete the temporary folders.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(2));

const names = process.argv.length > 2 ? process.argv.slice(2) : NAMES.filter((name) => !LACKING[name]);
if (names.some((name) => !NAMES.includes(name))) {
  console.error(`Usage: node bench/run.js [${NAMES.join(' | ')}]…`);
  process.exit(2);
}
for (const name of names.filter((each) => LACKING[each])) {
  console.error(LACKING[name]);
  process.exit(2);
}
try {
  process.exitCode = (await run(new Set(names))) ? 0 : 1;
} catch (error) {
  console.error(error);
  process.exitCode = 2;
}

async function run(chosen) {
  const report = new Report();
  const corpora = Object.keys(CORPORA)
    .filter((name) => chosen.has(name))
    .map(prepareCorpus);
  if (
    [...chosen].some(
      (name) =>
        !['workspace', 'shapes', 'components', 'fixes', 'scope', 'kloc', 'soak', 'kills', 'load', 'limits'].includes(
          name,
        ),
    )
  )
    installTools();
  await reportMachine(report, corpora);
  if (chosen.has('scope')) reportScope(report);
  if (chosen.has('stopped')) {
    const application = APPLICATION && {
      name: path.basename(APPLICATION),
      root: APPLICATION,
      limits: { stored: 4, disk: 4 },
    };
    await reportStopped(
      report,
      [application, { ...prepareCorpus('effect'), limits: { stored: 3, disk: 2 } }].filter(Boolean),
    );
  }
  if (chosen.has('large')) await reportLarge(report, LARGE, APPLICATION);
  if (chosen.has('speed')) await reportSpeed(report, KLOC_INDEX);
  if (chosen.has('unused')) await reportUnused(report, UNUSED);
  if (chosen.has('php')) {
    const compared = PHP.flatMap(([root, index]) => (index ? { root, index } : []));
    const projects = PHP.flatMap(([root, index]) => (index ? [] : root));
    await reportPhp(report, { compared, projects });
    const runnable = projects.findLast((root) => existsSync(path.join(root, 'lode-run.php')));
    if (runnable) await reportPhpRenames(report, runnable);
  }
  if (chosen.has('fixes')) await reportFixes(report, { excalidraw: EXCALIDRAW, flask: FLASK });

  if (
    [...chosen].some(
      (name) =>
        !['stopped', 'large', 'speed', 'scope', 'fixes', 'unused', 'php', ...WITH_MODEL, ...FAULTS].includes(name),
    )
  ) {
    const isTimed = [...chosen].some((name) => !['rename', 'across', 'components'].includes(name));
    const service = await Service.start({ isTimed });
    if (corpora.length > 0) await reportCorpora(report, service, corpora);
    if (chosen.has('kloc')) await reportKloc(report, service, KLOC_INDEX);
    if (chosen.has('workspace')) await reportWorkspace(report, service);
    if (chosen.has('growth')) await reportGrowth(report, service, prepareCorpus('rxjs'));
    if (chosen.has('shapes')) await reportShapes(report, service);
    if (chosen.has('worktree')) await reportWorktree(report, service, prepareCorpus('effect'));
    if (chosen.has('drift')) await reportDrift(report, service, prepareCorpus('zod'));
    if (chosen.has('saves')) await reportSaves(report, service, SAVES);
    if (chosen.has('csharp')) await reportCsharp(report, service, CSHARP);
    if (chosen.has('outlines')) await reportOutlines(report, service, OUTLINES);
    if (chosen.has('impact')) await reportImpact(report, service, ['rxjs', 'zod'].map(prepareCorpus));
    if (chosen.has('components'))
      await reportComponents(report, service, [
        ['vue', VUE],
        ['svelte', SVELTE],
      ]);
    if (chosen.has('rename')) await reportRenameJob(report, service);
    if (chosen.has('across')) await reportAcross(report, service, PAIRS);
    if (chosen.has('truth')) await reportTruth(report, service);
    if (chosen.has('mcp')) {
      await reportQuestions(report, service, prepareCorpus('rxjs'));
      await reportContext(report, service, prepareCorpus('effect'));
    }
    if (chosen.has('sessions')) await reportSessions(report, service, ['rxjs', 'effect'].map(prepareCorpus));
    const languages = Object.keys(LANGUAGES).filter((name) => chosen.has(name));
    if (languages.length > 0) await reportLanguages(report, service, languages.map(prepareCorpus));
    service.stop();
  }
  if (WITH_MODEL.some((name) => chosen.has(name))) {
    const service = await Service.start({ withModel: true, isTimed: chosen.has('search') || chosen.has('edits') });
    if (chosen.has('search')) await reportSearch(report, service);
    if (chosen.has('places')) await reportPlaces(report, service, HISTORIES);
    if (chosen.has('jobs')) await reportJobs(report, service, TEMPLATE);
    if (chosen.has('edits')) await reportEdits(report, service, Object.keys(CORPORA).map(prepareCorpus));
  }
  if (chosen.has('soak')) await reportSoak(report, prepareCorpus('rxjs'));
  if (chosen.has('kills')) await reportKills(report);
  if (chosen.has('first-kills')) await reportFirstKills(report, prepareCorpus('zod'), KLOC_INDEX);
  if (chosen.has('load')) await reportLoad(report);
  if (chosen.has('limits')) await reportLimits(report);
  return report.conclude();
}

/** Timings come first, because the accuracy check asks about every symbol and so warms every cache. */
async function reportCorpora(report, service, corpora) {
  const subjects = [];
  for (const corpus of corpora) {
    step(`Indexing ${corpus.name}`);
    const peer = new Peer(corpus.root);
    await peer.index();
    const { graph } = await service.index(corpus.root);
    step(`Asking the oracle about ${corpus.name}`);
    subjects.push({ ...corpus, graph, peer, targets: await askOracle('targets', corpus.root) });
  }
  await reportLatency(report, subjects);
  await reportPeerRecall(report, await reportAccuracy(report, subjects));
}
