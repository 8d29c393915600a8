import type { GapCode } from '../../core/graph/gaps.ts';

/** The gaps which say that another snapshot answered than the one that was asked for. */
export const STAND_IN_GAPS: ReadonlySet<GapCode> = new Set(['base_answered', 'uncommitted', 'pruned', 'later_commit']);
