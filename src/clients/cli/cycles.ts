import { EXIT_STATUS, LodeError } from '../../core/errors.ts';
import { listed } from '../../core/wording.ts';
import { enumValue } from '../shared/typed-document.ts';
import type { Meta } from '../shared/words.ts';
import { ask, listFlags, type Printable, type QueryOptions } from './ask.ts';
import {
  type AcceptedCycleFragment,
  type CycleFragment,
  type CycleLevel,
  CyclesDocument,
  type CyclesQuery,
} from './generated/operations.ts';
import { bold, counted, dim, footer, moreLine, print, safe, warn } from './output.ts';

const MAX_MEMBERS_SHOWN = 12;
/** GraphQL's largest Int. */
const NO_LIMIT = 2 ** 31 - 1;

const CHANGES: Record<string, string> = {
  new: 'New',
  grown: 'Grown',
  merged: 'Merged',
  running: 'Accepted through types only, but now it runs',
};

interface CycleOptions extends QueryOptions {
  level: Lowercase<CycleLevel>;
  runtime?: boolean;
  check?: boolean;
  baseline?: string;
  updateBaseline?: boolean;
}

export async function cycles(options: CycleOptions): Promise<void> {
  const { baseline: file, level, runtime = false } = options;
  if (options.updateBaseline) return updateBaseline(options);
  const accepted =
    file === undefined ? undefined : await (await import('./baseline.ts')).readBaseline(file, { level, runtime });
  if (file !== undefined && !accepted)
    throw new LodeError('BAD_INPUT', `${file} does not exist. --update-baseline writes it.`);

  // A check must not pass on code that has changed since it was indexed.
  const fresh = options.fresh || (options.check && options.at === undefined && options.sot === undefined);
  const answer = await askCycles({ ...options, fresh }, accepted);
  const { total, baseline, meta } = answer;
  const what = nounOf(options);
  const beyond = baseline ? ` beyond the baseline, which accepts ${counted(baseline.accepted, 'existing cycle')}` : '';
  print(options, answer, () => [
    total === 0 ? `No ${what}s${meta.complete ? '' : ' are known'}${beyond}` : counted(total, what) + beyond,
    ...answer.items.flatMap(cycleLines),
    ...moreLine(answer, options),
    ...goneLines(baseline?.gone ?? []),
    ...footer(meta),
  ]);
  if (!options.check) return;
  if (total > 0) process.exitCode = EXIT_STATUS.REFUSED;
  else warnOfDoubt('The check passed', meta);
}

async function updateBaseline(options: CycleOptions): Promise<void> {
  const { baseline: file, level, runtime = false } = options;
  if (!file) throw new LodeError('BAD_INPUT', '--update-baseline needs --baseline, with the file to write.');
  const { items, meta } = await askCycles({ ...options, limit: NO_LIMIT, offset: 0 });
  if (meta.freshness === 'STALE_WITH_RISK') {
    throw new LodeError(
      'REFUSED',
      `Snapshot ${meta.snapshot} is stale or invalidated, so ${file} was not written. Add --fresh.`,
      { meta },
    );
  }
  const changed = await (await import('./baseline.ts')).writeBaseline(file, { level, runtime }, items);
  print(options, { output: file, total: items.length, changed, meta }, () => [
    `${safe(file)} ${changed ? 'now' : 'already'} accepts ${counted(items.length, nounOf(options))}`,
    ...footer(meta),
  ]);
  warnOfDoubt('The baseline was taken', meta);
}

function askCycles(
  options: CycleOptions,
  accepted?: AcceptedCycleFragment[],
): Promise<Printable<CyclesQuery['answer']>> {
  const { level, runtime } = options;
  const hasBaseline = accepted !== undefined;
  return ask(
    CyclesDocument,
    { level: enumValue(level), runtime, accepted, hasBaseline, ...listFlags(options) },
    options,
  );
}

/** A pipeline reads only the exit status, and whoever opens its log should not have to find this in the footer. */
function warnOfDoubt(outcome: string, { freshness, complete, snapshot }: Meta): void {
  if (freshness === 'STALE_WITH_RISK')
    warn(`${outcome} on snapshot ${snapshot}, which is stale or invalidated. Add --fresh to check the code as it is.`);
  else if (!complete) warn(`${outcome} on a graph with gaps, which could hide a cycle.`);
}

function nounOf({ runtime, level }: CycleOptions): string {
  return `${runtime ? 'runtime ' : ''}${level} cycle`;
}

function cycleLines({ members, path, typeOnly, change, added }: CycleFragment): string[] {
  const named = change === 'new' ? [] : (added ?? []);
  const shown = new Set([...path, ...named]);
  const others = members.filter((member) => !shown.has(member));
  return [
    '',
    `${change ? `${CHANGES[change]}: ` : ''}${bold(counted(members.length, 'member'))}${typeOnly ? ', through types only' : ''}`,
    ...(named.length > 0 ? [`  adds ${some(named)}`] : []),
    `  ${safe(path.join(' → '))}`,
    ...(others.length > 0 ? [dim(`  also ${some(others)}`)] : []),
  ];
}

function goneLines(gone: readonly AcceptedCycleFragment[]): string[] {
  if (gone.length === 0) return [];
  return [
    '',
    `${counted(gone.length, 'accepted cycle is', 'accepted cycles are')} gone, and may come back until you run --update-baseline:`,
    ...gone.map(({ members }) => `  ${some(members)}`),
  ];
}

function some(members: readonly string[]): string {
  return safe(listed(members, MAX_MEMBERS_SHOWN));
}
