import { counted, listed } from '../../core/wording.ts';
import type {
  EventFragment,
  MoveFragment,
  SessionFragment,
  UndoRevertMutation,
  ValidateQuery,
  ViolationFragment,
} from './generated/operations.ts';
import { localTime } from './words.ts';

/* How the CLI and the MCP tools word sessions and events. */

export function sessionLine({ id, state, version, title, task, scope }: SessionFragment): string {
  const facts = [title, task && `on ${task}`, scope && `in ${scope}`].filter(Boolean);
  return `Session ${id} is in ${state}, version ${version}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`;
}

export function nextLines({ triggers }: SessionFragment): string[] {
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
}: MoveFragment): string {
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

export function movedLines(session: SessionFragment, { violations, override, compensation }: MoveFragment): string[] {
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

export function undoneLines({ files, edited, skipped, savedRef, undo }: UndoRevertMutation['undone']): string[] {
  if (savedRef === null) return ['Those files are as they were saved, so nothing was changed.'];
  return [
    `Brought back ${counted(files.length, 'file')}: ${listed(files, 20)}`,
    ...(edited.length > 0 ? [`  Edited since, and saved first: ${listed(edited, 20)}`] : []),
    ...(skipped.length > 0 ? [`  Left alone, as they changed meanwhile: ${listed(skipped, 20)}`] : []),
    `  What they replaced is saved under ${savedRef}. To have that back: ${undo}`,
  ];
}

export function validationLines({ session, passed, checks, violations }: ValidateQuery['validate']): string[] {
  const verdict =
    violations.length === 0 ? 'Nothing is violated' : passed ? 'There are only warnings' : 'It would be refused';
  return [
    `Session ${session.id} is in ${session.state}, version ${session.version}`,
    `${verdict}${checks.length > 0 ? ` (${checksText(checks)})` : ''}.`,
    ...violationLines(violations),
  ];
}

/** A fix that several share is told once, after them. */
export function violationLines(violations: readonly ViolationFragment[]): string[] {
  return violations.flatMap(({ policy, severity, message, fix }, at) => [
    `  ${severity} ${policy}: ${message}`,
    ...(violations[at + 1]?.fix === fix ? [] : [`    Fix: ${fix}`]),
  ]);
}

export function eventLine({ number, time, type, message }: EventFragment): string {
  return `${number}  ${localTime(time)}  ${type}  ${message}`;
}

function checksText(checks: MoveFragment['checks']): string {
  return checks.map(({ policy, passed }) => `${policy} ${passed ? 'ok' : 'failed'}`).join(', ');
}
