import { readFileSync } from 'node:fs';
import path from 'node:path';
import { remembered } from '../../dist/core/collections.js';
import { sectionsOf } from '../../dist/extract/markdown/sections.js';
import { hasGeneratedHeader, isGeneratedPath } from '../../dist/query/search/weight.js';
import { significantWords, termsOf } from '../../dist/query/search/words.js';
import { isTestPath } from '../../dist/query/test-files.js';
import { isDocument } from '../../dist/workspace/files/kinds.js';
import { sum } from '../support/numbers.js';
import { output } from '../support/programs.js';

/** Lucene's. */
const [K1, B] = [1.2, 0.75];
/** By their texts, since few change from one commit to the next. */
const counted = new Map();

/**
 * Plain BM25 over `files`, and over `declarations` and sections, with our own splitting, stop words and stemming. Each
 * text has its path too. With `isCodeAlone` they are spared documents, tests and generated code.
 */
export function baselinesOf(root, code, isCodeAlone) {
  const isOwn = ([file, { text }]) => !isTestPath(file) && !isGeneratedPath(file) && !hasGeneratedHeader(text);
  const sources = [...code].filter((each) => !isCodeAlone || isOwn(each));
  const documents = (isCodeAlone ? [] : output(root, 'git', 'ls-files', '-z').split('\0'))
    .filter((file) => isDocument(file) && !code.has(file))
    .map((file) => [file, { text: readFileSync(path.join(root, file), 'utf8') }]);
  const declarations = sources.flatMap(([, { text, declarations }]) => {
    const lines = text.split('\n');
    return declarations.map((node) => [
      node.id,
      `${node.file} ${node.fqn.replace(node.file, '')} ${node.doc ?? ''} ${lines.slice(node.startLine - 1, node.endLine).join('\n')}`,
    ]);
  });
  const sections = documents.flatMap(([file, { text }]) =>
    sectionsOf(file, text).sections.map((section) => [file, `${file} ${section.title} ${section.text}`]),
  );
  return {
    files: bm25([...sources, ...documents].map(([file, { text }]) => [file, `${file} ${text}`])),
    declarations: bm25([...declarations, ...sections]),
  };
}

/** Gives a function from a query to the keys of the texts that match it, best first. */
function bm25(texts) {
  const all = texts.map(([key, text]) => ({ key, ...termsIn(text) }));
  const usual = sum(all, ({ length }) => length) / all.length;
  return (query) => {
    const scores = new Map();
    for (const term of termsIn(query).counts.keys()) {
      const holding = all.filter(({ counts }) => counts.has(term));
      const rarity = Math.log(1 + (all.length - holding.length + 0.5) / (holding.length + 0.5));
      for (const each of holding) {
        const count = each.counts.get(term);
        const damping = K1 * (1 - B + (B * each.length) / usual);
        scores.set(each, (scores.get(each) ?? 0) + (rarity * count) / (count + damping));
      }
    }
    return [...scores].sort(([, a], [, b]) => b - a).map(([{ key }]) => key);
  };
}

function termsIn(text) {
  return remembered(counted, text, () => {
    const [terms, counts] = [termsOf(significantWords(text)), new Map()];
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    return { length: terms.length, counts };
  });
}
