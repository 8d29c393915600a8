import { hash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { count, percentile, sum } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { errorsOf, output } from '../support/programs.js';
import { seeded, shuffled } from '../support/random.js';
import { step } from '../support/report.js';

const ts = createRequire(import.meta.url)('typescript-6');

const RENAMES = 20;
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
    const renames = await renamesIn(root, framework, texts, graph);
    const edits = await editsIn(root, texts, service);
    const [broken, missed] = ['broken', 'missed'].map((key) => renames.flatMap((rename) => rename[key]));
    const equal = edits.filter(({ isEqual }) => isEqual).length;
    misses.push(...missed.map((miss) => ({ Project: name, ...miss })));
    rows.push({
      Project: name,
      Components: files.filter(isComponent).length,
      Renames: renames.length,
      'Breaking files': count(broken.length),
      'Of those, components': count(broken.filter(isComponent).length),
      Named: count(broken.length - missed.length),
      'Only as possible': count(sum(renames, ({ unsure }) => unsure)),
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
    "Each seeded declaration is renamed alone, and the framework's checker says which other files get a new error.",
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
  const before = groupBy(errors(), ({ place }) => place);
  const renames = [];
  for (const { file, name, end } of sampleOf(texts)) {
    const text = texts.get(file);
    const lines = text.slice(0, end - name.length).split('\n');
    const place = `${file}:${lines.length}`;
    step(`Renaming ${name} at ${place}`);
    const { items } = (await graph.ask(IMPACT, { symbols: [place] })).impact;
    writeFileSync(path.join(root, file), `${text.slice(0, end)}_renamed${text.slice(end)}`);
    try {
      const added = [...groupBy(errors(), (each) => each.place)].flatMap(([key, all]) =>
        all.slice(before.get(key)?.length ?? 0),
      );
      const broken = groupBy(
        added.filter((each) => each.file !== file),
        (each) => each.file,
      );
      const named = groupBy(items, ({ symbol }) => symbol.file);
      renames.push({
        broken: [...broken.keys()],
        unsure: [...broken.keys()].filter((each) => named.get(each)?.every(({ possible }) => possible)).length,
        missed: [...broken]
          .filter(([each]) => !named.has(each))
          .map(([, [first]]) => ({
            Renamed: `\`${name}\` at ${place}`,
            Missed: first.place,
            'First error': first.message.slice(0, 200),
          })),
      });
    } finally {
      writeFileSync(path.join(root, file), text);
    }
  }
  return renames;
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
    .flatMap(([file, text]) => declarationsIn(file, text))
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
  const renamed = (kind) => () => {
    const { file, end } = shuffled(sampleOf(new Map([...texts].filter(([, text]) => text !== null))), random).find(
      (each) => each.kind === kind,
    );
    return [file, `${texts.get(file).slice(0, end)}_renamed${texts.get(file).slice(end)}`];
  };
  const replaced = (from, to) => () => {
    const [file, text] = component();
    return [file, text.replace(from, to)];
  };
  const kinds = [
    replaced('</script>', 'console.debug(Math.random());\n</script>'),
    renamed('prop'),
    replaced(/<\/script>[\s\S]*?(?=<\/\w)/, '$&\n<hr />'),
    renamed('member'),
    () => [component()[0], null],
    renamed('export'),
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
