import { readFileSync } from 'node:fs';
import { isGeneratedPath } from '../../dist/query/search/weight.js';
import { isTestPath } from '../../dist/query/test-files.js';
import { isCode } from '../../dist/workspace/files/kinds.js';
import { output } from '../support/programs.js';
import { declarationsAround } from './code.js';

/** A commit that changes more is sweeping. */
const MOST_SOURCES = 5;
const MOST_FILES = 20;
const FEWEST_WORDS = 3;
/** They name no place. */
const CHORE = /^(merge|revert|release|bump|(docs?|tests?|ci|build|style|chore)\b[^:]*:)|\b(typos?|lint\w*|prettier)\b/i;

/** Model-labelled, from the code's outline and before any ranking was seen. A label is `file` or `file:name`. */
export function featureQuestions(name, code) {
  const labelled = JSON.parse(readFileSync(new URL(`questions/${name}.json`, import.meta.url), 'utf8'));
  return Object.entries(labelled).map(([text, labels]) => {
    const places = labels.map((label) => label.split(':'));
    const ids = places.flatMap(([file, wanted]) => {
      const isWanted = ({ name, fqn }) => name === wanted || (wanted?.includes('.') && fqn.endsWith(wanted));
      const found = code.get(file).declarations.filter(isWanted);
      return found.map(({ id }) => id);
    });
    return { text, files: [...new Set(places.map(([file]) => file))], ids };
  });
}

/** The commits after `base` whose subject can name a place, the oldest first, with the `sources` that each changed. */
export function commitsAfter(root, { base, head }) {
  const options = ['--reverse', '--topo-order', '--no-merges', '--no-renames', '--name-only', '--format=%x00%H %s'];
  const entries = output(root, 'git', 'log', ...options, '--ancestry-path', `${base}..${head}`).split('\0');
  const subjects = new Set();
  return entries.slice(1).flatMap((entry) => {
    const [first, ...changed] = entry.split('\n').filter(Boolean);
    const [commit, text] = [first.slice(0, 40), first.slice(41)];
    const sources = changed.filter((file) => isCode(file) && !isTestPath(file) && !isGeneratedPath(file));
    if (CHORE.test(text) || text.split(/\s+/).length < FEWEST_WORDS || subjects.has(text)) return [];
    if (sources.length === 0 || sources.length > MOST_SOURCES || changed.length > MOST_FILES) return [];
    subjects.add(text);
    return { commit, text, sources };
  });
}

/** A commit's subject, with the files and declarations that it changed of the `code` at an ancestor, if it changed those. */
export function commitQuestion(root, ancestor, code, { commit, text, sources }) {
  const files = sources.filter((file) => code.has(file));
  // If half of what it changed is new, its place is not in this code.
  if (2 * files.length <= sources.length) return undefined;
  const ids = files.flatMap((file) => changedIn(root, ancestor, commit, file, code.get(file)));
  return { text, files, ids: [...new Set(ids)] };
}

/** The declarations around the lines that a commit removed, or between which it added some, followed back to `base`. */
function changedIn(root, base, commit, file, source) {
  const since = hunksOf(root, base, `${commit}^`, file);
  return hunksOf(root, `${commit}^`, commit, file).flatMap(({ old: [start, length] }) => {
    const spans = length === 0 ? [[start - 1, start]] : Array.from({ length }, (_, at) => [start + at, start + at]);
    return spans
      .flatMap(([from, to]) => declarationsAround(source, earlier(since, from)[0], earlier(since, to)[1]))
      .map(({ id }) => id);
  });
}

/** The first and last line that a line may have been before some hunks. */
function earlier(hunks, line) {
  const hunk = hunks.findLast(({ now }) => now[0] <= line);
  if (!hunk) return [line, line];
  const [[from, removed], [start, added]] = [hunk.old, hunk.now];
  if (line >= start + added) return Array(2).fill(line - start - added + from + removed);
  return removed > 0 ? [from, from + removed - 1] : [from - 1, from];
}

/** Each side is its first line and its length. An empty side starts at the line after it. */
function hunksOf(root, from, to, file) {
  const patch = output(root, 'git', '--literal-pathspecs', 'diff', '--unified=0', from, to, '--', file);
  const side = (start, length = '1') => [Number(start) + Number(length === '0'), Number(length)];
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/gm)].map(([, a, b, c, d]) => ({
    old: side(a, b),
    now: side(c, d),
  }));
}
