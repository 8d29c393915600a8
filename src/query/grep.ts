import { setImmediate as nextTurn } from 'node:timers/promises';
import { Script } from 'node:vm';
import { compareText, slices } from '../core/collections.ts';
import { errorCode, LodeError, messageOf } from '../core/errors.ts';
import type { Grep, QueryGrepArgs } from '../core/generated/answers.ts';
import type { Gap } from '../core/graph/gaps.ts';
import { Lines } from '../core/graph/lines.ts';
import type { GraphNode, NodeId } from '../core/graph/model.ts';
import type { GraphReader } from '../core/graph/reader.ts';
import { checkPaging } from '../core/page.ts';
import { isCode } from '../workspace/files/kinds.ts';
import { declarationsAt } from './enclosing.ts';
import { listFilter } from './list-filter.ts';
import { metaOf, type View } from './view.ts';

const MAX_PATTERN = 1000;
const FILES_AT_ONCE = 100;
/** How long a pattern may hold the service's thread for one batch of files. A sound one takes a few milliseconds. */
const MAX_MATCH_MS = 250;
const LINE_WIDTH = 160;

/** Only a script that is run with a time limit can be stopped in the middle of a match. */
const LIMITED = new Script('work()');

const ONLY_CODE: Gap = {
  code: 'unchecked',
  message: 'This snapshot comes from an index file or an earlier release, so it holds no text but that of its code.',
};

const NO_SOURCES: Gap = { code: 'no_sources', message: 'This graph has no text. `lode map` keeps it with --sources.' };

/** The lines of a snapshot's files that hold a text or match a pattern, each with the declaration around it. */
export async function grep(view: View, query: QueryGrepArgs): Promise<Grep> {
  checkPaging(query);
  const { reader } = view;
  const pattern = patternOf(query);
  const isListed = await listFilter(view, query);
  const files = (await reader.filesContaining(query.regex ? '' : query.text))
    .filter((file) => isListed({ file }))
    .sort(compareText);
  const hits: { file: string; line: number; column: number; text?: string }[] = [];
  let [total, unread] = [0, 0];
  for (const batch of slices(files, FILES_AT_ONCE)) {
    const texts = await Promise.all(batch.map((file) => reader.text(file)));
    unread += texts.filter((text) => text === undefined).length;
    for (const [at, offsets] of matchAll(texts, pattern).entries()) {
      const wanted = offsets.slice(Math.max(0, query.offset - total), Math.max(0, query.offset + query.limit - total));
      total += offsets.length;
      const lines = wanted.length > 0 ? new Lines(texts[at] as string) : undefined;
      for (const offset of wanted) {
        const [line, column] = (lines as Lines).at(offset);
        hits.push({ file: batch[at] as string, line, column, text: lines?.excerpt(line, column, LINE_WIDTH) });
      }
    }
    await nextTurn();
  }
  const owners = await declarationsAt(reader, hits);
  const isChecked = (await reader.mentions([])) !== undefined;
  const lacks = !isChecked ? [ONLY_CODE] : unread > 0 ? [NO_SOURCES] : [];
  // What the compilers could not do changes no text.
  const gaps = view.gaps.filter(({ code, file }) => HIDES_TEXT.has(code) && (!file || isListed({ file })));
  return {
    total,
    truncated: query.offset + hits.length < total,
    items: hits.map((hit, at) => ({ ...hit, text: hit.text ?? '', owner: owners[at] })),
    meta: await metaOf({ ...view, gaps }, 'hits', { gaps: lacks }),
  };
}

/** The innermost declarations that hold a text, which is in lower case. A doc comment counts for what it describes. */
export async function declarationsHolding(reader: GraphReader, phrase: string): Promise<Map<NodeId, GraphNode>> {
  const files = (await reader.filesContaining(phrase)).filter(isCode);
  const texts = await Promise.all(files.map((file) => reader.text(file)));
  const pattern = patternOf({ text: phrase, regex: false, ignoreCase: true, word: false });
  const places = matchAll(texts, pattern).flatMap((offsets, at) => {
    const lines = new Lines(texts[at] ?? '');
    return offsets.map((offset) => {
      const [line, column] = lines.at(offset);
      return { file: files[at] as string, line, column };
    });
  });
  const around = (await declarationsAt(reader, places)).filter((node) => node !== undefined);
  const documented = (await reader.declarationsIn(around.map(({ id }) => id))).filter(({ doc }) =>
    doc?.toLowerCase().includes(phrase),
  );
  const parents = new Set(documented.map(({ parent }) => parent));
  return new Map([...documented, ...around.filter(({ id }) => !parents.has(id))].map((node) => [node.id, node]));
}

const HIDES_TEXT = new Set<Gap['code']>([
  'extraction_failed',
  'file_too_large',
  'unread_document',
  'not_checked_out',
  'unreadable_folder',
  'invalidated',
  'pruned',
  'uncommitted',
  'uncommitted_document',
  'confined',
  'base_answered',
  'not_refetched',
]);

function patternOf({
  text,
  regex,
  ignoreCase,
  word,
}: Pick<QueryGrepArgs, 'text' | 'regex' | 'ignoreCase' | 'word'>): RegExp {
  if (text === '' || text.length > MAX_PATTERN)
    throw new LodeError('BAD_INPUT', `The text to find has 1 to ${MAX_PATTERN} characters.`);
  const source = regex ? text : text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const flags = ignoreCase ? 'gmi' : 'gm';
  try {
    // The pattern must stand by itself, or it could close the group around it.
    const alone = new RegExp(source, /\\[pP]\{/.test(text) && regex ? `${flags}u` : flags);
    return word ? new RegExp(`(?<![\\w$\\u00c0-\\u1fff])(?:${source})(?![\\w$\\u00c0-\\u1fff])`, alone.flags) : alone;
  } catch (error) {
    throw new LodeError('BAD_INPUT', `${messageOf(error)}. Patterns are JavaScript's.`);
  }
}

/** In each text, the offset of the first match on each line that has one. */
function matchAll(texts: readonly (string | undefined)[], pattern: RegExp): number[][] {
  const lineEnd = /\r\n?|\n|$/g;
  const work = (): number[][] =>
    texts.map((text = '') => {
      const offsets: number[] = [];
      pattern.lastIndex = 0;
      for (let match = pattern.exec(text); match && match.index < text.length; match = pattern.exec(text)) {
        offsets.push(match.index);
        lineEnd.lastIndex = match.index;
        lineEnd.exec(text);
        pattern.lastIndex = lineEnd.lastIndex;
      }
      return offsets;
    });
  const megabytes = texts.reduce((sum, text = '') => sum + text.length, 0) / 2 ** 20;
  try {
    return LIMITED.runInNewContext(
      { work },
      { timeout: Math.ceil(MAX_MATCH_MS * Math.min(4, Math.max(1, megabytes))) },
    );
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new LodeError(
      'BAD_INPUT',
      'That pattern takes too long to match. Avoid a repeat inside a repeat, as in (a+)+, and a leading .*',
    );
  }
}
