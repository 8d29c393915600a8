import { compareText } from '../../core/collections.ts';
import type { CheckResult, CheckViolation, Meta, QueryCheckArgs } from '../../core/generated/answers.ts';
import type { Gap, GapCode } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';
import { pageOf } from '../../core/page.ts';
import { pathFilter } from '../../query/path-filter.ts';
import { mayReferTo, metaOf, type View } from '../../query/view.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import { type Baseline, baselineOf, parseBaseline } from './baseline.ts';
import { GRAPH_POLICIES, type GraphPolicyName, matcher } from './graph-policies.ts';
import type { Policy } from './policies.ts';

/** With one of these, the snapshot is not the code that was asked about. */
const OTHER_CODE = new Set<GapCode>(['stale', 'indexing', 'invalidated', 'base_answered', 'pruned']);
/** With one of these, some code was not read. */
const UNREAD = new Set<GapCode>([
  'extraction_failed',
  'file_too_large',
  'not_checked_out',
  'unreadable_folder',
  'indexer_missing',
  'indexer_failed',
  'build_not_allowed',
]);

/** Holds a snapshot to those of the policies that need no session. */
export async function check(
  view: View,
  all: readonly Policy[],
  query: QueryCheckArgs,
): Promise<Omit<CheckResult, 'configured'>> {
  const given: Baseline = query.baseline === undefined ? {} : parseBaseline(query.baseline, 'The baseline');
  const isInPath = pathFilter(query.path, view.packages);
  const policies = all.filter((policy): policy is Policy & { name: GraphPolicyName } => policy.name in GRAPH_POLICIES);
  const results = await Promise.all(
    policies.map(async (policy) => ({
      policy,
      ...(await GRAPH_POLICIES[policy.name](view, policy, given[policy.name] ?? [])),
    })),
  );
  const gaps = results.flatMap((each) => ('gaps' in each ? (each.gaps ?? []) : []));
  const meta = await metaOf(view, 'links', { gaps });
  const found = results.flatMap(({ policy: { name, severity }, found }) =>
    found.map(({ entry, line, ...rest }) => ({ policy: name, severity, ...rest, line, entry })),
  );
  const broken = found
    // A cycle lies in each of its files.
    .filter(({ file, entry }) => isInPath(file) || (Array.isArray(entry) && entry.some(isInPath)))
    .map(({ entry, ...rest }): CheckViolation => ({ ...rest, key: digest(`${rest.policy} ${entry}`) }));
  const files = await view.reader.files();
  const violations = [
    ...staleness(view, meta, gaps),
    ...(policies.length > 0 ? unread(view.gaps, files.filter(isInPath), isInPath) : []),
    ...broken,
    ...(view.confinedTo === undefined ? idlePatterns(policies, files) : []),
  ].sort((a, b) => compareText(a.severity, b.severity));
  const { items, ...page } = pageOf(violations, query);
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  return {
    passed: violations.every(({ severity }) => severity !== 'error'),
    policies: policies.map(({ name }) => name),
    ...page,
    violations: items,
    accepted: sum(results.map(({ accepted }) => accepted)),
    gone: sum(results.map(({ gone }) => gone)),
    // A policy that is off for a while keeps what it had accepted.
    baseline: baselineOf({
      ...given,
      ...Object.fromEntries(results.map(({ policy, entries }) => [policy.name, entries])),
    }),
    meta,
  };
}

function staleness({ snapshot, isPast, gaps }: View, { freshness }: Meta, more: readonly Gap[]): CheckViolation[] {
  const doubt = [...gaps, ...more].find(({ code }) => OTHER_CODE.has(code));
  if (!doubt && (isPast ? freshness !== 'STALE_WITH_RISK' : freshness === 'FRESH')) return [];
  const message = `Snapshot ${snapshot} may not be the code that is to be checked. ${doubt?.message ?? `It is ${freshness}.`}`;
  return [placeless('freshness', 'error', message, 'Run `lode index`, then check again.')];
}

/** No baseline accepts these, as it would accept whatever that code comes to hold. `files` are those that are checked. */
function unread(gaps: readonly Gap[], files: readonly string[], isInPath: (file: string) => boolean): CheckViolation[] {
  const matters = (file: string): boolean =>
    isInPath(file) || !isCode(file) || files.length === 0 || files.some((each) => mayReferTo(file, each));
  const fix = 'Let it be indexed, or list it in .lodeignore to check the rest without it.';
  return gaps
    .filter(({ code, file }) => UNREAD.has(code) && (file === undefined || matters(file)))
    .map(({ message }) => placeless('unread_code', 'error', message, fix));
}

/** A mistyped pattern would forbid nothing. It may also be meant for a folder that is still to come, so it only warns. */
function idlePatterns(policies: readonly Policy[], files: readonly string[]): CheckViolation[] {
  const patterns = new Set(policies.flatMap(({ forbid }) => forbid.flatMap(({ from, to }) => [from, to])));
  const fix = 'Write it as in .gitignore, from the root of the project.';
  return [...patterns]
    .filter((pattern) => !files.some(matcher(pattern)))
    .map((pattern) => placeless('boundaries', 'warning', `The pattern ${pattern} matches no source file.`, fix));
}

function placeless(policy: string, severity: Policy['severity'], message: string, fix: string): CheckViolation {
  return { policy, severity, message, fix, file: undefined, line: undefined, key: digest(`${policy} ${message}`) };
}
