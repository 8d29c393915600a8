import { counted, listed } from '../../core/wording.ts';
import { localTime } from './words.ts';

/* What the CLI and the MCP server ask about observations, commits and tasks, and how they word it. */

export const OBSERVATION =
  'id text type tags time outdated session commit about { id kind name fqn file outdated symbol { fqn } }';
export const COMMIT = 'id author email time title message change';
export const TASK = 'id title status priority type assignee labels parent children blockedBy ready';
export const TASK_IN_FULL = `${TASK} text links { type id } commits { ${COMMIT} } sessions { id state }`;

export const HIT_RECORDS = 'commit { author time } observation { time tags outdated } task { status }';

export const REMEMBER = `mutation ($text: String!, $type: String, $tags: [String!], $about: [String!], $commit: String) {
  remember(text: $text, type: $type, tags: $tags, about: $about, commit: $commit) {
    id isNew observation { ${OBSERVATION} } meta { freshness }
  }
}`;
export const FORGET = 'mutation ($id: ID!, $erase: Boolean! = false) { forget(id: $id, erase: $erase) }';

export interface ObservationJson {
  id: string;
  text: string;
  type: string;
  tags: string[];
  time: string;
  outdated: boolean;
  session: string | null;
  commit: string | null;
  about: { fqn: string; outdated: boolean; symbol: { fqn: string } | null }[];
}

export interface RememberedJson {
  id: string;
  isNew: boolean;
  observation: ObservationJson;
  meta: { freshness: string };
}

export interface CommitJson {
  id: string;
  author: string;
  email: string;
  time: string;
  title: string;
  message: string;
  change: string | null;
}

export interface TaskJson {
  id: string;
  title: string;
  status: string;
  priority: number;
  assignee: string | null;
  parent: string | null;
  children: string[];
  blockedBy: string[];
  text?: string;
  commits?: CommitJson[];
  sessions?: { id: string; state: string }[];
}

export interface HitRecords {
  commit: Pick<CommitJson, 'author' | 'time'> | null;
  observation: Pick<ObservationJson, 'time' | 'tags' | 'outdated'> | null;
  task: Pick<TaskJson, 'status'> | null;
}

/** What stands for the place and the kind of a search's hit that has neither. */
export function recordOfHit({
  id,
  commit,
  observation,
  task,
}: HitRecords & { id: string }): { name: string; facts: string } | undefined {
  const day = (time: string): string => localTime(time).slice(0, 10);
  if (commit) return { name: id.slice(0, 10), facts: `Commit by ${commit.author} on ${day(commit.time)}` };
  if (observation)
    return { name: id, facts: `Observation of ${day(observation.time)}${observation.outdated ? ', OUTDATED' : ''}` };
  return task ? { name: id, facts: `Task, ${task.status}` } : undefined;
}

/** A heading, then its text. */
export function observationLines({ id, text, type, tags, time, about, outdated }: ObservationJson): string[] {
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

export function rememberedLines({ id, isNew, observation: { about }, meta }: RememberedJson): string[] {
  const subjects = about.length > 0 ? `, about ${listed(about.map(({ fqn }) => fqn))}` : '';
  return [
    isNew ? `Remembered ${id}${subjects}` : `Renewed ${id}${subjects}, which has this text already`,
    ...(meta.freshness === 'STALE_WITH_RISK'
      ? ['It stands for the code as it was last indexed, which has changed since.']
      : []),
  ];
}

export function commitLine({ id, time, author, title, change }: CommitJson): string {
  return [
    id.slice(0, 10),
    localTime(time).slice(0, -3),
    author,
    `${change && change !== 'changed' ? `(${change}) ` : ''}${title}`,
  ].join('  ');
}

export function taskLine({ id, title, status, priority, assignee, parent, blockedBy }: TaskJson): string {
  const notes = [
    assignee,
    parent && `under ${parent}`,
    blockedBy.length > 0 && `blocked by ${listed(blockedBy)}`,
  ].filter(Boolean);
  return `${id}  P${priority}  ${status}  ${title}${notes.length > 0 ? `  (${notes.join('; ')})` : ''}`;
}

export function taskLines(task: TaskJson): string[] {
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
