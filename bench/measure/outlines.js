import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { InMemoryReader } from '../../dist/core/graph/in-memory-reader.js';
import { extractLanguages } from '../../dist/extract/indexers/extract.js';
import { LANGUAGES } from '../../dist/extract/languages/all.js';
import { parserFor } from '../../dist/extract/languages/tree.js';
import { readTextFiles } from '../../dist/extract/texts/text-file.js';
import { declarationsAt } from '../../dist/query/enclosing.js';
import { doubtsAbout } from '../../dist/query/possible/possible.js';
import { byPlace } from '../../dist/query/symbols.js';
import { readTree } from '../../dist/workspace/files/tree.js';
import { percentile, sum } from '../support/numbers.js';
import { shuffled } from '../support/random.js';

const SAMPLE = 100;
const VERDICTS = [
  'At the line',
  'In the function',
  'Through a macro or alias',
  'Name not written',
  'No declaration',
  'Missing',
];

/**
 * Measures the outlines of checkouts in C, C++ or Ruby. The real calls come from what lies in each: the `.ci` files of a build
 * with gcc's `-fcallgraph-info`, run from its root, or the `calls.tsv` of bench/truth/trace-ruby.rb.
 */
export async function reportOutlines(report, _service, roots) {
  const all = [];
  for (const root of roots) all.push(await measured(root));
  report.section('Outlines', 'What C, C++ and Ruby give without an index.');
  report.table(all.map(({ name, sizes }) => ({ Project: name, ...sizes })));
  report.table(
    all.map(({ name, counts }) => {
      const [ours, grep] = [counts.map((each) => each.ours), counts.map((each) => each.grep)];
      return {
        Project: name,
        'Functions sampled': counts.length,
        'Possible lines': sum(ours, Number),
        'Lines of `grep -w`': sum(grep, Number),
        'Median possible': percentile(ours, 50),
        'Median of grep': percentile(grep, 50),
      };
    }),
  );
  report.table(
    all.map(({ name, calls }) => ({
      Project: name,
      'Real calls': calls.length,
      ...Object.fromEntries(VERDICTS.map((each) => [each, calls.filter(({ verdict }) => verdict === each).length])),
    })),
  );
  return all;
}

async function measured(root) {
  const before = process.cpuUsage();
  const { graph, language } = await outlineOf(root);
  const { user, system } = process.cpuUsage(before);
  const reader = new InMemoryReader(graph);
  const view = { reader, gaps: graph.gaps, packages: {}, check: Promise.resolve({ freshness: 'FRESH', gaps: [] }) };
  const declarations = await reader.declarationsIn(graph.files.map(({ nodes }) => nodes[0].id));
  const known = new Map();
  const placesOf = (node) => {
    if (!known.has(node.id))
      known.set(
        node.id,
        doubtsAbout(view, [node]).then(({ possible }) => possible),
      );
    return known.get(node.id);
  };
  const lines = graph.files.flatMap(({ text }) => text.split('\n'));
  const counts = [];
  for (const node of sampleOf(declarations)) {
    const word = new RegExp(`(?<!\\w)${node.name.replace('?', '\\?')}(?!\\w)`);
    const ours = new Set((await placesOf(node)).map(({ file, line }) => `${file}:${line}`)).size;
    counts.push({ fqn: node.fqn, ours, grep: lines.filter((line) => word.test(line)).length });
  }
  const calls = await judged(realCallsIn(root), { reader, declarations, placesOf });
  const [withErrors, outside] = await errorsIn(graph, language);
  const sizes = {
    Files: graph.files.length,
    Lines: lines.length,
    'With parse errors': withErrors,
    'Outside bodies': outside,
    Declarations: declarations.length,
    'CPU seconds': ((user + system) / 1e6).toFixed(1),
  };
  return { name: path.basename(root), sizes, counts, calls };
}

/** The graph of the outlined language that has the most files. */
async function outlineOf(root) {
  const whole = await readTree(root);
  const sourceSets = whole.sourceSets
    .filter(({ language }) => LANGUAGES[language].outlining)
    .sort((a, b) => b.sources.length - a.sources.length);
  const tree = { ...whole, scripts: [], sourceSets: sourceSets.slice(0, 1) };
  const files = [];
  const mapping = extractLanguages(tree, {}, { signal: new AbortController().signal, onStep() {} });
  let next = await mapping.next();
  for (; !next.done; next = await mapping.next()) files.push(next.value);
  const gaps = Object.values(next.value).flatMap((each) => each.gaps);
  return {
    graph: { files, gaps, packages: {}, texts: readTextFiles(tree).texts },
    language: LANGUAGES[sourceSets[0].language],
  };
}

/** How many files have a parse error, and how many have one where it can cost a declaration. */
async function errorsIn({ files }, language) {
  const { grammar, forParser } = await language.syntax();
  const parse = await parserFor(grammar, forParser);
  const counts = [0, 0];
  for (const { text } of files) {
    const { root, errorAt } = parse(text);
    let isOutside = false;
    root.each(({ type }) => {
      isOutside ||= type === 'ERROR';
      return type !== 'compound_statement' && type !== 'method';
    });
    counts[0] += Number(errorAt !== undefined);
    counts[1] += Number(isOutside);
  }
  return counts;
}

function sampleOf(declarations) {
  const functions = declarations
    .filter(({ name, detail }) => /^(function|(singleton )?method)$/.test(detail) && /^\w+[?!]?$/.test(name))
    .filter(({ name }) => !/^(test_|main$|setup$|teardown$)/.test(name));
  return shuffled(functions.toSorted(byPlace)).slice(0, SAMPLE);
}

/** Each is the place of a call, and that of the declaration that it runs. */
function realCallsIn(root) {
  const placeOf = (file, line) => ({ file: path.relative(root, path.resolve(root, file)), line: Number(line) });
  const trace = path.join(root, 'calls.tsv');
  const traced = (existsSync(trace) ? readFileSync(trace, 'utf8').trim().split('\n') : [])
    .map((row) => row.split('\t'))
    .map(([file, line, home, start, name]) => ({ site: placeOf(file, line), callee: placeOf(home, start), name }));
  const compiled = readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith('.ci'))
    .flatMap((file) => {
      const text = readFileSync(path.join(root, file), 'utf8');
      const nodes = [...text.matchAll(/^node: \{ title: "(.*?)" label: "(.*?)\\n([^"\\]*):(\d+):\d+/gm)];
      const callees = new Map(
        nodes.map(([, title, name, home, line]) => [title, { name, callee: placeOf(home, line) }]),
      );
      return [...text.matchAll(/^edge: .* targetname: "(.*?)" label: "(.*):(\d+):\d+"/gm)].flatMap(
        ([, title, from, line]) => (callees.has(title) ? { ...callees.get(title), site: placeOf(from, line) } : []),
      );
    });
  return [
    ...new Map([...traced, ...compiled].map((call) => [JSON.stringify([call.site, call.callee]), call])).values(),
  ];
}

/** Says of each call between the project's files how the possible uses of its callee show it. */
async function judged(all, { reader, declarations, placesOf }) {
  const files = new Set(await reader.files());
  const calls = all.filter(({ site, callee }) => files.has(site.file) && files.has(callee.file));
  const users = await declarationsAt(
    reader,
    calls.map(({ site }) => ({ ...site, column: 1e6 })),
  );
  const byLine = groupBy(declarations, ({ file, range }) => `${file}:${range[0]}`);
  const verdictOf = async ({ site, callee, name }, user) => {
    const onLine = byLine.get(`${callee.file}:${callee.line}`) ?? [];
    const node = onLine.findLast((each) => /^(Function|Method)$/.test(each.kind) && isNamed(each, name));
    if (!node) return 'No declaration';
    const places = await placesOf(node);
    const isAtLine = ({ file, line }) => file === site.file && line === site.line;
    const isNear = (place) => isAtLine(place) || (user.kind !== 'File' && place.user?.id === user.id);
    if (places.some(isAtLine)) return 'At the line';
    if (places.some(isNear)) return 'In the function';
    const passing = new Set(places.map((place) => place.user));
    for (const each of passing) {
      const further = /^(macro|alias)$/.test(each?.detail) ? await placesOf(each) : [];
      if (further.some(isNear)) return 'Through a macro or alias';
      for (const place of further) passing.add(place.user);
    }
    const line = (await reader.text(site.file)).split('\n')[site.line - 1];
    const written =
      node.name === 'constructor' ? node.fqn.split('::').at(-2) : node.name === 'initialize' ? 'new' : node.name;
    return line.split(/[^\w?!]+/).includes(written) ? 'Missing' : 'Name not written';
  };
  const verdicts = [];
  for (const [at, call] of calls.entries()) verdicts.push({ ...call, verdict: await verdictOf(call, users[at]) });
  return verdicts;
}

/** What a compiler makes up, such as a lambda's call or a default destructor, has the line of another declaration. */
function isNamed({ name, kind, fqn }, full) {
  // gcc cuts the name of a function with variable arguments.
  return (
    full === ')' ||
    full
      .replaceAll(' ', '')
      .includes(
        name === 'constructor' && kind === 'Method' ? fqn.split('::').at(-2) : name.replaceAll(' ', '').split('.')[0],
      )
  );
}
