import { LodeError } from '../core/errors.ts';
import { type RunStatement, statementsIn } from './statements.ts';

/** Takes a store from the format before to `format`. */
export interface Migration {
  format: number;
  /** Statements that create or drop an index. A run that was cut short repeats them, so each must be safe to run twice. */
  schema?: string[];
  /** Changes stored data. It runs exactly once, in the transaction that records the format. */
  change?: (run: RunStatement) => Promise<void>;
}

/** The format of the first release. No store or backup with a lower one can be read. */
export const FIRST_FORMAT = 4;

/** In order. Add one for each change that the last release could not read, and never edit one that was released. */
export const MIGRATIONS: readonly Migration[] = [
  // A Document has mentions, and there are more kinds of gap. What format 4 stored stays as it is, and counts as unchecked.
  // Edges may also be bare, layouts compressed and bodies pending, while those that were stored in full read as before.
  { format: 5 },
];

export const FORMAT_VERSION = latestFormat(MIGRATIONS);

/** What the runner needs of the store. */
export interface Migrating {
  /** It is 0 for a database that has not been set up. */
  format(): Promise<number>;
  define(names: readonly string[]): Promise<void>;
  /** Makes a migration's change and records its format, unless the store's format is no longer `from`. */
  finishMigration(from: number, migration: Migration): Promise<void>;
}

/**
 * Sets a new database up in the latest format, or runs the migrations that a store lacks. Each is recorded as it ends,
 * so the next run goes on where this one stopped.
 */
export async function migrate(store: Migrating, migrations = MIGRATIONS): Promise<void> {
  const latest = latestFormat(migrations);
  // The format is read again after each step, because another service may be migrating the same database.
  for (let found = await store.format(); found !== latest; found = await store.format()) {
    const next =
      found === 0
        ? { format: latest, schema: statementsIn('store/schema') }
        : migrations.find(({ format }) => format === found + 1);
    if (!next) {
      const fix = found > latest ? 'Upgrade Lodegraph, or set' : 'Set';
      throw new LodeError(
        'REFUSED',
        `The database has ${unreadFormat(found, latest)}, so nothing was changed. ${fix} another LODE_HOME or NEO4J_URI to start afresh.`,
      );
    }
    if (next.schema) await store.define(next.schema);
    await store.finishMigration(found, next);
  }
}

/** Words a format that is too old or too new, for the middle of a refusal. */
export function unreadFormat(format: number, latest = FORMAT_VERSION): string {
  return `format ${format}, and this Lodegraph reads ${format > latest ? `up to ${latest}` : `none before ${FIRST_FORMAT}`}`;
}

function latestFormat(migrations: readonly Migration[]): number {
  return migrations.at(-1)?.format ?? FIRST_FORMAT;
}
