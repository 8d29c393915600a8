import { counted, listed } from '../../core/wording.ts';
import type {
  CommitFragment,
  HitRecordFragment,
  ObservationFragment,
  RememberMutation,
  TasksQuery,
} from './generated/operations.ts';
import { localTime } from './words.ts';

/* How the CLI and the MCP tools word observations, commits and tasks. */

type Task = TasksQuery['answer']['items'][number];

/** What stands for the place and the kind of a search's hit that has neither. */
export function recordOfHit({
  id,
  commit,
  observation,
  task,
}: HitRecordFragment): { name: string; facts: string } | undefined {
  const day = (time: string): string => localTime(time).slice(0, 10);
  if (commit) return { name: id.slice(0, 10), facts: `Commit by ${commit.author} on ${day(commit.time)}` };
  if (observation)
    return { name: id, facts: `Observation of ${day(observation.time)}${observation.outdated ? ', OUTDATED' : ''}` };
  return task ? { name: id, facts: `Task, ${task.status}` } : undefined;
}

/** A heading, then its text. */
export function observationLines({ id, text, type, tags, time, about, outdated }: ObservationFragment): string[] {
  const subjects = about.map(
    ({ fqn, outdated, symbol }) => `${symbol?.fqn ?? fqn}${outdated ? (symbol ? ' (changed)' : ' (gone)') : ''}`,
  );
  const facts = [
    `${type}${outdated ? ', OUTDATED' : ''}`,
    localTime(time),
    tags.map((tag) => `#${tag}`).join(' '),
    about.length > 0 && `about ${listed(subjects)}`,
  ];
  return [[id, ...facts].filter(Boolean).join('  '), ...indented(text)];
}

export function rememberedLines({ id, isNew, observation: { about }, meta }: RememberMutation['remember']): string[] {
  const subjects = about.length > 0 ? `, about ${listed(about.map(({ fqn }) => fqn))}` : '';
  return [
    isNew ? `Remembered ${id}${subjects}` : `Renewed ${id}${subjects}, which has this text already`,
    ...(meta.freshness === 'STALE_WITH_RISK'
      ? ['It stands for the code as it was last indexed, which has changed since.']
      : []),
  ];
}

export function commitLine({ id, time, author, title, change }: CommitFragment): string {
  return [
    id.slice(0, 10),
    localTime(time).slice(0, -3),
    author,
    `${change && change !== 'changed' ? `(${change}) ` : ''}${title}`,
  ].join('  ');
}

export function taskLine({ id, title, status, priority, assignee, parent, blockedBy }: Task): string {
  const notes = [
    assignee,
    parent && `under ${parent}`,
    blockedBy.length > 0 && `blocked by ${listed(blockedBy)}`,
  ].filter(Boolean);
  return `${id}  P${priority}  ${status}  ${title}${notes.length > 0 ? `  (${notes.join('; ')})` : ''}`;
}

export function taskLines(task: Task): string[] {
  const { text = '', children, commits = [], sessions = [] } = task;
  return [
    taskLine(task),
    ...(text === '' ? [] : indented(text)),
    ...(children.length > 0 ? [`Children: ${children.join(', ')}`] : []),
    ...(sessions.length > 0 ? [`Sessions: ${sessions.map(({ id, state }) => `${id} (${state})`).join(', ')}`] : []),
    ...(commits.length > 0
      ? [`${counted(commits.length, 'commit')}:`, ...commits.map((each) => `  ${commitLine(each)}`)]
      : []),
  ];
}

export function indented(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => `    ${line}`.trimEnd());
}
