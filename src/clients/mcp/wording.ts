import type { LodeError } from '../../core/errors.ts';
import { detailsOf } from '../shared/api.ts';
import { gapsToShow, type Meta, stateOf } from '../shared/words.ts';
import { clip, type Reply } from './fit.ts';
import { oneLine, placeOf, plainList } from './rows.ts';

/** The service's messages give their next step for the command line. */
const ADVICE: [RegExp, string][] = [
  [/Add --refresh, or run: lode index/, 'Repeat with refresh: true, or call index.'],
  [/lode session undo (\S+) (\S+)/, 'session with action: "undo", id: "$1", saved: "$2"'],
  [/: lode tasks --ready/, ' recall with action: "tasks", ready: true'],
  [/lode remember "npm test passed" .*/, 'remember with type: "execution", tags: ["passed"]'],
  [/`lode (observations|tasks)`/, 'recall with action: "$1"'],
  [/`lode session list`/, 'sessionStatus with action: "list"'],
  [/run: lode overview (.*)/, 'call overview with path: "$1"'],
  [/run: lode usages .*/, 'call trace with relation: "usages"'],
  [/Run: lode index$/, 'Call index.'],
  [/then run: lode index$/, 'then call index.'],
  [/Index it with: lode index /, 'To index it, call index with path: '],
  [/Run `lode index` in the worktree, or [^.]*\./, 'Call index.'],
  [/Run `lode index` in its folder/, 'Call index with the path of its folder'],
  [/Run "lode index"/, 'Call index'],
  [/Wait for `lode index` to finish, or run it/, 'Call index'],
  [/; `lode index --wait` waits for that/, ''],
  [/`lode snapshots`/, 'timeline with action: "list"'],
  [/: lode graphql '(.*)'/, ' graphql: $1'],
  [/([Nn])ame a project with --project/, '$1ame a project with autoScope'],
];

export function forTools(message: string): string {
  return ADVICE.reduce((text, [advice, instead]) => text.replace(advice, instead), message);
}

/** What an answer rests on, in one line. The gaps get about `room` characters. */
export function closingLine(meta: Meta, root: string | undefined, room: number): string {
  const { project, dataset, snapshot, complete } = meta;
  const state = stateOf(meta);
  const source = `${root ?? project}${dataset === 'local' ? '' : ` (${dataset})`}`;
  const messages = gapsToShow(meta).map(({ message }) => oneLine(forTools(message)));
  let left = room;
  const shown = messages.filter((message, at) => {
    left -= message.length;
    return at === 0 || left >= 0;
  });
  const told = [
    ...shown.map((message) => clip(message, room)),
    ...(shown.length < messages.length ? ['(More gaps.)'] : []),
  ];
  const verdict = complete ? 'complete.' : 'may be incomplete:';
  return [`Snapshot ${snapshot} of ${source}, ${state}, ${verdict}`, ...told].join(' ');
}

/** The reply to a failure that is an answer in its own right, such as a name that matches nothing. */
export function replyToMiss(error: LodeError): Reply | undefined {
  const { code, message } = error;
  const { query, suggestions, candidates } = detailsOf(error);
  if (code === 'AMBIGUOUS' && candidates) {
    // A constant and a type can share an fqn, and then only their ids tell them apart.
    const isShared = (fqn: string): boolean => candidates.filter((other) => other.fqn === fqn).length > 1;
    const rows = candidates.map((symbol) =>
      isShared(symbol.fqn)
        ? `${symbol.id}  (${symbol.kind} ${symbol.name}, ${placeOf(symbol)})`
        : `${symbol.fqn}  (${symbol.kind}${symbol.line === null ? '' : `, line ${symbol.line}`})`,
    );
    const matches = clip(message.replace(/ Pick one by .*/, ''), 200);
    return {
      head: [`Ambiguous: ${matches} Repeat with one of these as the symbol.`],
      lists: [plainList('candidates', 'Candidates', rows)],
    };
  }
  if (code === 'NOT_FOUND' && query !== undefined) {
    const name = JSON.stringify(clip(query, 200));
    if (!suggestions) return { head: [`${message} for ${name}. context tells what kind of symbol it is.`] };
    return {
      head: [`Not found: no symbol is named ${name}. search finds code by words or meaning.`],
      lists: [plainList('suggestions', 'Did you mean', suggestions)],
    };
  }
  return code === 'NOT_FOUND' || code === 'AMBIGUOUS' || code === 'NOT_INDEXED'
    ? { head: forTools(message).split('\n') }
    : undefined;
}
