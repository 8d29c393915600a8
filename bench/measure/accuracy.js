import PQueue from 'p-queue';
import { groupBy } from '../../dist/core/collections.js';
import { askOracle } from '../oracle/thread.js';
import { count, percent, sum } from '../support/numbers.js';
import { step } from '../support/report.js';
import { callerRelation, compareSites } from './compare.js';

const RECALL = 0.995;
const PRECISION = 0.99;

/** Compares `callers` with the oracle for every target. Returns the subjects, with our answer in each target's `found`. */
export async function reportAccuracy(report, subjects) {
  const results = [];
  for (const subject of subjects) {
    step(`Asking for the callers of all ${count(subject.targets.length)} targets in ${subject.name}`);
    const targets = await answer(subject);
    const differences = await askOracle('explain', subject.root, targets.flatMap(differencesOf));
    results.push({ ...subject, targets, differences });
  }
  reportScores(report, results);
  reportDifferences(report, results);
  reportCallers(report, results);
  return results;
}

async function answer({ graph, targets }) {
  const find = await graph.functionFinder();
  return new PQueue({ concurrency: 4 }).addAll(
    targets.map((target) => async () => {
      const node = find(target);
      const found = node ? await graph.callSites(node.id) : [];
      return { ...target, hasNode: node !== undefined, found, ...compareSites(target.sites, found) };
    }),
  );
}

function differencesOf({ name, file, line, column, missing, extra }) {
  const target = { name, file, line, column };
  return Object.entries({ missing, extra }).flatMap(([side, sites]) => sites.map((site) => ({ side, site, target })));
}

function reportScores(report, results) {
  const rows = results.map(({ name, targets }) => {
    const total = (part) => sum(targets, (target) => target[part].length);
    const recall = total('matched') / total('sites');
    const precision = total('matched') / total('found');
    report.target(`${name}: recall at least ${RECALL * 100}%`, percent(recall), recall >= RECALL);
    report.target(`${name}: precision at least ${PRECISION * 100}%`, percent(precision), precision >= PRECISION);
    return {
      Corpus: name,
      Targets: count(targets.length),
      Called: count(targets.filter(({ sites }) => sites.length > 0).length),
      'Without a node': count(targets.filter(({ hasNode }) => !hasNode).length),
      "Oracle's sites": count(total('sites')),
      Missing: count(total('missing')),
      Extra: count(total('extra')),
      Recall: percent(recall),
      Precision: percent(precision),
    };
  });
  report.section(
    'Call sites',
    'Every named function and method with a body, called or not, against the oracle. Sites match by file and line. ' +
      'An extra site counts against precision even when it is a real call.',
  );
  report.table(rows);
}

function reportDifferences(report, results) {
  const place = ({ file, line }) => `${file}:${line}`;
  const classes = [];
  const unexplained = [];
  for (const { name, differences } of results) {
    const byClass = groupBy(differences, ({ side, reason }) => `${side}: ${reason ?? '**unexplained**'}`);
    for (const [Class, members] of byClass)
      classes.push({ Corpus: name, Class, Sites: count(members.length), Example: place(members[0].site) });
    const open = differences.filter(({ reason }) => !reason);
    for (const { side, site, target, text } of open) {
      const Target = `${target.name} at ${place(target)}`;
      unexplained.push({
        Corpus: name,
        Unexplained: side,
        Site: place(site),
        Target,
        Text: `\`\` ${text.slice(0, 100)} \`\``,
      });
    }
    report.target(`${name}: every difference explained`, `${count(open.length)} unexplained`, open.length === 0);
  }
  report.section(
    'Differences',
    classes.length > 0 ? "Each is classed by a rule that asks the oracle's checker." : 'None.',
  );
  if (classes.length > 0) report.table(classes);
  if (unexplained.length > 0) report.table(unexplained);
}

function reportCallers(report, results) {
  report.section(
    'The caller',
    "Where both find a site: what we name as its caller, beside the oracle's enclosing declaration.",
  );
  report.table(
    results.map(({ name, targets }) => {
      const pairs = targets.flatMap(({ matched }) => matched);
      const relations = groupBy(pairs, ([site, { caller }]) => callerRelation(site, caller));
      const share = (relation) => {
        const sites = relations.get(relation)?.length ?? 0;
        return `${count(sites)} (${percent(sites / pairs.length)})`;
      };
      return {
        Corpus: name,
        'The same': share('same'),
        'An outer one': share('outer'),
        'Declared inside it': share('inside'),
        Other: share('other'),
      };
    }),
  );
}
