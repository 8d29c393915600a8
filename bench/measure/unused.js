import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { Lines } from '../../dist/core/graph/lines.js';
import { askSot } from '../../dist/server/graphql/sot.js';
import { LODE, REPOSITORY, temporaryFolder } from '../support/paths.js';
import { errorsOf, output } from '../support/programs.js';
import { step } from '../support/report.js';

const ts = createRequire(import.meta.url)('typescript-6');

const IMPORTS = 'edges(type: USES, direction: IN, limit: 1000) { items { sites { file line column } } }';
const UNUSED = `{ unused(limit: 10000) { items { symbol {
  kind name fqn file line column startLine endLine ${IMPORTS} members { ${IMPORTS} }
} } } }`;

/** How an application of each language is checked, edited, and read by the usual tool for dead code. */
const LANGUAGES = {
  TypeScript: {
    peer: 'knip',
    typeErrors(root) {
      const program = [
        path.join(root, 'node_modules/.bin/vue-tsc'),
        path.join(REPOSITORY, 'node_modules/.bin/tsc'),
      ].find(existsSync);
      // An error in a tsconfig stops the check, and so is the checker's own.
      return errorsOf(root, program, ['--noEmit', '--pretty', 'false'], (printed) =>
        Array.from(
          printed.matchAll(/^(\S.*?)(?<!\.json)\(\d+,\d+\): error (TS\d+)/gm),
          ([, file, code]) => `${file} ${code}`,
        ),
      );
    },
    tests(root) {
      const file = path.join(temporaryFolder(), 'tests.json');
      const { status, stderr } = printedBy(
        root,
        'node_modules/.bin/vitest',
        'run',
        '--reporter=json',
        `--outputFile=${file}`,
      );
      const { testResults } = JSON.parse(readFileSync(file, 'utf8'));
      // On a busy machine a worker can fail to start, and its file is then left out.
      if (status !== 0 && testResults.every((each) => each.status === 'passed'))
        throw new Error(`Vitest failed: ${stderr}`);
      return testResults.flatMap(({ assertionResults }) =>
        assertionResults.map(({ status, fullName }) => `${status} ${fullName}`),
      );
    },
    peerList(root) {
      const { files, issues } = JSON.parse(
        printedBy(root, 'knip', '--include', 'files,exports,types', '--reporter', 'json').stdout,
      );
      return [
        ...files.map((file) => ({ file })),
        ...issues.flatMap(({ file, exports, types }) =>
          [...exports, ...types].map(({ name, line }) => ({ file, name, line })),
        ),
      ];
    },
  },
  Go: {
    peer: 'none',
    typeErrors: (root) =>
      errorsOf(root, 'go', ['build', './...'], (printed) => printed.match(/^\S+\.go(?=:\d+:\d+: )/gm) ?? []),
    tests: (root) =>
      Array.from(
        printedBy(root, 'go', 'test', '-vet=off', '-json', './...').stdout.matchAll(
          /"Action":"(pass|fail|skip)","Package":"(.*?)","Test":"(.*?)","Elapsed"/g,
        ),
        ([, status, ...name]) => `${status}ed ${name.join(' ')}`,
      ),
    peerList: () => [],
  },
  Python: {
    peer: 'vulture',
    // Without the libraries' types it is quick, and still finds each name of the project's that is missing.
    typeErrors: (root) =>
      errorsOf(
        root,
        'mypy',
        [
          '--config-file=',
          '--no-site-packages',
          '--ignore-missing-imports',
          '--check-untyped-defs',
          '--explicit-package-bases',
          `--cache-dir=${temporaryFolder()}`,
          '.',
        ],
        (printed) =>
          Array.from(
            printed.matchAll(/^(\S.*?):\d+: error: (.*)/gm),
            ([, file, text]) => `${file} ${text.replace(/line \d+/, '')}`,
          ),
      ),
    tests: (root) =>
      Array.from(
        printedBy(root, 'python', 'manage.py', 'test', '-v2').stderr.matchAll(
          /^\w+ \(([\w.]+)\)[\s\S]*?\b(ok|FAIL|ERROR|skipped)\b[^\n]*$/gm,
        ),
        ([, name, status]) => `${status === 'ok' ? 'passed' : status} ${name}`,
      ),
    peerList: (root) =>
      Array.from(
        printedBy(root, 'vulture', ...output(root, 'git', 'ls-files', '*.py').split('\n')).stdout.matchAll(
          /^(.*?):(\d+): unused \w+ '(.*?)'/gm,
        ),
        ([, file, line, name]) => ({ file, name, line: Number(line) }),
      ),
  },
};
const MARKS = { 'manage.py': 'Python', 'go.mod': 'Go', 'tsconfig.json': 'TypeScript' };

/**
 * Deletes all that `unused` lists, and compares the type errors and the tests' results. Each checkout is a Vitest, Go or
 * Django application with its packages installed, and is edited in place and put back. knip 5, vulture and mypy are on the PATH.
 */
export async function reportUnused(report, checkouts) {
  const [rows, differences] = [[], []];
  for (const root of checkouts) {
    const name = path.basename(root);
    const { peer, typeErrors, tests, peerList } =
      LANGUAGES[Object.entries(MARKS).find(([file]) => existsSync(path.join(root, file)))[1]];
    step(`Listing what is unused in ${name}`);
    const ours = await unusedIn(root);
    const theirs = peerList(root);
    const measure = () => ({ errors: typeErrors(root), results: tests(root) });
    step(`Checking ${name}, then checking it without ${ours.length} files and declarations`);
    const [before, after] = [measure(), whileDeleted(root, ours, measure)];
    const [errors, changed] = [lacking(after.errors, before.errors), lacking(before.results, after.results)];
    const passed = ({ results }) => results.filter((each) => each.startsWith('passed')).length;
    const onlyOurs = ours.filter((symbol) => !theirs.some((each) => overlap(symbol, each)));
    const onlyTheirs = theirs.filter((each) => !ours.some((symbol) => overlap(symbol, each)));
    rows.push({
      Project: name,
      Listed: ours.length,
      'Lines deleted': ours.reduce((sum, { startLine, endLine }) => sum + endLine - startLine + 1, 0),
      'Type errors, before': before.errors.length,
      New: errors.length,
      'Tests passed, before': `${passed(before)} of ${before.results.length}`,
      After: `${passed(after)} of ${after.results.length}`,
      Peer: peer,
      'It lists': theirs.length,
      'Only it': onlyTheirs.length,
      'Only Lodegraph': onlyOurs.length,
    });
    for (const [What, entries] of [
      ['New type error', errors],
      ['Changed test', changed],
      ['Only Lodegraph', onlyOurs.map(({ fqn }) => fqn)],
      [`Only ${peer}`, onlyTheirs.map(({ file, line, name }) => (name ? `${file}:${line} ${name}` : file))],
    ])
      differences.push(...entries.map((Entry) => ({ Project: name, What, Entry })));
    report.target(
      `${name}: deleting what is unused changes neither the type check nor the tests`,
      `${errors.length} new errors, ${changed.length} changed tests`,
      errors.length + changed.length === 0 && passed(before) > 0,
    );
  }
  report.section('Unused code', 'All that `unused` lists is deleted, with the imports that name it.');
  report.table(rows);
  if (differences.length > 0) report.table(differences);
}

async function unusedIn(root) {
  const file = path.join(temporaryFolder(), 'sot.json');
  output(root, process.execPath, LODE, 'map', '.', '--sources', '-o', file);
  const { data, errors } = await askSot(file, UNUSED, {});
  if (errors) throw new Error(errors[0].message);
  return data.unused.items.map(({ symbol }) => symbol);
}

/** These programs fail when they find something. */
function printedBy(cwd, program, ...args) {
  const result = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (result.error) throw result.error;
  return result;
}

/** Those of `some` that `others` lacks, or has fewer of. */
function lacking(some, others) {
  const known = groupBy(others, String);
  return [...groupBy(some, String)].flatMap(([text, all]) => all.slice(known.get(text)?.length ?? 0));
}

/** Whether one of ours and one of a peer's are the same, or one holds the other. */
function overlap(symbol, { file, name, line }) {
  const isAt = (place) => place.file === file && place.line === line;
  // knip also names the line that passes an export on.
  if (importsOf(symbol).some(isAt)) return true;
  return (
    symbol.file === file && (symbol.kind === 'File' || !name || (symbol.startLine <= line && line <= symbol.endLine))
  );
}

function importsOf(symbol) {
  return [symbol, ...symbol.members].flatMap(({ edges }) => edges.items.flatMap(({ sites }) => sites));
}

function whileDeleted(root, symbols, work) {
  const gone = new Set(symbols.flatMap(({ kind, file }) => (kind === 'File' ? file : [])));
  const places = [...symbols, ...symbols.flatMap(importsOf).map((site) => ({ ...site, isImport: true }))];
  const byFile = groupBy(places, ({ file }) => file);
  const texts = new Map([...byFile.keys()].map((file) => [file, readFileSync(path.join(root, file), 'utf8')]));
  try {
    for (const [file, text] of texts) {
      if (gone.has(file)) rmSync(path.join(root, file));
      else
        writeFileSync(
          path.join(root, file),
          (/\.(py|go)$/.test(file) ? linesWithout : scriptWithout)(text, byFile.get(file), file),
        );
    }
    return work();
  } finally {
    for (const [file, text] of texts) writeFileSync(path.join(root, file), text);
  }
}

/** Only a declaration or an import is taken out, so any other use of what is deleted stays, and fails. */
function scriptWithout(text, places, file) {
  const lines = new Lines(text);
  const blank = (part) => part.replace(/[^\n]/g, ' ');
  const code = file.endsWith('.vue')
    ? text.replace(/(?:^|<\/script>)[\s\S]*?(?:<script\b(?:[^>"]|"[^"]*")*>|$)/g, blank)
    : text;
  const source = ts.createSourceFile(file.replace(/\.vue$/, '.ts'), code, ts.ScriptTarget.Latest, true);
  const isListed = (node) => ts.isImportSpecifier(node) || ts.isExportSpecifier(node);
  const isImporting = (node) =>
    isListed(node) ||
    ts.isImportDeclaration(node) ||
    ts.isExportDeclaration(node) ||
    (ts.isExportAssignment(node) && ts.isIdentifier(node.expression));
  const gone = new Set();
  for (const { line, column, isImport } of places) {
    const token = ts.getTokenAtPosition(source, lines.offset(line, column));
    const node = ts.findAncestor(
      token,
      isImport ? isImporting : (each) => ts.isStatement(each) || ts.isClassElement(each),
    );
    if (node) gone.add(node);
    // `export { a } from './a'` goes whole with its last name.
    if (node && isListed(node) && node.parent.elements.every((each) => gone.has(each))) {
      const statement = ts.findAncestor(node, ts.isStatement);
      if (!statement.importClause?.name) gone.add(statement);
    }
  }
  let rest = text;
  for (const node of gone) {
    const [start, end] = [
      node.getStart(),
      node.end + (isListed(node) ? /^(\s*,)?/.exec(text.slice(node.end))[0].length : 0),
    ];
    rest = rest.slice(0, start) + blank(rest.slice(start, end)) + rest.slice(end);
  }
  return rest;
}

/** A block of Python cannot be empty. */
function linesWithout(text, places, file) {
  const lines = text.split('\n');
  for (const { line, column } of places.filter(({ isImport }) => isImport).sort((a, b) => b.column - a.column)) {
    const whole = lines[line - 1];
    if (!/^\s*(from |import |\w+( as \w+)?,?\s*$)/.test(whole)) continue;
    const rest = whole.slice(0, column - 1) + whole.slice(column - 1).replace(/^\w+( as \w+)?,? ?/, '');
    lines[line - 1] = rest.replace(/(?<=import .*), $/, '').replace(/\b(from \S+ )?import $/, 'pass');
  }
  for (const { startLine, endLine } of places.filter(({ isImport }) => !isImport)) {
    const [indent] = /^\s*/.exec(lines[startLine - 1]);
    lines.fill('', startLine - 1, endLine)[startLine - 1] = file.endsWith('.py') ? `${indent}pass` : '';
  }
  return lines.join('\n');
}
