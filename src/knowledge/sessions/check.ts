import { compareText } from '../../core/collections.ts';
import type { CheckResult, CheckViolation, QueryCheckArgs } from '../../core/generated/answers.ts';
import type { GapCode } from '../../core/graph/gaps.ts';
import { digest } from '../../core/graph/ids.ts';
import { pageOf } from '../../core/page.ts';
import { pathFilter } from '../../query/path-filter.ts';
import { metaOf, type View } from '../../query/view.ts';
import { type Baseline, baselineOf, parseBaseline } from './baseline.ts';
import { GRAPH_POLICIES, type GraphPolicyName } from './graph-policies.ts';
import type { Policy } from './policies.ts';

/** With one of these, the snapshot is not the code that was asked about. */
const OTHER_CODE = new Set<GapCode>(['stale', 'indexing', 'invalidated', 'base_answered', 'pruned']);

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
  const violations = found
    // A cycle lies in each of its files.
    .filter(({ file, entry }) => isInPath(file) || (Array.isArray(entry) && entry.some(isInPath)))
    .map(({ entry, ...rest }): CheckViolation => ({ ...rest, key: digest(`${rest.policy} ${entry}`) }))
    .sort((a, b) => compareText(a.severity, b.severity));
  const doubt = [...view.gaps, ...gaps].find(({ code }) => OTHER_CODE.has(code));
  if (doubt || meta.freshness === 'STALE_WITH_RISK' || (!view.isPast && meta.freshness !== 'FRESH'))
    violations.unshift({
      policy: 'freshness',
      severity: 'error',
      message: `Snapshot ${view.snapshot} may not be the code that is to be checked. ${doubt?.message ?? `It is ${meta.freshness}.`}`,
      fix: 'Run `lode index`, then check again.',
      file: undefined,
      line: undefined,
      key: 'freshness',
    });
  const { items, ...page } = pageOf(violations, query);
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  return {
    passed: violations.every(({ severity }) => severity !== 'error'),
    policies: policies.map(({ name }) => name),
    ...page,
    violations: items,
    accepted: sum(
      results.map(({ entries, found }) => entries.length - new Set(found.map(({ entry }) => `${entry}`)).size),
    ),
    gone: sum(results.map(({ gone }) => gone)),
    // A policy that is off for a while keeps what it had accepted.
    baseline: baselineOf({
      ...given,
      ...Object.fromEntries(results.map(({ policy, entries }) => [policy.name, entries])),
    }),
    meta,
  };
}
