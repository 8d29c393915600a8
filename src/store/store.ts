import neo4j, { type Driver, type Integer, Neo4jError, type SessionConfig, type Transaction } from 'neo4j-driver';
import type { Grant } from '../core/caller.ts';
import { LodeError } from '../core/errors.ts';
import { Liveness } from '../core/liveness.ts';
import { Bodies } from './bodies/bodies.ts';
import type { SnapshotFiles } from './files/snapshot-files.ts';
import { FIRST_FORMAT, type Migrating, type Migration, migrate } from './migrations.ts';
import type { Neo4jConnection } from './neo4j/database.ts';
import type { Disk } from './neo4j/disk.ts';
import type { Copies } from './notebook/copies.ts';
import { type RunStatement, statement, withLabel } from './statements.ts';
import { transact } from './transaction.ts';

/** Neo4j has no code of its own for a full disk, nor for the failures that follow one, so those two go by its wording. */
const WRITE_FAILURE = /TransactionCommitFailed|TransactionLogError|No space left on device|a critical error/;

/** A cluster's member went away or gave up leading, or a node was deleted while it was being read. */
const TRANSIENT = /SessionExpired|NotALeader|EntityNotFound/;

/** Neo4j stops a transaction at its time limit. */
const TIMED_OUT = /TransactionTimedOut|LockClientStopped/;

/** The driver has no code for a wait for one of its connections, so that goes by its wording. */
const NO_CONNECTION = /^Connection acquisition timed out/;

/** Below a query's limit, so that a Neo4j that has frozen is named as the cause. */
const SILENCE_SECONDS = 25;

export interface ReadOptions {
  edge?: string;
  timeoutMs?: number;
  /** In a cluster, sees all that any service has written. The bookmark that it leaves makes the reads after it do so too. */
  fromLeader?: boolean;
}

export type Parameters = Record<string, unknown>;

/** A JavaScript number would be stored as a float. */
export const int: (value: number) => Integer = neo4j.int;

/** The connection to Neo4j. It runs the statements in `cypher/`, and words the driver's failures for users. */
export class Store implements Migrating {
  readonly driver: Driver;
  /** Undefined for the user's home database. */
  database: string | undefined;
  /** Set on what `seenFrom` gives. */
  readonly remote?: Pick<Grant, 'projects'>;
  /** By scope, the last head whose commit is known to have ended. */
  readonly wholeHeads = new Map<string, number>();
  /** Counts the removals and sweeps, after which the files may be larger than they need be. */
  readonly upkeep = { deletions: 0 };
  readonly bodies: Bodies = new Bodies(this);
  /** Where what cannot be rebuilt is kept besides. Only a service has it. */
  copies?: Copies;
  /** The same for the files that answer while Neo4j starts. */
  snapshotFiles?: SnapshotFiles;
  /** Every wait for Neo4j goes through this, as the driver would wait for minutes for one that has frozen. */
  readonly liveness = new Liveness(
    SILENCE_SECONDS,
    () => this.probe(),
    () => this.noAnswer(),
  );
  /** It has connections of its own, since all the others may be in use. */
  private readonly prober: Driver;
  private prepared: Promise<void> | undefined;
  private isClosed = false;

  constructor(
    private readonly connection: Neo4jConnection,
    private readonly disk?: Disk,
  ) {
    this.database = connection.database ?? 'neo4j';
    const open = (): Driver =>
      neo4j.driver(connection.uri, neo4j.auth.basic(connection.username, connection.password), {
        telemetryDisabled: true,
        disableLosslessIntegers: true,
        notificationFilter: { minimumSeverityLevel: 'OFF' },
        // On an overloaded machine this process may take seconds to notice that a connection is made.
        connectionTimeout: 15_000,
        fetchSize: -1,
      });
    try {
      this.driver = open();
      this.prober = open();
    } catch (error) {
      throw new LodeError(
        'BAD_INPUT',
        `NEO4J_URI is not a Neo4j address, such as bolt://localhost:7687: ${(error as Error).message}`,
      );
    }
  }

  /** All sessions share their bookmarks, so in a cluster none reads from a member that is behind what another has seen. */
  get sessions(): SessionConfig {
    return { database: this.database, bookmarkManager: this.driver.executeQueryBookmarkManager };
  }

  /** The same connection, for which `listDatasets` gives only these projects, and no folder as being on this machine. */
  seenFrom(remote: Pick<Grant, 'projects'>): Store {
    return Object.create(this, { remote: { value: remote } });
  }

  /** Sets a new database up or migrates a store, and refuses one whose format this release does not read. */
  prepare(): Promise<void> {
    this.prepared ??= migrate(this).catch((error) => {
      this.prepared = undefined;
      throw error;
    });
    return this.prepared;
  }

  async format(): Promise<number> {
    const read = (): Promise<{ format: number }[]> =>
      this.read('store/catalog/format', { first: FIRST_FORMAT }, { fromLeader: true });
    const [found] = await read().catch((error) => {
      // Aura names its database after the instance.
      if (!error.details?.isAbsent || this.connection.database !== undefined) throw error;
      this.database = undefined;
      return read();
    });
    return found?.format ?? 0;
  }

  async finishMigration(from: number, { format, change }: Migration): Promise<void> {
    await this.read('store/catalog/await-indexes');
    await this.write(async (run) => {
      await run('store/catalog/lock-store');
      const [found] = await run<{ format: number }>('store/catalog/format', { first: FIRST_FORMAT });
      if ((found?.format ?? 0) !== from) return;
      await change?.(run);
      await run('store/catalog/set-format', { format: int(format) });
    });
  }

  /** To be called before a write that adds facts. It refuses while the private Neo4j's disk is nearly full. */
  checkSpace(): void {
    this.disk?.checkReserve();
  }

  /** Runs one statement outside a managed transaction, which saves a round trip, and so does its own second try. */
  async read<Row>(name: string, parameters: Parameters = {}, options: ReadOptions = {}): Promise<Row[]> {
    const text = textOf(name, parameters, options.edge);
    const attempt = async (): Promise<Row[]> => {
      const session = this.driver.session({
        ...this.sessions,
        defaultAccessMode: options.fromLeader ? 'WRITE' : 'READ',
      });
      try {
        const { records } = await session.run(text, parameters, { timeout: options.timeoutMs });
        return records.map((record) => record.toObject() as Row);
      } finally {
        await session.close();
      }
    };
    try {
      return await this.liveness.guard(() =>
        attempt().catch((error) => (TRANSIENT.test(error.code) ? attempt() : Promise.reject(error))),
      );
    } catch (error) {
      throw this.explain(error, options.timeoutMs !== undefined);
    }
  }

  /** Reads a long answer `size` rows at a time, with no time limit. Neo4j works only a little ahead of the caller. */
  async *stream<Row>(name: string, parameters: Parameters, size: number): AsyncGenerator<Row[]> {
    const session = this.driver.session({ ...this.sessions, defaultAccessMode: 'READ', fetchSize: size });
    try {
      const records = session.run(textOf(name, parameters), parameters, { timeout: 0 })[Symbol.asyncIterator]();
      const nextRows = async (): Promise<Row[]> => {
        const rows: Row[] = [];
        while (rows.length < size) {
          const { done, value } = await records.next();
          if (done) break;
          rows.push(value.toObject() as Row);
        }
        return rows;
      };
      for (let count = size; count === size; ) {
        const rows = await this.liveness.guard(nextRows);
        count = rows.length;
        if (count > 0) yield rows;
      }
    } catch (error) {
      throw this.explain(error, false);
    } finally {
      await this.liveness.guard(() => session.close()).catch(() => {});
    }
  }

  /** Runs `work` as one transaction, and again after a passing fault such as a deadlock. If it throws, it may still have committed. */
  async write<T>(work: (run: RunStatement) => Promise<T>): Promise<T> {
    this.disk?.checkFloor();
    const session = this.driver.session(this.sessions);
    const attempt = (transaction: Transaction): Promise<T> =>
      work(async <Row>(name: string, parameters: Parameters = {}) => {
        const { records } = await transaction.run(textOf(name, parameters), parameters);
        return records.map((record) => record.toObject() as Row);
      });
    try {
      return await this.liveness.guard((signal) => transact(session, attempt, signal).finally(() => session.close()));
    } catch (error) {
      throw this.explain(error, false);
    }
  }

  /** Creates those of some indexes and constraints that do not exist, in one transaction. */
  async define(names: readonly string[], parameters?: Parameters): Promise<void> {
    await this.write((run) => Promise.all(names.map((name) => run(name, parameters)))).catch(async (error) => {
      if (!(error instanceof Neo4jError && error.code.includes('AlreadyExists'))) throw error;
      // Another service is setting up the same database, and may have made only some.
      for (const name of names.length > 1 ? names : []) await this.define([name], parameters);
    });
  }

  /**
   * The failures that a user can mend become LodeErrors. The rest go on to the log. Work without a time limit of its own is
   * small or cut into batches, so if that meets Neo4j's limit, something else has held it up.
   */
  explain(error: unknown, hasOwnLimit = true): unknown {
    if (!(error instanceof Neo4jError)) return error;
    const { uri, username, database } = this.connection;
    if (this.isClosed) return new LodeError('UNAVAILABLE', 'The service was stopped.');
    if (TIMED_OUT.test(error.code) && hasOwnLimit) return tooSlow();
    if (/ServiceUnavailable|SessionExpired|DatabaseUnavailable|Terminated/.test(error.code)) {
      return new LodeError(
        'UNAVAILABLE',
        `Neo4j at ${uri} is out of reach. If NEO4J_URI is set, check it and start that server; otherwise try again.`,
      );
    }
    if (error.code.includes('.DatabaseError.') && WRITE_FAILURE.test(`${error.code} ${error.message}`)) {
      return (
        this.disk?.writeFailure() ??
        new LodeError(
          'UNAVAILABLE',
          `Neo4j at ${uri} could not write. Free some space if its disk is full, and restart it. The last snapshot is intact.`,
        )
      );
    }
    if (/MemoryPool|TransactionOutOfMemory|TransactionMemoryLimit/.test(error.code)) {
      return new LodeError(
        'REFUSED',
        'Neo4j ran out of memory. Raise LODE_NEO4J_HEAP and run `lode stop`, or ask for less.',
      );
    }
    if (error.code.endsWith('.Security.Forbidden')) {
      return new LodeError(
        'REFUSED',
        `The user ${username} lacks a privilege in Neo4j at ${uri}. Grant it, or set NEO4J_USERNAME to a user who may read, write and manage indexes and constraints. Neo4j says: ${error.message}`,
      );
    }
    if (error.code.includes('.Security.')) {
      return new LodeError(
        'UNAVAILABLE',
        `Neo4j at ${uri} refused the login. ${this.disk ? 'Delete neo4j/password in the home to have it reset' : 'Check NEO4J_USERNAME and NEO4J_PASSWORD'}, then run \`lode stop\`.`,
      );
    }
    if (error.code.endsWith('DatabaseNotFound')) {
      const wanted = database === undefined ? `home database for ${username}` : `database "${database}"`;
      return new LodeError(
        'UNAVAILABLE',
        `Neo4j at ${uri} has no ${wanted}. Check NEO4J_DATABASE, then run \`lode stop\`.`,
        { isAbsent: true },
      );
    }
    if (TIMED_OUT.test(error.code) || error.code.includes('.TransientError.') || NO_CONNECTION.test(error.message))
      return new LodeError('BUSY', `Neo4j at ${uri} is too busy with other work. Try again later.`);
    return error;
  }

  noAnswer(): LodeError {
    return new LodeError(
      'UNAVAILABLE',
      `Neo4j at ${this.connection.uri} does not answer. Try again. If that goes on, run \`lode stop\`, or restart the server that NEO4J_URI names.`,
    );
  }

  async close(): Promise<void> {
    await this.bodies.close();
    this.isClosed = true;
    await Promise.all([this.driver.close(), this.prober.close()]);
  }

  /** The driver's own check of a connection sends nothing over one that has only logged in. */
  private async probe(): Promise<void> {
    const session = this.prober.session({ database: this.database, defaultAccessMode: 'READ' });
    await session.run(statement('store/catalog/ping')).finally(() => session.close());
  }
}

function textOf(name: string, parameters: Parameters, edge?: string): string {
  const text = statement(name, edge, 'baseScope' in parameters, parameters.space as string | undefined);
  return withLabel(text, parameters.label);
}

export function tooSlow(): LodeError {
  return new LodeError('TIMEOUT', 'The query ran out of time. Ask for less depth or fewer fields.');
}
