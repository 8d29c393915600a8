import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../dist/core/collections.js';
import { copyOf } from '../setup/editor.js';
import { WORK } from '../support/paths.js';
import { output } from '../support/programs.js';
import { shuffled } from '../support/random.js';
import { step } from '../support/report.js';

/** Raise it with any change to what a checker reports, since its answers are kept. */
const REVISION = 1;
const SUFFIX = '_renamed';

/** A corpus's functions and methods in a seeded order, found without our graph. */
export function declarationsOf(corpus) {
  return shuffled(corpus.declarations(corpus.root, sourcesOf(corpus)));
}

/**
 * As `findRenames`, by the language's own checker: seeded declarations whose name is a word in another file too, each
 * with the files that get a new error when it alone is renamed.
 */
export function checkRenames(corpus, size) {
  const words = sourcesOf(corpus).map((file) => ({
    file,
    all: new Set(readFileSync(path.join(corpus.root, file), 'utf8').match(/\w+/g)),
  }));
  const sample = declarationsOf(corpus)
    .filter(({ name, file }) => words.some((other) => other.file !== file && other.all.has(name)))
    .slice(0, size);

  const checker = corpus.versions().replace(/[^\w.]+/g, '-');
  const store = path.join(WORK, 'renames', `${corpus.name}-${corpus.version}-${checker}-${REVISION}.json`);
  mkdirSync(path.dirname(store), { recursive: true });
  const kept = existsSync(store) ? JSON.parse(readFileSync(store, 'utf8')) : {};
  let rename;
  return sample.map((declaration, at) => {
    const key = `${declaration.file}:${declaration.line}`;
    if (!kept[key]) {
      step(`Renaming ${declaration.name} in ${corpus.name} (${at + 1} of ${sample.length})`);
      rename ??= renamer(corpus);
      kept[key] = rename(declaration);
      writeFileSync(store, JSON.stringify(kept));
    }
    return { ...declaration, ...kept[key] };
  });
}

function sourcesOf({ root, extension }) {
  return output(root, 'git', 'ls-files', `*${extension}`).split('\n');
}

/**
 * Go does not compile what imports a broken package, nor Cargo the tests of a broken library. So each use that they
 * reject is renamed too, and they run again, until no error is at the old name. If others remain, it is `cutShort`.
 */
function renamer(corpus) {
  const root = copyOf(corpus.root);
  const check = corpus.checker(root, sourcesOf(corpus));
  // A rename adds no line, so an error that was there before has the same place after.
  const keyOf = ({ file, line, message }) => `${file}:${line}:${message.replaceAll(SUFFIX, '')}`;
  const before = new Set(check().map(keyOf));
  step(`${corpus.name} has ${before.size} errors before any rename`);

  return ({ name, file, line, lines = [line] }) => {
    const originals = new Map();
    /** Renames the first `pattern` that starts within a place, and says whether there was one. */
    const renameAt = (pattern, { file, line, from = 0, to = Infinity }) => {
      const place = path.join(root, file);
      // In Latin-1 a character is a byte.
      const text = readFileSync(place, 'latin1');
      const rows = text.split('\n');
      const row = rows[line - 1];
      const found = [...row.matchAll(new RegExp(pattern, 'g'))].find(({ index }) => index >= from && index <= to);
      if (!found) return false;
      if (!originals.has(place)) originals.set(place, text);
      const end = found.index + name.length;
      rows[line - 1] = `${row.slice(0, end)}${SUFFIX}${row.slice(end)}`;
      writeFileSync(place, rows.join('\n'), 'latin1');
      return true;
    };

    for (const each of lines)
      if (!renameAt(`\\b${name}(?=[(<[.])`, { file, line: each })) throw new Error(`${file}:${each} has no ${name}.`);
    const all = [];
    let placed;
    let renamed;
    do {
      const errors = check().filter((error) => !before.has(keyOf(error)));
      all.push(...errors);
      // A file that is compiled twice gives its errors twice. From the right, so that columns hold.
      placed = [...groupBy(errors, (error) => `${error.file}:${error.line}:${error.from}`).values()]
        .map(([first]) => first)
        .filter(({ from }) => from !== undefined)
        .sort((a, b) => b.from - a.from);
      renamed = placed.filter((error) => renameAt(`\\b${name}\\b`, error));
    } while (renamed.length > 0);
    for (const [place, text] of originals) writeFileSync(place, text, 'latin1');

    const broken = [...groupBy(all, (error) => error.file).values()].map(([first]) => first);
    return { broken, cutShort: placed.length > 0 };
  };
}
