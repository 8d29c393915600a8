import { messageOf } from '../../core/errors.ts';
import type { Database, DatabaseOptions } from '../../store/neo4j/database.ts';

/** A compaction is tried once the service has been quiet for longer than it would take. */
const MIN_QUIET_SECONDS = 3;
const FACTS_PER_QUIET_SECOND = 5000;
/** With more left than this, `lode stop` does not wait for one. */
const MAX_FACTS_AT_A_STOP = 100_000;

/** Decides when the private database is compacted, which happens as the service stops. */
export class Compactor {
  /** How many facts it would copy, if it is worth it. */
  private facts: number | undefined;
  private plannedAfter = 0;
  private isInAHurry = false;
  private planning: Promise<void> = Promise.resolve();
  private readonly giveWay = new AbortController();

  constructor(
    private readonly database: Database,
    private readonly options: DatabaseOptions,
    private readonly log: (message: string) => void,
  ) {}

  /** To be asked every few seconds. `deletions` grows whenever facts are deleted. */
  isDue(deletions: number, quietSeconds: number): boolean {
    if (quietSeconds < MIN_QUIET_SECONDS) return false;
    if (deletions !== this.plannedAfter) this.plan(deletions);
    return this.facts !== undefined && quietSeconds >= MIN_QUIET_SECONDS + this.facts / FACTS_PER_QUIET_SECOND;
  }

  /** For when the app is closed. It may stop the database. */
  async run(onStart: () => void): Promise<void> {
    // What was indexed since the plan has used some of the room again.
    this.plan(this.plannedAfter);
    await this.planning;
    const { signal } = this.giveWay;
    if (signal.aborted || this.facts === undefined || (this.isInAHurry && this.facts > MAX_FACTS_AT_A_STOP)) return;
    onStart();
    const { compact } = await import('../../store/neo4j/compaction.ts');
    await compact(this.database, { ...this.options, signal }).catch((error) => {
      if (!signal.aborted) this.log(`The database could not be compacted: ${messageOf(error)}`);
    });
  }

  /** Gives it up if it is a long one. */
  hurry(): void {
    this.isInAHurry = true;
    if ((this.facts ?? 0) > MAX_FACTS_AT_A_STOP) this.cancel();
  }

  /** Someone wants the service, so the compaction is given up. */
  cancel(): void {
    this.giveWay.abort();
  }

  private plan(deletions: number): void {
    this.plannedAfter = deletions;
    this.facts = undefined;
    this.planning = import('../../store/neo4j/compaction.ts')
      .then(({ planCompaction }) => planCompaction(this.options.home, this.database))
      .then(
        (facts) => {
          this.facts = facts;
        },
        () => {},
      );
  }
}
