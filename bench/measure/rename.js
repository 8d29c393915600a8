import { execFileSync } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { editedFiles, writeFiles } from '../../dist/clients/shared/edited-files.js';
import { compareText, groupBy } from '../../dist/core/collections.js';
import { LodeError } from '../../dist/core/errors.js';
import { fileIdentity } from '../../dist/core/graph/ids.js';
import { openSot } from '../../dist/extract/kloc/open.js';
import { rename } from '../../dist/query/rename/rename.js';
import { LANGUAGES } from '../languages/index.js';
import { prepareCorpus } from '../setup/corpora.js';
import { copyOf } from '../setup/editor.js';
import { TOOLS } from '../setup/tools.js';
import { count, sum } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { errorsOf, output } from '../support/programs.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';

const RENAMES = Number(process.env.LODE_BENCH_RENAMES) || 30;
/** It is in no corpus, so an error can be compared with the one before without it. */
const SUFFIX = /Zq\d+/g;
const TSC_ERROR = /^(\S.*?)\((\d+),\d+\): error (.*)/gm;
const TSC = ['--noEmit', '--skipLibCheck', '--pretty', 'false', '--incremental', 'false', '--noErrorTruncation'];

const scripts = (extension, program, args, error) => ({
  extension,
  checker: (root) => () =>
    errorsOf(root, path.resolve(root, program), args, (text) =>
      [...text.matchAll(error)].map(([, file, line, message]) => ({ file, line, message })),
    ),
});

const CHECKERS = {
  ...LANGUAGES,
  typescript: scripts('.ts', path.join(TOOLS, 'node_modules/.bin/tsc'), TSC, TSC_ERROR),
  vue: scripts('.vue', 'node_modules/.bin/vue-tsc', TSC, TSC_ERROR),
  svelte: scripts(
    '.svelte',
    'node_modules/.bin/svelte-check',
    ['--output', 'machine', '--threshold', 'error'],
    /^\d+ ERROR "(.*?)" (\d+):\d+ (.*)/gm,
  ),
};

/**
 * Writes seeded renames of every kind of symbol, and has the language's checker look for new errors. LODE_BENCH_RENAME_IN
 * adds checkouts that have their packages installed, as `language:folder` or `python:folder:package` with commas between.
 * Each is edited in place and put back.
 */
export async function reportRenameJob(report, service) {
  const own = ['rxjs', ...Object.keys(LANGUAGES)].map((name) => {
    const corpus = prepareCorpus(name);
    return { ...CHECKERS.typescript, ...corpus, root: copyOf(corpus.root) };
  });
  const given = (process.env.LODE_BENCH_RENAME_IN ?? '').split(',').filter(Boolean).map(checkoutOf);
  const [rows, misses] = [[], []];
  for (const corpus of [...own, ...given]) {
    const sot = path.join(temporaryFolder(), 'sot.json');
    await service.lode(corpus.root, 'map', '.', '--sources', '--allow-build', '-o', sot);
    const { row, broken, sure } = await measureRenames(corpus, sot);
    rows.push(row);
    misses.push(...broken.map((miss) => ({ Corpus: corpus.name, ...miss })));
    report.target(
      `${corpus.name}: ${RENAMES} renames without a possible place give no new error`,
      `${sure - row['New errors']} of ${sure}`,
      sure === RENAMES && row['New errors'] === 0,
    );
  }
  report.section(
    'Rename',
    'Seeded symbols of each kind are renamed in turn, until enough have no possible place. The checker runs on many at once.',
  );
  report.table(rows);
  if (misses.length > 0) report.table(misses);
}

export function checkoutOf(text) {
  const [language, root, name = path.basename(root)] = text.split(':');
  return { ...CHECKERS[language], root, name };
}

export async function measureRenames(corpus, sot) {
  const { reader, gaps, packages } = await openSot(sot);
  const check = Promise.resolve({ freshness: 'FRESH', gaps: [] });
  const view = { reader, gaps, packages, check, project: corpus.name, dataset: 'sot', snapshot: 1 };
  const [sure, doubtful, refused] = [[], [], []];
  const taken = new Set();
  step(`Working out renames in ${corpus.name}`);
  for (const [at, { id, name }] of (await symbolsOf(reader, corpus)).entries()) {
    if (sure.length === RENAMES) break;
    if (taken.has(id)) continue;
    try {
      const answer = await rename({ ...view, subjects: [] }, { symbol: id, name: `${name}Zq${at}` });
      for (const symbol of answer.symbols) taken.add(symbol.id);
      execFileSync('git', ['apply', '--check'], { cwd: corpus.root, input: answer.patch });
      (answer.possible.total === 0 ? sure : doubtful).push(answer);
    } catch (error) {
      if (!(error instanceof LodeError)) throw error;
      refused.push(error.message);
    }
  }
  const newErrors = checkerOf(corpus);
  const wrong = batchesOf(sure).flatMap((batch) => culprits(batch, newErrors));
  // A checker that sees nothing would pass every rename.
  const halves = batchesOf(sure)[0].map((each) => ({
    ...each,
    edits: each.edits.slice(0, 1),
    files: each.files.slice(0, 1),
  }));
  if (newErrors(halves).length === 0) throw new Error(`The checker of ${corpus.name} accepts half a rename.`);
  const row = {
    Corpus: corpus.name,
    'Without possible places': sure.length,
    Edits: count(sum(sure, ({ edits }) => edits.length)),
    'New errors': wrong.length,
    'With possible places': doubtful.length,
    Refused: refused.length,
  };
  const broken = wrong.map(({ answer: { target }, error: { file, line, message } }) => ({
    Symbol: target.fqn,
    'First error': `${file}:${line} ${message.slice(0, 120)}`,
  }));
  return { row, broken, sure: sure.length, refused, doubtful };
}

/** The kinds take turns. Local variables count as one. */
async function symbolsOf(reader, { extension }) {
  const files = (await reader.files()).filter((file) => file.replace(/x$/, '').endsWith(extension)).sort();
  const declarations = await reader.declarationsIn(files.map((file) => fileIdentity(file).id));
  const inner = await reader.links(
    declarations.map(({ id }) => id),
    ['contains'],
    'out',
  );
  const variables = inner
    .map(({ node }) => node)
    .filter(({ kind, detail }) => kind === 'Argument' || detail === 'local');
  const named = [...declarations, ...variables].filter(
    ({ name, detail, file }) =>
      /^(?!\d)[#\w$]+$/.test(name) &&
      !['constructor', 'test', 'suite'].includes(detail) &&
      (detail !== 'component' || file.endsWith('.java')),
  );
  const kinds = groupBy(shuffled(named.sort((a, b) => compareText(a.id, b.id))), ({ kind }) => kind);
  const turns = [...kinds.values()].flatMap((nodes) => nodes.map((node, turn) => ({ node, turn })));
  return turns.sort((a, b) => a.turn - b.turn).map(({ node }) => node);
}

/** Two renames cannot be made at once if they edit one shorthand. */
function batchesOf(answers) {
  const batches = [];
  for (const answer of answers) {
    const places = answer.edits.map(({ file, line, column, length }) => `${file}:${line}:${column + length}`);
    const free = batches.find(({ taken }) => !places.some((place) => taken.has(place)));
    const batch = free ?? { taken: new Set(), all: [] };
    if (!free) batches.push(batch);
    for (const place of places) batch.taken.add(place);
    batch.all.push(answer);
  }
  return batches.map(({ all }) => all);
}

/** Gives a function that writes some renames, lists the new errors and puts the files back. */
function checkerOf(corpus) {
  const { root, extension } = corpus;
  const sources = output(root, 'git', 'ls-files', `*${extension}`).split('\n');
  const check = corpus.checker(root, sources);
  const keyOf = ({ file, line, message }) => `${file}:${line}:${message}`.replace(SUFFIX, '');
  const before = new Set(check().map(keyOf));
  step(`${corpus.name} has ${before.size} errors before any rename`);
  return (answers) => {
    const all = groupBy(
      answers.flatMap(({ files }) => files),
      ({ file }) => file,
    );
    const files = [...all.values()].map((same) => same.find(({ movedTo }) => movedTo) ?? same[0]);
    const edits = answers.flatMap(({ edits }) => edits).sort((a, b) => a.line - b.line || a.column - b.column);
    const edited = editedFiles(root, files, edits);
    writeFiles(root, edited);
    try {
      const paths = sources.map((source) => files.find(({ file }) => file === source)?.movedTo ?? source);
      return check(paths).filter((error) => !before.has(keyOf(error)));
    } finally {
      for (const { file, movedTo, before: bytes } of edited) {
        if (movedTo) renameSync(path.join(root, movedTo), path.join(root, file));
        writeFileSync(path.join(root, file), bytes);
      }
    }
  };
}

/** The renames that give a new error alone. Those that an error names are tried first, and otherwise each half is. */
function culprits(answers, newErrors) {
  const errors = answers.length > 0 ? newErrors(answers) : [];
  if (errors.length === 0) return [];
  if (answers.length === 1) return [{ answer: answers[0], error: errors[0] }];
  const suffixes = new Set(errors.flatMap(({ message }) => message.match(SUFFIX)?.slice(0, 1) ?? []));
  const isNamed = ({ target, edits }) =>
    suffixes.has(edits[0].text.match(SUFFIX)?.[0]) ||
    errors.some(({ message }) => message.split(/['"`]/).includes(target.name));
  const named = answers.filter(isNamed);
  const half = answers.length >> 1;
  const parts =
    named.length > 0
      ? [...named.map((answer) => [answer]), answers.filter((answer) => !isNamed(answer))]
      : [answers.slice(0, half), answers.slice(half)];
  return parts.flatMap((part) => culprits(part, newErrors));
}
