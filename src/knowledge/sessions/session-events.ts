import type { EventType, NewEvent } from '../../core/records/events.ts';
import type { Compensation, Move, Session, Violation } from '../../core/records/session.ts';
import { hasEnded, type Trigger } from '../../core/records/session-states.ts';

/* The events that a session's life gives rise to. */

export function startEvents(
  session: Pick<Session, 'id' | 'dataset' | 'task' | 'filter' | 'plan'>,
  snapshot: number,
): NewEvent[] {
  const { id, task, filter, plan } = session;
  const message = `Session ${id} started${task ? ` on ${task}` : ''}.`;
  return [eventOf(session, snapshot, 'SessionStarted', message, { task, scope: filter, compensation: plan })];
}

export function moveEvents(session: Session, move: Omit<Move, 'time'>): NewEvent[] {
  const { trigger, from, to, version, snapshot, task, reason, override, compensation } = move;
  const tell = (type: EventType, message: string, data: object): NewEvent =>
    eventOf(session, snapshot, type, message, data);
  const data = { trigger, from, to, version, task, reason, override };
  return [
    ...violationEvents(session, snapshot, move.violations, { trigger, override }),
    tell('StateTransitioned', `${trigger} took ${session.id} from ${from} to ${to}.`, data),
    ...(hasEnded(to) && !hasEnded(from)
      ? [tell('SessionEnded', `Session ${session.id} ended as ${to}.`, { state: to })]
      : []),
    ...(compensation
      ? [tell('CompensationTriggered', `${trigger} started a ${compensation.plan}.`, { plan: compensation.plan })]
      : []),
  ];
}

export function refusalEvents(
  session: Session,
  snapshot: number | undefined,
  trigger: Trigger,
  violations: readonly Violation[],
): NewEvent[] {
  const { state, version } = session;
  const policies = [...new Set(violations.map(({ policy }) => policy))];
  const message = `${trigger} was refused in ${state}: ${policies.join(', ')}.`;
  return [
    ...violationEvents(session, snapshot, violations, { trigger }),
    eventOf(session, snapshot, 'TransitionBlocked', message, { trigger, state, version, violations }),
  ];
}

export function compensationEvents(session: Session, { message, ...outcome }: Compensation): NewEvent[] {
  const type = outcome.status === 'succeeded' ? 'CompensationSucceeded' : 'CompensationFailed';
  return [eventOf(session, outcome.snapshot, type, message, outcome)];
}

function violationEvents(
  session: Session,
  snapshot: number | undefined,
  violations: readonly Violation[],
  data: object,
): NewEvent[] {
  return violations
    .filter(({ policy }) => policy !== 'freshness' && policy !== 'transition')
    .map(({ message, ...rest }) => eventOf(session, snapshot, 'PolicyViolation', message, { ...rest, ...data }));
}

function eventOf(
  { id, dataset }: Pick<Session, 'id' | 'dataset'>,
  snapshot: number | undefined,
  type: EventType,
  message: string,
  data: object,
): NewEvent {
  return { type, message, dataset, snapshot, session: id, data };
}
