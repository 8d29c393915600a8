import type { Violation } from '../../core/records/session.ts';
import { listed } from '../../core/wording.ts';
import { localTime } from './words.ts';

/* What the CLI and the MCP server ask about sessions and events, and how they word it. */

const VIOLATIONS = 'violations { policy severity message fix file }';
const SESSION = `id state version ${VIOLATIONS} triggers project dataset title task claimed completed scope compensation
  checkpoint { snapshot commit ref } startedAt activeAt`;
const MOVE = `version trigger from to time snapshot freshness checks { policy passed } ${VIOLATIONS} task reason override
  compensation { plan status message ${VIOLATIONS} snapshot files changes { change kind fqn } savedRef undo invalidated }`;
export const EVENT = 'number type time message dataset snapshot session data';

export const START = `mutation ($title: String, $task: ID, $scope: String, $compensation: CompensationPlan! = REVIEW) {
  session: startSession(title: $title, task: $task, scope: $scope, compensation: $compensation) { ${SESSION} }
}`;
export const SHOW = `query ($id: ID!) { session(id: $id) { ${SESSION} moves { ${MOVE} } } }`;
export const LIST = `query ($open: Boolean, $limit: Int!, $offset: Int! = 0) {
  sessions(open: $open, limit: $limit, offset: $offset) { total truncated items { ${SESSION} } }
}`;
export const TRIGGER = `mutation (
  $id: ID!, $trigger: String!, $expect: Int, $refresh: Boolean, $task: ID, $reason: String, $override: String, $recoverable: Boolean
) {
  trigger(
    id: $id, trigger: $trigger, expect: $expect, refresh: $refresh, task: $task, reason: $reason, override: $override,
    recoverable: $recoverable
  ) { session { ${SESSION} } move { ${MOVE} } }
}`;
export const VALIDATE = `query ($id: ID!, $trigger: String, $task: ID, $refresh: Boolean) {
  validate(id: $id, trigger: $trigger, task: $task, refresh: $refresh) {
    session { id state version } passed checks { policy passed } ${VIOLATIONS}
  }
}`;
export const EVENTS = `query ($after: Int! = 0, $session: ID, $types: [EventKind!], $limit: Int!) {
  events(after: $after, session: $session, types: $types, limit: $limit) { total truncated items { ${EVENT} } }
}`;

export interface SessionJson {
  id: string;
  state: string;
  version: number;
  violations: Violation[];
  triggers: string[];
  project: string;
  dataset: string;
  title: string | null;
  task: string | null;
  scope: string | null;
  compensation: string;
  checkpoint: { snapshot: number } | null;
  startedAt: string;
}

export interface MoveJson {
  version: number;
  trigger: string;
  from: string;
  to: string;
  time: string;
  snapshot: number | null;
  checks: { policy: string; passed: boolean }[];
  violations: Violation[];
  task: string | null;
  reason: string | null;
  override: string | null;
  compensation: {
    plan: string;
    status: string;
    message: string;
    violations: Violation[];
    files: string[];
    changes: { change: string; fqn: string }[];
    savedRef: string | null;
    undo: string | null;
    invalidated: number[];
  } | null;
}

export interface ValidationJson extends Pick<MoveJson, 'checks' | 'violations'> {
  session: Pick<SessionJson, 'id' | 'state' | 'version'>;
  passed: boolean;
}

export interface EventJson {
  number: number;
  type: string;
  time: string;
  message: string;
}

export function sessionLine({ id, state, version, title, task, scope }: SessionJson): string {
  const facts = [title, task && `on ${task}`, scope && `in ${scope}`].filter(Boolean);
  return `Session ${id} is in ${state}, version ${version}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`;
}

export function nextLines({ triggers }: SessionJson): string[] {
  return triggers.length > 0 ? [`Next: ${triggers.join(', ')}`] : [];
}

/** For the log. Its time is whole, as it can be given as a moment. */
export function moveLine({
  version,
  time,
  trigger,
  from,
  to,
  snapshot,
  checks,
  task,
  reason,
  override,
  compensation,
}: MoveJson): string {
  const notes = [
    snapshot !== null && `snapshot ${snapshot}`,
    task,
    checksText(checks),
    reason,
    override && `overridden: ${override}`,
    compensation && `${compensation.plan} ${compensation.status}`,
    compensation?.savedRef && `saved under ${compensation.savedRef}`,
  ];
  return `${version}  ${time}  ${trigger}: ${from} → ${to}  ${notes.filter(Boolean).join('; ')}`.trimEnd();
}

export function movedLines(session: SessionJson, { violations, override, compensation }: MoveJson): string[] {
  const { plan, status, message, files = [], changes = [], undo, invalidated = [] } = compensation ?? {};
  return [
    sessionLine(session),
    ...(override ? ['The override is logged. It was moved in spite of:'] : []),
    ...violationLines(violations),
    ...(compensation ? [`The ${plan} ${status}. ${message}`] : []),
    ...(files.length > 0 ? [`  Files: ${listed(files, 20)}`] : []),
    ...(changes.length > 0
      ? [
          `  Declarations: ${listed(
            changes.map(({ change, fqn }) => `${fqn} ${change}`),
            20,
          )}`,
        ]
      : []),
    ...(invalidated.length > 0 ? [`  Invalidated snapshots: ${listed(invalidated.map(String), 20)}`] : []),
    ...(undo ? [`  To have them back: ${undo}`] : []),
    ...violationLines(compensation?.violations ?? []),
    ...nextLines(session),
  ];
}

export function validationLines({ session, passed, checks, violations }: ValidationJson): string[] {
  const verdict =
    violations.length === 0 ? 'Nothing is violated' : passed ? 'There are only warnings' : 'It would be refused';
  return [
    `Session ${session.id} is in ${session.state}, version ${session.version}`,
    `${verdict}${checks.length > 0 ? ` (${checksText(checks)})` : ''}.`,
    ...violationLines(violations),
  ];
}

/** A fix that several share is told once, after them. */
export function violationLines(violations: readonly Violation[]): string[] {
  return violations.flatMap(({ policy, severity, message, fix }, at) => [
    `  ${severity} ${policy}: ${message}`,
    ...(violations[at + 1]?.fix === fix ? [] : [`    Fix: ${fix}`]),
  ]);
}

export function eventLine({ number, time, type, message }: EventJson): string {
  return `${number}  ${localTime(time)}  ${type}  ${message}`;
}

function checksText(checks: MoveJson['checks']): string {
  return checks.map(({ policy, passed }) => `${policy} ${passed ? 'ok' : 'failed'}`).join(', ');
}
