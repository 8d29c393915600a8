import { LodeError } from '../../core/errors.ts';
import type { Freshness } from '../../core/graph/gaps.ts';
import type { Check, Violation } from '../../core/records/session.ts';
import { isAsFresh } from '../../core/records/session-states.ts';
import { listed } from '../../core/wording.ts';
import type { SourceCheck } from '../../query/view.ts';
import type { Policy } from './policies.ts';
import { CHECKS, type Evidence, type Finding, NEEDS_GRAPH } from './policy-checks.ts';

/** Of one policy. */
const MAX_LISTED = 50;

export interface Verdict {
  checks: Check[];
  violations: Violation[];
  /** Whether the state that is entered needs a fresher graph. No override gets past that. */
  isStale: boolean;
}

/** Checks freshness, then every one of the policies, so that all that is wrong is told at once. */
export async function inspect(
  evidence: Evidence,
  source: SourceCheck,
  entering: { state: string; needs: Freshness } | undefined,
  policies: readonly Policy[],
): Promise<Verdict> {
  const { checkpoint, folder } = evidence.session;
  const readsGraph = ({ name }: Policy): boolean =>
    NEEDS_GRAPH.includes(name) ||
    (name === 'scope' && folder !== undefined && checkpoint !== undefined && !checkpoint.dirty);
  const isStale = entering !== undefined && !isAsFresh(source.freshness, entering.needs);
  const unchecked = source.freshness === 'FRESH' ? [] : policies.filter(readsGraph);
  const violations: Violation[] = [];
  if (isStale)
    violations.push(staleness(`Entering ${entering.state} needs a graph that is ${entering.needs}`, 'error'));
  else if (unchecked.length > 0) {
    const severity = unchecked.some((policy) => policy.severity === 'error') ? 'error' : 'warning';
    violations.push(
      staleness(`Checking ${unchecked.map(({ name }) => name).join(', ')} needs a graph that is FRESH`, severity),
    );
  }
  const checks =
    entering || policies.some(readsGraph) ? [{ policy: 'freshness', passed: violations.length === 0 }] : [];

  const checked = policies.filter((policy) => !unchecked.includes(policy));
  const found = await Promise.all(checked.map((policy) => findings(evidence, policy)));
  for (const [at, { name: policy, severity }] of checked.entries()) {
    const own = found[at] as Finding[];
    checks.push({ policy, passed: own.length === 0 });
    violations.push(...own.map((finding) => ({ policy, severity, ...finding })));
  }
  return { checks, violations, isStale };

  function staleness(need: string, severity: Violation['severity']): Violation {
    const files = source.gaps.flatMap(({ file }) => file ?? []);
    const why =
      files.length > 0 ? ` Changed since: ${listed(files)}.` : source.gaps.map(({ message }) => ` ${message}`).join('');
    const message = `${need}, and snapshot ${evidence.now.snapshot} is ${source.freshness}.${why}`;
    // Only a folder on the service's machine is ever found to be at risk, and only that can be refreshed from here.
    const fix =
      source.freshness === 'STALE_WITH_RISK'
        ? 'Add --refresh, or run: lode index'
        : 'Index its source again, then repeat this at once.';
    return { policy: 'freshness', severity, message, fix };
  }
}

/** A policy that cannot be checked has not been met. */
async function findings(evidence: Evidence, policy: Policy): Promise<Finding[]> {
  try {
    const all = await CHECKS[policy.name](evidence, policy);
    const rest = {
      message: `There are ${all.length - MAX_LISTED} more.`,
      fix: 'Mend those above, then validate again.',
    };
    return all.length > MAX_LISTED ? [...all.slice(0, MAX_LISTED), rest] : all;
  } catch (error) {
    if (!(error instanceof LodeError && error.code === 'NOT_FOUND')) throw error;
    return [{ message: `It cannot be checked. ${error.message}`, fix: 'Check it yourself, and give an override.' }];
  }
}
