import { EXIT_STATUS, LodeError } from '../../core/errors.ts';
import { replaceFiles } from '../../core/host/replace-files.ts';
import { baselineOf, parseBaseline } from '../../knowledge/sessions/baseline.ts';
import { prefixOf } from '../../workspace/git/git.ts';
import { findScope } from '../../workspace/scope/scope.ts';
import { adviceOf, verdictOf, violationLine } from '../shared/check.ts';
import { CheckDocument, type CheckQuery } from '../shared/generated/operations.ts';
import { ask, type Printable, type QueryOptions } from './ask.ts';
import { readBaselineJson } from './baseline.ts';
import { counted, dim, footer, moreLine, print, programName, safe, warn } from './output.ts';
import { sarifOf } from './sarif.ts';

/** The most results that code scanning takes in a run. */
const SARIF_LIMIT = 25_000;

interface CheckOptions extends QueryOptions {
  baseline?: string;
  updateBaseline?: boolean;
  sarif?: string | true;
}

export async function check(options: CheckOptions): Promise<void> {
  const { baseline: file, sarif } = options;
  const json = file === undefined ? undefined : await readBaselineJson(file);
  const baseline = json === undefined ? undefined : baselineOf(parseBaseline(json, file as string));
  if (options.updateBaseline) return updateBaseline(options, baseline);
  if (file !== undefined && !baseline)
    throw new LodeError('BAD_INPUT', `${file} does not exist. --update-baseline writes it.`);

  const paging = sarif === undefined ? options : { limit: SARIF_LIMIT, offset: 0 };
  const answer = await askCheck({ ...options, limit: paging.limit, offset: paging.offset }, baseline);
  const { passed, violations, meta } = answer;
  if (!passed) process.exitCode = EXIT_STATUS.REFUSED;
  else if (!meta.complete) warn('The check passed on a graph with gaps, which could hide a violation.');
  if (sarif !== undefined) {
    const { root } = findScope({ project: options.project, dataset: options.dataset });
    const text = `${JSON.stringify(sarifOf(answer, meta, prefixOf(root)), null, 2)}\n`;
    if (sarif === true) return void process.stdout.write(text);
    replaceFiles(new Map([[sarif, text]]));
  }
  const mayAccept = !passed && !baseline && !violations.some(isUnsure);
  const accepting = `To accept these and fail only on new ones: ${programName()} check --baseline .context/baseline.json --update-baseline`;
  print(options, answer, () => [
    verdictOf(answer),
    ...violations.flatMap((each, at) => [
      `  ${safe(violationLine(each))}`,
      ...(violations[at + 1]?.fix === each.fix ? [] : [dim(`    Fix: ${safe(each.fix)}`)]),
    ]),
    ...moreLine(answer, paging),
    ...[...adviceOf(answer), ...(mayAccept ? [accepting] : [])].flatMap((line) => ['', line]),
    ...footer(meta),
  ]);
}

async function updateBaseline(options: CheckOptions, before: object | undefined): Promise<void> {
  const { baseline: file } = options;
  if (!file) throw new LodeError('BAD_INPUT', '--update-baseline needs --baseline, with the file to write.');
  if (options.sarif !== undefined)
    throw new LodeError('BAD_INPUT', '--update-baseline reports nothing, so leave out --sarif.');
  const { baseline, violations, meta } = await askCheck({ ...options, limit: 1, offset: 0 }, before);
  const doubt = violations.find(isUnsure) ?? meta.gaps.find(({ code }) => code === 'confined');
  if (doubt) throw new LodeError('REFUSED', `${file} was not written. ${doubt.message}`, { meta });
  // One that already says the same keeps its layout.
  const changed = JSON.stringify(baseline) !== JSON.stringify(before);
  if (changed) replaceFiles(new Map([[file, `${JSON.stringify(baseline, null, 2)}\n`]]));
  const total = Object.values(baseline as object)
    .filter(Array.isArray)
    .flat().length;
  print(options, { output: file, total, changed, meta }, () => [
    `${safe(file)} ${changed ? 'now' : 'already'} accepts ${counted(total, 'violation')}`,
    ...footer(meta),
  ]);
}

/** Whether it says that the check could not see the code, which no baseline accepts. Those come first. */
function isUnsure({ policy }: { policy: string }): boolean {
  return policy === 'freshness' || policy === 'unread_code';
}

/** A check must not pass on code that has changed since it was indexed. */
function askCheck(options: CheckOptions, baseline: object | undefined): Promise<Printable<CheckQuery['answer']>> {
  const { path, limit, offset, updateBaseline: withBaseline, fresh, at } = options;
  return ask(
    CheckDocument,
    { baseline, path, limit, offset, withBaseline },
    { ...options, fresh: fresh || at === undefined },
  );
}
