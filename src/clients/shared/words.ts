import { type Gap, isNotice } from '../../core/graph/gaps.ts';
import { ROLES } from '../../core/graph/model.ts';
import { counted } from '../../core/wording.ts';
import { ENDS } from '../../query/flow/ends.ts';
import type { DependencyKind } from '../../query/impact/affected.ts';
import type { ImpactReachFragment, MetaFragment, SnapshotFragment } from './generated/operations.ts';

/** What an answer rests on. A gap's `file` is left out, as an answer has null where an error's details have no key. */
export type Meta = Omit<MetaFragment, 'gaps'> & { gaps: Omit<Gap, 'file'>[] };

const PHRASES: Record<string, string> = {
  extends: 'extends',
  implements: 'implements',
  uses_trait: 'uses the trait',
  overrides: 'overrides',
  calls: 'calls',
  uses: 'uses',
  used: 'no longer reaches',
  runs: 'initializes',
  declares: 'declares',
  imports: 'imports',
  dispatch: 'may run',
  contains: 'hands out',
  shape: 'may rely on',
  may_use: 'may use',
} satisfies Record<DependencyKind, string>;

/** A step in a chain of impact, as a verb. */
export function stepText(type: string): string {
  return PHRASES[type] ?? type;
}

/** Why the tracking of a value ends. */
export function endText(end: string): string {
  const texts: Record<string, string> = ENDS;
  return texts[end] ?? end;
}

/** How far a change reaches, in a sentence without its full stop. */
export function reachOf({ total, files, filteredOut, maxDepth, meta }: ImpactReachFragment & { meta: Meta }): string {
  const rest =
    filteredOut > 0 ? `, and ${counted(filteredOut, 'symbol')} outside the path or kind that was asked for` : '';
  if (total + filteredOut === 0) return `Nothing else is ${meta.complete ? '' : 'known to be '}affected`;
  return `It reaches ${counted(total, 'symbol')} in ${counted(files, 'file')} within ${counted(maxDepth, 'step')}${rest}`;
}

/** How a snapshot compares with its source. */
export function stateOf({ freshness, gaps }: Meta): string {
  return {
    FRESH: 'fresh',
    ACCEPTABLE: 'checked recently',
    STALE: 'not checked against the source',
    STALE_WITH_RISK: gaps.some(({ code }) => code === 'invalidated') ? 'invalidated' : 'stale',
  }[freshness];
}

/** A complete answer names only the gaps that are notices. */
export function gapsToShow({ complete, gaps }: Meta): Meta['gaps'] {
  return gaps.filter((gap) => !complete || isNotice(gap));
}

export function localTime(iso: string): string {
  return new Date(iso).toLocaleString('sv-SE');
}

export function commitText({ commit, dirty }: Pick<SnapshotFragment, 'commit' | 'dirty'>): string {
  return commit ? `${commit.slice(0, 10)}${dirty ? ' + edits' : ''}` : '';
}

/** A sentence about how a symbol is reached from outside the code. */
export function entryPointWords({ kind, label }: { kind: string; label: string }): string {
  if (kind === 'export') return `Other projects can import it from ${label}`;
  const way = kind === 'test' ? 'a test' : kind === 'main' || kind === 'init' ? kind : `the ${kind} ${label}`;
  return `It is run from outside the code, as ${way}`;
}

/** How a framework ties some sites to their target, such as `request`. Empty for plain references. */
export function wiredRoles(sites: readonly { role: string }[]): string {
  return [...new Set(sites.map(({ role }) => role))].filter((role) => !ROLES.some((own) => own === role)).join(', ');
}
