import { LodeError } from '../core/errors.ts';

/** What raises a store from the format before. */
export interface Migration {
  format: number;
  /** Its statements in `cypher/store/schema`. A run that was cut short repeats them, so each must do no harm twice. */
  schema: string[];
}

/** In order. A change that an older release could not read gets a new entry, and a released entry never changes. */
export const MIGRATIONS: readonly Migration[] = [
  { format: 1, schema: ['store', 'project', 'dataset', 'snapshot', 'symbol-id', 'symbol-name', 'unresolved-id'] },
  // Worktree overlays need no index, but an older release would read one as a whole graph.
  { format: 2, schema: [] },
  {
    format: 3,
    schema: [
      'document-file',
      'section-id',
      'embedding-model',
      'revision-from',
      'revision-embedding-text',
      'revision-terms',
    ],
  },
  {
    format: 4,
    schema: ['journal', 'event', 'record-key', 'record-serial', 'record-vector', 'session', 'session-at-work', 'token'],
  },
];

export const FORMAT_VERSION = (MIGRATIONS.at(-1) as Migration).format;

/** The store, as the runner uses it. */
export interface Migrating {
  /** 0 for a database that has never been set up. */
  format(): Promise<number>;
  define(name: string): Promise<void>;
  /** Records a format once its indexes are online. It never lowers one. */
  raiseFormat(format: number): Promise<void>;
}

/** Runs the migrations that a store lacks. Each is recorded as it ends, so the next run goes on where this one stopped. */
export async function migrate(store: Migrating): Promise<void> {
  // Read again after each, as another service may be at work on the same database.
  for (;;) {
    const found = await store.format();
    if (found > FORMAT_VERSION) {
      throw new LodeError(
        'REFUSED',
        `The database has format ${found}, and this Lodegraph reads up to ${FORMAT_VERSION}. Upgrade Lodegraph, or set another LODE_HOME or NEO4J_URI to start afresh.`,
      );
    }
    const next = MIGRATIONS.find(({ format }) => format > found);
    if (!next) return;
    for (const name of next.schema) await store.define(`store/schema/${name}`);
    await store.raiseFormat(next.format);
  }
}
