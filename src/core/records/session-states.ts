import { LodeError } from '../errors.ts';
import type { Freshness } from '../graph/gaps.ts';

const WORKING = ['Ready', 'Planning', 'Executing', 'Verifying', 'PhaseComplete'] as const;
export const STATES = [
  'Initializing',
  ...WORKING,
  'Completed',
  'Failed',
  'Suspended',
  'Timeout',
  'Abandoned',
  'Cancelled',
] as const;
export type State = (typeof STATES)[number];

/** As much of a session as decides where a trigger leads. */
export interface Position {
  state: State;
  /** Of its last failure. */
  recoverable: boolean;
  /** The state that it was suspended in. */
  suspendedIn?: State;
}

/** `Failed` counts only while it is recoverable, but for EndSession. */
const TABLE = {
  ContextDiscovered: [['Initializing'], 'Ready'],
  StartPlanning: [['Ready', 'PhaseComplete'], 'Planning'],
  StartExecution: [['Ready', 'Planning', 'PhaseComplete'], 'Executing'],
  ClaimTask: [['Executing'], 'Executing'],
  CompleteTask: [['Executing'], 'Executing'],
  StartVerification: [['Executing'], 'Verifying'],
  VerificationPassed: [['Verifying'], 'PhaseComplete'],
  VerificationFailed: [['Verifying'], 'Executing'],
  CompletePhase: [['PhaseComplete'], 'Completed'],
  Error: [['Initializing', ...WORKING, 'Suspended'], 'Failed'],
  Recover: [['Failed'], 'Ready'],
  Suspend: [[...WORKING, 'Failed'], 'Suspended'],
  Resume: [['Suspended', 'Abandoned'], 'Ready'],
  TimeoutDetected: [[...WORKING, 'Suspended', 'Failed'], 'Timeout'],
  MarkAbandoned: [[...WORKING, 'Suspended', 'Failed'], 'Abandoned'],
  Cancel: [['Initializing', ...WORKING, 'Suspended', 'Failed'], 'Cancelled'],
  EndSession: [['Initializing', ...WORKING, 'Suspended', 'Failed', 'Timeout'], 'Completed'],
} satisfies Record<string, [from: State[], to: State]>;

export type Trigger = keyof typeof TABLE;
export const TRIGGERS = Object.keys(TABLE) as Trigger[];

/** The ways out of the work, which nothing may bar. */
export const EXITS: readonly Trigger[] = [
  'Error',
  'Suspend',
  'TimeoutDetected',
  'MarkAbandoned',
  'Cancel',
  'EndSession',
];

/** From the best to the worst. */
const FRESHNESS: readonly Freshness[] = ['FRESH', 'ACCEPTABLE', 'STALE', 'STALE_WITH_RISK'];
const NEEDED: Partial<Record<State, Freshness>> = {
  Executing: 'FRESH',
  Verifying: 'FRESH',
  Ready: 'ACCEPTABLE',
  Planning: 'STALE',
};

/** Where a trigger leads, or nothing if it does not apply. */
export function nextState({ state, recoverable, suspendedIn }: Position, trigger: Trigger): State | undefined {
  const [from, to]: [readonly State[], State] = TABLE[trigger];
  if (!from.includes(state) || (state === 'Failed' && !recoverable && trigger !== 'EndSession')) return undefined;
  return trigger === 'Resume' && state === 'Suspended' ? suspendedIn : to;
}

export function triggersFrom(position: Position): Trigger[] {
  return TRIGGERS.filter((trigger) => nextState(position, trigger));
}

/** What entering a state needs of the graph. A move that stays in its state enters none. */
export function freshnessFor(from: State, to: State): Freshness | undefined {
  return from === to ? undefined : NEEDED[to];
}

export function isAsFresh(found: Freshness, needed: Freshness): boolean {
  return FRESHNESS.indexOf(found) <= FRESHNESS.indexOf(needed);
}

export function isWorking(state: State): boolean {
  return WORKING.some((each) => each === state);
}

export function hasEnded(state: State): boolean {
  return state === 'Completed' || state === 'Cancelled' || state === 'Abandoned' || state === 'Timeout';
}

/** It takes `start-execution` too. */
export function parseTrigger(text: string): Trigger {
  const trigger = TRIGGERS.find((known) => known.toLowerCase() === text.replace(/[-_ ]/g, '').toLowerCase());
  if (trigger) return trigger;
  throw new LodeError('BAD_INPUT', `"${text.slice(0, 100)}" is not a trigger. Those are ${TRIGGERS.join(', ')}.`);
}
