import { existsSync } from 'node:fs';
import { z } from 'zod';
import { distinctById } from '../../core/collections.ts';
import type { Task } from '../../core/records/memory.ts';
import { parseLines, readText } from '../../core/text.ts';
import { nearestInCheckout } from '../../workspace/git/worktree.ts';

export const BEADS_FILE = '.beads/issues.jsonl';
const MAX_MB = 100;
const MAX_TEXT = 100_000;

const words = z.string().transform((text) => text.toWellFormed());
const keyword = words.transform((text) => text.trim().toLowerCase());
const id = z.string().min(1).max(200).pipe(words);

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
  assignee: words.nullish(),
  labels: z.array(words).nullish(),
  comments: z.array(z.object({ text: words.nullish() })).nullish(),
  dependencies: z.array(z.object({ issue_id: id.nullish(), depends_on_id: id, type: keyword.nullish() })).nullish(),
});

/** An export also holds records that are no issues. */
const line = z.preprocess(
  (value) => (((value as { _type?: unknown })?._type ?? 'issue') === 'issue' ? value : undefined),
  issue.optional(),
);

/** Beads' export for a folder: its own, or the nearest above it in the same checkout. It need not exist. */
export function beadsFileOf(root: string): string {
  return nearestInCheckout(root, BEADS_FILE);
}

export function readBeads(file: string): { tasks: Task[]; problems: string[] } {
  return existsSync(file) ? parseBeads(readText(file, MAX_MB)) : { tasks: [], problems: [] };
}

export function parseBeads(text: string): { tasks: Task[]; problems: string[] } {
  const { values, problems } = parseLines(text, line);
  // A merge can leave an issue twice, and the later edit stands.
  const edited = (each: z.output<typeof issue>): number => Date.parse(each.updated_at ?? '') || 0;
  const sorted = values.flatMap((each) => each ?? []).sort((a, b) => edited(a) - edited(b));
  const issues = distinctById(sorted);
  const tasks = new Map(issues.filter(({ status }) => status !== 'tombstone').map((each) => [each.id, taskOf(each)]));
  for (const each of issues)
    for (const { issue_id, depends_on_id, type } of each.dependencies ?? [])
      tasks.get(issue_id ?? each.id)?.links.push({ type: type || 'blocks', id: depends_on_id });
  return { tasks: [...tasks.values()], problems };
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
    links: [],
  };
}
