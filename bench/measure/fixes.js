import { existsSync } from 'node:fs';
import path from 'node:path';
import { openSot } from '../../dist/extract/kloc/open.js';
import { declarationsAt } from '../../dist/query/enclosing.js';
import { isTestPath } from '../../dist/query/test-files.js';
import { askSot } from '../../dist/server/graphql/sot.js';
import { percent, percentile } from '../support/numbers.js';
import { LODE, madeOnce, temporaryFolder } from '../support/paths.js';
import { output, timed } from '../support/programs.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';

const NEWEST = 50;
const SAMPLE = 20;
const MAX_SOURCES = 10;
const FIRST = 5;
const TARGET = 0.75;
/** They add nothing to a graph, and a partial clone may lack them. */
const ASSETS = ['ttf', 'woff2', 'png', 'wasm'];

/** What counts as a fix, a source and a test in each repository, and the commit up to which fixes are taken. */
export const HISTORIES = {
  excalidraw: {
    head: '4872083c044491b6d5c96ae134a75464f96d6831',
    isFix: (message) => /^fix\b/.test(message),
    source: /(?<!\.d)\.tsx?$/,
    test: /\.test\.tsx?$/,
  },
  flask: {
    head: '2ac89889f4cc330eabd50f295dcef02828522c69',
    isFix: (message) => /\bfix(es|ed)?\b/i.test(message),
    source: /^(src\/)?flask\/.*\.py$/,
    test: /^tests\/test_\w+\.py$/,
  },
};

const IMPACT = 'query ($symbols: [String!]) { impact(symbols: $symbols, limit: 1) { tests { file } } }';

/** Asks at the parent of past fixes which tests to run, and looks for the one that the fix edited. */
export async function reportFixes(report, checkouts) {
  const results = [];
  for (const [name, root] of Object.entries(checkouts)) {
    const own = [];
    for await (const { commit, sot, symbols, test } of questionsOf(name, root)) {
      const { data, errors } = await askSot(sot, IMPACT, { symbols });
      if (errors) throw new Error(`impact failed for ${commit}: ${errors[0].message}`);
      const { tests } = data.impact;
      own.push({ name, commit, test, listed: tests.length, rank: tests.findIndex(({ file }) => file === test) + 1 });
      if (own.length === SAMPLE) break;
    }
    results.push([name, own]);
  }
  const all = results.flatMap(([, own]) => own);
  const within = (fixes, most) => fixes.filter(({ rank }) => rank > 0 && rank <= most).length;
  const median = (values) => percentile(values, 50);
  report.section("A fix's own test");
  report.table(
    [...results, ['Both', all]].map(([name, own]) => ({
      Repository: name,
      Fixes: own.length,
      Listed: within(own, Infinity),
      First: within(own, 1),
      'Among the first five': `${within(own, FIRST)} (${percent(within(own, FIRST) / own.length)})`,
      'Median files listed': median(own.map(({ listed }) => listed)),
    })),
    'fixes',
  );
  const missed = all.filter(({ rank }) => rank === 0 || rank > FIRST);
  if (missed.length > 0)
    report.text(
      missed
        .map(
          ({ name, commit, test, rank, listed }) =>
            `- ${name} ${commit.slice(0, 10)}: ${test} is ${rank ? `number ${rank} of` : 'not among the'} ${listed}`,
        )
        .join('\n'),
    );
  report.target(
    "A fix's own test is listed",
    `${within(all, Infinity)} of ${all.length}`,
    within(all, Infinity) === all.length,
  );
  report.target(
    `It is among the first five for ${percent(TARGET)}`,
    `${within(all, FIRST)} of ${all.length}`,
    within(all, FIRST) >= TARGET * all.length,
  );
}

/** The newest fixes in a seeded order, each with its parent's graph and the declarations that it changed there. */
export async function* questionsOf(name, root) {
  for (const fix of shuffled(fixesIn(root, HISTORIES[name]).slice(0, NEWEST))) {
    const sot = await graphAt(name, root, `${fix.commit}^`);
    const symbols = await changedIn(root, fix, (await openSot(sot)).reader);
    if (symbols.length > 0) yield { ...fix, sot, symbols };
  }
}

/** Those that edit exactly one test file that was there before, and a few sources. */
function fixesIn(root, { head, isFix, source, test }) {
  const options = ['--no-merges', '--no-renames', '--diff-filter=M', '--name-only', '--format=%x00%H%x01%B%x01'];
  return output(root, 'git', 'log', ...options, head)
    .split('\0')
    .slice(1)
    .flatMap((entry) => {
      const [commit, message, names] = entry.split('\x01');
      const files = names.trim().split('\n');
      const [tests, sources] = [
        files.filter((file) => test.test(file)),
        files.filter((file) => source.test(file) && !isTestPath(file)),
      ];
      const fits = isFix(message) && tests.length === 1 && sources.length > 0 && sources.length <= MAX_SOURCES;
      return fits ? { commit, test: tests[0], sources } : [];
    });
}

/** A commit's files alone, with no history and no installed packages, as a sot.json that is kept for later runs. */
async function graphAt(name, root, revision) {
  const commit = output(root, 'git', 'rev-parse', revision);
  const sot = path.join(
    madeOnce('fixes', () => {}),
    `${name}-${commit}.json`,
  );
  if (existsSync(sot)) return sot;
  step(`Mapping ${name} at ${commit.slice(0, 10)}`);
  const [folder, index] = [temporaryFolder(), path.join(temporaryFolder(), 'index')];
  const env = { ...process.env, GIT_INDEX_FILE: index };
  const wanted = ['.', ...ASSETS.map((extension) => `:!*.${extension}`)];
  await timed('git', ['--work-tree', folder, 'checkout', commit, '--', ...wanted], { cwd: root, env });
  await timed(process.execPath, [LODE, 'map', folder, '--sources', '--output', sot]);
  return sot;
}

/** The innermost declarations around the lines that a fix removed, or between which it added some. */
async function changedIn(root, { commit, sources }, reader) {
  const ids = new Set();
  for (const file of sources) {
    const lines = (await reader.text(file))?.split('\n') ?? [];
    const at = (line) => ({ file, line, column: Math.max(1, (lines[line - 1] ?? '').search(/\S/) + 1) });
    const patch = output(root, 'git', 'diff', '--unified=0', `${commit}^`, commit, '--', file);
    for (const [, start, length = 1] of patch.matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)) {
      const first = Number(start);
      const removed = Array.from({ length: Number(length) }, (_, index) => at(first + index));
      let nodes = await declarationsAt(reader, removed.length > 0 ? removed : [at(first), at(first + 1)]);
      // What is added between two declarations changes neither, and the earlier graph does not have it.
      if (removed.length === 0)
        nodes = nodes.filter((node) => node?.span?.[0] <= first && first < node?.span?.[2]).slice(0, 1);
      for (const node of nodes) if (node && node.kind !== 'File') ids.add(node.id);
    }
  }
  return [...ids].slice(0, 200);
}
