import type { Page } from '../../core/page.ts';
import { commitLine } from '../shared/memory.ts';
import { ask, listFlags, type QueryOptions } from './ask.ts';
import {
  type ChangeFragment,
  DiffDocument,
  HistoryDocument,
  type MadeInFragment,
  type VersionFragment,
} from './generated/operations.ts';
import {
  bold,
  commitText,
  counted,
  dim,
  footer,
  gapLines,
  heading,
  localTime,
  moreLine,
  numbered,
  placeOf,
  print,
  safe,
  shortName,
  sitesText,
  table,
} from './output.ts';

const SIGNS: Record<string, string> = { added: '+', removed: '-', changed: '~', moved: '>' };

export async function diff(from: string, to: string | undefined, options: QueryOptions): Promise<void> {
  const answer = await ask(DiffDocument, { from, to, ...listFlags(options) }, options);
  const { dependencies, files, meta } = answer;
  const section = <Item>(page: Page<Item>, nouns: [string, string?], row: (item: Item) => string[]): string[] =>
    page.total === 0
      ? []
      : [
          '',
          bold(counted(page.total, ...nouns)),
          ...table(page.items.map((item) => ['', ...row(item)])),
          ...moreLine(page, options),
        ];
  const label = (change: string): string => `${SIGNS[change]} ${change}`;
  const shared = answer.from.dataset === answer.to.dataset ? answer.to.dataset : undefined;
  print(options, { ...answer, items: answer.items.map(flatten) }, () => [
    ...table([
      ['From', versionText(answer.from, shared)],
      ['To', versionText(answer.to, shared)],
    ]),
    ...(answer.total + dependencies.total + files.total === 0
      ? ['', 'No declaration, dependency or file differs']
      : []),
    ...section(files, ['file'], ({ change, file }) => [label(change), safe(file)]),
    ...section(answer, ['declaration'], (item) => [
      label(item.change),
      item.symbol.kind,
      shortName(item.symbol),
      placeOf(item.symbol),
      dim(originText(item)),
    ]),
    ...section(dependencies, ['dependency', 'dependencies'], (item) => [
      label(item.change),
      `${shortName(item.from)} → ${safe(item.to.fqn)}`,
      sitesText(item.sites),
    ]),
    ...footer(meta),
  ]);
}

export async function history(symbol: string, options: QueryOptions): Promise<void> {
  const answer = await ask(HistoryDocument, { symbol, ...listFlags(options) }, options);
  const { target, total, items, meta } = answer;
  const { meta: ofCommits, ...commits } = answer.commits;
  const gaps = ofCommits.gaps.filter(({ code }) => code.startsWith('commits_'));
  const entries = items.map(({ excerpts, madeIn, ...entry }) => ({
    ...flatten(entry),
    ...(excerpts.some(({ text }) => text !== entry.text) && { excerpts }),
    ...madeIn,
  }));
  print(options, { ...answer, items: entries, commits: { ...commits, gaps } }, () => [
    heading(target),
    counted(total, 'change'),
    ...items.flatMap(({ excerpts, madeIn, ...entry }) => [
      '',
      `${bold(`${entry.change} ${originText(entry)}`.trim())} in ${versionText(entry, meta.dataset)}${madeInText(madeIn)}  ${dim(placeOf(entry.symbol))}`,
      ...excerpts
        .flatMap(({ text, startLine, startColumn }) => numbered(text, startLine, startColumn))
        .map((line) => `  ${line}`),
    ]),
    ...moreLine(answer, options),
    ...(commits.total > 0 ? ['', `${bold(counted(commits.total, 'commit'))}, newest first`] : []),
    ...commits.items.map((commit) => `  ${safe(commitLine(commit))}`),
    ...(commits.truncated ? ['  … There are more: raise --limit'] : []),
    ...gapLines(gaps),
    ...footer(meta),
  ]);
}

function madeInText(madeIn: MadeInFragment | null): string {
  const { branch, session, state } = madeIn ?? {};
  return safe(`${branch ? ` on ${branch}` : ''}${session ? `, by ${session} in ${state}` : ''}`);
}

/** A Symbol with its change. Only a move has `movedFrom` and `edited`. */
function flatten({ symbol, movedFrom, edited, ...rest }: ChangeFragment): object {
  return { ...symbol, ...rest, ...(movedFrom !== null && { movedFrom, edited }) };
}

function originText({ movedFrom, edited }: ChangeFragment): string {
  return movedFrom === null ? '' : `from ${safe(movedFrom)}${edited ? ' and edited' : ''}`;
}

/** The dataset is named unless it is the `usual` one. */
function versionText(version: VersionFragment, usual: string | undefined): string {
  const name = `snapshot ${version.snapshot}${version.dataset === usual ? '' : ` of ${safe(version.dataset)}`}`;
  return [name, localTime(version.time), commitText(version)].filter(Boolean).join(', ');
}
