export const EVENT_TYPES = [
  'SnapshotCreated',
  'ContextStale',
  'ContextInvalidated',
  'SessionStarted',
  'SessionEnded',
  'StateTransitioned',
  'TransitionBlocked',
  'PolicyViolation',
  'CompensationTriggered',
  'CompensationSucceeded',
  'CompensationFailed',
  'RevertUndone',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** An event before it is stored. */
export interface NewEvent {
  type: EventType;
  message: string;
  dataset: string;
  snapshot?: number;
  session?: string;
  data?: object;
}

export interface Event extends NewEvent {
  project: string;
  /** From 1 in each project, in the order of their commits. */
  number: number;
  time: number;
}

export interface EventFilter {
  session?: string | null;
  types?: readonly EventType[] | null;
}
