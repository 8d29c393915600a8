import type { Step } from '../../core/generated/answers.ts';
import type { GraphNode, Site } from '../../core/graph/model.ts';
import { sitesIn } from '../symbols.ts';

/** How one symbol depends on the next, from the kind that explains the most to the one that explains the least. */
export const DEPENDENCY_KINDS = [
  'extends',
  'implements',
  'uses_trait',
  'overrides',
  'calls',
  'uses',
  'used',
  'runs',
  'declares',
  'imports',
  'dispatch',
  'contains',
  'shape',
  'may_use',
] as const;
export type DependencyKind = (typeof DEPENDENCY_KINDS)[number];

export interface ImpactStep extends Step {
  type: DependencyKind;
}

/** A symbol that a change reaches. What was changed has depth 0. */
export interface AffectedNode {
  symbol: GraphNode;
  depth: number;
  /** They lead to `cause`. */
  steps: ImpactStep[];
  cause?: AffectedNode;
  /** Whether the chain holds only if a call is dispatched a certain way. */
  dynamic: boolean;
  /** Whether it relies on the shape of a type, and does not name the member that changed. */
  structural: boolean;
  /** Whether the chain passes a place that only may use what it names. */
  possible: boolean;
  /** Whether what depends on it is affected too. A file that only imports a name passes nothing on. */
  spreads: boolean;
  /** Whether a diff shows that its text has changed. */
  isEdited?: boolean;
}

export function changed(symbol: GraphNode, spreads = true): AffectedNode {
  return { symbol, depth: 0, steps: [], dynamic: false, structural: false, possible: false, spreads };
}

/** The symbol at the start of some steps, which end at `cause`. */
export function affected(cause: AffectedNode, steps: ImpactStep[], spreads = true): AffectedNode {
  const has = (...kinds: DependencyKind[]): boolean => steps.some(({ type }) => kinds.includes(type));
  return {
    symbol: (steps[0] as ImpactStep).from,
    depth: cause.depth + 1,
    steps,
    cause,
    dynamic: cause.dynamic || has('dispatch', 'contains'),
    structural: has('shape'),
    possible: cause.possible || has('may_use'),
    spreads,
  };
}

export function step(type: DependencyKind, from: GraphNode, to: GraphNode, sites?: readonly Site[]): ImpactStep {
  return { type, from, to, sites: sitesIn(from.file, sites) };
}

/** The whole chain from an affected symbol to what was changed. */
export function chainOf(entry: AffectedNode | undefined): ImpactStep[] {
  return entry ? [...entry.steps, ...chainOf(entry.cause)] : [];
}
