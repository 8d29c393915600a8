import type { List } from '../api/shapes.ts';
import { type Answer, useAnswer } from '../api/use-answer.ts';

/** Sessions are read as they are now, and move without making a snapshot. */
export const LIVE = { scope: { at: null }, every: 4000 };

const VIOLATIONS = 'violations { policy severity message fix }';
export const SESSION = `id title state dataset task scope startedAt ${VIOLATIONS}`;

// A refused move is not among a session's moves, so it is taken from the events.
const LOG = `query ($id: ID!, $limit: Int!) {
  session(id: $id) {
    ${SESSION} checkpoint { snapshot }
    moves {
      version trigger to time snapshot reason override checks { policy passed } ${VIOLATIONS}
      compensation { plan status message undo ${VIOLATIONS} }
    }
  }
  refusals: events(session: $id, types: [TransitionBlocked], limit: $limit) { total truncated items { number time snapshot data } }
}`;

export interface Session {
  id: string;
  title: string | null;
  state: string;
  dataset: string;
  task: string | null;
  scope: string | null;
  startedAt: string;
  violations: Violation[];
}

export interface Violation {
  policy: string;
  severity: string;
  message: string;
  fix: string;
}

/** A move, or an attempt at one. */
export interface Step {
  key: string;
  trigger: string;
  /** The state that it led to. Null if it was refused. */
  to: string | null;
  time: string;
  snapshot: number | null;
  violations: Violation[];
  reason?: string | null;
  override?: string | null;
  checks?: { policy: string; passed: boolean }[];
  compensation?: { plan: string; status: string; message: string; undo: string | null; violations: Violation[] } | null;
}

export interface Log {
  session: Session & { checkpoint: { snapshot: number } | null; moves: (Omit<Step, 'key'> & { version: number })[] };
  refusals: List<{ number: number; time: string; snapshot: number | null; data: Pick<Step, 'trigger' | 'violations'> }>;
}

export function useLog(id: string, limit: number): Answer<Log> {
  return useAnswer(LOG, { id, limit }, LIVE);
}

/** Newest first. */
export function stepsOf({ session, refusals }: Log): Step[] {
  return [
    ...session.moves.map((move) => ({ ...move, key: `move ${move.version}` })),
    ...refusals.items.map(({ number, time, snapshot, data }) => ({
      ...data,
      key: `refusal ${number}`,
      to: null,
      time,
      snapshot,
    })),
  ]
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
    .reverse();
}
