import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { languageOf } from '../../dist/extract/languages/all.js';
import { entryFor } from '../../dist/extract/languages/syntax.js';
import { parserFor } from '../../dist/extract/languages/tree.js';
import { copyOf } from '../setup/editor.js';
import { Peer } from '../setup/peer.js';
import { count, exactSeconds, percentile, sum, times } from '../support/numbers.js';
import { temporaryFolder } from '../support/paths.js';
import { output } from '../support/programs.js';
import { seeded } from '../support/random.js';
import { step } from '../support/report.js';

const TIMED = 9;
const RANDOM = Number(process.env.LODE_BENCH_RANDOM_EDITS ?? 20);
const STATEMENTS = {
  'C#': 'System.Console.WriteLine("edit");',
  Go: 'println("edit")',
  Java: 'System.out.println("edit");',
  PHP: 'var_dump("edit");',
  Python: 'print("edit")',
  Rust: 'let _ = core::mem::size_of::<u8>();',
};

/** Times body edits of each checkout beside CodeGraph's `sync`, and then holds random edits to a clean `map`. */
export async function reportSaves(report, service, checkouts) {
  const rows = [];
  for (const checkout of checkouts) {
    const name = path.basename(checkout);
    const [root, peer] = [copyOf(checkout), new Peer(checkout)];
    const editor = await editorOf([root, peer.root]);
    const { builds } = await editor.language.indexer();
    const flags = builds ? ['--allow-build'] : [];
    step(`Indexing ${name}`);
    const init = await peer.index();
    const cold = await service.index(root, ...flags);
    await service.lode(root, 'index', '--wait');
    const [ours, theirs] = [[], []];
    while (ours.length < (builds ? 3 : TIMED)) {
      step(`Timing an edit of ${editor.body()}`);
      theirs.push(await peer.sync());
      ours.push((await service.lode(root, 'index')).seconds);
      if (builds) await service.lode(root, 'index', '--wait');
    }
    step(
      `${name} took ${ours.map(exactSeconds)}, and CodeGraph ${theirs.map(exactSeconds)}. Cold: ${exactSeconds(cold.seconds)} and ${exactSeconds(init)}`,
    );
    const rounds = builds ? Math.min(RANDOM, 2) : RANDOM;
    const equal = await equalAfterEdits(service, root, editor, rounds);
    const [median, peers] = [percentile(ours, 50), percentile(theirs, 50)];
    rows.push({
      Project: `${name}, ${editor.language.name}`,
      Lines: count(editor.lines),
      'First index': exactSeconds(cold.seconds),
      "CodeGraph's": exactSeconds(init),
      'A body edit': exactSeconds(median),
      'The slowest': exactSeconds(Math.max(...ours)),
      '`codegraph sync`': exactSeconds(peers),
      Ratio: median > peers ? `**${times(median / peers)}**` : times(median / peers),
      'Equal to a rebuild': `${equal} of ${rounds}`,
    });
    report.target(`${name}: a body edit takes no longer than CodeGraph's`, times(median / peers), median <= peers);
    report.target(`${name}: random edits equal a rebuild`, `${equal} of ${rounds}`, equal === rounds);
  }
  report.section('Saves', 'Whole commands, with the service running. An edit adds a call to a seeded function.');
  report.table(rows);
}

/** Each round is three edits with an index after each. The rebuild is of a new copy, so that it shares no index. */
async function equalAfterEdits(service, root, editor, rounds) {
  const file = path.join(temporaryFolder(), 'sot.json');
  async function written(folder, ...command) {
    await service.lode(folder, ...command, '--sources', '-o', file);
    return hash('sha256', readFileSync(file));
  }
  const { builds } = await editor.language.indexer();
  let equal = 0;
  for (let round = 0; round < rounds; round++) {
    for (let edits = 0; edits < 3; edits++) {
      step(`Round ${round + 1}: ${builds ? editor.body() : editor.any()}`);
      await service.lode(root, 'index');
    }
    const stored = await written(root, 'export', '--fresh');
    if (stored === (await written(copyOf(root), 'map', '.', ...(builds ? ['--allow-build'] : [])))) equal++;
    else step('It differs from a rebuild');
  }
  return equal;
}

/** Edits the files of the language that has most, alike in each of `roots`. Each function is as likely as any other. */
async function editorOf(roots) {
  const files = output(roots[0], 'git', 'ls-files').split('\n');
  const known = files.filter((file) => STATEMENTS[languageOf(file)?.name] && !/(^|\/)(vendor|testdata)\//.test(file));
  const [[language, sources]] = [...groupBy(known, languageOf)].sort((a, b) => b[1].length - a[1].length);
  const syntax = await language.syntax();
  const parse = await parserFor(syntax.grammar);
  const read = (file) => readFileSync(path.join(roots[0], file), 'utf8');
  const random = seeded();
  const pick = (items) => items[Math.floor(random() * items.length)];
  function functionsIn(file) {
    const found = [];
    const { root, text } = parse(read(file));
    root.each((node) => {
      const [{ kind, name, body } = {}] = [entryFor(syntax.declarations, node) ?? []].flat();
      const last = body?.children.flatMap((each) => (each.type === 'statement_list' ? each.children : each)).at(-1);
      const indent = last && /\n([ \t]+)$/.exec(text.slice(Math.max(0, last.start - 100), last.start))?.[1];
      if (indent && /^(Method|Function)$/.test(kind) && !/^(this|super)\(/.test(last.text))
        found.push({ name, last, indent });
      return true;
    });
    return found;
  }
  const weighted = sources.flatMap((file) => functionsIn(file).map(() => file));
  /** `change` gives the start and end of what is to be replaced in a function, and the new text. */
  function edit(kind, change) {
    const file = pick(weighted);
    const [text, own] = [read(file), functionsIn(file)];
    if (own.length === 0) return edit(kind, change);
    const [start, end, added] = change(pick(own), own);
    for (const root of roots) writeFileSync(path.join(root, file), text.slice(0, start) + added + text.slice(end));
    return `${kind} in ${file}`;
  }
  const body = () =>
    edit('a call', ({ last, indent }) => [last.start, last.start, `${STATEMENTS[language.name]}\n${indent}`]);
  const kinds = [
    body,
    () => edit("another function's last statement", ({ last }, all) => [last.start, last.end, pick(all).last.text]),
    () => edit('a new name', ({ name }) => [name.end, name.end, 'Edited']),
    () => edit("another function's name", ({ name }, all) => [name.start, name.end, pick(all).name.text]),
    () => edit('half a statement', ({ last }) => [(last.start + last.end) >> 1, last.end, '']),
  ];
  return { language, body, any: () => pick(kinds)(), lines: sum(sources, (file) => read(file).split('\n').length) };
}
