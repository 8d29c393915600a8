import type { SessionLogQuery } from '../generated/operations.ts';

type Move = SessionLogQuery['session']['moves'][number];

/** What a refused move has in its event's `data`. */
type Refusal = Pick<Move, 'trigger' | 'violations'>;

/** A move, or an attempt at one that was refused. That has no `to`, nor anything else that comes of moving. */
export type Step = Partial<Move> & Refusal & Pick<Move, 'time' | 'snapshot'> & { key: string };

/** A session's moves and refusals, the newest first. */
export function stepsOf({ session, refusals }: SessionLogQuery): Step[] {
  return [
    ...session.moves.map((move) => ({ ...move, key: `move ${move.version}` })),
    ...refusals.items.flatMap(({ number, time, snapshot, data }) =>
      isRefusal(data) ? [{ ...data, key: `refusal ${number}`, time, snapshot }] : [],
    ),
  ]
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
    .reverse();
}

/** The schema has an event's `data` as any JSON. */
function isRefusal(data: unknown): data is Refusal {
  return typeof data === 'object' && data !== null && 'trigger' in data && 'violations' in data;
}
