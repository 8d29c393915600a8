import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { distinctById } from '../../core/collections.ts';
import { attempt, messageOf } from '../../core/errors.ts';
import type { Task, TaskLink } from '../../core/records/memory.ts';
import { decodeText, parseLines, readLimited, readText } from '../../core/text.ts';
import { nearestInCheckout } from '../../workspace/git/worktree.ts';

export const BEADS_FILE = '.beads/issues.jsonl';
/** Beside the export, these say whether Beads keeps it current. */
const [SETTINGS, METADATA] = ['config.yaml', 'metadata.json'];
const EXPORT = `Run \`bd config set export.auto true\`, and then \`bd export -o ${BEADS_FILE}\`.`;
const MAX_MB = 100;
const MAX_TEXT = 100_000;

const words = z.string().transform((text) => text.toWellFormed());
const keyword = words.transform((text) => text.trim().toLowerCase());
const id = z.string().min(1).max(200).pipe(words);

/** Beads writes it as JSON in a string, and takes what it cannot read for the default. */
const gate = z
  .preprocess(
    (value) => (typeof value === 'string' ? attempt(() => JSON.parse(value)) : value),
    z.object({ gate: z.unknown().optional(), also_blocks: z.unknown().optional() }),
  )
  .catch({});
const dependency = z.object({ issue_id: id.nullish(), depends_on_id: id, type: keyword.nullish(), metadata: gate });

const issue = z.object({
  id,
  title: words,
  priority: z.int32().nullish(),
  created_at: words.nullish(),
  updated_at: words.nullish(),
  description: words.nullish(),
  design: words.nullish(),
  acceptance_criteria: words.nullish(),
  notes: words.nullish(),
  status: keyword.nullish(),
  issue_type: words.nullish(),
  defer_until: words.refine((text) => text === '' || !Number.isNaN(Date.parse(text)), 'is not a time').nullish(),
  pinned: z.boolean().nullish(),
  ephemeral: z.boolean().nullish(),
  assignee: words.nullish(),
  labels: z.array(words).nullish(),
  comments: z.array(z.object({ text: words.nullish() })).nullish(),
  dependencies: z.array(dependency).nullish(),
});

/** An export also holds records that are no issues. */
const line = z.preprocess(
  (value) => (((value as { _type?: unknown })?._type ?? 'issue') === 'issue' ? value : undefined),
  issue.optional(),
);

export interface BeadsExport {
  tasks: Task[];
  /** What could not be read. While there is any, a task that is missing has not been deleted. */
  problems: string[];
  /** Why these may not be the tasks that Beads has, each with its fix. */
  doubts: string[];
}

/** Beads' export for a folder: its own, or the nearest above it in the same checkout. It need not exist. */
export function beadsFileOf(root: string): string {
  return path.join(nearestInCheckout(root, path.dirname(BEADS_FILE)), path.basename(BEADS_FILE));
}

/** All that `readBeads` looks at. */
export function beadsInputs(file: string): string[] {
  return [file, ...['.', SETTINGS, METADATA].map((name) => path.join(file, '..', name))];
}

export function readBeads(file: string): BeadsExport {
  const folder = path.dirname(file);
  if (!existsSync(file))
    return {
      tasks: [],
      problems: [],
      doubts: existsSync(folder) ? [`Beads has not written ${BEADS_FILE}. ${EXPORT}`] : [],
    };
  let text: string;
  try {
    text = readText(file, MAX_MB);
  } catch (error) {
    return { tasks: [], problems: [messageOf(error)], doubts: [messageOf(error)] };
  }
  const { tasks, problems } = parseBeads(text);
  const doubts = staleness(folder);
  const more = problems.length > 1 ? `, and ${problems.length - 1} more` : '';
  if (problems.length > 0)
    doubts.unshift(`${BEADS_FILE} has lines that were skipped (${problems[0]}${more}). Export it again with Beads.`);
  return { tasks, problems, doubts };
}

/** Beads keeps its issues in Dolt, and since 1.0.5 writes them to the export only if it was told to. */
function staleness(folder: string): string[] {
  const read = (name: string): string => attempt(() => decodeText(readLimited(path.join(folder, name), 1))) ?? '';
  if (!/"dolt"/.test(read(METADATA))) return [];
  const settings = read(SETTINGS);
  // `bd config set` writes a key with its dot, or under its section.
  const section = /^export:.*((?:\r?\n(?:[ \t#].*)?)*)/m.exec(settings)?.[1] ?? '';
  const setting = (key: string): string | undefined =>
    new RegExp(`^export\\.${key}:[ \t]*["']?([^\\s"'#]+)`, 'm').exec(
      `${settings}\n${section.replace(/^[ \t]+/gm, 'export.')}`,
    )?.[1];
  const name = path.basename(BEADS_FILE);
  if (path.normalize(setting('path') ?? name) !== name)
    return [`Beads exports to another file than ${BEADS_FILE}. Run \`bd config set export.path ${name}\`.`];
  return setting('auto') === 'true'
    ? []
    : [`${BEADS_FILE} may be out of date, as Beads is not set to update it. ${EXPORT}`];
}

export function parseBeads(text: string): { tasks: Task[]; problems: string[] } {
  const { values, problems } = parseLines(text, line);
  // A merge can leave an issue twice, and the later edit stands.
  const edited = (each: z.output<typeof issue>): number => Date.parse(each.updated_at ?? '') || 0;
  const sorted = values.flatMap((each) => each ?? []).sort((a, b) => edited(a) - edited(b));
  const issues = distinctById(sorted);
  const tasks = new Map(issues.filter(({ status }) => status !== 'tombstone').map((each) => [each.id, taskOf(each)]));
  for (const each of issues)
    for (const link of each.dependencies ?? []) tasks.get(link.issue_id ?? each.id)?.links.push(linkOf(link));
  return { tasks: [...tasks.values()], problems };
}

function linkOf({ depends_on_id, type, metadata }: z.output<typeof dependency>): TaskLink {
  const link: TaskLink = { type: type || 'blocks', id: depends_on_id };
  if (metadata.gate === 'any-children') link.anyChild = true;
  if (metadata.also_blocks === true) link.alsoBlocks = true;
  return link;
}

function taskOf(read: z.output<typeof issue>): Task {
  const comments = read.comments?.map(({ text }) => text) ?? [];
  const texts = [read.description, read.design, read.acceptance_criteria, read.notes, ...comments];
  return {
    kind: 'Task',
    id: read.id,
    title: read.title.replace(/\s+/g, ' ').trim(),
    status: read.status || 'open',
    // Beads leaves a zero out.
    priority: read.priority ?? 0,
    type: read.issue_type || undefined,
    assignee: read.assignee || undefined,
    labels: read.labels ?? [],
    text: texts.filter(Boolean).join('\n\n').slice(0, MAX_TEXT).toWellFormed(),
    createdAt: read.created_at ?? '',
    updatedAt: read.updated_at ?? '',
    deferUntil: read.defer_until || undefined,
    isAside: read.pinned || read.ephemeral || undefined,
    links: [],
  };
}
