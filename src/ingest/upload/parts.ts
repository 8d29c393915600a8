import { z } from 'zod';
import { LodeError } from '../../core/errors.ts';
import { GAPS, type GapCode } from '../../core/graph/gaps.ts';
import { isNodeId } from '../../core/graph/ids.ts';
import { MENTION_FORMS } from '../../core/graph/mentions.ts';
import type { NodeId } from '../../core/graph/model.ts';
import { EDGE_TYPES, NODE_KINDS, ROLES } from '../../core/graph/model.ts';
import { problemOf } from '../../core/text.ts';

/* The lines of an upload, which docs/reference/sharing.md describes. Nothing in them is trusted. */

export const UPLOAD_FORMAT = 2;

/** Neo4j fails the write of an indexed value over 8 kB. */
const key = z.string().max(2000);
const count = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const time = z
  .int()
  .min(0)
  .max(2 ** 47);
const id = z.custom<NodeId>((value) => typeof value === 'string' && isNodeId(value), 'must be a node id');
const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const range = z.tuple([count, count, count, count]);
const sites = z.array(z.tuple([count, count, z.enum(ROLES)]));
const gaps = z.array(
  z.strictObject({
    code: z.enum(Object.keys(GAPS) as GapCode[]),
    message: z.string(),
    file: z.string().optional(),
  }),
);
const identity = { id, kind: z.enum(NODE_KINDS), package: z.string().optional() };

const description = z
  .object({
    fqn: z.string(),
    file: key,
    parent: id,
    detail: z.string(),
    range,
    span: range,
    signature: z.string(),
    doc: z.string(),
    exported: z.boolean(),
    hash: z.string(),
    position: count,
    arguments: z.array(z.string().nullable()),
    parameters: z.array(z.string().nullable()),
    type: z.string(),
    symbol: z.string(),
  })
  .partial();

const graph = z.strictObject({
  path: key,
  text: z.string().optional(),
  nodes: z.array(z.strictObject({ ...description.shape, ...identity, name: z.string() })).min(1),
  edges: z.array(
    z.strictObject({
      type: z.enum(EDGE_TYPES),
      source: id,
      target: id,
      position: count.optional(),
      sites: sites.optional(),
    }),
  ),
  targets: z.array(z.looseObject({ ...identity, name: key, fqn: z.string(), file: key.nullable() })),
  unresolved: z.array(z.strictObject({ source: id, name: key, sites })),
  gaps,
  kept: z.looseObject({ owners: z.array(id) }).optional(),
});

const section = z.strictObject({ anchor: z.string(), title: z.string(), text: z.string(), line: count });
const mention = z.tuple([key, count, count, z.enum(MENTION_FORMS), key.optional()]);
const side = z.strictObject({ start: count, lines: z.array(z.string()) });
const change = z.enum(['added', 'changed', 'removed', 'moved']);

const commit = z.strictObject({
  id: commitId,
  parents: z.array(commitId),
  author: z.string(),
  email: z.string(),
  time: z
    .int()
    .min(-(2 ** 47))
    .max(2 ** 47),
  message: z.string(),
  files: z.array(z.strictObject({ path: z.string(), from: z.string(), change, before: commitId, after: commitId })),
  isElsewhere: z.boolean(),
  isBoundary: z.boolean(),
});

const task = z.strictObject({
  kind: z.literal('Task'),
  id: key,
  title: z.string(),
  status: z.string(),
  priority: z.int32(),
  type: z.string().optional(),
  assignee: z.string().optional(),
  labels: z.array(z.string()),
  text: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  deferUntil: z.string().optional(),
  isAside: z.boolean().optional(),
  links: z.array(
    z.strictObject({
      type: z.string(),
      id: z.string(),
      anyChild: z.boolean().optional(),
      alsoBlocks: z.boolean().optional(),
    }),
  ),
});

const findings = z.strictObject({
  removed: z.array(key),
  time: time.optional(),
  contents: z.strictObject({
    commit: commitId.nullable(),
    branch: key.nullable(),
    dirty: z.boolean(),
    dirtyFiles: z.array(z.string()).nullable(),
    worktree: key.nullable(),
    origin: z.enum(['index', 'watch', 'history']),
    files: count,
    nodes: count,
    edges: count,
    documents: count,
    packages: z.record(z.string(), z.string()),
    gaps,
  }),
  checked: z
    .strictObject({
      file: z.string().nullable(),
      calls: z.string().nullable(),
      address: key.nullable(),
      fetchedBy: z.enum(['clone', 'crawl']).nullable(),
      fetchedAt: time.nullable(),
      policies: z
        .string()
        .max(2 ** 20)
        .nullable(),
      /** Those that differ from the dataset's, with null for one that is gone. */
      inputs: z.array(z.tuple([z.string(), z.string().nullable()])),
      commits: z.strictObject({ cleanCommits: z.array(commitId).max(1), exactCommits: z.array(commitId).max(1) }),
    })
    .refine(
      ({ fetchedBy, address }) =>
        fetchedBy !== 'crawl' || (/^https?:/.test(address ?? '') && URL.canParse(address ?? '')),
      'a crawl needs a web address',
    ),
});

export const header = z.strictObject({
  lodegraph: z.literal('upload'),
  format: z.literal(UPLOAD_FORMAT, 'the client and the service have different versions of Lodegraph'),
  root: z.string().min(1).max(4096),
  sourceKey: key,
  pathHash: key.nullable(),
  takeOver: z.boolean(),
  /** What the dataset was when the client compared with it. */
  basis: z.string(),
  wait: z.boolean().optional(),
});

export const part = z.discriminatedUnion('part', [
  z.strictObject({ part: z.literal('file'), digest: key, graph }),
  z.strictObject({
    part: z.literal('documents'),
    documents: z.array(
      z.strictObject({
        file: key,
        sections: z.array(section),
        mentions: z.array(mention),
        text: z.string().optional(),
      }),
    ),
    removed: z.array(key),
  }),
  z.strictObject({
    part: z.literal('commits'),
    commits: z.array(commit),
    /** They come from a partial clone, which cannot tell their lines. */
    lacksDiffs: z.boolean().optional(),
    hunks: z.array(z.tuple([z.string(), z.array(z.strictObject({ before: side, after: side }))])),
    blobs: z.array(z.tuple([commitId, z.string()])),
  }),
  z.strictObject({
    part: z.literal('tasks'),
    tasks: z.array(task),
    problems: z.array(z.string()),
    doubts: z.array(z.string()).default([]),
  }),
  /** Without findings, it only says that the source is as it was. */
  z.strictObject({ part: z.literal('end'), findings: findings.optional() }),
]);

export const wantedTexts = z.strictObject({ files: z.array(key) });

export type Header = z.output<typeof header>;
export type Part = z.output<typeof part>;

/** The next line as it was sent: a revision's id depends on the order of keys, which parsing would change. */
export async function nextLine<Value>(
  lines: AsyncIterator<string>,
  schema: z.ZodType<Value>,
): Promise<{ value: Value; size: number }> {
  let [value, size]: [unknown, number] = [undefined, 0];
  try {
    const line: string = (await lines.next()).value;
    [value, size] = [JSON.parse(line), line.length];
  } catch (error) {
    throw error instanceof LodeError ? error : damaged('it is cut short, or is not gzipped JSON Lines');
  }
  // As `z.validate` does. Otherwise a long list of wrong values would become a far larger list of issues.
  const { error } = schema.safeParse(value, { abortEarly: true } as object);
  if (error) throw damaged(problemOf(error).slice(0, 500));
  return { value: value as Value, size };
}

export function damaged(problem: string): LodeError {
  return new LodeError('BAD_INPUT', `The upload was not taken, and nothing has changed: ${problem}.`);
}
