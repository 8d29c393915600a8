import { groupBy } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import { type Origin, projectName } from '../shared/origins.ts';
import { casesText, reachesNoTest, testReasonText } from '../shared/tests.ts';
import { reachOf, stepText } from '../shared/words.ts';
import { ask, listFlags, type Printable, type QueryOptions } from './ask.ts';
import {
  type AffectedFragment,
  ImpactDocument,
  type ImpactQuery,
  type SymbolFragment,
  TestsDocument,
  type TestsQueryVariables,
} from './generated/operations.ts';
import { code } from './markdown.ts';
import { underProjects } from './origins.ts';
import { bold, counted, dim, moreLine, placeOf, print, safe, shortName, table, warn } from './output.ts';
import { possibleAndFooter } from './possible.ts';

const MAX_TARGETS_SHOWN = 30;
const MAX_TESTS_SHOWN = 30;
const MAX_WITH_CASES = 10;

interface ImpactOptions extends QueryOptions {
  depth: number;
  diff?: string | true;
  markdown?: boolean;
  tests?: boolean;
}

type Answer = Printable<ImpactQuery['answer']>;
/** In `--json`, a symbol's keys stand beside those of the entry that holds it. */
type Flat<Item> = SymbolFragment & Omit<Item, 'symbol'>;
type Entry = Flat<AffectedFragment>;

interface Report extends Omit<Answer, 'targets' | 'items'> {
  targets: Flat<Answer['targets'][number]>[];
  items: Entry[];
}

export async function impact(symbols: string[], options: ImpactOptions): Promise<void> {
  if ([options.json, options.markdown, options.tests].filter(Boolean).length > 1)
    throw new LodeError('BAD_INPUT', 'Choose one of --json, --markdown and --tests.');
  const diff = options.diff === true ? 'HEAD' : options.diff;
  if ((diff === undefined) === (symbols.length === 0))
    throw new LodeError('BAD_INPUT', 'Name the symbols that are to change, or give --diff, and not both.');
  if (options.tests && options.across)
    throw new LodeError(
      'BAD_INPUT',
      'A runner takes the paths of one project, so --tests does not go with --across. --json names the project of each test.',
    );
  // The changes are those of the working tree, so it is indexed first.
  const fresh = options.fresh || (diff !== undefined && options.at === undefined && options.sot === undefined);
  const variables = { symbols, diff, depth: options.depth, ...listFlags(options) };
  if (options.tests)
    return printTests({ symbols, diff, kind: options.kind, path: options.path }, { ...options, fresh });
  const answer = await ask(ImpactDocument, variables, { ...options, fresh });
  const json: Report = {
    ...answer,
    targets: answer.targets.map(({ symbol, change }) => ({ ...symbol, change })),
    items: answer.items.map(({ symbol, ...rest }) => ({ ...symbol, ...rest })),
  };
  print(options, json, () => (options.markdown ? markdownLines(json) : textLines(json, options)));
}

/** A script runs what this prints and nothing else, so a list that may be short is never printed alone. */
async function printTests(variables: TestsQueryVariables, options: ImpactOptions): Promise<void> {
  const { tests, testsComplete, otherTests, meta } = await ask(TestsDocument, variables, options);
  if (!testsComplete) {
    const why = meta.gaps.find(({ code }) => code !== 'unresolved_reference') ?? meta.gaps[0];
    warn(`The graph cannot tell which tests the change reaches, so all are listed. ${why?.message ?? ''}`);
  }
  print(options, undefined, () => [...tests.map(({ file }) => file), ...otherTests].map(safe));
}

function textLines(answer: Report, options: ImpactOptions): string[] {
  const { targets, items, tests, meta } = answer;
  const levels = [
    ...groupBy(items, ({ depth, possible }) => `Depth ${depth}${possible ? ', through a possible use' : ''}`),
  ].flatMap(([title, entries]) => [
    '',
    bold(title),
    ...underProjects(entries, (own) =>
      table(
        own.map((entry) => ['', placeOf(siteOf(entry)), shortName(entry), reasonOf(entry, safe), dim(marksOf(entry))]),
      ),
    ),
  ]);
  return [
    bold(titleOf(answer)),
    ...table(
      targets
        .slice(0, MAX_TARGETS_SHOWN)
        .map((target) => ['', target.change ?? target.kind, placeOf(target), shortName(target)]),
    ),
    ...restLine(targets, MAX_TARGETS_SHOWN, '  ', '--json lists them'),
    '',
    reachOf(answer),
    ...levels,
    ...moreLine(answer, options),
    '',
    ...(reachesNoTest(tests) ? ['No test is known to reach it'] : []),
    ...(tests.length > 0 ? [bold(`${counted(tests.length, 'test file')} to run, the most relevant first`)] : []),
    ...underProjects(shownTests(tests), (own) =>
      table(own.map((test) => ['', safe(test.file), testReasonText(test, safe)])).flatMap((line, at) => {
        const test = own[at] as Report['tests'][number];
        return at < MAX_WITH_CASES && test.cases.length > 0
          ? [line, dim(`    ${casesText(test, (name) => `"${safe(name)}"`)}`)]
          : line;
      }),
    ),
    ...restLine(tests, shownTests(tests).length, '  ', `${options.across ? '--json' : '--tests'} lists them`),
    ...possibleAndFooter(answer.possible, meta),
  ];
}

/** For a pull request's comment or a job's summary. */
function markdownLines(answer: Report): string[] {
  const { targets, items, tests, total, meta } = answer;
  const row = (...cells: unknown[]): string =>
    `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  const part = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', `### ${title}`, '', ...lines] : [];
  const rows = items.map((entry) =>
    row(
      entry.depth,
      code(shortName(entry)),
      inProject(entry, code(placeOf(siteOf(entry)))),
      reasonOf(entry, code),
      marksOf(entry),
    ),
  );
  return [
    '## Change impact',
    '',
    `${titleOf(answer)}. ${reachOf(answer)}, and ${counted(tests.length, 'test file')} to run.`,
    ...part(answer.since ? 'Changed' : 'Symbols', [
      ...targets.slice(0, MAX_TARGETS_SHOWN).map(({ fqn, change }) => `- ${change ? `${change} ` : ''}${code(fqn)}`),
      ...restLine(targets, MAX_TARGETS_SHOWN, '- ', '`--json` lists them'),
    ]),
    ...part('Affected', [
      ...(rows.length > 0 ? [row('Depth', 'Symbol', 'Where', 'Why', ''), '|---|---|---|---|---|', ...rows] : []),
      ...(answer.truncated ? ['', `These are ${items.length} of ${total}. Raise \`--limit\` for the rest.`] : []),
    ]),
    ...part('Tests to run', [
      ...tests
        .slice(0, MAX_TESTS_SHOWN)
        .map(
          (test) =>
            `- ${inProject(test, code(test.file))} ${testReasonText(test, code)}${test.cases.length > 0 ? `: ${casesText(test, code)}` : ''}`,
        ),
      ...restLine(tests, MAX_TESTS_SHOWN, '- ', '`--tests` lists them'),
    ]),
    ...part('May be incomplete', meta.complete ? [] : meta.gaps.map(({ message }) => `- ${code(message)}`)),
  ];
}

/** The first of each project. */
function shownTests(tests: Report['tests']): Report['tests'] {
  return [...groupBy(tests, ({ project }) => project).values()].flatMap((own) => own.slice(0, MAX_TESTS_SHOWN));
}

function inProject({ project, snapshot, versions }: Origin, place: string): string {
  return project
    ? `${place} in ${code(projectName(project))} (snapshot ${snapshot}${versions ? `, ${code(versions)}` : ''})`
    : place;
}

function titleOf({ since, targets }: Report): string {
  if (since === null) return `A change to ${counted(targets.length, 'symbol')}`;
  return `${targets.length === 0 ? 'No change to code' : counted(targets.length, 'change')} since ${since}`;
}

function reasonOf({ path }: Entry, quote: (name: string) => string): string {
  const nameOf = (symbol: SymbolFragment): string => quote(symbol.kind === 'File' ? symbol.fqn : shortName(symbol));
  return path.map(({ type, to }) => `${stepText(type)} ${nameOf(to)}`).join(', which ');
}

function marksOf(entry: Entry): string {
  return (['possible', 'dynamic', 'structural', 'test'] as const).filter((mark) => entry[mark]).join(', ');
}

function siteOf(entry: Entry): Pick<SymbolFragment, 'file' | 'line'> {
  return entry.path[0]?.sites[0] ?? entry;
}

function restLine(all: readonly unknown[], shown: number, indent: string, how: string): string[] {
  return all.length > shown ? [`${indent}… ${(all.length - shown).toLocaleString('en-US')} more: ${how}`] : [];
}
