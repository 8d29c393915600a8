import { z } from 'zod';
import { errorCode, LodeError } from '../core/errors.ts';
import { EDGE_TYPES, NODE_KINDS } from '../core/graph/model.ts';
import type { Execution, MemoryRecord } from '../core/records/memory.ts';
import { isExhausted } from '../core/text.ts';
import { checkName } from '../workspace/scope/names.ts';
import { uploadedKey } from '../workspace/scope/scope.ts';
import { claimDataset, type DatasetKey, labelsOf } from './catalog.ts';
import { dropJournal } from './journal.ts';
import { Lease } from './lease.ts';
import { keyOf } from './memory-records.ts';
import { FIRST_FORMAT, FORMAT_VERSION, unreadFormat } from './migrations.ts';
import { int, type Parameters, type Store } from './store.ts';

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
const marker = z.looseObject({ lodegraph: z.literal('backup'), format: z.int() });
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

export interface Restored {
  project: string;
  datasets: string[];
  snapshots: number;
  observations: number;
  sessions: number;
}

/**
 * Makes a new project of a backup's lines. Nothing shows until the last line has been read, and a failure leaves
 * nothing. `name` gives the project another id.
 */
export async function restore(
  store: Store,
  lines: AsyncIterator<string>,
  name: string | undefined,
  signal: AbortSignal,
): Promise<{ restored: Restored; datasets: DatasetKey[] }> {
  const first = await readHeader(lines);
  const project = name ?? first.project;
  checkName(project, 'The project');
  const pathHash = project === first.project ? first.pathHash : null;
  for (const { dataset } of first.datasets) {
    checkName(dataset.name, 'A dataset');
    delete dataset.watchedBy;
    // Otherwise the file could pass a root off as a folder of this machine's, which the service would then read.
    if (store.remote) dataset.sourceKey = uploadedKey(dataset.sourceKey);
  }
  await checkVacant(store, project);
  const leases = new Map<string, Lease>();
  let isOurs = false;
  try {
    for (const {
      dataset: { name, scope, root, sourceKey },
    } of first.datasets) {
      const key = await claimDataset(store, { project, dataset: name, root, sourceKey, pathHash, takeOver: true });
      leases.set(scope, await Lease.take(store, key, signal));
    }
    // An index or another restore may have held them until now.
    await checkVacant(store, project);
    isOurs = true;
    await dropJournal(store, project);
    await store.write((run) => run('store/restore/begin', { project }));
    for (const lease of leases.values()) await lease.write(true, async () => {});
    const restored = await new Restoring(project, leases).run(first.datasets, lines);
    return { restored, datasets: [...leases.values()].map(({ dataset }) => dataset) };
  } catch (error) {
    if (isOurs) {
      for (const lease of leases.values()) await lease.removeDataset();
      await dropJournal(store, project);
    }
    throw error;
  } finally {
    for (const lease of leases.values()) await lease.release();
  }
}

/** Writes what a backup holds, under the project and the scopes that it has here. */
class Restoring {
  private readonly elements: string[] = [];
  private readonly lease: Lease;
  private readonly counts = { edges: 0, sessions: 0, observations: new Set<unknown>() };

  constructor(
    private readonly project: string,
    /** By the scope that each had in the backup. */
    private readonly leases: ReadonlyMap<string, Lease>,
  ) {
    this.lease = [...leases.values()][0] as Lease;
  }

  async run(datasets: z.output<typeof header>['datasets'], lines: AsyncIterator<string>): Promise<Restored> {
    const { project, counts, elements } = this;
    let line = await nextPart(lines);
    for (; !('end' in line); line = await nextPart(lines)) {
      this.lease.store.checkSpace();
      if ('nodes' in line) {
        const rows = line.nodes.map(([labels, own]) => this.node(labels, own));
        const [row] = await this.lease.write(true, (run) =>
          run<{ elements: string[] }>('store/restore/nodes', { rows }),
        );
        for (const element of row?.elements ?? []) elements.push(element);
      } else {
        const rows = line.edges.map(([source, type, target, own]) => [
          elements[source],
          type,
          elements[target],
          this.moved(own),
        ]);
        if (rows.some(([source, , target]) => !source || !target)) throw new LodeError('BAD_INPUT', DAMAGED);
        await this.lease.write(true, (run) => run('store/restore/edges', { rows }));
        counts.edges += rows.length;
      }
    }
    if (line.end.nodes !== elements.length || line.end.edges !== counts.edges || !(await isExhausted(lines)))
      throw new LodeError('BAD_INPUT', DAMAGED);

    const rows = datasets.map(({ dataset: { ledger, ...dataset }, snapshots }) => {
      const key = (this.leases.get(dataset.scope) as Lease).dataset;
      const own = {
        ...this.moved(dataset),
        project,
        ledger: ledger ? new Int8Array(Buffer.from(ledger, 'base64')) : null,
        linkNotes: null,
      };
      const theirs = snapshots.map((snapshot) => ({ ...this.moved(snapshot), scope: key.scope }));
      return { scope: key.scope, labels: labelsOf(key), properties: own, snapshots: theirs };
    });
    const events = int(line.end.events);
    await this.lease.write(false, (run) => run('store/restore/publish', { project, events, datasets: rows }));
    return {
      project,
      datasets: datasets.map(({ dataset }) => dataset.name),
      snapshots: datasets.reduce((sum, { snapshots }) => sum + snapshots.length, 0),
      observations: counts.observations.size,
      sessions: counts.sessions,
    };
  }

  private node(labels: string[], given: Parameters): [string[], Parameters] {
    const { project, counts } = this;
    const own = this.moved(given);
    if (labels.every((label) => FACTS.some((each) => each === label))) {
      const lease = this.leases.get(given.scope as string);
      if (!lease) throw new LodeError('BAD_INPUT', 'The backup has a node of no dataset, so nothing was restored.');
      return [[...labels, ...labelsOf(lease.dataset)], own];
    }
    if (labels.includes('Session')) counts.sessions++;
    if (!labels.includes('Memo')) return [labels, labels.includes('Move') ? own : { ...own, project }];

    const { kind, id, runs, linkedIn } = given as {
      kind: MemoryRecord['kind'];
      id: string;
      runs?: string;
      linkedIn?: string[];
    };
    if (kind === 'Observation' && Number(given.until) > Date.now()) counts.observations.add(id);
    const ran = runs && (JSON.parse(runs) as Execution[]).map((run) => ({ ...run, scope: this.scopeOf(run.scope) }));
    const key = keyOf({ project, scope: own.scope as string | undefined, kind }, id);
    const scoped = {
      runs: ran ? JSON.stringify(ran) : null,
      linkedIn: linkedIn?.map((scope) => this.scopeOf(scope)) ?? null,
    };
    return [labels, { ...own, ...scoped, project, key, serial: int(1) }];
  }

  /** With this database's scopes, and whole numbers as integers. */
  private moved(given: Parameters): Parameters {
    const stored = (value: unknown): unknown =>
      Array.isArray(value) ? value.map(stored) : Number.isSafeInteger(value) ? int(value as number) : value;
    return Object.fromEntries(
      Object.entries(given).map(([name, value]) => [
        name.replace(/(?<=^hiddenIn_).*/, (scope) => this.scopeOf(scope)),
        name === 'scope' || name === 'baseScope' || name === 'worksIn' ? this.scopeOf(value as string) : stored(value),
      ]),
    );
  }

  /** A session may name a dataset that was removed, whose scope could here be another project's. */
  private scopeOf(old: string): string {
    return this.leases.get(old)?.dataset.scope ?? 'removed';
  }
}

async function checkVacant(store: Store, project: string): Promise<void> {
  if ((await store.read('store/restore/occupied', { project })).length === 0) return;
  throw new LodeError(
    'REFUSED',
    `The project ${project} exists, so nothing was restored. Remove it first, or give another id with --project.`,
  );
}

/** The format is checked first, as the rest of the line may have another shape in another format. */
async function readHeader(lines: AsyncIterator<string>): Promise<z.output<typeof header>> {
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
  const { data } = header.safeParse(line);
  if (!data) throw new LodeError('BAD_INPUT', NOT_A_BACKUP);
  return data;
}

function nextPart(lines: AsyncIterator<string>): Promise<z.output<typeof part>> {
  return nextLine(lines, part, () => DAMAGED);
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
