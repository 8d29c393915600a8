import { z } from 'zod';
import { errorCode, LodeError } from '../core/errors.ts';
import { EDGE_TYPES, NODE_KINDS } from '../core/graph/model.ts';
import { isExhausted } from '../core/text.ts';
import { checkName } from '../workspace/scope/names.ts';
import { FIRST_FORMAT, FORMAT_VERSION, unreadFormat } from './migrations.ts';
import { notebookHeader } from './notebook/file.ts';
import { joined, mark, type Notebook, notebook } from './notebook/notebook.ts';

const FACTS = ['Symbol', ...NODE_KINDS, 'Revision', 'Section', 'Document', 'Unresolved'] as const;
const RECORDS = ['Memo', 'Commit', 'Observation', 'Task', 'Session', 'Move', 'Event'] as const;
const TYPES = [
  ...EDGE_TYPES.map((type) => type.toUpperCase()),
  'HAS_REVISION',
  'UNRESOLVED',
  'CHANGED',
  'ABOUT',
  'LOGGED',
];

const DAMAGED = 'The backup is cut short or damaged, so nothing was restored.';
const NOT_A_BACKUP = 'This is not a backup that `lode backup` wrote.';

const properties = z.record(z.string(), z.unknown());
/** What the first line has in every format. */
const marker = z.looseObject({ lodegraph: z.enum(['backup', 'notebook']), format: z.int() });
const header = z.object({
  project: z.string(),
  pathHash: z.string().nullable(),
  datasets: z
    .array(
      z.object({
        dataset: z.looseObject({
          name: z.string(),
          scope: z.string(),
          root: z.string(),
          sourceKey: z.string(),
          ledger: z.string().optional(),
        }),
        snapshots: z.array(properties).min(1),
      }),
    )
    .min(1)
    // Each takes a lease, so a second of one name would wait for the first for ever.
    .refine((all) => new Set(all.map(({ dataset }) => dataset.name)).size === all.length)
    .refine((all) => new Set(all.map(({ dataset }) => dataset.scope)).size === all.length),
});
const part = z.union([
  z.object({ nodes: z.array(z.tuple([z.array(z.enum([...FACTS, ...RECORDS])).min(1), properties])) }),
  z.object({ edges: z.array(z.tuple([z.int(), z.enum(TYPES), z.int(), properties])) }),
  z.object({ end: z.object({ nodes: z.int(), edges: z.int(), events: z.int() }) }),
]);

/** A backup with snapshots. Its `parts` throw as soon as they meet damage, and end only if there was none. */
export type WholeBackup = z.output<typeof header> & { parts: AsyncGenerator<z.output<typeof part>> };

/** That of a project that had no snapshot, or was removed. */
export interface NotebookBackup {
  project: string;
  notebook: Notebook;
}

/** The format is checked first, as the rest of the line may have another shape in another format. */
export async function openBackup(lines: AsyncIterator<string>): Promise<WholeBackup | NotebookBackup> {
  const line = await nextLine(lines, marker, (code) => {
    // zlib has one code for bytes that are not gzip and for gzip that is damaged.
    if (code === 'Z_DATA_ERROR')
      return 'This file is damaged or is not a backup, which is gzipped. If it has been unpacked, gzip it again.';
    return code?.startsWith('Z_') ? DAMAGED : NOT_A_BACKUP;
  });
  const { format } = line;
  if (format < FIRST_FORMAT || format > FORMAT_VERSION) {
    const fix = format > FORMAT_VERSION ? 'Upgrade Lodegraph.' : 'Index the project again.';
    throw new LodeError('REFUSED', `The backup has ${unreadFormat(format)}, so nothing was restored. ${fix}`);
  }
  const { data } = (line.lodegraph === 'backup' ? header : notebookHeader).safeParse(line);
  if (!data) throw new LodeError('BAD_INPUT', NOT_A_BACKUP);
  if (!('datasets' in data)) return { project: data.project, notebook: await notebookIn(lines) };
  for (const { dataset } of data.datasets) checkName(dataset.name, 'A dataset');
  return { ...data, parts: partsIn(lines, new Set(data.datasets.map(({ dataset }) => dataset.scope))) };
}

export function isFact(labels: readonly string[]): boolean {
  return labels.every((label) => FACTS.some((each) => each === label));
}

async function* partsIn(lines: AsyncIterator<string>, scopes: ReadonlySet<unknown>): WholeBackup['parts'] {
  for (let [nodes, edges] = [0, 0]; ; ) {
    const line = await nextLine(lines, part, () => DAMAGED);
    let isSound: boolean;
    if ('nodes' in line) {
      isSound = line.nodes.every(([labels, { scope }]) => !isFact(labels) || scopes.has(scope));
      nodes += line.nodes.length;
    } else if ('edges' in line) {
      isSound = line.edges.every(([source, , target]) => [source, target].every((at) => at >= 0 && at < nodes));
      edges += line.edges.length;
    } else isSound = line.end.nodes === nodes && line.end.edges === edges && (await isExhausted(lines));
    if (!isSound) throw new LodeError('BAD_INPUT', DAMAGED);
    yield line;
    if ('end' in line) return;
  }
}

/** It ends with a mark. */
async function notebookIn(lines: AsyncIterator<string>): Promise<Notebook> {
  for (const parts: Notebook[] = []; ; ) {
    const line = await nextLine(lines, z.union([notebook, mark]), () => DAMAGED);
    if ('observations' in line) parts.push(line);
    else if (await isExhausted(lines)) return joined(parts);
    else throw new LodeError('BAD_INPUT', DAMAGED);
  }
}

/** `problem` words a failure, given the error's code if it has one. */
async function nextLine<Value>(
  lines: AsyncIterator<string>,
  schema: z.ZodType<Value>,
  problem: (code: string | undefined) => string,
): Promise<Value> {
  try {
    return schema.parse(JSON.parse((await lines.next()).value));
  } catch (error) {
    throw error instanceof LodeError ? error : new LodeError('BAD_INPUT', problem(errorCode(error)));
  }
}
