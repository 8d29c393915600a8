import { LodeError } from '../core/errors.ts';
import type { Execution, MemoryRecord } from '../core/records/memory.ts';
import { uploadedKey } from '../workspace/scope/scope.ts';
import { isFact, type WholeBackup } from './backup-file.ts';
import { claimDataset, type DatasetKey, labelsOf, listDatasets } from './catalog.ts';
import { dropJournal } from './journal.ts';
import { packLayout } from './layout.ts';
import { Lease } from './lease.ts';
import { keyOf } from './memory-records.ts';
import type { Copies } from './notebook/copies.ts';
import { NO_SCOPE } from './notebook/notebook.ts';
import { int, type Parameters, type Store } from './store.ts';

export interface Restored {
  project: string;
  datasets: string[];
  snapshots: number;
  observations: number;
  sessions: number;
  /** The backup that was made of the project whose place it took. */
  replaced?: string;
}

/**
 * Gives a project that has no snapshot those of a backup. They show only when the last line has been read, and a failure
 * leaves none. The observations and sessions that the project has stay, beside the backup's.
 */
export async function restore(
  { store, copies }: { store: Store; copies: Copies },
  backup: WholeBackup,
  project: string,
  signal: AbortSignal,
): Promise<{ restored: Restored; datasets: DatasetKey[] }> {
  const pathHash = project === backup.project ? backup.pathHash : null;
  for (const { dataset } of backup.datasets) {
    delete dataset.watchedBy;
    // Otherwise the file could pass a root off as a folder of this machine's, which the service would then read.
    if (store.remote) dataset.sourceKey = uploadedKey(dataset.sourceKey);
  }
  await checkVacant(store, project);
  const leases = new Map<string, Lease>();
  try {
    for (const {
      dataset: { name, scope, root, sourceKey },
    } of backup.datasets) {
      const key = await claimDataset(store, { project, dataset: name, root, sourceKey, pathHash, takeOver: true });
      leases.set(scope, await Lease.take(store, key, signal));
    }
    // An index or another restore may have held them until now.
    await checkVacant(store, project);
    const restored = await copies.keptAcross(project, async () => {
      try {
        await dropJournal(store, project);
        for (const lease of leases.values()) await lease.write(true, async () => {});
        return await new Restoring(project, leases).run(backup);
      } catch (error) {
        for (const lease of leases.values()) await lease.removeDataset();
        await dropJournal(store, project);
        throw error;
      }
    });
    return { restored, datasets: [...leases.values()].map(({ dataset }) => dataset) };
  } finally {
    for (const lease of leases.values()) await lease.release();
  }
}

/** Writes what a backup holds, under the project and the scopes that it has here. */
class Restoring {
  private readonly elements: string[] = [];
  private readonly lease: Lease;
  private readonly counts = { sessions: 0, observations: new Set<unknown>() };

  constructor(
    private readonly project: string,
    /** By the scope that each had in the backup. */
    private readonly leases: ReadonlyMap<string, Lease>,
  ) {
    this.lease = [...leases.values()][0] as Lease;
  }

  async run({ datasets, parts }: WholeBackup): Promise<Restored> {
    const { project, counts, elements } = this;
    let lastEvent = 0;
    for await (const line of parts) {
      this.lease.store.checkSpace();
      if ('nodes' in line) {
        const rows = line.nodes.map(([labels, own]) => this.node(labels, own));
        const [row] = await this.lease.write(true, (run) =>
          run<{ elements: string[] }>('store/restore/nodes', { rows }),
        );
        for (const element of row?.elements ?? []) elements.push(element);
      } else if ('edges' in line) {
        const rows = line.edges.map(([source, type, target, own]) => [
          elements[source],
          type,
          elements[target],
          this.moved(own),
        ]);
        await this.lease.write(true, (run) => run('store/restore/edges', { rows }));
      } else lastEvent = line.end.events;
    }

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
    const events = int(lastEvent);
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
    if (isFact(labels) && typeof own.layout === 'string') own.layout = packLayout(own.layout);
    if (isFact(labels))
      return [[...labels, ...labelsOf((this.leases.get(given.scope as string) as Lease).dataset)], own];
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
    return this.leases.get(old)?.dataset.scope ?? NO_SCOPE;
  }
}

async function checkVacant(store: Store, project: string): Promise<void> {
  if (!(await listDatasets(store, project)).some(({ head }) => head)) return;
  throw new LodeError(
    'REFUSED',
    `The project ${project} exists, so nothing was restored. Add --replace to put the backup in its place, or give another id with --project.`,
  );
}
