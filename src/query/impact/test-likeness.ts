import path from 'node:path';
import { remembered } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { folderOf } from '../../core/paths.ts';
import { Loaders } from '../loaders.ts';
import { codeWords, termsOf, wordsOf } from '../search/words.ts';
import { extentOf } from '../source.ts';

const IDENTIFIER = /[\p{L}_][\p{L}\p{N}_]{2,60}/gu;
/** A change to a whole file has thousands of declarations, and the first say enough. */
const MAX_CHANGED = 200;
const MAX_BODY = 50_000;
/** These say that a file is a test, or what kind of code a folder holds, and not what either is about. */
const OF_ANY_NAME = /^(test|spec)$/;
const OF_ANY_FOLDER = /^(_*tests?_*|specs?|src|main|lib|)$/;

/** How much a test file is like what changed. Each is between 0 and 1. */
export interface Likeness {
  /** Its name, beside that of a changed file or declaration. */
  name: number;
  /** Its folder, beside that of a changed file. */
  place: number;
  /** Its identifiers, beside those in the changed code. */
  identifiers: number;
  /** The same for the words in those identifiers, which also meet the words of its titles. */
  words: number;
}

type Counts = Map<string, number>;

export async function likenessOf(
  reader: GraphReader,
  symbols: readonly GraphNode[],
  tests: readonly string[],
): Promise<Likeness[]> {
  const loaders = new Loaders(reader);
  const changed = symbols.filter(({ file }) => file !== null).slice(0, MAX_CHANGED);
  const bodyOf = async (node: GraphNode): Promise<string> => {
    const lines = await loaders.lines(node.file);
    return lines?.slice(extentOf(node, lines)).slice(0, MAX_BODY) ?? '';
  };
  const [texts, bodies] = await Promise.all([
    Promise.all(tests.map(async (file) => (await reader.text(file)) ?? '')),
    Promise.all(changed.map(bodyOf)),
  ]);
  const split = new Map<string, string[]>();
  const termsIn = (name: string): string[] => remembered(split, name, () => termsOf(codeWords(name)));
  const asTerms = (counts: Counts): Counts => {
    const terms: Counts = new Map();
    for (const [name, count] of counts)
      for (const term of termsIn(name)) terms.set(term, (terms.get(term) ?? 0) + count);
    return terms;
  };
  const [inChange, inTests] = [identifiersIn(bodies.join('\n')), texts.map(identifiersIn)];
  const [identifiers, words] = [cosinesOf(inChange, inTests), cosinesOf(asTerms(inChange), inTests.map(asTerms))];

  const files = [...new Set(changed.map(({ file }) => file as string))];
  const partsOf = (name: string): string[] => termsIn(name).filter((term) => !OF_ANY_NAME.test(term));
  const names = [...files.map(stemOf), ...changed.flatMap(({ kind, name }) => (kind === 'File' ? [] : name))].map(
    partsOf,
  );
  const folders = files.map(foldersOf);
  return tests.map((test, at) => ({
    name: bestOverlap(partsOf(stemOf(test)), names),
    place: bestOverlap(foldersOf(test), folders),
    identifiers: identifiers[at] as number,
    words: words[at] as number,
  }));
}

/** Whether a test file's name is that of a source, apart from what marks it as a test. */
export function isNamedAfter(test: string, file: string): boolean {
  const bare = (name: string): string[] => wordsOf(stemOf(name)).filter((word) => !OF_ANY_NAME.test(word));
  return bare(file).length > 0 && bare(test).join() === bare(file).join();
}

/** The cosine of TF-IDF vectors, as a share of the best. */
function cosinesOf(query: Counts, documents: readonly Counts[]): number[] {
  const holders = countsOf(documents.flatMap((counts) => [...counts.keys()]));
  const cosines = documents.map((counts) => {
    let [product, squares] = [0, 0];
    for (const [term, count] of counts) {
      const rarity = Math.log((documents.length + 1) / (holders.get(term) as number));
      const weight = Math.log1p(count) * rarity;
      squares += weight ** 2;
      product += weight * Math.log1p(query.get(term) ?? 0) * rarity;
    }
    return product / (Math.sqrt(squares) || 1);
  });
  const best = Math.max(...cosines) || 1;
  return cosines.map((cosine) => cosine / best);
}

function identifiersIn(text: string): Counts {
  return countsOf(text.match(IDENTIFIER) ?? []);
}

function countsOf(items: readonly string[]): Counts {
  const counts: Counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The largest share of their parts that it has in common with any of the others. */
function bestOverlap(parts: readonly string[], others: readonly string[][]): number {
  const overlaps = others.map((other) => {
    const { size } = new Set([...parts, ...other]);
    return (new Set(parts).size + new Set(other).size - size) / (size || 1);
  });
  return Math.max(0, ...overlaps);
}

/** A file such as `index.ts` is named by its folder. */
function stemOf(file: string): string {
  const { name, dir } = path.posix.parse(file);
  return /^(index|__init__|mod|lib|main|tests?)(\.|$)/.test(name) ? path.posix.basename(dir) : name;
}

function foldersOf(file: string): string[] {
  return folderOf(file)
    .split('/')
    .filter((name) => !OF_ANY_FOLDER.test(name));
}
