import { hash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { groupBy, slices } from '../../dist/core/collections.js';
import { count, percentile } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { errorsOf, output } from '../support/programs.js';
import { seeded, shuffled } from '../support/random.js';
import { step } from '../support/report.js';

const ts = createRequire(import.meta.url)('typescript-6');

const RENAMES = 30;
/** A check of a whole project takes up to a minute. */
const RENAMES_AT_ONCE = 6;
const EDITS = 12;
const SCRIPT = /(?<=<script\b(?:[^>"]|"[^"]*")*>)[\s\S]*?(?=<\/script>)/g;

const IMPACT = `query ($symbols: [String!]) {
  impact(symbols: $symbols, depth: 1, limit: 50000) { items { symbol { file } possible } }
}`;

/** How each framework's own checker is run, and how it prints the file, line and message of an error. */
const CHECKERS = {
  vue: ['vue-tsc', ['--noEmit', '--skipLibCheck', '--pretty', 'false'], /^(\S.*?)\((\d+),\d+\): error (.*)/gm],
  svelte: ['svelte-check', ['--output', 'machine', '--threshold', 'error'], /^\d+ ERROR "(.*?)" (\d+):\d+ (.*)/gm],
};

/**
 * Holds `impact` to the files that a framework's checker rejects after a rename, and edits of components to a clean
 * `map`. `checkouts` are `[framework, root]`. Each has its packages installed, and is edited in place and put back.
 */
export async function reportComponents(report, service, checkouts) {
  const [rows, misses] = [[], []];
  for (const [framework, root] of checkouts) {
    const name = path.basename(root);
    const files = output(root, 'git', 'ls-files', '*.ts', `*.${framework}`).split('\n');
    const texts = new Map(files.map((file) => [file, readFileSync(path.join(root, file), 'utf8')]));
    const { graph } = await service.index(root);
    const { renames, broken, missed, unsure } = await renamesIn(root, framework, texts, graph);
    const edits = await editsIn(root, texts, service);
    const equal = edits.filter(({ isEqual }) => isEqual).length;
    misses.push(...missed.map((miss) => ({ Project: name, ...miss })));
    rows.push({
      Project: name,
      Components: files.filter(isComponent).length,
      Renames: renames,
      'Breaking files': count(broken.length),
      'Of those, components': count(broken.filter(isComponent).length),
      Named: count(broken.length - missed.length),
      'Only as possible': count(unsure),
      'Edits equal to a rebuild': `${equal} of ${edits.length}`,
      'Files extracted, median': percentile(
        edits.map(({ extracted }) => extracted),
        50,
      ),
    });
    report.target(
      `${name}: impact at depth 1 names every file that a rename breaks`,
      `${broken.length - missed.length} of ${broken.length}`,
      missed.length === 0,
    );
    report.target(`${name}: export equals map after each edit`, `${equal} of ${edits.length}`, equal === edits.length);
  }
  report.section(
    'Components',
    "Seeded declarations are renamed, a few at a time, and the framework's checker says which other files get a new error.",
  );
  report.table(rows);
  if (misses.length > 0) report.table(misses);
}

function isComponent(file) {
  return !file.endsWith('.ts');
}

async function renamesIn(root, framework, texts, graph) {
  const [program, args, error] = CHECKERS[framework];
  const errors = () =>
    errorsOf(root, path.join(root, 'node_modules/.bin', program), args, (printed) =>
      Array.from(printed.matchAll(error), ([, file, line, message]) => ({ file, place: `${file}:${line}`, message })),
    );
  const all = [];
  for (const { file, name, end } of sampleOf(texts)) {
    const place = `${file}:${texts.get(file).slice(0, end).split('\n').length}`;
    const { items } = (await graph.ask(IMPACT, { symbols: [place] })).impact;
    all.push({ file, name, end, place, named: groupBy(items, ({ symbol }) => symbol.file) });
  }
  const before = groupBy(errors(), ({ place }) => place);
  const results = { renames: 0, broken: [], missed: [], unsure: 0 };
  for (const renames of slices(all, RENAMES_AT_ONCE)) {
    step(`Renaming ${renames.map(({ name }) => name).join(', ')}`);
    const added = [...groupBy(whileRenamed(root, texts, renames, errors), ({ place }) => place)].flatMap(
      ([place, found]) => found.slice(before.get(place)?.length ?? 0),
    );
    // An error that spells none of the names follows from one that does, or from any of the renames.
    const causesOf = ({ message }) => {
      const words = new Set(message.replaceAll('_renamed', '').match(/[\w$]+/g));
      const spelled = renames.filter(({ name }) => words.has(name));
      return spelled.length > 0 ? spelled : renames;
    };
    const pairs = groupBy(added, (error) => `${error.file} ${causesOf(error).map(({ place }) => place)}`);
    for (const [error] of pairs.values()) {
      const causes = causesOf(error);
      if (causes.some(({ file }) => file === error.file)) continue;
      const items = causes.flatMap(({ named }) => named.get(error.file) ?? []);
      results.broken.push(error.file);
      if (items.length === 0)
        results.missed.push({
          Renamed: causes.map(({ name, place }) => `\`${name}\` at ${place}`).join(', '),
          Missed: error.place,
          Error: error.message.slice(0, 200),
        });
      else if (items.every(({ possible }) => possible)) results.unsure++;
    }
    results.renames += renames.length;
  }
  return results;
}

function whileRenamed(root, texts, declarations, work) {
  const byFile = groupBy(
    declarations.toSorted((a, b) => b.end - a.end),
    ({ file }) => file,
  );
  for (const [file, some] of byFile) writeFileSync(path.join(root, file), some.reduce(renamed, texts.get(file)));
  try {
    return work();
  } finally {
    for (const file of byFile.keys()) writeFileSync(path.join(root, file), texts.get(file));
  }
}

function renamed(text, { end }) {
  return `${text.slice(0, end)}_renamed${text.slice(end)}`;
}

/** Declarations whose name is in the template of another file. Exports, members and those in components take turns. */
function sampleOf(texts) {
  const templates = [...texts]
    .filter(([file]) => isComponent(file))
    .map(([file, text]) => {
      const markup = text.replace(SCRIPT, '').replace(/-(\w)/g, (_, first) => first.toUpperCase());
      return { file, words: new Set(markup.match(/[\w$]+/g)), text };
    });
  const candidates = [...texts]
    // A symbol is asked about by its line, which it must have to itself.
    .flatMap(([file, text]) => [
      ...groupBy(declarationsIn(file, text), ({ end }) => text.lastIndexOf('\n', end)).values(),
    ])
    .flatMap(([first, other]) =>
      other || /[{,]/.test(texts.get(first.file).slice(0, first.end).split('\n').at(-1)) ? [] : first,
    )
    .filter(({ file, name, kind }) =>
      templates.some(
        (other) =>
          other.file !== file &&
          other.words.has(name) &&
          (kind === 'member' || other.text.includes(kind === 'prop' ? path.parse(file).name : ` ${name}`)),
      ),
    );
  return [...groupBy(candidates, ({ kind }) => kind).values()]
    .flatMap((ofKind) => shuffled(ofKind).map((candidate, turn) => ({ ...candidate, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, RENAMES);
}

/** What a file exports, and the members of its classes and types, as TypeScript 6 parses them. */
function declarationsIn(file, text) {
  const scripts = isComponent(file) ? [...text.matchAll(SCRIPT)] : [{ 0: text, index: 0 }];
  return scripts.flatMap(({ 0: code, index }) => {
    const found = [];
    const visit = (node) => {
      if (ts.isBlock(node) || ts.isParameter(node)) return;
      const isMember = ts.isTypeElement(node) || (ts.isClassElement(node) && ts.isClassDeclaration(node.parent));
      const isExport =
        (ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node) || ts.isEnumDeclaration(node)) &&
        ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export;
      const kind = isMember ? (isComponent(file) ? 'prop' : 'member') : isExport && 'export';
      if (kind && node.name && ts.isIdentifier(node.name))
        found.push({ file, kind, name: node.name.text, end: index + node.name.end });
      if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile('script.ts', code, ts.ScriptTarget.Latest, true));
    return found;
  });
}

/** Makes seeded edits, one on top of the other. */
async function editsIn(root, originals, service) {
  const texts = new Map(originals);
  const [random, folder] = [seeded(), temporaryFolder()];
  const component = () =>
    shuffled(
      [...texts].filter(([file, text]) => text !== null && isComponent(file) && text.includes('</script>')),
      random,
    )[0];
  const rename = (kind) => () => {
    const found = shuffled(sampleOf(new Map([...texts].filter(([, text]) => text !== null))), random).find(
      (each) => each.kind === kind,
    );
    return [found.file, renamed(texts.get(found.file), found)];
  };
  const replaced = (from, to) => () => {
    const [file, text] = component();
    return [file, text.replace(from, to)];
  };
  const kinds = [
    replaced('</script>', 'console.debug(Math.random());\n</script>'),
    rename('prop'),
    replaced(/<\/script>[\s\S]*?(?=<\/\w)/, '$&\n<hr />'),
    rename('member'),
    () => [component()[0], null],
    rename('export'),
  ];
  async function written(command, ...args) {
    const file = path.join(folder, `${command}.json`);
    await service.lode(root, command, ...args, '--sources', '-o', file);
    return hash('sha256', readFileSync(file));
  }
  const edits = [];
  try {
    while (edits.length < EDITS) {
      const [file, text] = kinds[edits.length % kinds.length]();
      step(`Edit ${edits.length + 1} of ${EDITS}, in ${file}`);
      texts.set(file, text);
      if (text === null) rmSync(path.join(root, file));
      else writeFileSync(path.join(root, file), text);
      const { extracted } = await service.lode(root, 'index');
      edits.push({ extracted, isEqual: (await written('export')) === (await written('map', '.')) });
    }
  } finally {
    for (const [file, text] of originals) if (texts.get(file) !== text) writeFileSync(path.join(root, file), text);
  }
  return edits;
}
