import { LodeError } from '../../core/errors.ts';
import { words } from '../../core/wording.ts';
import { ReviewDocument, type ReviewedFragment } from '../shared/generated/operations.ts';
import { changeWord, type ReviewAnswer, reasonsOf, reviewSections, reviewTitle } from '../shared/review.ts';
import { gapsToShow, type Meta } from '../shared/words.ts';
import { ask, listFlags, type QueryOptions } from './ask.ts';
import { code } from './markdown.ts';
import { bold, counted, dim, footer, placeOf, print, programName, quoted, safe, shortName, table } from './output.ts';

/** A report fits on a screen, whatever the size of the change. */
const SCREEN = { lines: 50, bytes: 4000 };
/** Whoever gives another limit gets that many entries of each list. */
const DEFAULT_LIMIT = 100;
/** How many declarations it shows for each entry of another list. */
const SHARE = 4;
const MAX_QUOTED = 110;
const MAX_GAPS_SHOWN = 2;
/** A risk can name a route or a package, which users have written. */
const PLAIN = /^[\w ,]*$/;

interface ReviewOptions extends QueryOptions {
  markdown?: boolean;
}

type Answer = ReviewAnswer & { meta: Meta };

export async function review(ref: string | undefined, options: ReviewOptions): Promise<void> {
  if (options.json && options.markdown) throw new LodeError('BAD_INPUT', 'Choose one of --json and --markdown.');
  // The changes are those of the working tree, so it is indexed first.
  const fresh = options.at === undefined;
  const answer = await ask(ReviewDocument, { diff: ref ?? 'HEAD', ...listFlags(options) }, { ...options, fresh });
  const json = { ...answer, items: answer.items.map(({ symbol, ...rest }) => ({ ...symbol, ...rest })) };
  const report = (most: number): string[] =>
    (options.markdown ? markdownLines : textLines)(answer, most, { ref, ...options });
  print(options, json, () => (options.limit === DEFAULT_LIMIT ? fitting(report) : report(options.limit * SHARE)));
}

/** The longest report that fits. `most` is how many declarations it may show. */
function fitting(report: (most: number) => string[]): string[] {
  for (let most = SCREEN.lines; ; most--) {
    const lines = report(most);
    if (most === 1 || (lines.length <= SCREEN.lines && Buffer.byteLength(lines.join('\n')) < SCREEN.bytes))
      return lines;
  }
}

type Asked = ReviewOptions & { ref: string | undefined };

function textLines(answer: Answer, most: number, asked: Asked): string[] {
  const quote = (text: string): string => safe(shortened(text));
  const rows = answer.items
    .slice(0, most)
    .map((item) => ['', changeWord(item), quote(placeOf(item.symbol)), quote(nameOf(item)), quote(reasonsOf(item))]);
  const { meta } = answer;
  return [
    bold(reviewTitle(answer)),
    ...table(rows),
    ...restLine(answer.total - asked.offset - rows.length, '  '),
    ...sectionsOf(answer, most, quote).flatMap(({ title, lines, rest }) => [
      '',
      bold(title),
      ...lines.map((line) => `  ${line}`),
      ...restLine(rest, '  '),
    ]),
    ...nextStep(answer, most, asked, safe).flatMap((line) => ['', dim(line)]),
    ...footer({ ...meta, gaps: fewGaps(meta) }),
  ];
}

/** For a pull request's comment or a job's summary. */
function markdownLines(answer: Answer, most: number, asked: Asked): string[] {
  const quote = (text: string): string => code(shortened(text));
  const rowOf = (item: ReviewedFragment): string => {
    const reasons = reasonsOf({ ...item, risks: item.risks.map((risk) => (PLAIN.test(risk) ? risk : quote(risk))) });
    const cells = [changeWord(item), quote(nameOf(item)), quote(placeOf(item.symbol)), reasons];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  };
  const rows = answer.items.slice(0, most).map(rowOf);
  const part = (title: string, lines: string[]): string[] => (lines.length > 0 ? ['', `### ${title}`, ...lines] : []);
  const rest = restLine(answer.total - asked.offset - rows.length, '');
  return [
    `## Review: ${reviewTitle(answer)}`,
    ...(rows.length > 0 ? ['', '| Change | What | Where | Why it matters |', '|---|---|---|---|', ...rows] : []),
    ...rest.flatMap((line) => ['', line]),
    ...sectionsOf(answer, most, quote).flatMap(({ title, lines, rest }) =>
      part(title, [...lines.map((line) => `- ${line}`), ...restLine(rest, '- ')]),
    ),
    ...part(
      answer.meta.complete ? 'Note' : 'May be incomplete',
      fewGaps(answer.meta).map(({ message }) => `- ${code(message)}`),
    ),
    ...nextStep(answer, most, asked, code).flatMap((line) => ['', line]),
  ];
}

function sectionsOf(
  answer: Answer,
  most: number,
  quote: (text: string) => string,
): { title: string; lines: string[]; rest: number }[] {
  const shown = Math.ceil(most / SHARE);
  return reviewSections(answer, quote).map(({ title, lines }) => ({
    title,
    lines: lines.slice(0, shown),
    rest: lines.length - shown,
  }));
}

/** The command that shows what is left out, or where there is nothing to review, the likely one. */
function nextStep(answer: Answer, most: number, asked: Asked, quote: (command: string) => string): string[] {
  const { ref, at, path, kind, excludeTests, offset } = asked;
  const command = `${programName()} review`;
  if (answer.files === 0 && ref === undefined && path === undefined)
    return [`To review a branch, name the one that it started from: ${quote(`${command} main`)}`];
  const isWhole =
    answer.total - offset <= Math.min(most, answer.items.length) &&
    sectionsOf(answer, most, String).every(({ rest }) => rest <= 0);
  const limit = Math.max(
    10 * DEFAULT_LIMIT,
    answer.total,
    ...reviewSections(answer, String).map(({ lines }) => lines.length),
  );
  const flags = Object.entries({ at, path, kind }).map(([name, value]) => value && `--${name} ${quoted(value)}`);
  return isWhole
    ? []
    : [
        `To see all: ${quote(words(command, ref && quoted(ref), ...flags, excludeTests && '--exclude-tests', `--limit ${limit}`))}`,
      ];
}

/** Its file stands beside it, so it needs no module or package. */
function nameOf({ symbol }: ReviewedFragment): string {
  const { fqn, file, kind, name } = symbol;
  if (kind === 'File' || fqn.startsWith(`${file}:`)) return shortName(symbol);
  const owner = fqn.endsWith(name) && /\w+(\.|::)$/.exec(fqn.slice(0, -name.length))?.[0];
  return owner && (kind === 'Method' || kind === 'Property' || kind === 'EnumCase') ? owner + name : name;
}

function fewGaps(meta: Meta): Meta['gaps'] {
  const gaps = gapsToShow(meta);
  const rest = gaps.length - MAX_GAPS_SHOWN;
  return [
    ...gaps.slice(0, MAX_GAPS_SHOWN).map((gap) => ({ ...gap, message: shortened(gap.message, 2 * MAX_QUOTED) })),
    ...(rest > 0 ? [{ code: 'more_gaps' as const, message: `--json lists ${counted(rest, 'more gap')}.` }] : []),
  ];
}

function restLine(rest: number, indent: string): string[] {
  return rest > 0 ? [`${indent}… ${counted(rest, 'more', 'more')}`] : [];
}

/** The middle goes, as a path says most at its end, and a sentence at its start. */
function shortened(text: string, length = MAX_QUOTED): string {
  return text.length <= length ? text : `${text.slice(0, length / 2)}…${text.slice(1 - length / 2)}`.toWellFormed();
}
