import { setTimeout as sleep } from 'node:timers/promises';
import { isRetryableError, type Session, type Transaction } from 'neo4j-driver';
import { errorCode } from '../core/errors.ts';

const PAUSES_MS = [100, 200, 400, 800, 1600, 3200];

/**
 * Runs `work` as one transaction, and again after a passing fault that is sure to have rolled it back. The driver's
 * `executeWrite` would also repeat one whose commit got no answer, and so store twice what did commit. Once `signal` has
 * fired, the caller has been told of a failure, so a Neo4j that wakes up later is not sent the commit.
 */
export async function transact<T>(
  session: Session,
  work: (transaction: Transaction) => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    let transaction: Transaction | undefined;
    let isCommitting = false;
    try {
      transaction = await session.beginTransaction();
      signal.throwIfAborted();
      const result = await work(transaction);
      signal.throwIfAborted();
      isCommitting = true;
      await transaction.commit();
      return result;
    } catch (error) {
      await transaction?.close().catch(() => {});
      // Neo4j takes some of its locks only as it commits.
      const mayRepeat = isCommitting ? /DeadlockDetected/.test(errorCode(error) ?? '') : isRetryableError(error);
      const pause = PAUSES_MS[tries];
      if (!mayRepeat || pause === undefined || signal.aborted) throw error;
      // Two writers that met in a deadlock must not come back together.
      await sleep(pause * (0.75 + Math.random() / 2));
    }
  }
}
