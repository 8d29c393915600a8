import { append } from '../core/collections.ts';
import type { AcceptedCycle } from '../core/generated/answers.ts';

export type { AcceptedCycle };

/** Why a cycle is not accepted. */
export interface Breach {
  /** `running` is one that lies within an accepted cycle, which passed through types only. */
  change: 'new' | 'grown' | 'merged' | 'running';
  /** Its members outside the accepted cycle that it shares most with. */
  added: string[];
}

/**
 * Holds cycles against a baseline. One is accepted if a single accepted cycle has all its members, so taking a cycle
 * apart never fails, unless that one was type-only and this one runs. `breaches` is in the order of `found`.
 */
export function compareCycles(
  found: readonly AcceptedCycle[],
  accepted: readonly AcceptedCycle[],
): { breaches: (Breach | undefined)[]; gone: AcceptedCycle[] } {
  // A name can be in several: symbols may share an fqn, and people edit the file.
  const holders = new Map<string, AcceptedCycle[]>();
  // macOS may spell a file's accents otherwise than the machine that checks it.
  for (const cycle of accepted)
    for (const member of new Set(cycle.members.map((name) => name.normalize()))) append(holders, member, cycle);

  const alive = new Set<AcceptedCycle>();
  const breaches = found.map(({ members, typeOnly }): Breach | undefined => {
    const shared = new Map<AcceptedCycle, string[]>();
    for (const member of members)
      for (const cycle of holders.get(member.normalize()) ?? []) append(shared, cycle, member);
    // One member in common is not a cycle in common.
    const overlapping = [...shared].filter(([, { length }]) => length > 1).sort(([, a], [, b]) => b.length - a.length);
    for (const [cycle] of overlapping) alive.add(cycle);

    const around = overlapping.filter(([, { length }]) => length === members.length);
    if (around.some(([cycle]) => typeOnly || !cycle.typeOnly)) return undefined;
    if (around.length > 0) return { change: 'running', added: [] };
    const known = new Set(overlapping[0]?.[1]);
    return {
      change: overlapping.length === 0 ? 'new' : overlapping.length === 1 ? 'grown' : 'merged',
      added: members.filter((member) => !known.has(member)),
    };
  });
  return { breaches, gone: accepted.filter((cycle) => !alive.has(cycle)) };
}
