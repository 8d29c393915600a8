import { counted } from '../../core/wording.ts';
import type { DependencyKind } from '../../query/impact/affected.ts';
import type { Impact } from '../../query/impact/impact.ts';
import type { Meta } from '../../query/view.ts';

/** The steps of a chain of impact. */
export const PHRASES: Record<DependencyKind, string> = {
  extends: 'extends',
  implements: 'implements',
  uses_trait: 'uses the trait',
  overrides: 'overrides',
  calls: 'calls',
  uses: 'uses',
  used: 'no longer reaches',
  runs: 'initializes',
  imports: 'imports',
  dispatch: 'may run',
  contains: 'hands out',
  shape: 'may rely on',
};

/** How far a change reaches, in a sentence without its full stop. */
export function reachOf({
  total,
  files,
  filteredOut,
  maxDepth,
  meta,
}: Omit<Impact, 'targets' | 'items' | 'tests'>): string {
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

export function localTime(iso: string): string {
  return new Date(iso).toLocaleString('sv-SE');
}

export function commitText({ commit, dirty }: { commit: string | null; dirty: boolean }): string {
  return commit ? `${commit.slice(0, 10)}${dirty ? ' + edits' : ''}` : '';
}
