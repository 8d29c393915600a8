import { existsSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { libraryUses } from '../oracle/library-uses.js';
import { temporaryFolder } from '../support/paths.js';
import { output } from '../support/programs.js';
import { step } from '../support/report.js';

const DECLARATION = `query ($symbol: String!) { resolve(symbol: $symbol) { items { id name startLine endLine } } }`;
const USAGES = `query ($symbol: String!) {
  usages(symbol: $symbol, across: true, limit: 50000) {
    items { project sites { file line } }
    possible { items { project file line } }
    meta { complete }
  }
}`;

/**
 * Holds `usages --across` of each declaration that an application uses to what a checker says. `pairs` are git
 * checkouts, `[library, application]`. The application has its packages installed, and a clone of it has none.
 */
export async function reportAcross(report, service, pairs) {
  const [rows, faults] = [[], []];
  for (const [library, application] of pairs) {
    const name = `${path.basename(library)} in ${path.basename(application)}`;
    step(`Asking the checker about ${name}`);
    const uses = libraryUses(library, application);
    const bare = temporaryFolder();
    output(bare, 'git', 'clone', '-q', application, '.');
    // Python would otherwise find the machine's own packages.
    if (existsSync(path.join(application, '.venv'))) output(bare, 'python3', '-m', 'venv', '--without-pip', '.venv');
    const { graph } = await service.index(library);
    const projects = { yes: (await service.index(application)).project, no: (await service.index(bare)).project };
    const answers = await answersFor(graph, uses);
    for (const [installed, project] of Object.entries(projects)) {
      const lines = answers.flatMap((answer) => judged(answer, project));
      const count = (verdict) => lines.filter((each) => each.verdict === verdict).length;
      const isFault = ({ verdict }) => verdict === 'missed' || verdict === 'wrong';
      faults.push(...lines.filter(isFault).map((line) => ({ pair: name, installed, ...line })));
      rows.push({
        Pair: name,
        Installed: installed,
        Declarations: answers.length,
        Lines: count('exact') + count('possible') + count('missed'),
        Exact: count('exact'),
        'Only as possible': count('possible'),
        Missed: count('missed'),
        'Unknown to the checker': count('wrong'),
        'Other possible lines': count('needless'),
      });
      const hidden = lines.filter(({ verdict, complete }) => verdict === 'missed' && complete).length;
      report.target(`${name}, installed: ${installed}: no complete answer misses a line`, hidden, hidden === 0);
    }
  }
  report.section(
    'Across repositories',
    "A checker says which of an application's lines use each declaration of a library.",
  );
  report.table(rows);
  if (faults.length > 0) report.table(faults);
}

async function answersFor(graph, uses) {
  const answers = [];
  for (const [place, own] of groupBy(uses, ({ file, line, name }) => `${file}:${line} ${name}`)) {
    const [{ file, line, name }] = own;
    const { items } = (await graph.ask(DECLARATION, { symbol: `${file}:${line}` })).resolve;
    // A member of a type that has no name is no declaration of ours.
    const node = items.find((each) => each.name === name);
    if (!node) continue;
    const inside = uses.filter((use) => use.file === file && node.startLine <= use.line && use.line <= node.endLine);
    const [expected, allowed] = [own, [...own, ...inside]].map((some) => new Set(some.map(({ site }) => site)));
    answers.push({ place, expected, allowed, ...(await graph.ask(USAGES, { symbol: node.id })).usages });
  }
  return answers;
}

/** A class counts with its members, so their uses are `allowed`. */
function judged({ place, expected, allowed, items, possible, meta: { complete } }, project) {
  const linesOf = (places) => new Set(places.map(({ file, line }) => `${file}:${line}`));
  const sure = linesOf(items.flatMap((each) => (each.project === project ? each.sites : [])));
  const unsure = linesOf(possible.items.filter((each) => each.project === project));
  const verdictOf = (line) => {
    if (expected.has(line)) return sure.has(line) ? 'exact' : unsure.has(line) ? 'possible' : 'missed';
    return allowed.has(line) ? 'of a member' : sure.has(line) ? 'wrong' : 'needless';
  };
  return [...new Set([...expected, ...sure, ...unsure])].map((line) => ({
    place,
    line,
    verdict: verdictOf(line),
    complete,
  }));
}
